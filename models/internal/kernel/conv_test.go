package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func noisyBoards(r *rand.Rand, c Conv, count, channels int) Boards {
	step := c.Rows*c.Cols*channels + 3
	return Boards{Data: noise(r, count*step), Step: step, SquareStep: channels}
}

// eachTerm visits every product of a convolution, by its places in x, the weights and y.
func eachTerm(c Conv, count int, x, y Boards, visit func(xAt, weightAt, yAt int)) {
	for board := range count {
		for square := range c.Rows * c.Cols {
			for tap := range c.Size * c.Size {
				row, col := square/c.Cols+tap/c.Size-c.Size/2, square%c.Cols+tap%c.Size-c.Size/2
				if row < 0 || row >= c.Rows || col < 0 || col >= c.Cols {
					continue
				}
				for i := range c.In {
					for o := range c.Out {
						visit(board*x.Step+(row*c.Cols+col)*c.In+i, (tap*c.In+i)*c.Out+o, board*y.Step+square*c.Out+o)
					}
				}
			}
		}
	}
}

func TestConvolutionAndItsGradientsMatchTheDefinition(t *testing.T) {
	atEachLevel(t, func(t *testing.T, r *rand.Rand) {
		for i, c := range []Conv{
			{8, 8, 3, 32, 32}, {12, 12, 3, 16, 16}, {10, 8, 3, 5, 48}, {1, 1, 3, 16, 32},
			{2, 9, 3, 1, 16}, {9, 2, 3, 32, 16}, {3, 5, 1, 48, 16}, {3, 3, 3, 16, 64},
		} {
			count := []int{1, 2, 7, 13}[i%4]
			x, y, start, dz := noisyBoards(r, c, count, c.In), noisyBoards(r, c, count, c.Out),
				noisyBoards(r, c, count, c.Out), noisyBoards(r, c, count, c.Out)
			weights, grad, dx := noise(r, c.Weights()), noise(r, c.Weights()+8), noisyBoards(r, c, count, c.In)
			wantY, wantGrad, wantDX := slices.Clone(y.Data), slices.Clone(grad), slices.Clone(dx.Data)
			for board := range count {
				copy(wantY[board*y.Step:][:y.Step-3], start.from(board, 0))
			}
			eachTerm(c, count, x, y, func(xAt, weightAt, yAt int) {
				wantY[yAt] += x.Data[xAt] * weights[weightAt]
				wantGrad[weightAt] += x.Data[xAt] * dz.Data[yAt]
				wantDX[xAt] += weights[weightAt] * dz.Data[yAt]
			})
			c.Apply(count, y, start, x, weights, NoFloor)
			requireClose(t, wantY, y.Data, 1e-4)
			rows := c.Weights() / c.Out
			c.AddWeightGrad(count, grad, rows/2, rows, x, dz)
			c.AddWeightGrad(count, grad, 0, rows/2, x, dz)
			requireClose(t, wantGrad, grad, 1e-4)
			if c.In%Lanes == 0 {
				reversed := make([]float32, len(weights))
				c.Reverse(reversed, weights).Apply(count, dx, dx, dz, reversed, NoFloor)
				requireClose(t, wantDX, dx.Data, 1e-4)
			}
		}
	})
}

func TestABoardHasTheSameBitsInEveryConvolution(t *testing.T) {
	atEachLevel(t, func(t *testing.T, r *rand.Rand) {
		c := Conv{Rows: 8, Cols: 10, Size: 3, In: 16, Out: 48}
		x, weights, bias := noisyBoards(r, c, 7, c.In), noise(r, c.Weights()), Boards{Data: noise(r, c.Out)}
		first := func(count int) []float32 {
			y := noisyBoards(r, c, count, c.Out)
			c.Apply(count, y, bias, x, weights, ReLU)
			return y.Data[:y.Step-3]
		}
		for count := 2; count <= 7; count++ {
			require.Equal(t, first(1), first(count))
		}
	})
}
