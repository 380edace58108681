package models

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// workload is a network's shape and the density of its rows.
type workload struct {
	name           string
	config         Config
	nonZero, legal float64 // the fraction of bytes and of actions
}

func mlp(inputs, actions, values int, hidden ...int) Config {
	return Config{Inputs: []Input{{Shape: []int{inputs}, Max: 255}}, Actions: actions, Values: values, Hidden: hidden}
}

// reference is what bench/pytorch_step.py compares: every action is legal.
var reference = workload{"reference", mlp(256, 128, 1, 256, 256), 1, 1}

// resnet has eight planes and eight other inputs.
func resnet(rows, cols, channels, blocks int) Config {
	inputs := append(slices.Repeat([]Input{{Shape: []int{rows, cols}, Max: 255}}, 8), Input{Shape: []int{8}, Max: 255})
	return Config{Inputs: inputs, Actions: 128, Values: 1, Hidden: []int{128}, Channels: channels, Blocks: blocks}
}

var workloads = []workload{
	reference,
	{"resnet", resnet(8, 8, 32, 3), 1, 1}, // bench/pytorch_step.py compares this too
	{"resnet10x10", resnet(10, 10, 32, 3), 0.05, 0.05},
	{"checkers256", mlp(400, 313, 2, 256, 256), 20.0 / 400, 4.0 / 313},
	{"checkers128", mlp(400, 313, 2, 128, 128), 20.0 / 400, 4.0 / 313},
	{"wide", mlp(64, 1487, 2, 128, 128), 1, 1},
}

func (w workload) batch(rows int, seed uint64) *Batch {
	r, b := rand.New(rand.NewPCG(seed, 0)), &Batch{}
	for range rows {
		observation := make([]byte, w.config.observationSize())
		for i := range observation {
			if r.Float64() < w.nonZero {
				observation[i] = byte(1 + r.IntN(255))
			}
		}
		var legal []int32
		for action, sure := 0, r.IntN(w.config.Actions); action < w.config.Actions; action++ {
			if action == sure || r.Float64() < w.legal {
				legal = append(legal, int32(action))
			}
		}
		b.Append(observation, legal)
	}
	return b
}

// imitation is the mean cross-entropy with one random legal action, plus the
// mean squared error from random values.
func imitation(b *Batch, values int) Loss {
	r := rand.New(rand.NewPCG(7, 7))
	var chosen []int
	var targets []float32
	for row := range b.Len() {
		from, to := b.Span(row)
		chosen = append(chosen, from+r.IntN(to-from))
		for range values {
			targets = append(targets, r.Float32()*2-1)
		}
	}
	weight := 1 / float32(b.Len())
	return func(from, to int, out, grad *Output) (loss float64) {
		for _, at := range chosen[from:to] {
			loss -= float64(out.LogProbs[at])
			grad.LogProbs[at] -= weight
		}
		for i := from * values; i < to*values; i++ {
			miss := out.Values[i] - targets[i]
			loss += float64(miss) * float64(miss)
			grad.Values[i] += 2 * miss * weight
		}
		return loss * float64(weight)
	}
}

func newTrainer(t testing.TB, n *Network, cfg TrainerConfig) *Trainer {
	t.Helper()
	trainer, err := NewTrainer(n, cfg)
	require.NoError(t, err)
	t.Cleanup(trainer.Close)
	return trainer
}

func newNetwork(t testing.TB, cfg Config) *Network {
	t.Helper()
	n, err := New(cfg, 1)
	require.NoError(t, err)
	return n
}

// measure times passes over so many rows, after a warm-up.
func measure(b *testing.B, rows int, pass func(i int) error) {
	require.NoError(b, pass(0))
	start := cpuTime()
	for i := 0; b.Loop(); i++ {
		if err := pass(i); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(cpuTime()-start)/float64(b.N), "cpu-ns/op")
	b.ReportMetric(float64(b.N*rows)/b.Elapsed().Seconds(), "rows/s")
}

func BenchmarkStep(b *testing.B) {
	for _, w := range workloads {
		for _, size := range []struct{ rows, threads int }{{128, 1}, {256, 1}, {512, 1}, {512, 2}} {
			b.Run(fmt.Sprintf("%s/rows=%d/threads=%d", w.name, size.rows, size.threads), func(b *testing.B) {
				trainer := newTrainer(b, newNetwork(b, w.config), TrainerConfig{Threads: size.threads})
				batch := w.batch(size.rows, 1)
				loss := imitation(batch, w.config.Values)
				measure(b, size.rows, func(int) error {
					_, err := trainer.Step(batch, loss, 1e-5)
					return err
				})
			})
		}
	}
}

// BenchmarkStepByThreads has the default networks for checkers.
func BenchmarkStepByThreads(b *testing.B) {
	const rows = 512
	for _, w := range []workload{
		{"ppo", mlp(393, 313, 2, 128, 128), 15.0 / 393, 4.0 / 313},
		{"alphazero", mlp(393, 313, 2, 512, 256, 128), 15.0 / 393, 4.0 / 313},
	} {
		// Rows vary, or the branch predictor would learn them.
		batches, losses := make([]*Batch, 8), make([]Loss, 8)
		for i := range batches {
			batches[i] = w.batch(rows, uint64(i))
			losses[i] = imitation(batches[i], w.config.Values)
		}
		for threads := 1; threads <= 64; threads *= 2 {
			b.Run(fmt.Sprintf("%s/threads=%d", w.name, threads), func(b *testing.B) {
				trainer := newTrainer(b, newNetwork(b, w.config), TrainerConfig{Threads: threads, MaxGradNorm: 1})
				measure(b, rows, func(i int) error {
					_, err := trainer.Step(batches[i%len(batches)], losses[i%len(batches)], 1e-5)
					return err
				})
			})
			// One thread does the tasks of so many, which shows what smaller tasks cost.
			b.Run(fmt.Sprintf("%s/tasksFor=%d", w.name, threads), func(b *testing.B) {
				trainer := newTrainer(b, newNetwork(b, w.config), TrainerConfig{})
				measure(b, rows, func(i int) error {
					_, _, err := trainer.backpropagate(batches[i%len(batches)], losses[i%len(batches)], threads)
					return err
				})
			})
		}
	}
}

func BenchmarkEvaluate(b *testing.B) {
	for _, w := range workloads {
		for _, rows := range []int{1, 8, 256} {
			b.Run(fmt.Sprintf("%s/rows=%d", w.name, rows), func(b *testing.B) {
				// Rows vary, or the branch predictor and the cache would learn them.
				n, out, batches := newNetwork(b, w.config), &Output{}, make([]*Batch, max(256/rows, 4))
				for i := range batches {
					batches[i] = w.batch(rows, uint64(i))
				}
				measure(b, rows, func(i int) error { return n.Evaluate(batches[i%len(batches)], out) })
			})
		}
	}
}
