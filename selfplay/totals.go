package selfplay

import (
	"github.com/gry/gry/env"
	"github.com/gry/gry/selfplay/internal/actor"
)

// totals sums outcomes one at a time, so that rounding does not depend on how a run is split.
type totals struct {
	episodes, steps, truncated int
	returns                    [env.MaxPlayers]float64
}

func (t totals) plus(outcomes []actor.Outcome) totals {
	for _, o := range outcomes {
		t.episodes++
		t.steps += o.Steps
		if o.Truncated {
			t.truncated++
		}
		for seat, earned := range o.Returns {
			t.returns[seat] += earned
		}
	}
	return t
}

func (t totals) result(players int, bytes int64) Result {
	mean := make([]float64, players)
	for seat := range mean {
		mean[seat] = t.returns[seat] / float64(max(t.episodes, 1))
	}
	return Result{Episodes: t.episodes, Steps: t.steps, Truncated: t.truncated, MeanReturn: mean, Bytes: bytes}
}
