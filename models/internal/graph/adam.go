package graph

import (
	"errors"
	"math"
	"sync"

	"gorgonia.org/gorgonia"

	"github.com/gry/gry/models/internal/kernel"
)

const beta1, beta2, epsilon float32 = 0.9, 0.999, 1e-8

// ErrNotFinite reports a step that was refused.
var ErrNotFinite = errors.New("the loss or its gradient is not finite")

// Moments is all that Adam remembers, laid out like the layers' parameters.
type Moments struct {
	Steps        uint64
	Mean, Square [][]float32
}

// Adam is a solver with state that can be saved, clipping by the global norm,
// and decoupled weight decay.
type Adam struct {
	Moments
	Threads                        int
	Rate, MaxGradNorm, WeightDecay float32
	// GradNorm is the last step's, before clipping.
	GradNorm float64
}

var _ gorgonia.Solver = (*Adam)(nil)

// Step takes the Params of one or more graphs that share their weights, one
// graph after another. It sums their gradients into the first graph's, and
// updates the weights unless that sum is not finite.
func (a *Adam) Step(model []gorgonia.ValueGrad) error {
	grads := make([][]float32, len(model))
	for i, p := range model {
		grad, err := p.Grad()
		if err != nil {
			return err
		}
		grads[i] = floats(grad)
	}
	threads := a.threads()
	squares := a.reduce(grads, threads)
	a.GradNorm = math.Sqrt(squares)
	if !(squares <= math.MaxFloat32) {
		return ErrNotFinite
	}
	a.Steps++
	step := a.factors()
	Parallel(threads, func(thread int) {
		for i := range a.Mean {
			own := func(x []float32) []float32 { return share(x, thread, threads) }
			kernel.Adam(own(floats(model[i].Value())), own(grads[i]), own(a.Mean[i]), own(a.Square[i]), &step)
		}
	})
	return nil
}

// threads is how many threads have enough to do to repay waking them.
func (a *Adam) threads() int {
	const leastShare = 1 << 16 // parameters: some 50 µs of work
	count := 0
	for _, mean := range a.Mean {
		count += len(mean)
	}
	return min(a.Threads, max(count/leastShare, 1))
}

// reduce sums the graphs' gradients and returns the square of the sum's norm.
func (a *Adam) reduce(grads [][]float32, threads int) (squares float64) {
	count, parts := len(a.Mean), make([]float64, threads)
	Parallel(threads, func(thread int) {
		for i := range count {
			sum := share(grads[i], thread, threads)
			for other := i + count; other < len(grads); other += count {
				kernel.Add(sum, share(grads[other], thread, threads))
			}
			parts[thread] += kernel.SumSquares(sum)
		}
	})
	for _, part := range parts {
		squares += part
	}
	return squares
}

// factors folds both bias corrections into the rate and epsilon.
func (a *Adam) factors() kernel.AdamStep {
	first := 1 - math.Pow(float64(beta1), float64(a.Steps))
	second := math.Sqrt(1 - math.Pow(float64(beta2), float64(a.Steps)))
	step := kernel.AdamStep{
		GradScale: 1, Beta1: beta1, Beta2: beta2, Keep: 1 - a.Rate*a.WeightDecay,
		Rate: float32(float64(a.Rate) * second / first), Epsilon: epsilon * float32(second),
	}
	if limit := float64(a.MaxGradNorm); limit > 0 && a.GradNorm > limit {
		step.GradScale = float32(limit / a.GradNorm)
	}
	return step
}

func share(x []float32, thread, threads int) []float32 {
	blocks := len(x) / kernel.Lanes
	return x[blocks*thread/threads*kernel.Lanes : blocks*(thread+1)/threads*kernel.Lanes]
}

// Parallel runs work(0) to work(n-1) at once, and waits for them.
func Parallel(n int, work func(i int)) {
	var group sync.WaitGroup
	defer group.Wait()
	for i := 1; i < n; i++ {
		group.Go(func() { work(i) })
	}
	work(0)
}
