package layers

import (
	"math"

	"github.com/gry/gry/models/internal/kernel"
)

// Board is the shape that convolutions keep. A row of activations holds it
// square by square, each square with its padded channels.
type Board struct{ Rows, Cols int }

// Squares is the number of squares.
func (b Board) Squares() int { return b.Rows * b.Cols }

// boards sees each row of m, from the column at on, as a board.
func boards(m kernel.Matrix, at, channels int) kernel.Boards {
	return kernel.Boards{Data: m.Data[at:], Step: m.RowStep, SquareStep: channels}
}

// everywhere repeats one square's channels on every square of every board.
func everywhere(channels []float32) kernel.Boards { return kernel.Boards{Data: channels} }

// taps locates a convolution's real weights: a matrix of in × out for each tap.
func taps(conv kernel.Conv, weights []float32, in, out int, stdDev float64) (blocks []Block) {
	for at := 0; at < conv.Weights(); at += conv.In * conv.Out {
		blocks = append(blocks, Block{Matrix: kernel.View(weights[at:], in, out, conv.Out), StdDev: stdDev})
	}
	return blocks
}

func biasBlock(bias []float32, n int) Block {
	return Block{Matrix: kernel.View(bias, 1, n, kernel.Pad(n))}
}

// heStdDev is He initialisation, under which a ReLU layer keeps its input's size.
func heStdDev(inputs int) float64 { return math.Sqrt(2 / float64(inputs)) }

// addSquares adds every square of one board to sum.
func addSquares(sum []float32, conv kernel.Conv, board []float32) {
	addRows(sum, kernel.View(board, conv.Rows*conv.Cols, conv.Out, conv.Out))
}

// addFilterGrad adds the gradient of a filter that starts at the parameter at,
// where it lies in the tile. It sums over blocks of so many boards in turn.
func addFilterGrad(conv kernel.Conv, t Tile, grad []float32, at, count, block int, x, dz kernel.Boards) {
	from, to := t.rows(at, conv.Weights()/conv.Out, conv.Out)
	for first := 0; first < count && from < to; first += block {
		conv.AddWeightGrad(min(block, count-first), grad[at:], from, to, x.Skip(first), dz.Skip(first))
	}
}

// carryBack sets dx to start plus the gradient of a convolution's input.
func carryBack(c *Chunk, conv kernel.Conv, weights []float32, dx, start, dz kernel.Boards) {
	reversed := sized(&c.reversed, conv.Weights())
	conv.Reverse(reversed, weights).Apply(c.Rows(), dx, start, dz, reversed, kernel.NoFloor)
}

// Pointwise is a 1×1 convolution with a bias and a ReLU. Its parameters are
// those of a Linear over one square's channels.
type Pointwise struct {
	Board
	Linear
}

func (l Pointwise) conv() kernel.Conv {
	return kernel.Conv{Rows: l.Rows, Cols: l.Cols, Size: 1, In: kernel.Pad(l.In), Out: kernel.Pad(l.Out)}
}

func (l Pointwise) Width() int { return l.Squares() * kernel.Pad(l.Out) }

func (l Pointwise) Forward(_ *Chunk, params []float32, x, y kernel.Matrix) {
	conv := l.conv()
	conv.Apply(y.Rows, boards(y, 0, conv.Out), everywhere(params[conv.Weights():]), boards(x, 0, conv.In), params, kernel.ReLU)
}

func (l Pointwise) AddParamGrad(_ Group, t Tile, x, _, dz kernel.Matrix, grad []float32) {
	conv := l.conv()
	addFilterGrad(conv, t, grad, 0, dz.Rows, GroupUnit, boards(x, 0, conv.In), boards(dz, 0, conv.Out))
	if t.holds(conv.Weights()) {
		for row := range dz.Rows {
			addSquares(grad[conv.Weights():], conv, dz.Row(row))
		}
	}
}

func (l Pointwise) InputGrad(c *Chunk, params []float32, dz, dx kernel.Matrix) {
	conv := l.conv()
	carryBack(c, conv, params, boards(dx, 0, conv.In), everywhere(c.zero(conv.In)), boards(dz, 0, conv.Out))
}
