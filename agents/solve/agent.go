package solve

import (
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/netio"
)

// Agent returns the agent that plays the solution. It mixes where plays are
// simultaneous, and heads for the end of a game that favours it.
func (s *Solution) Agent() env.Agent { return optimal{s} }

type optimal struct{ *Solution }

// find returns the number of a decision's state, or 0.
func (o optimal) find(d *env.Decision, views *[]byte) int32 {
	if d.State == nil {
		return 0
	}
	return o.space.find(o.space.key(d.State, views))
}

// Covers is part of env.PartialAgent.
func (o optimal) Covers(d *env.Decision) bool { return o.find(d, new([]byte)) != 0 }

func (o optimal) Act(batch []*env.Decision) error {
	var views []byte
	for _, d := range batch {
		id := o.find(d, &views)
		if id == 0 {
			return input.Errorf("optimal knows only the states that the start of %s leads to", o.space.game.Spec().Name)
		}
		if o.rounds != nil && len(d.Legal) > 1 {
			d.Policy = append(d.Policy, o.rounds.strategies[d.Seat][id]...)
			d.Action = d.Legal[netio.Sample(d.Policy, d.Rand)]
		} else {
			best := 0
			if o.choices != nil {
				best = o.choices.Result(id).Label()
			}
			d.Policy = append(d.Policy, make([]float32, len(d.Legal))...)
			d.Action, d.Policy[best] = d.Legal[best], 1
		}
		for seat := range o.Value {
			d.Values = append(d.Values, float32(o.value(id, seat)))
		}
	}
	return nil
}
