package search

import (
	"math/rand/v2"

	"github.com/gry/gry/env"
)

// playOut sets values to what random play from state earns, within the game's MaxSteps.
func (s *Searcher) playOut(state env.State, r *rand.Rand, values []float32) {
	earned := s.rewards[:s.players]
	clear(earned)
	for steps := 0; steps < s.spec.MaxSteps; {
		turn := state.Turn()
		if turn == env.Nobody {
			break
		}
		if turn == env.Chance {
			s.outcomes = state.Outcomes(s.outcomes[:0])
			state.Apply(drawOutcome(s.outcomes, r.Float64()))
		} else {
			s.legal = state.Legal(s.legal[:0])
			pick := 0
			if len(s.legal) > 1 {
				pick = int(uint64(r.Uint32()) * uint64(len(s.legal)) >> 32)
			}
			state.Apply(s.legal[pick])
			steps++
		}
		state.AddRewards(earned)
	}
	for seat := range values {
		values[seat] = float32(earned[seat] * s.perReward)
	}
}

func drawOutcome(outcomes []env.Outcome, uniform float64) env.Action {
	for _, o := range outcomes {
		uniform -= o.Probability
		if uniform < 0 {
			return o.Action
		}
	}
	return outcomes[len(outcomes)-1].Action
}
