package graph

import (
	"fmt"
	"hash"
	"hash/fnv"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// op is a gorgonia op that computes into a value it owns, so that a run
// allocates no tensors. Its name is its identity: gorgonia merges equal ops.
type op struct {
	name   string
	inputs []hm.Type
	result gorgonia.Value
	run    func(inputs []gorgonia.Value)
	// derive returns the gradient of each input. Gradient ops have none.
	derive func(inputs gorgonia.Nodes, output, grad *gorgonia.Node) (gorgonia.Nodes, error)
}

var _ gorgonia.SDOp = (*op)(nil)

func apply(o *op, inputs ...*gorgonia.Node) (*gorgonia.Node, error) {
	for _, input := range inputs {
		o.inputs = append(o.inputs, input.Type())
	}
	return gorgonia.ApplyOp(o, inputs...)
}

func (o *op) Arity() int { return len(o.inputs) }

func (o *op) Type() hm.Type {
	return hm.NewFnType(append(o.inputs[:len(o.inputs):len(o.inputs)], gorgonia.TypeOf(o.result))...)
}

func (o *op) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) {
	return o.result.Shape().Clone(), nil
}

func (o *op) Do(inputs ...gorgonia.Value) (gorgonia.Value, error) {
	o.run(inputs)
	return o.result, nil
}

func (o *op) ReturnsPtr() bool      { return false }
func (o *op) CallsExtern() bool     { return false }
func (o *op) OverwritesInput() int  { return -1 }
func (o *op) String() string        { return o.name }
func (o *op) WriteHash(h hash.Hash) { fmt.Fprint(h, o.name) }

func (o *op) Hashcode() uint32 {
	h := fnv.New32a()
	o.WriteHash(h)
	return h.Sum32()
}

func (o *op) DiffWRT(inputs int) []bool {
	all := make([]bool, inputs)
	for i := range all {
		all[i] = o.derive != nil
	}
	return all
}

func (o *op) SymDiff(inputs gorgonia.Nodes, output, grad *gorgonia.Node) (gorgonia.Nodes, error) {
	if o.derive == nil {
		return nil, fmt.Errorf("%s has no gradient", o.name)
	}
	return o.derive(inputs, output, grad)
}

func vector(data []float32) *tensor.Dense {
	return tensor.New(tensor.WithShape(len(data)), tensor.WithBacking(data))
}

func floats(v gorgonia.Value) []float32 { return v.(*tensor.Dense).Float32s() }
