package graph

import (
	"fmt"
	"hash"
	"hash/fnv"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/gry/gry/models/internal/layers"
)

// op is a gorgonia op that computes into a value it owns, so that a run
// allocates no tensors. Its name is its identity: gorgonia merges equal ops.
type op struct {
	name   string
	graph  *graph
	inputs []hm.Type
	args   []gorgonia.Value // the inputs' values
	result gorgonia.Value
	// An op has one of these. Calls for different chunks or tiles may overlap.
	onChunk func(c *layers.Chunk, inputs []gorgonia.Value)
	onTile  func(t layers.Tile, inputs []gorgonia.Value)
	// derive returns the gradient of each input. Gradient ops have none.
	derive func(inputs gorgonia.Nodes, output, grad *gorgonia.Node) (gorgonia.Nodes, error)
}

var _ gorgonia.SDOp = (*op)(nil)

func (g *graph) apply(o *op, inputs ...*gorgonia.Node) (*gorgonia.Node, error) {
	o.graph = g
	for _, input := range inputs {
		value := input.Value()
		if from, ok := input.Op().(*op); ok {
			value = from.result
		}
		o.inputs, o.args = append(o.inputs, input.Type()), append(o.args, value)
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

// Do runs the whole op on one thread, as gorgonia's machines expect.
func (o *op) Do(inputs ...gorgonia.Value) (gorgonia.Value, error) {
	if o.onTile != nil {
		o.onTile(layers.Tile{To: o.result.Size()}, inputs)
		return o.result, nil
	}
	for _, c := range o.graph.group {
		o.onChunk(c, inputs)
	}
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
