package models

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
)

func lastGradient(trainer *Trainer) [][]float32 {
	grads := trainer.network.zeros()
	trainer.shards.CopyGradient(grads)
	return grads
}

// gradient returns the loss and its gradient, without padding.
func gradient(t *testing.T, trainer *Trainer, b *Batch, loss Loss) (float64, []float64) {
	total, _, err := trainer.backpropagate(b, loss, trainer.Threads())
	require.NoError(t, err)
	return total, flat(trainer.network, lastGradient(trainer))
}

func step(t *testing.T, trainer *Trainer, b *Batch, rate float32) StepResult {
	t.Helper()
	result, err := trainer.Step(b, imitation(b, trainer.network.config.Values), rate)
	require.NoError(t, err)
	return result
}

// Every parameter's gradient passes through every op above it, so this checks
// each op on each of its paths. The differences are those of plainForward.
func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for _, w := range append(densities(odd), workload{"resnet", oddResnet, 0.5, 0.5}) {
		t.Run(w.name, func(t *testing.T) {
			n, b, r := shaken(t, w.config), w.batch(7, 1), rand.New(rand.NewPCG(2, 2))
			factors := make([]float64, len(b.Legal)+b.Len()*w.config.Values)
			for i := range factors {
				factors[i] = r.NormFloat64()
			}
			plainLoss := func(weights []float64) float64 {
				return floats.Dot(factors, slices.Concat(plainForward(w.config, weights, b)))
			}
			_, got := gradient(t, newTrainer(t, n, TrainerConfig{}), b, func(_, _ int, _, grad *Output) float64 {
				for i := range grad.LogProbs {
					grad.LogProbs[i] = float32(factors[i])
				}
				for i := range grad.Values {
					grad.Values[i] = float32(factors[len(b.Legal)+i])
				}
				return 0
			})
			const h = 1e-6
			weights := flat(n, n.params)
			for i, was := range weights {
				weights[i] = was + h
				above := plainLoss(weights)
				weights[i] = was - h
				want := (above - plainLoss(weights)) / (2 * h)
				weights[i] = was
				require.InDelta(t, want, got[i], 1e-4*(1+math.Abs(want)), "parameter %d", i)
			}
			assert.Greater(t, floats.Norm(got[:100], 2), 0.1, "the first layer has a gradient")
		})
	}
}

// mixed has runs of rows of every density, so that cuts fall across them.
func mixed(cfg Config, rows int) *Batch {
	b, kinds, size := &Batch{}, densities(cfg), cfg.observationSize()
	for i := 0; b.Len() < rows; i++ {
		run := kinds[i%len(kinds)].batch(min(1+i*7%40, rows-b.Len()), uint64(i))
		for row := range run.Len() {
			from, to := run.Span(row)
			b.Append(run.Observations[row*size:][:size], run.Legal[from:to])
		}
	}
	return b
}

func TestABatchsGradientIsTheSumOfItsRows(t *testing.T) {
	for _, cfg := range []Config{odd, oddResnet} {
		n, b := shaken(t, cfg), mixed(cfg, 1100) // two groups
		trainer, size := newTrainer(t, n, TrainerConfig{Threads: 2}), cfg.observationSize()
		lossOf := func(b *Batch) Loss {
			return func(from, to int, out, grad *Output) (loss float64) {
				for row := from; row < to; row++ {
					first, _ := b.Span(row)
					loss += float64(out.LogProbs[first]+out.Values[3*row+1]) / 1024
					grad.LogProbs[first], grad.Values[3*row+1] = 1.0/1024, 1.0/1024
				}
				return loss
			}
		}
		wantLoss, want := 0.0, make([]float64, n.Parameters())
		for row := range b.Len() {
			from, to := b.Span(row)
			one := &Batch{}
			one.Append(b.Observations[row*size:][:size], b.Legal[from:to])
			loss, grad := gradient(t, trainer, one, lossOf(one))
			wantLoss += loss
			floats.Add(want, grad)
		}
		gotLoss, got := gradient(t, trainer, b, lossOf(b))
		require.InDelta(t, wantLoss, gotLoss, 1e-6)
		require.InDeltaSlice(t, want, got, 1e-4)
		// The solver's norm includes the padding, which must have no gradient.
		result, err := trainer.Step(b, lossOf(b), 0)
		require.NoError(t, err)
		require.InEpsilon(t, floats.Norm(want, 2), result.GradNorm, 1e-5)
	}
}

