package solve

import (
	"slices"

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
		d.Policy = o.appendPolicy(d.Policy, id, d.Seat, len(d.Legal))
		if o.rounds != nil && len(d.Legal) > 1 {
			d.Action = d.Legal[netio.Sample(d.Policy, d.Rand)]
		} else {
			d.Action = d.Legal[slices.Index(d.Policy, 1)]
		}
		for seat := range o.Value {
			d.Values = append(d.Values, float32(o.value(id, seat)))
		}
	}
	return nil
}

// appendPolicy appends seat's probability for each of its legal actions in a state.
func (s *Solution) appendPolicy(dst []float32, id int32, seat, legal int) []float32 {
	if s.rounds != nil && legal > 1 {
		return append(dst, s.rounds.strategies[seat][id]...)
	}
	best := len(dst)
	if s.choices != nil {
		best += s.choices.Result(id).Label()
	}
	dst = append(dst, make([]float32, legal)...)
	dst[best] = 1
	return dst
}
