package labeljob

import (
	"slices"

	"github.com/gry/gry/datasets"
)

// backUpValues sets V(s) = r + V(s′) at each step without values where the
// labeller is certain to play as the player did, and no chance follows. It
// returns the number of such steps.
func backUpValues(e *datasets.Episode) (count int) {
	var next []float32 // empty if unknown
	if e.End == datasets.Terminated {
		next = make([]float32, len(e.Returns))
	}
	for i := range slices.Backward(e.Steps) {
		step := &e.Steps[i]
		certain := len(step.Policy) > 0 && step.Policy[slices.Index(step.Legal, step.Action)] == 1 && len(step.Chance) == 0
		if len(step.Values) == 0 && len(next) > 0 && certain {
			step.Values = slices.Clone(next)
			for seat, reward := range step.Rewards {
				step.Values[seat] += float32(reward)
			}
			count++
		}
		next = step.Values
	}
	return count
}
