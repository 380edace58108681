package learn

import (
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/selfplay/rollout"
)

// AddSearched adds the steps of a segment that a search played. The policy's target is
// the search's policy π, and each seat's value target is a trace over the searches' values v:
//
//	G = v + γ·λ·c·(G′ − u′)      c = π(a) / max π
//
// where u′ is the next state's value as its search began, and decay is γ·λ. The
// search has already averaged over chance and left the exploring actions out, so
// neither adds noise, and an episode that is truncated or still going needs no care.
// With hidden information a search looks as far as its seat's next turn, so G′ and u′ are that turn's.
func (x *Examples) AddSearched(spec *env.Spec, segment *rollout.Segment, decay float32) {
	players, bySeat := spec.Players, spec.Hidden != env.HiddenNothing
	var target rollout.Values
	var tdErrors [env.MaxPlayers]rollout.Values
	first, steps := len(x.Values), segment.Steps
	for i := range steps {
		observation, legal := segment.Input(i)
		x.Add(observation, legal, steps[i].Policy, target[:players], true)
	}
	for i := len(steps) - 1; i >= 0; i-- {
		step, tdError := &steps[i], &tdErrors[0]
		if bySeat {
			tdError = &tdErrors[step.Seat]
		}
		trace := step.Probability / slices.Max(step.Policy)
		if step.Last {
			clear(tdErrors[:])
		}
		for seat := range players {
			target[seat] = step.Values[seat] + decay*trace*tdError[seat]
			tdError[seat] = target[seat] - step.Extras[seat] // the search's InitialValues
		}
		target.AppendRelative(x.Values[:first+i*players], step.Seat, players)
	}
}
