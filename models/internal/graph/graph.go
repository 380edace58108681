// Package graph trains a chain of layers with gorgonia: each layer and the
// loss is a custom op, gorgonia.Grad derives the backward pass from them, a
// tape machine runs both, and Adam is the solver.
//
// A graph has a fixed shape, that of its longest chunk, and its ops compute
// only the rows of the current one.
package graph

import (
	"fmt"
	"sync"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/gry/gry/models/internal/kernel"
	"github.com/gry/gry/models/internal/layers"
)

// Loss returns the loss of the last layer's output y, and writes its gradient to dy.
type Loss func(y, dy kernel.Matrix) float64

// Graph computes gradients for one goroutine. Graphs may share their weights.
type Graph struct {
	// Chunk holds the rows for the next Run.
	Chunk layers.Chunk

	params  []gorgonia.ValueGrad
	grads   [][]float32
	loss    float64 // gorgonia's own copy of it is a float32
	machine gorgonia.VM
}

// param is a layer's weights, and the buffer of the op that is their gradient.
// Unlike Node.Grad, it needs no copy into a dual value.
type param struct{ weights, grad *tensor.Dense }

func (p param) Value() gorgonia.Value         { return p.weights }
func (p param) Grad() (gorgonia.Value, error) { return p.grad, nil }

// building guards the constants and pools that all of gorgonia's graphs share.
var building sync.Mutex

// New builds the graph of a chain of layers, which reads params[i] in place
// for chain[i]. Its chunks have up to maxRows rows.
func New(chain []layers.Layer, params [][]float32, maxRows int, loss Loss) (*Graph, error) {
	building.Lock()
	defer building.Unlock()
	g, expr := &Graph{}, gorgonia.NewGraph()
	var (
		weights gorgonia.Nodes
		below   gorgonia.Nodes // the previous layer's output, if there is one
		width   int
	)
	for i, layer := range chain {
		name := fmt.Sprintf("layer%d", i)
		p := param{vector(params[i]), vector(make([]float32, len(params[i])))}
		g.params, g.grads = append(g.params, p), append(g.grads, floats(p.grad))
		node := gorgonia.NewVector(expr, tensor.Float32,
			gorgonia.WithName(name+".params"), gorgonia.WithShape(len(params[i])), gorgonia.WithValue(p.weights))
		ops := layerOps{name: name, layer: layer, chunk: &g.Chunk, maxRows: maxRows, inWidth: width, grad: p.grad}
		y, err := apply(ops.forward(), append(gorgonia.Nodes{node}, below...)...)
		if err != nil {
			return nil, err
		}
		weights, below, width = append(weights, node), gorgonia.Nodes{y}, layer.Width()
	}
	cost, err := apply(g.lossOp(loss, maxRows, width), below...)
	if err != nil {
		return nil, err
	}
	if _, err := gorgonia.Grad(cost, weights...); err != nil {
		return nil, err
	}
	g.machine = gorgonia.NewTapeMachine(expr)
	return g, nil
}

// lossOp wraps loss. One call of it gives the value and the gradient, which
// the gradient op then scales by the chain rule.
func (g *Graph) lossOp(loss Loss, maxRows, width int) *op {
	cost, dy := gorgonia.NewF32(0), newActivations(maxRows, width)
	gradient := &op{name: "loss.grad", result: dy, run: func(in []gorgonia.Value) {
		if scale := float32(*in[1].(*gorgonia.F32)); scale != 1 {
			data := floats(dy)
			for i := range data {
				data[i] *= scale
			}
		}
	}}
	return &op{
		name: "loss", result: cost,
		run: func(in []gorgonia.Value) {
			g.loss = loss(rows(&g.Chunk, in[0], width), rows(&g.Chunk, dy, width))
			*cost = gorgonia.F32(g.loss)
		},
		derive: func(_ gorgonia.Nodes, output, grad *gorgonia.Node) (gorgonia.Nodes, error) {
			node, err := apply(gradient, output, grad)
			return gorgonia.Nodes{node}, err
		},
	}
}

// Run returns the chunk's loss, and adds its gradients to those of Params.
func (g *Graph) Run() (float64, error) {
	defer g.machine.Reset()
	err := g.machine.RunAll()
	return g.loss, err
}

// Params returns each layer's weights and gradient, for a solver.
func (g *Graph) Params() []gorgonia.ValueGrad { return g.params }

// ZeroGrad starts a new sum of gradients.
func (g *Graph) ZeroGrad() {
	for _, grad := range g.grads {
		clear(grad)
	}
}

// Close releases the tape machine.
func (g *Graph) Close() error { return g.machine.Close() }
