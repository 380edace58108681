package layers

import "github.com/gry/gry/models/internal/kernel"

// Transposer is a Layer that reads a transposed copy of its weights. A training
// step refreshes the copy once, and all its chunks share it.
type Transposer interface {
	Layer
	// Strips is the number of parts to refresh, for a step on this batch.
	Strips(batch *Chunk) int
	// Transpose refreshes one part.
	Transpose(params []float32, strip int)
}

// ForTraining returns an equivalent Transposer, if the layer gains from one.
func ForTraining(layer Layer) Layer {
	switch l := layer.(type) {
	case Linear:
		return transposedLinear{l, newTransposed(kernel.Pad(l.In), l.Width())}
	case Heads:
		return transposedHeads{l, newTransposed(l.Width(), kernel.Pad(l.In))}
	}
	return layer
}

// transposed is the transpose of the matrix that a layer's parameters start with.
type transposed struct{ weights kernel.Matrix }

func newTransposed(rows, cols int) transposed { return transposed{kernel.NewMatrix(cols, rows)} }

func (t transposed) strips() int { return t.weights.Rows / kernel.Lanes }

func (t transposed) Transpose(params []float32, strip int) {
	source, from := kernel.View(params, t.weights.Cols, t.weights.Rows, t.weights.Rows), strip*kernel.Lanes
	kernel.Copy(t.weights.Slice(from, from+kernel.Lanes), source.T().Slice(from, from+kernel.Lanes))
}

type transposedLinear struct {
	Linear
	transposed
}

func (l transposedLinear) Strips(*Chunk) int { return l.strips() }

func (l transposedLinear) InputGrad(c *Chunk, _ []float32, dz, dx kernel.Matrix) {
	kernel.MatMul(dx, dz, l.weights, c.zero(dx.Cols), kernel.NoFloor)
}

type transposedHeads struct {
	Heads
	transposed
}

func (l transposedHeads) Strips(batch *Chunk) int {
	for row := range batch.Rows() {
		if l.denseRow(batch, row) {
			return l.strips()
		}
	}
	return 0
}

func (l transposedHeads) Forward(c *Chunk, params []float32, x, y kernel.Matrix) {
	l.ForwardWith(c, params, func() kernel.Matrix { return l.weights }, x, y)
}