// A pool uses no more threads than there are cores, so this asks for the cuts directly.
func TestEveryNumberOfThreadsGivesTheSameBits(t *testing.T) {
	large := resnet(16, 16, 16, 6) // its groups depend on the number of threads
	for _, c := range []struct {
		config Config
		rows   int
	}{{odd, 1}, {odd, 512}, {odd, 2500}, {mlp(393, 313, 2, 128, 128), 512}, {oddResnet, 301}, {large, 50}} {
		n, b := shaken(t, c.config), mixed(c.config, c.rows)
		trainer, loss := newTrainer(t, n, TrainerConfig{Threads: 4}), imitation(b, c.config.Values)
		wantLoss, wantSquares, err := trainer.backpropagate(b, loss, 1)
		require.NoError(t, err)
		want := floatBits(slices.Concat(lastGradient(trainer)...))
		for _, threads := range []int{2, 3, 7, 16, 64, maxThreads} {
			gotLoss, gotSquares, err := trainer.backpropagate(b, loss, threads)
			require.NoError(t, err)
			require.Equal(t, wantLoss, gotLoss)
			require.Equal(t, wantSquares, gotSquares)
			require.True(t, slices.Equal(want, floatBits(slices.Concat(lastGradient(trainer)...))), "%d threads", threads)
		}
	}
}

func TestThreadsMayChangeDuringAStep(t *testing.T) {
	for _, cfg := range []Config{odd, oddResnet} {
		n, b := shaken(t, cfg), mixed(cfg, 200)
		twin, loss := n.Clone(), imitation(b, cfg.Values)
		changing, fixed := newTrainer(t, n, TrainerConfig{MaxGradNorm: 1}), newTrainer(t, twin, TrainerConfig{MaxGradNorm: 1})
		for i := range 10 {
			got, err := changing.Step(b, func(from, to int, out, grad *Output) float64 {
				changing.SetThreads((i + from) % 5)
				return loss(from, to, out, grad)
			}, 0.01)
			require.NoError(t, err)
			require.Equal(t, step(t, fixed, b, 0.01), got)
		}
		assert.Equal(t, twin.params, n.params)
		assert.Equal(t, fixed.Optimizer(), changing.Optimizer())
	}
}

func TestAPanicInTheLossReachesTheCallerAndChangesNothing(t *testing.T) {
	n, b := shaken(t, odd), mixed(odd, 300)
	twin, trainer := n.Clone(), newTrainer(t, n, TrainerConfig{Threads: 4})
	for row := 0; row < b.Len(); row += 10 {
		func() {
			defer func() {
				report := fmt.Sprint(recover(), string(debug.Stack()))
				assert.Contains(t, report, "a faulty loss")
				assert.Contains(t, report, "(*Trainer).chunkLoss", "the stack is the panic's own")
			}()
			_, _ = trainer.Step(b, func(from, to int, _, _ *Output) float64 {
				if from <= row && row < to {
					panic("a faulty loss")
				}
				return 0
			}, 0.01)
		}()
	}
	assert.Equal(t, step(t, newTrainer(t, twin, TrainerConfig{}), b, 0.01), step(t, trainer, b, 0.01))
	assert.Equal(t, twin.params, n.params)
}

func TestGraphAndEvaluateAgreeAsTheWeightsChange(t *testing.T) {
	for _, w := range append(densities(odd), densities(oddResnet)[4]) {
		n := shaken(t, w.config)
		trainer := newTrainer(t, n, TrainerConfig{Threads: 2})
		for _, rows := range []int{600, 1, 40} {
			b := w.batch(rows, 1)
			want, loss, calls := evaluate(t, n, b), imitation(b, odd.Values), make([]int, rows)
			_, err := trainer.Step(b, func(from, to int, out, grad *Output) float64 {
				first, _ := b.Span(from)
				_, last := b.Span(to - 1)
				assert.Equal(t, floatBits(want.LogProbs[first:last]), floatBits(out.LogProbs[first:last]))
				assert.Equal(t, floatBits(want.Probs[first:last]), floatBits(out.Probs[first:last]))
				assert.Equal(t, floatBits(want.Values[3*from:3*to]), floatBits(out.Values[3*from:3*to]))
				assert.Equal(t, make([]float32, last-first), grad.LogProbs[first:last])
				assert.Equal(t, make([]float32, 3*(to-from)), grad.Values[3*from:3*to])
				for row := from; row < to; row++ {
					calls[row]++
				}
				return loss(from, to, out, grad)
			}, 0.01)
			require.NoError(t, err)
			require.Equal(t, slices.Repeat([]int{1}, rows), calls)
		}
	}
}

func TestStepIsAdamWithClippingAndDecay(t *testing.T) {
	requireAdam(t, odd)
	requireAdam(t, mlp(13000, 29, 3, 4)) // with its padding, enough for several tasks
}

