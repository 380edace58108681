package tablebase

import (
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
)

// Agent returns a player of the fastest wins and the longest defences, which
// picks at random among equal moves. It fails in a position that the tables do not hold.
func (t *Tablebase) Agent() env.Agent { return player{t} }

type player struct{ *Tablebase }

// Covers is part of env.PartialAgent. It leaves an error for Act to report.
func (p player) Covers(d *env.Decision) bool {
	found, err := p.visit(d.State, func(*draughts.Cursor) error { return nil })
	return found || err != nil
}

func (p player) Act(batch []*env.Decision) error {
	for _, d := range batch {
		moves, err := p.Moves(d.State)
		if err != nil {
			return err
		}
		if len(moves) == 0 {
			return p.outside(d.State)
		}
		best := moves[0].Value
		var actions []env.Action
		for _, move := range moves {
			if move.Value == best && !slices.Contains(actions, move.Actions[0]) {
				actions = append(actions, move.Actions[0])
			}
		}
		d.Action = actions[0]
		if len(actions) > 1 {
			d.Action = actions[d.Rand.IntN(len(actions))]
		}
		d.Policy = append(d.Policy, make([]float32, len(d.Legal))...)
		for _, action := range actions {
			d.Policy[slices.Index(d.Legal, action)] = 1 / float32(len(actions))
		}
		value := float32(best.Return()) * float32(1-2*d.Seat)
		d.Values = append(d.Values, value, -value)
	}
	return nil
}

func (p player) outside(state env.State) error {
	s, ok := state.(*draughts.State)
	if !ok {
		return input.Errorf("a tablebase needs the state of a game of draughts")
	}
	return input.Errorf("the %s tablebase does not hold %s; engine:tablebase=DIR plays any position", p.ID(), s.FEN())
}
