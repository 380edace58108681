package graph

import (
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/gry/gry/models/internal/kernel"
	"github.com/gry/gry/models/internal/layers"
)

// layerOps makes the ops of one layer. The first layer reads the chunk's
// observations, so its ops have no input x.
type layerOps struct {
	name    string
	layer   layers.Layer
	chunk   *layers.Chunk
	maxRows int
	inWidth int
	grad    *tensor.Dense
}

func newActivations(maxRows, width int) *tensor.Dense {
	return vector(kernel.NewMatrix(maxRows, width).Data)
}

// rows sees activations as the chunk's rows.
func rows(c *layers.Chunk, v gorgonia.Value, width int) kernel.Matrix {
	return kernel.View(floats(v), c.Rows(), width, kernel.Stride(width))
}

func (l layerOps) out(v gorgonia.Value) kernel.Matrix { return rows(l.chunk, v, l.layer.Width()) }

// x is an op's optional last input.
func (l layerOps) x(last []gorgonia.Value) kernel.Matrix {
	if len(last) == 0 {
		return kernel.Matrix{}
	}
	return rows(l.chunk, last[0], l.inWidth)
}

// forward maps (params, x) to y.
func (l layerOps) forward() *op {
	y := newActivations(l.maxRows, l.layer.Width())
	return &op{name: l.name, result: y, derive: l.derive, run: func(in []gorgonia.Value) {
		l.layer.Forward(l.chunk, floats(in[0]), l.x(in[1:]), l.out(y))
	}}
}

// delta maps (params, y, dy) to dz.
func (l layerOps) delta() *op {
	dz := newActivations(l.maxRows, l.layer.Width())
	return &op{name: l.name + ".delta", result: dz, run: func(in []gorgonia.Value) {
		l.layer.Delta(l.chunk, floats(in[0]), l.out(in[1]), l.out(in[2]), l.out(dz))
	}}
}

// paramGrad maps (y, dz, x) to the running sum of the parameters' gradient.
func (l layerOps) paramGrad() *op {
	return &op{name: l.name + ".params.grad", result: l.grad, run: func(in []gorgonia.Value) {
		l.layer.AddParamGrad(l.chunk, l.x(in[2:]), l.out(in[0]), l.out(in[1]), floats(l.grad))
	}}
}

// inputGrad maps (params, dz) to dx.
func (l layerOps) inputGrad() *op {
	dx := newActivations(l.maxRows, l.inWidth)
	return &op{name: l.name + ".input.grad", result: dx, run: func(in []gorgonia.Value) {
		l.layer.InputGrad(l.chunk, floats(in[0]), l.out(in[1]), rows(l.chunk, dx, l.inWidth))
	}}
}

func (l layerOps) derive(inputs gorgonia.Nodes, y, dy *gorgonia.Node) (gorgonia.Nodes, error) {
	dz, err := apply(l.delta(), inputs[0], y, dy)
	if err != nil {
		return nil, err
	}
	dParams, err := apply(l.paramGrad(), append(gorgonia.Nodes{y, dz}, inputs[1:]...)...)
	if err != nil || len(inputs) == 1 {
		return gorgonia.Nodes{dParams}, err
	}
	dx, err := apply(l.inputGrad(), inputs[0], dz)
	return gorgonia.Nodes{dParams, dx}, err
}