func requireAdam(t *testing.T, cfg Config) {
	const rate, decay, limit = 0.01, 0.1, 0.5
	n := shaken(t, cfg)
	trainer := newTrainer(t, n, TrainerConfig{Threads: 3, MaxGradNorm: limit, WeightDecay: decay})
	mean, square := make([]float64, n.Parameters()), make([]float64, n.Parameters())
	for i, w := range densities(cfg) {
		b, want, count := w.batch(50, 1), flat(n, n.params), float64(i+1)
		_, grad := gradient(t, trainer, b, imitation(b, odd.Values))
		norm := floats.Norm(grad, 2)
		require.Greater(t, norm, limit)
		for j, g := range grad {
			g *= limit / norm
			mean[j], square[j] = 0.9*mean[j]+0.1*g, 0.999*square[j]+0.001*g*g
			root := math.Sqrt(square[j] / (1 - math.Pow(0.999, count)))
			want[j] -= rate * (decay*want[j] + mean[j]/(1-math.Pow(0.9, count))/(root+1e-8))
		}
		require.InEpsilon(t, norm, step(t, trainer, b, rate).GradNorm, 1e-5)
		require.InDeltaSlice(t, want, flat(n, n.params), 5e-6)
	}
}

func TestTrainingFitsABatchAndLeavesClonesAlone(t *testing.T) {
	cfg := mlp(30, 20, 2, 50, 50)
	for _, w := range append(densities(cfg)[1:], workload{"resnet", resnet(4, 4, 8, 2), 0.3, 0.5}) {
		n, b := newNetwork(t, w.config), w.batch(32, 1)
		clone, trainer := n.Clone(), newTrainer(t, n, TrainerConfig{Threads: 2})
		first := step(t, trainer, b, 0.01).Loss
		for range 100 {
			step(t, trainer, b, 0.01)
		}
		assert.Less(t, step(t, trainer, b, 0.01).Loss, first/10, w.name)
		assert.Equal(t, newNetwork(t, w.config).params, clone.params)
	}
}

func TestANonFiniteStepChangesNothing(t *testing.T) {
	n, b := shaken(t, odd), densities(odd)[0].batch(40, 1)
	trainer := newTrainer(t, n, TrainerConfig{Threads: 2, MaxGradNorm: 1})
	step(t, trainer, b, 0.01)
	before, optimizer := n.Clone(), trainer.Optimizer()
	for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
		for _, loss := range []Loss{
			func(_, _ int, _, _ *Output) float64 { return bad },
			func(from, _ int, _, grad *Output) float64 { grad.Values[3*from] = float32(bad); return 0 },
			func(from, _ int, _, grad *Output) float64 { grad.LogProbs[b.Ends[from]-1] = float32(bad); return 0 },
		} {
			_, err := trainer.Step(b, loss, 0.01)
			require.ErrorIs(t, err, ErrNotFinite)
			require.Equal(t, before.params, n.params)
			require.Equal(t, optimizer, trainer.Optimizer())
		}
	}
	twin := newTrainer(t, before, TrainerConfig{Threads: 2, MaxGradNorm: 1})
	require.NoError(t, twin.Restore(optimizer))
	assert.Equal(t, step(t, twin, b, 0.01), step(t, trainer, b, 0.01))
	assert.Equal(t, before.params, n.params)
}

func TestTrainerRefusesMisuse(t *testing.T) {
	n, b, nan := shaken(t, odd), densities(odd)[0].batch(4, 1), float32(math.NaN())
	for _, cfg := range []TrainerConfig{{Threads: -1}, {Threads: 5000}, {MaxGradNorm: -1}, {WeightDecay: nan}} {
		_, err := NewTrainer(n, cfg)
		assert.Error(t, err)
	}
	trainer, loss := newTrainer(t, n, TrainerConfig{}), imitation(b, odd.Values)
	_, err := trainer.Step(b, loss, nan)
	assert.ErrorContains(t, err, "learning rate")
	_, err = trainer.Step(&Batch{}, loss, 1)
	assert.ErrorContains(t, err, "needs rows")
	assert.ErrorContains(t, trainer.Restore(nil), "no optimiser")
	other := newTrainer(t, newNetwork(t, mlp(35, 29, 3, 19, 8, 18)), TrainerConfig{})
	assert.ErrorContains(t, trainer.Restore(other.Optimizer()), "another shape")
	trainer.Close()
	_, err = trainer.Step(b, loss, 1)
	assert.ErrorContains(t, err, "closed")
}
