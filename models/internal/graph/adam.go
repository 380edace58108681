package graph

import (
	"errors"
	"math"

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
	MaxGradNorm, WeightDecay float32
	// LaterRate scales the rate of every layer but the first.
	LaterRate float32
}

// Step updates params by the last gradient of shards, unless the square of its norm is not finite.
func (a *Adam) Step(shards *Shards, params [][]float32, squares float64, rate float32) error {
	if !(squares <= math.MaxFloat32) {
		return ErrNotFinite
	}
	a.Steps++
	steps := [2]kernel.AdamStep{a.factors(rate, math.Sqrt(squares)), a.factors(rate*a.LaterRate, math.Sqrt(squares))}
	shards.eachSpan(func(half int, at *span) {
		kernel.Adam(at.of(params), shards.gradient(half, at), at.of(a.Mean), at.of(a.Square), &steps[min(at.layer, 1)])
	})
	return nil
}

// factors folds both bias corrections into the rate and epsilon.
func (a *Adam) factors(rate float32, gradNorm float64) kernel.AdamStep {
	first := 1 - math.Pow(float64(beta1), float64(a.Steps))
	second := math.Sqrt(1 - math.Pow(float64(beta2), float64(a.Steps)))
	step := kernel.AdamStep{
		GradScale: 1, Beta1: beta1, Beta2: beta2, Keep: 1 - rate*a.WeightDecay,
		Rate: float32(float64(rate) * second / first), Epsilon: epsilon * float32(second),
	}
	limit := float64(a.MaxGradNorm)
	if limit > 0 && gradNorm > limit {
		step.GradScale = float32(limit / gradNorm)
	}
	return step
}
