package models

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/internal/input"
)

// odd has no size that the kernels like.
var odd = Config{
	Inputs:  []Input{{Shape: []int{3, 7}, Max: 255}, {Shape: []int{14}, Max: 200}},
	Actions: 29, Values: 3, Hidden: []int{19, 7, 18},
}

// densities take each pairing of the sparse and dense paths, and their borders.
func densities(cfg Config) []workload {
	return []workload{
		{"sparse", cfg, 0.1, 0.05}, {"dense", cfg, 1, 0.9}, {"sparse inputs", cfg, 0.1, 1},
		{"sparse actions", cfg, 0.9, 0.05}, {"mixed", cfg, 0.25, 0.3},
	}
}

// shaken returns a network with biases, and heads that are not small.
func shaken(t *testing.T, cfg Config) *Network {
	n, r := newNetwork(t, cfg), rand.New(rand.NewPCG(5, 5))
	stdDev := 0.2
	if cfg.isResnet() {
		stdDev = 0.05 // or each of its many layers would multiply the outputs
	}
	for row := range n.realRows(n.params) {
		for i := range row {
			row[i] += float32(r.NormFloat64() * stdDev)
		}
	}
	return n
}

// flat lists params without padding, in a checkpoint's order.
func flat(n *Network, params [][]float32) (all []float64) {
	for row := range n.realRows(params) {
		for _, x := range row {
			all = append(all, float64(x))
		}
	}
	return all
}

// plainForward is the network by its definition, in float64 and with no kernel.
func plainForward(cfg Config, weights []float64, b *Batch) (logProbs, values []float64) {
	var divisors []float64
	for _, in := range cfg.Inputs {
		divisors = append(divisors, slices.Repeat([]float64{float64(in.Max)}, in.size())...)
	}
	for row := range b.Len() {
		w, x := weights, make([]float64, len(divisors))
		for i := range x {
			x[i] = float64(b.Observations[row*len(x)+i]) / divisors[i]
		}
		if cfg.Blocks > 0 {
			x, w = plainTower(cfg, w, x)
		}
		for _, width := range cfg.Hidden {
			y := slices.Clone(w[len(x)*width:][:width])
			for j := range y {
				for i := range x {
					y[j] += x[i] * w[i*width+j]
				}
				y[j] = max(y[j], 0)
			}
			w, x = w[(len(x)+1)*width:], y
		}
		z := slices.Clone(w[(cfg.Actions+cfg.Values)*len(x):])
		for j := range z {
			for i := range x {
				z[j] += x[i] * w[j*len(x)+i]
			}
		}
		from, to := b.Span(row)
		var sum float64
		for _, action := range b.Legal[from:to] {
			sum += math.Exp(z[action])
		}
		for _, action := range b.Legal[from:to] {
			logProbs = append(logProbs, z[action]-math.Log(sum))
		}
		values = append(values, z[cfg.Actions:]...)
	}
	return logProbs, values
}

func evaluate(t *testing.T, n *Network, b *Batch) *Output {
	t.Helper()
	out := &Output{}
	require.NoError(t, n.Evaluate(b, out))
	return out
}

func floatBits(x []float32) (all []uint32) {
	for _, v := range x {
		all = append(all, math.Float32bits(v))
	}
	return all
}

func TestEvaluateMatchesTheDefinition(t *testing.T) {
	for _, cfg := range []Config{odd, mlp(1, 1, 1, 1), mlp(300, 70, 8, 270, 1, 5), oddResnet} {
		n := shaken(t, cfg)
		require.Len(t, flat(n, n.params), n.Parameters())
		for _, w := range densities(cfg) {
			b := w.batch(20, 1)
			logProbs, values := plainForward(cfg, flat(n, n.params), b)
			out := evaluate(t, n, b)
			require.InDeltaSlice(t, logProbs, out.LogProbs, 1e-4, w.name)
			require.InDeltaSlice(t, values, out.Values, 1e-4, w.name)
		}
	}
}

