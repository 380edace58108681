package nnue

import (
	"iter"
	"slices"

	"github.com/gry/gry/selfplay/rollout"
)

// targets yields each quiet step's TD(λ) return for the side to move, from −1 to 1:
//
//	G = γ·((1 − λ)·v + λ·G′)
//
// v is the step's search value, and G′ the next step's return or the game's
// result. After a random action, and at the horizon, v stands in for G′. A step
// that was not searched passes γ·G′ on.
func targets(steps []rollout.Step, discount, lambda float32) iter.Seq2[int, float32] {
	return func(yield func(int, float32) bool) {
		var g float32 // seat 0's
		known := false
		for i, step := range slices.Backward(steps) {
			if step.Last {
				g, known = step.Rewards[0], true
			}
			known = known && step.Probability > 0
			if len(step.Extras) == 0 {
				g *= discount
				continue
			}
			if !known {
				g, known = step.Values[0], true
			}
			g = discount * ((1-lambda)*step.Values[0] + lambda*g)
			if quiet := step.Extras[0] == 1; quiet && !yield(i, g*float32(1-2*step.Seat)) {
				return
			}
		}
	}
}
