package solve

import (
	"context"
	"math"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/seed"
)

// surelyExceeds tells in milliseconds that a board game has more than limit states.
//
// It draws states by random play. Among k draws from n states, however they are
// weighted, none repeats with a chance of at most about exp(-k²/2n).
func surelyExceeds(ctx context.Context, game env.Game, limit int) bool {
	const depth, errorRate = 32, 1e-6
	spec, s := game.Spec(), newSpace(game)
	if s.keyed || spec.Hidden != env.HiddenNothing {
		return false
	}
	e, random, seen := env.New(game), seed.Rand(0, seed.Opening), map[uint64]bool{}
	last := game.NewState()
	var buffer []byte
	for draw := range 2 + int(math.Sqrt(-2*math.Log(errorRate)*float64(limit))) {
		e.Reset(env.EpisodeSeed(0, draw))
		if e.Done() || ctx.Err() != nil {
			return false
		}
		for !e.Done() && e.Steps() < depth {
			last.CopyFrom(e.State())
			_, _ = e.Step(e.Legal()[random.IntN(len(e.Legal()))]) // a legal action cannot fail
		}
		key := s.key(last, &buffer)
		if seen[key] {
			return false
		}
		seen[key] = true
	}
	return true
}