func TestARowHasTheSameBitsInEveryBatch(t *testing.T) {
	for _, cfg := range []Config{mlp(300, 50, 2, 260, 40), oddResnet} {
		t.Run(cfg.kind(), func(t *testing.T) { requireSameBitsInEveryBatch(t, cfg) })
	}
}

func requireSameBitsInEveryBatch(t *testing.T, cfg Config) {
	n, r := shaken(t, cfg), rand.New(rand.NewPCG(1, 1))
	var rows []*Batch
	var alone []*Output
	for _, w := range densities(cfg) {
		for seed := range uint64(10) {
			row := w.batch(1, seed)
			rows, alone = append(rows, row), append(alone, evaluate(t, n, row))
		}
	}
	for _, size := range []int{2, 3, 4, 5, 6, 7, 13, 64, 256, 257, 600} {
		for _, choice := range []int{10, len(rows)} { // only sparse rows, then any
			var b Batch
			var want Output
			for range size {
				i := r.IntN(choice)
				b.Append(rows[i].Observations, rows[i].Legal)
				want.LogProbs, want.Values = append(want.LogProbs, alone[i].LogProbs...), append(want.Values, alone[i].Values...)
				want.Probs = append(want.Probs, alone[i].Probs...)
			}
			got := evaluate(t, n, &b)
			require.Equal(t, floatBits(want.LogProbs), floatBits(got.LogProbs))
			require.Equal(t, floatBits(want.Probs), floatBits(got.Probs))
			require.Equal(t, floatBits(want.Values), floatBits(got.Values))
		}
	}
}

func TestMaskedProbabilitiesSumToOne(t *testing.T) {
	cfg := mlp(20, 1500, 1, 16)
	for _, c := range []struct{ scale, shift float32 }{{1, 0}, {1e3, 0}, {1e30, 0}, {1, 1e7}, {1, -1e20}} {
		n := shaken(t, cfg)
		heads := n.heads.Blocks(n.params[1])
		for i := range n.params[1] {
			n.params[1][i] *= c.scale
		}
		for i := range heads[2].Row(0) {
			heads[2].Data[i] += c.shift
		}
		for _, legal := range []float64{0, 0.1, 0.5, 1} {
			b := workload{config: cfg, nonZero: 1, legal: legal}.batch(5, 1)
			out := evaluate(t, n, b)
			for row := range b.Len() {
				from, to := b.Span(row)
				var sum float64
				for i, logProb := range out.LogProbs[from:to] {
					prob := float64(out.Probs[from+i])
					require.True(t, prob == 0 && logProb < -50 || prob > 1e-22 && math.Abs(prob/math.Exp(float64(logProb))-1) < 1e-6)
					require.True(t, finite(logProb) && logProb <= 0)
					sum += math.Exp(float64(logProb))
				}
				require.InDelta(t, 1, sum, 1e-5, "%+v", c)
			}
		}
	}
}

func TestEvaluateIsSafeForConcurrentUse(t *testing.T) {
	n := shaken(t, odd)
	var group sync.WaitGroup
	for _, w := range densities(odd) {
		b := w.batch(30, 1)
		want := evaluate(t, n.Clone(), b)
		group.Go(func() {
			for range 50 {
				var out Output
				assert.NoError(t, n.Evaluate(b, &out))
				assert.Equal(t, want, &out)
			}
		})
	}
	group.Wait()
}

func TestEvaluateAllocatesNothingOnceWarm(t *testing.T) {
	for _, w := range append(densities(odd), densities(oddResnet)...) {
		n, b, out := shaken(t, w.config), w.batch(9, 1), &Output{}
		// The least of many, since a pool drops things at random under -race.
		least := math.Inf(1)
		for range 30 {
			least = min(least, testing.AllocsPerRun(1, func() { _ = n.Evaluate(b, out) }))
		}
		assert.Zero(t, least, w.name)
	}
}

