package models

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// oddResnet has its features before, between and after its boards.
var oddResnet = Config{
	Inputs: []Input{
		{Shape: []int{2}, Max: 255}, {Shape: []int{3, 4}, Max: 255}, {Shape: []int{1, 2, 2}, Max: 100},
		{Shape: []int{3, 4}, Max: 200}, {Shape: []int{1}, Max: 90},
	},
	Actions: 29, Values: 3, Hidden: []int{7}, Channels: 5, Blocks: 2,
}

// plainTower is the tower by its definition. It returns its output for the
// scaled observation x, and the weights that it leaves.
func plainTower(cfg Config, w, x []float64) (output, rest []float64) {
	var rows, cols int
	var planes [][]float64
	var features []float64
	for _, in := range cfg.Inputs {
		if len(in.Shape) == 2 {
			rows, cols, planes = in.Shape[0], in.Shape[1], append(planes, x[:in.size()])
		} else {
			features = append(features, x[:in.size()]...)
		}
		x = x[in.size():]
	}
	take := func(n int) (taken []float64) {
		taken, w = w[:n], w[n:]
		return taken
	}
	// layer returns ReLU(start + filter ∗ x), where start repeats to fill the board.
	layer := func(x []float64, size, out int, filter, start []float64) []float64 {
		in, y := len(x)/(rows*cols), slices.Repeat(start, rows*cols*out/len(start))
		for square := range rows * cols {
			for tap := range size * size {
				r, c := square/cols+tap/size-size/2, square%cols+tap%size-size/2
				for i := 0; i < in && r >= 0 && r < rows && c >= 0 && c < cols; i++ {
					for o := range out {
						y[square*out+o] += x[(r*cols+c)*in+i] * filter[(tap*in+i)*out+o]
					}
				}
			}
		}
		for i := range y {
			y[i] = max(y[i], 0)
		}
		return y
	}
	var board []float64
	for square := range rows * cols {
		for _, plane := range planes {
			board = append(board, plane[square])
		}
	}
	n := cfg.Channels
	filter, weights, bias := take(9*len(planes)*n), take(len(features)*n), slices.Clone(take(n))
	for i, weight := range weights {
		bias[i%n] += features[i/n] * weight
	}
	board = layer(board, 3, n, filter, bias)
	for range cfg.Blocks {
		inner := layer(board, 3, n, take(9*n*n), take(n))
		board = layer(inner, 3, n, take(9*n*n), board)
	}
	output = layer(board, 1, 16, take(n*16), take(16))
	return output, w
}

func TestResnetMatchesTheDefinitionOnEveryBoard(t *testing.T) {
	onlyBoards := resnet(8, 8, 32, 1)
	onlyBoards.Inputs = onlyBoards.Inputs[:1]
	for i, cfg := range []Config{
		onlyBoards, resnet(1, 1, 3, 1), resnet(2, 9, 40, 1), resnet(8, 10, 17, 2), resnet(12, 12, 16, 1), resnet(32, 32, 1, 1),
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			cfg.Hidden = []int{8}
			n, b := shaken(t, cfg), densities(cfg)[4].batch(7, 1)
			require.Len(t, flat(n, n.params), n.Parameters())
			logProbs, values := plainForward(cfg, flat(n, n.params), b)
			out := evaluate(t, n, b)
			require.InDeltaSlice(t, logProbs, out.LogProbs, 1e-4)
			require.InDeltaSlice(t, values, out.Values, 1e-4)
			assert.NotEqual(t, out.Values[0], out.Values[1], "the output depends on the input")
			step(t, newTrainer(t, n, TrainerConfig{}), b, 0.01)
		})
	}
}

func TestADeepResnetStartsNearUniform(t *testing.T) {
	w := workload{config: resnet(4, 4, 16, maxBlocks), nonZero: 1, legal: 1}
	for _, logProb := range evaluate(t, newNetwork(t, w.config), w.batch(4, 1)).LogProbs {
		require.InDelta(t, -math.Log(128), logProb, 0.1)
	}
}

func TestAResnetCheckpointNamesItsKind(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model")
	require.NoError(t, (&Checkpoint{Network: newNetwork(t, oddResnet)}).Save(path))
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.True(t, bytes.Contains(data, []byte(`"kind":"resnet"`)))
}

func TestAnOptimizerFitsOnlyItsOwnTower(t *testing.T) {
	trainer := newTrainer(t, newNetwork(t, resnet(2, 3, 4, 1)), TrainerConfig{})
	for _, cfg := range []Config{resnet(3, 2, 4, 1), resnet(2, 3, 5, 1), resnet(2, 3, 4, 2), resnet(2, 3, 0, 0)} {
		other := newTrainer(t, newNetwork(t, cfg), TrainerConfig{})
		assert.ErrorContains(t, trainer.Restore(other.Optimizer()), "another shape")
	}
}
