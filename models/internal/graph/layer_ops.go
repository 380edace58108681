package graph

import (
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/gry/gry/models/internal/kernel"
	"github.com/gry/gry/models/internal/layers"
)

// layerOps makes the ops of one layer. The first layer reads the chunk's
// observations, so it has none below, and its ops have no input x.
type layerOps struct {
	graph *graph
	name  string
	layer layers.Layer
	below *layerOps
	grad  *tensor.Dense
	// dz first holds dy, which nothing reads afterwards.
	dz *tensor.Dense
}

// rows sees a value as the group's rows of this layer's activations.
func (l *layerOps) rows(v gorgonia.Value) kernel.Matrix {
	width := l.layer.Width()
	return kernel.View(floats(v), l.graph.group.Rows(), width, kernel.Stride(width))
}

func (l *layerOps) chunk(c *layers.Chunk, v gorgonia.Value) kernel.Matrix {
	return l.graph.group.Of(c, l.rows(v))
}

// forward maps (params, x) to y.
func (l *layerOps) forward() *op {
	y := l.graph.activations(l.layer.Width())
	return &op{name: l.name, result: y, derive: l.derive, onChunk: func(c *layers.Chunk, in []gorgonia.Value) {
		var x kernel.Matrix
		if l.below != nil {
			x = l.below.chunk(c, in[1])
		}
		l.layer.Forward(c, floats(in[0]), x, l.chunk(c, y))
	}}
}

// delta maps (params, y, dy) to dz.
func (l *layerOps) delta() *op {
	return &op{name: l.name + ".delta", result: l.dz, onChunk: func(c *layers.Chunk, in []gorgonia.Value) {
		l.layer.Delta(c, floats(in[0]), l.chunk(c, in[1]), l.chunk(c, in[2]))
	}}
}

// paramGrad maps (y, dz, x) to the running sum of the parameters' gradient.
func (l *layerOps) paramGrad() *op {
	return &op{name: l.name + ".params.grad", result: l.grad, onTile: func(t layers.Tile, in []gorgonia.Value) {
		var x kernel.Matrix
		if l.below != nil {
			x = l.below.rows(in[2])
		}
		l.layer.AddParamGrad(l.graph.group, t, x, l.rows(in[0]), l.rows(in[1]), floats(l.grad))
	}}
}

// inputGrad maps (params, dz) to dx, which is the dy of the layer below.
func (l *layerOps) inputGrad() *op {
	return &op{name: l.name + ".input.grad", result: l.below.dz, onChunk: func(c *layers.Chunk, in []gorgonia.Value) {
		l.layer.InputGrad(c, floats(in[0]), l.chunk(c, in[1]), l.below.chunk(c, l.below.dz))
	}}
}

func (l *layerOps) derive(inputs gorgonia.Nodes, y, dy *gorgonia.Node) (gorgonia.Nodes, error) {
	dz, err := l.graph.apply(l.delta(), inputs[0], y, dy)
	if err != nil {
		return nil, err
	}
	dParams, err := l.graph.apply(l.paramGrad(), append(gorgonia.Nodes{y, dz}, inputs[1:]...)...)
	if err != nil || l.below == nil {
		return gorgonia.Nodes{dParams}, err
	}
	dx, err := l.graph.apply(l.inputGrad(), inputs[0], dz)
	return gorgonia.Nodes{dParams, dx}, err
}

// loss maps the last layer's y to the cost. The same call writes dy, which the
// gradient op then scales by the chain rule.
func (l *layerOps) loss(loss Loss) *op {
	gradient := &op{name: "loss.grad", result: l.dz, onChunk: func(c *layers.Chunk, in []gorgonia.Value) {
		scale, dy := float32(*in[1].(*gorgonia.F32)), l.chunk(c, l.dz)
		for row := 0; row < dy.Rows && scale != 1; row++ {
			for i := range dy.Row(row) {
				dy.Row(row)[i] *= scale
			}
		}
	}}
	return &op{
		name: "loss", result: gorgonia.NewF32(0),
		onChunk: func(c *layers.Chunk, in []gorgonia.Value) { loss(c, l.chunk(c, in[0]), l.chunk(c, l.dz)) },
		derive: func(_ gorgonia.Nodes, output, grad *gorgonia.Node) (gorgonia.Nodes, error) {
			node, err := l.graph.apply(gradient, output, grad)
			return gorgonia.Nodes{node}, err
		},
	}
}