func TestNewDependsOnlyOnTheSeed(t *testing.T) {
	n := newNetwork(t, reference.config)
	assert.Equal(t, n.params, newNetwork(t, reference.config).params)
	other, err := New(reference.config, 2)
	require.NoError(t, err)
	assert.NotEqual(t, n.params[0], other.params[0])
	for _, logProb := range evaluate(t, n, reference.batch(4, 1)).LogProbs {
		require.InDelta(t, -math.Log(128), logProb, 0.1, "the policy starts near uniform")
	}
}

func TestConfigIsCopied(t *testing.T) {
	cfg := mlp(4, 2, 1, 3)
	n := newNetwork(t, cfg)
	cfg.Hidden[0], n.Config().Inputs[0].Shape[0] = 9, 9
	assert.Equal(t, mlp(4, 2, 1, 3), n.Config())
}

func TestBadConfigsAreRefused(t *testing.T) {
	planes := func(inputs ...Input) Config { return Config{Inputs: inputs, Actions: 2, Values: 1, Hidden: []int{4}} }
	tower := func(cfg Config, channels, blocks int) Config {
		cfg.Channels, cfg.Blocks = channels, blocks
		return cfg
	}
	for _, c := range []struct {
		config Config
		want   string
	}{
		{Config{}, "observation bytes"},
		{planes(Input{[]int{-2, -2}, 1}), "positive sizes"},
		{planes(Input{[]int{2}, 0}), "positive maximum"},
		{planes(Input{[]int{math.MaxInt, math.MaxInt}, 1}), "at most 65536 bytes"},
		{mlp(4, 0, 1, 4), "actions, not 0"},
		{mlp(4, 2, 9, 4), "values, not 9"},
		{mlp(4, 2, 1), "hidden layers, not 0"},
		{mlp(4, 2, 1, 4, -1), "units in a hidden layer, not -1"},
		{mlp(65536, 2, 1, 8192), "parameters"},
		{tower(odd, 8, 0), "blocks beside its channels, not 0"},
		{tower(odd, 0, 1), "channels beside its blocks, not 0"},
		{tower(odd, -1, 1), "channels beside its blocks, not -1"},
		{tower(odd, 8, math.MaxInt), "1 to 40 blocks"},
		{tower(mlp(64, 2, 1, 4), 8, 1), "needs a board"},
		{tower(planes(Input{[]int{2, 3}, 1}, Input{[]int{3, 2}, 1}), 8, 1), "one shape, not 2×3 and 3×2"},
		{tower(planes(Input{[]int{33, 32}, 1}), 8, 1), "at most 1024 squares"},
	} {
		_, err := New(c.config, 1)
		assert.ErrorContains(t, err, c.want)
		assert.True(t, input.Caused(err))
	}
}

func TestBadBatchesAreRefused(t *testing.T) {
	n := newNetwork(t, mlp(1, 3, 1, 4))
	trainer := newTrainer(t, n, TrainerConfig{})
	for name, b := range map[string]Batch{
		"short observation": {nil, []int32{0}, []int32{1}},
		"no action":         {[]byte{1}, nil, []int32{0}},
		"negative action":   {[]byte{1}, []int32{-1}, []int32{1}},
		"action too large":  {[]byte{1}, []int32{3}, []int32{1}},
		"repeated action":   {[]byte{1}, []int32{1, 1}, []int32{2}},
		"end past the list": {[]byte{1}, []int32{1}, []int32{2}},
		"ends go back":      {[]byte{1, 1}, []int32{1, 2}, []int32{2, 1}},
		"spare actions":     {[]byte{1}, []int32{1, 2}, []int32{1}},
	} {
		assert.Error(t, n.Evaluate(&b, &Output{}), name)
		_, err := trainer.Step(&b, func(_, _ int, _, _ *Output) float64 { return 0 }, 1)
		assert.Error(t, err, name)
	}
	assert.Empty(t, evaluate(t, n, &Batch{}).Values)
}
