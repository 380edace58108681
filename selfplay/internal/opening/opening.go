// Package opening says how games begin: at the positions of a set, and with random steps.
package opening

import (
	"math/rand/v2"
	"slices"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
)

// Order is a set of positions as a run plays them, over and over.
type Order []string

// Shuffle returns the order that follows from a run's seed. Stored leagues and
// datasets rest on it. The game's own start becomes "", so that its episodes
// count as duplicates of those played without a set.
func Shuffle(game env.Game, positions []string, runSeed uint64) Order {
	order, usual := make(Order, len(positions)), ""
	if state, ok := game.NewState().(interface{ FEN() string }); ok && !game.Spec().Chance {
		usual = state.FEN()
	}
	for i, place := range Permutation(len(positions), runSeed) {
		if positions[place] != usual {
			order[i] = positions[place]
		}
	}
	return order
}

// Permutation returns, in the order of [Shuffle], the places of a set's n positions.
func Permutation(n int, runSeed uint64) []int {
	places := make([]int, n)
	for i := range places {
		j := seed.Derive(^runSeed, uint64(i)) % uint64(i+1)
		places[i], places[j] = places[j], i
	}
	return places
}

// At returns the nth position, or "" for the game's own start if there are none.
func (o Order) At(n int) string {
	if len(o) == 0 {
		return ""
	}
	return o[n%len(o)]
}

// Check refuses positions at which game cannot start, and random steps that
// would leave nothing to play.
func Check(game env.Game, positions []string, steps int) error {
	spec := game.Spec()
	if steps < 0 {
		return input.Errorf("the opening cannot have %d steps", steps)
	}
	recorder := datasets.NewRecorder(game)
	for i, position := range positions {
		if err := recorder.StartAt(position); err != nil {
			return input.Errorf("opening %d: %w", i+1, err)
		}
		if recorder.Env().Done() && !spec.Chance {
			return input.Errorf("opening %d: the game is already over at %s", i+1, input.Quote(position))
		}
	}
	if steps > 0 {
		if length := randomLength(game, positions, min(steps, spec.MaxSteps)+1); length <= steps {
			return input.Errorf("an opening of %s leaves the agents nothing to play: a random game of %s takes about %d", decimal.Count(steps, "step"), spec.Name, length)
		}
	}
	return nil
}

// RandomLength returns the median steps of a random game, counting no further than limit.
func RandomLength(game env.Game, limit int) int { return randomLength(game, nil, limit) }

// randomLength samples evenly from positions, which must be valid.
func randomLength(game env.Game, positions Order, limit int) int {
	lengths := make([]int, 15)
	recorder, r := datasets.NewRecorder(game), seed.Rand(0, seed.Opening)
	for i := range lengths {
		_ = recorder.StartAt(positions.At(i * len(positions) / len(lengths)))
		e := recorder.Env()
		e.Reset(uint64(i))
		playRandomly(e, r, limit)
		lengths[i] = e.Steps()
	}
	slices.Sort(lengths)
	return lengths[len(lengths)/2]
}

// playRandomly plays on until the episode has so many steps, or is over.
func playRandomly(e *env.Env, r *rand.Rand, steps int) {
	for !e.Done() && e.Steps() < steps {
		_, _ = e.Step(e.Legal()[r.IntN(len(e.Legal()))]) // a legal action cannot fail
	}
}
