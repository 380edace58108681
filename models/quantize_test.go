package models

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/models/internal/quant"
)

// searchWorkload has the shape and density of AlphaZero's network for checkers.
var searchWorkload = workload{"checkers512", mlp(393, 313, 2, 512, 256, 128), 20.0 / 393, 4.0 / 313}

func answerOf(t *testing.T, e Evaluator, b *Batch) *Output {
	t.Helper()
	out := &Output{}
	require.NoError(t, e.Evaluate(b, out))
	return out
}

func requireSameBits(t *testing.T, want, got *Output) {
	t.Helper()
	require.Equal(t, floatBits(slices.Concat(want.LogProbs, want.Probs, want.Values)),
		floatBits(slices.Concat(got.LogProbs, got.Probs, got.Values)))
}

func rowsOf(b *Batch, from, to int) *Batch {
	part := &Batch{}
	for row := from; row < to; row++ {
		part.Append(b.row(row))
	}
	return part
}

func TestAQuantizedTrainedNetworkStaysClose(t *testing.T) {
	w := workload{"trained", mlp(100, 40, 2, 128, 96), 0.2, 0.15}
	n, b := newNetwork(t, w.config), w.batch(256, 1)
	trainer, loss := newTrainer(t, n, TrainerConfig{}), imitation(b, 2)
	for range 100 {
		_, err := trainer.Step(b, loss, 0.01)
		require.NoError(t, err)
	}
	b = w.batch(1000, 2)
	exact, rounded := answerOf(t, n, b), answerOf(t, n.quantize(), b)
	var kl, valueError, sameBest, confidence float64
	share := 1 / float64(b.Len())
	for row := range b.Len() {
		want, got := exact.row(b, row, 2), rounded.row(b, row, 2)
		for i, p := range want.probs {
			kl += share * float64(p*(want.logProbs[i]-got.logProbs[i]))
		}
		valueError += share * math.Abs(float64(want.values[0]-got.values[0]))
		confidence += share * float64(slices.Max(want.probs))
		if slices.Index(want.probs, slices.Max(want.probs)) == slices.Index(got.probs, slices.Max(got.probs)) {
			sameBest += share
		}
	}
	require.Greater(t, confidence, 0.5, "a uniform policy would hide every error")
	assert.Less(t, kl, 4e-4)
	assert.Less(t, valueError, 0.01)
	assert.Greater(t, sameBest, 0.98)
	assert.InDeltaSlice(t, exact.Values, rounded.Values, 0.05)
}

func TestAQuantizedRowDependsOnItselfAlone(t *testing.T) {
	for _, w := range densities(odd) {
		q, b := shaken(t, odd).quantize(), w.batch(2*quantizedChunkRows+5, 1)
		whole := answerOf(t, q, b)
		for _, rows := range []int{1, 3, 7, quantizedChunkRows + 1} {
			var joined Output
			for from := 0; from < b.Len(); from += rows {
				part := answerOf(t, q, rowsOf(b, from, min(from+rows, b.Len())))
				joined.LogProbs = append(joined.LogProbs, part.LogProbs...)
				joined.Probs = append(joined.Probs, part.Probs...)
				joined.Values = append(joined.Values, part.Values...)
			}
			requireSameBits(t, whole, &joined)
		}
		assert.InDeltaSlice(t, answerOf(t, shaken(t, odd), b).Values, whole.Values, 0.1)
	}
}

func TestQuantizeTakesASnapshotAndChoosesByShape(t *testing.T) {
	for _, c := range []struct {
		config Config
		int8   bool
	}{{mlp(20, 9, 1, 128, 128), true}, {mlp(20, 9, 1, 64, 64), false}, {resnet(3, 3, 4, 1), false}} {
		n, b := shaken(t, c.config), workload{"", c.config, 0.5, 0.9}.batch(5, 1)
		q := n.Quantize()
		_, isInt8 := q.(*quantized)
		assert.Equal(t, c.int8 && quant.Vectorized(), isInt8)
		before := answerOf(t, n.Quantize(), b)
		for row := range n.realRows(n.params) {
			clear(row)
		}
		requireSameBits(t, before, answerOf(t, q, b))
		shape, _ := ConfigOf(q)
		assert.Equal(t, c.config, shape)
		assert.ErrorContains(t, q.Evaluate(&Batch{Ends: []int32{1}}, &Output{}), "observation bytes")
	}
}

func TestQuantizingHidesNoBrokenNumber(t *testing.T) {
	b := workload{"", odd, 0.5, 1}.batch(3, 1)
	for layer := range len(odd.Hidden) + 1 {
		for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
			n := shaken(t, odd)
			blocks := n.chain[layer].Blocks(n.params[layer])
			weights := blocks[len(blocks)-2].Row(0) // the last block is the bias
			copy(weights, slices.Repeat([]float32{float32(bad)}, len(weights)))
			err := answerOf(t, n.quantize(), b).Check(b, odd.Values)
			require.ErrorIs(t, err, ErrNotFinite, "%v in layer %d", bad, layer)
		}
	}
	n := shaken(t, odd)
	for row := range n.realRows(n.params) {
		for i := range row {
			row[i] *= 1e20 // finite weights, whose activations overflow
		}
	}
	require.ErrorIs(t, answerOf(t, n.quantize(), b).Check(b, odd.Values), ErrNotFinite)
}

func BenchmarkQuantize(b *testing.B) {
	n := newNetwork(b, searchWorkload.config)
	measure(b, 1, func(int) error {
		n.Quantize()
		return nil
	})
}

func BenchmarkFloatAgainstInt8(b *testing.B) {
	for _, w := range append([]workload{searchWorkload}, workloads...) {
		if w.config.isResnet() {
			continue
		}
		n := newNetwork(b, w.config)
		for _, rows := range []int{1, 4, 16, 64} {
			for i, e := range []Evaluator{n, n.Quantize()} {
				b.Run(fmt.Sprintf("%s/rows=%d/%s", w.name, rows, [...]string{"float", "int8"}[i]), func(b *testing.B) {
					out, batches := &Output{}, w.batches(256/rows, rows)
					measure(b, rows, func(i int) error { return e.Evaluate(batches[i%len(batches)], out) })
				})
			}
		}
	}
}

func (w workload) batches(count, rows int) (all []*Batch) {
	for i := range count {
		all = append(all, w.batch(rows, uint64(i)))
	}
	return all
}
