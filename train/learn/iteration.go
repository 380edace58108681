package learn

import (
	"context"
	"math/rand/v2"

	"github.com/gry/gry/models"
	"github.com/gry/gry/selfplay/rollout"
)

// Iteration is one call of Learn.
type Iteration struct {
	// Number counts from 1.
	Number uint64
	// Rollout has at least one step, and lasts until Learn returns. It is nil for an offline algorithm.
	Rollout *rollout.Rollout
	// Snapshots holds those that the Plan asked for, at least one, with the latest last.
	Snapshots []models.Evaluator
	// Progress runs from 0 to 1 over the training, and LearningRate follows it.
	Progress     float64
	LearningRate float32
	// Rand is the only randomness that a run which is to repeat may use.
	Rand *rand.Rand
	// Trainer has the threads that Learn may use, which grow when the actors finish.
	Trainer *models.Trainer
	// Metrics goes to the run's curves.
	Metrics Metrics

	// AfterStep is the run's. It follows each Step.
	AfterStep func()

	// Updates counts the gradient steps so far.
	Updates int
	// An offline algorithm sets Steps and Episodes to those that it read, and
	// may set Done, from 0 to 1, to end a timed run early.
	Steps, Episodes int
	Done            float64
}

// Step makes one gradient step, unless ctx has ended.
func (it *Iteration) Step(ctx context.Context, b *models.Batch, loss models.Loss) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	result, err := it.Trainer.Step(b, loss, it.LearningRate)
	if err != nil {
		return err
	}
	it.Updates++
	it.Metrics.Add("grad_norm", result.GradNorm, 1)
	if it.AfterStep != nil {
		it.AfterStep()
	}
	return nil
}

// Minibatches calls step for minibatch 0 to count-1 in order. They are filled
// ahead, on the trainer's threads, in as many of the buffers as those need.
func Minibatches[T any](it *Iteration, buffers []T, count int, fill func(i int, dst *T), step func(*T) error) error {
	for first := 0; first < count; {
		ready := buffers[:min(len(buffers), it.Trainer.Threads(), count-first)]
		it.Trainer.Parallel(len(ready), func(i int) { fill(first+i, &ready[i]) })
		for i := range ready {
			if err := step(&ready[i]); err != nil {
				return err
			}
		}
		first += len(ready)
	}
	return nil
}

// Metrics holds running means by name.
type Metrics map[string]Mean

// Mean is Sum / Count.
type Mean struct{ Sum, Count float64 }

// Add takes the sum of count measurements.
func (m Metrics) Add(name string, sum float64, count int) {
	mean := m[name]
	m[name] = Mean{mean.Sum + sum, mean.Count + float64(count)}
}
