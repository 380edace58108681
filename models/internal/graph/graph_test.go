package graph

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gorgonia.org/gorgonia"

	"github.com/gry/gry/internal/threads"
	"github.com/gry/gry/models/internal/kernel"
	"github.com/gry/gry/models/internal/layers"
)

const observationSize, actions, values = 20, 30, 2

func randomParams(r *rand.Rand, chain []layers.Layer) (params [][]float32) {
	for i, layer := range chain {
		params = append(params, make([]float32, layer.Size()))
		for _, block := range layer.Blocks(params[i]) {
			for row := range block.Rows {
				for j := range block.Row(row) {
					block.Row(row)[j] = float32(r.NormFloat64() / 5)
				}
			}
		}
	}
	return params
}

// randomBatch has sparse rows, and then dense ones.
func randomBatch(r *rand.Rand, rows int) *layers.Chunk {
	batch := &layers.Chunk{Observations: make([]byte, rows*observationSize)}
	for row := range rows {
		for range 1 + row/2 {
			batch.Observations[row*observationSize+r.IntN(observationSize)] = byte(r.IntN(4))
		}
		for action := range int32(2 + row*(actions-2)/rows) {
			batch.Legal = append(batch.Legal, action)
		}
		batch.Ends = append(batch.Ends, int32(len(batch.Legal)))
	}
	return batch
}

// halfSquares is the gradient of Σ y²/2.
func halfSquares(c *layers.Chunk, y, dy kernel.Matrix) {
	for row := range y.Rows {
		from, to := c.Span(row)
		copy(dy.Row(row), y.Row(row)[:to-from+values])
	}
}

func TestRunAgreesWithGorgoniasTapeMachine(t *testing.T) {
	board, scale := layers.Board{Rows: 3, Cols: 3}, slices.Repeat([]float32{0.5}, observationSize)
	for name, below := range map[string][]layers.Layer{
		"mlp": {layers.Input{Linear: layers.Linear{In: observationSize, Out: 144}, Scale: scale}},
		"resnet": {
			layers.Stem{Board: board, Channels: 5, Scale: scale, Planes: []int{0, 9}, Features: []int{18, 19}},
			layers.Residual{Board: board, Channels: 5},
			layers.Pointwise{Board: board, Linear: layers.Linear{In: 5, Out: 16}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			chain := slices.Concat(below, []layers.Layer{layers.Linear{In: 144, Out: 21}, layers.Heads{In: 21, Actions: actions, Values: values}})
			r, pool := rand.New(rand.NewPCG(1, 1)), &threads.Pool{}
			pool.SetThreads(4)
			b := NewBackprop(chain, randomParams(r, chain), layers.ChunkRows, halfSquares, pool)
			require.NoError(t, b.Run(randomBatch(r, 100), 0, 100, 4))
			direct := slices.Concat(b.Grads...)
			for _, grad := range b.Grads {
				require.Positive(t, slices.Max(grad))
				clear(grad)
			}
			for _, o := range b.graph.rowOps {
				if !o.result.Shape().IsScalar() {
					clear(floats(o.result))
				}
			}
			machine := gorgonia.NewTapeMachine(b.graph.expr)
			require.NoError(t, machine.RunAll())
			require.NoError(t, machine.Close())
			require.Equal(t, direct, slices.Concat(b.Grads...))
		})
	}
}
