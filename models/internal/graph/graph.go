// Package graph trains a chain of layers with gorgonia: each layer and the
// loss is a custom op, and gorgonia.Grad derives the backward pass from them.
//
// The sorted ops run on a pool of threads, in place of gorgonia's machines: first
// those that work row by row, in parallel over chunks of rows, then the
// parameters' gradients, in parallel over tiles of parameters. Each number is one
// chain of multiply-adds in a fixed order, so no cut changes its bits.
//
// A graph has a fixed shape, that of its longest group of rows, and its ops
// compute only the rows of the current one.
package graph

import (
	"fmt"
	"slices"
	"sync"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/gry/gry/models/internal/kernel"
	"github.com/gry/gry/models/internal/layers"
)

// Loss writes to dy the gradient of a chunk's loss, given the last layer's
// output y. It keeps the loss itself, which no op reads.
type Loss func(c *layers.Chunk, y, dy kernel.Matrix)

// graph holds the ops, and the activations of a group of rows.
type graph struct {
	expr    *gorgonia.ExprGraph
	maxRows int
	group   layers.Group
	// rowOps are in an order in which they can run. paramOps, by layer, follow them.
	rowOps, paramOps []*op
}

// building guards the constants and pools that all of gorgonia's graphs share.
var building sync.Mutex

// build makes the graph of a chain of layers, which reads params[i] and adds to
// grads[i] in place for chain[i].
func build(chain []layers.Layer, params, grads [][]float32, maxRows int, loss Loss) (*graph, error) {
	building.Lock()
	defer building.Unlock()
	g := &graph{expr: gorgonia.NewGraph(), maxRows: maxRows}
	var (
		weights gorgonia.Nodes
		below   gorgonia.Nodes // the previous layer's output, if there is one
		ops     *layerOps
	)
	for i, layer := range chain {
		ops = &layerOps{
			graph: g, name: fmt.Sprintf("layer%d", i), layer: layer, below: ops,
			grad: vector(grads[i]), dz: g.activations(layer.Width()),
		}
		node := gorgonia.NewVector(g.expr, tensor.Float32,
			gorgonia.WithName(ops.name+".params"), gorgonia.WithShape(len(params[i])), gorgonia.WithValue(vector(params[i])))
		y, err := g.apply(ops.forward(), append(gorgonia.Nodes{node}, below...)...)
		if err != nil {
			return nil, err
		}
		weights, below = append(weights, node), gorgonia.Nodes{y}
	}
	cost, err := g.apply(ops.loss(loss), below...)
	if err != nil {
		return nil, err
	}
	gradients, err := gorgonia.Grad(cost, weights...)
	if err != nil {
		return nil, err
	}
	return g, g.compile(gradients)
}

// compile lists the ops to run, for the parameters' gradients.
func (g *graph) compile(gradients gorgonia.Nodes) error {
	sorted, err := gorgonia.Sort(g.expr)
	if err != nil {
		return err
	}
	g.paramOps = make([]*op, len(gradients))
	for _, node := range slices.Backward(sorted) {
		o, ours := node.Op().(*op)
		switch {
		case ours && o.onChunk != nil:
			g.rowOps = append(g.rowOps, o)
		case ours:
			g.paramOps[slices.Index(gradients, node)] = o
		case node.Value() == nil:
			return fmt.Errorf("%v is neither a fused op nor a value", node)
		}
	}
	return nil
}

func (g *graph) activations(width int) *tensor.Dense {
	return vector(kernel.NewMatrix(g.maxRows, width).Data)
}
