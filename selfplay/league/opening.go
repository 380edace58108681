package league

import (
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/seed"
)

// DefaultOpening returns how many random steps give deterministic agents varied
// games: four, but at most a quarter of a random game, and none where chance or
// hidden plays already vary them.
func DefaultOpening(game env.Game) int {
	if spec := game.Spec(); spec.Chance || spec.Hidden != env.HiddenNothing {
		return 0
	}
	return min(4, randomLength(game, 16)/4)
}

// randomLength returns the median steps of a random game, counting no further than limit.
func randomLength(game env.Game, limit int) int {
	lengths := make([]int, 15)
	e, r := env.New(game), seed.Rand(0, seed.Opening)
	for i := range lengths {
		for e.Reset(uint64(i)); !e.Done() && e.Steps() < limit; {
			_, _ = e.Step(e.Legal()[r.IntN(len(e.Legal()))]) // a legal action cannot fail
		}
		lengths[i] = e.Steps()
	}
	slices.Sort(lengths)
	return lengths[len(lengths)/2]
}
