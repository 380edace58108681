package hub

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
)

// memory is what one seat knows of its episode. No process keeps any of it.
type memory struct {
	// turn is the state in which the seat's last move began.
	turn *draughts.State
	// past holds the moves before turn that could be undone, for the engine to see repetitions.
	past []ply
	// plan holds the actions left of the engine's move, each with the hash of its state.
	plan []planned
}

type ply struct{ position, move string }

type planned struct {
	state  uint64
	action env.Action
}

// Act asks the engine once for each whole move, and plays it an action at a
// time. The move's first decision gives the Limits, and gets the Report.
func (e *Engine) Act(batch []*env.Decision) error {
	for _, d := range batch {
		if err := e.decide(d); errors.As(err, new(forfeit)) {
			d.Forfeit = "the engine " + err.Error()
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (e *Engine) decide(d *env.Decision) error {
	state, ok := d.State.(*draughts.State)
	if !ok {
		return errors.New("a Hub engine needs the state of a game of draughts")
	}
	m, ok := d.Memory.(*memory)
	if !ok {
		m = new(memory)
		d.Memory = m
	}
	if !state.MidMove() {
		m.catchUp(state)
		move, err := e.think(cmp.Or(d.Context, context.Background()), d, m.pos())
		if err != nil {
			return err
		}
		m.planMove(move)
	}
	switch {
	case len(m.plan) > 0 && m.plan[0].state == state.Hash():
		d.Action, m.plan = m.plan[0].action, m.plan[1:]
	case len(d.Legal) == 1:
		d.Action = d.Legal[0]
	default:
		// An opening or epsilon began this capture, and Hub cannot ask about half a move.
		d.Action = d.Legal[d.Rand.IntN(len(d.Legal))]
	}
	return nil
}

func (m *memory) planMove(move draughts.Move) {
	state := m.turn.Clone().(*draughts.State)
	m.plan = nil
	for _, action := range move.Actions {
		m.plan = append(m.plan, planned{state.Hash(), action})
		state.Apply(action)
	}
}

// catchUp moves on to the seat's next turn.
func (m *memory) catchUp(now *draughts.State) {
	var played []ply
	if m.turn != nil && now.QuietMoves() > 0 {
		played = between(m.turn, now)
	}
	if played == nil {
		m.past = nil
	}
	m.past = append(m.past, played...)
	m.past = m.past[max(len(m.past)-now.QuietMoves(), 0):]
	m.turn = now.Clone().(*draughts.State)
}

// between finds the move and the reply that lead from one state to another. An
// agent is told neither: even its own choice may have been overruled.
func between(from, to *draughts.State) []ply {
	fen := to.FEN()
	moves, _ := from.Moves() // past the work limit there are none, and the past is forgotten
	for _, move := range moves {
		middle := after(from, move)
		replies, _ := middle.Moves()
		if at := slices.IndexFunc(replies, func(reply draughts.Move) bool { return reply.FEN == fen }); at >= 0 {
			return []ply{
				{formatPosition(from), formatMove(from, move)},
				{formatPosition(middle), formatMove(middle, replies[at])},
			}
		}
	}
	return nil
}

func (m *memory) pos() string {
	if len(m.past) == 0 {
		return formatLine("pos", "pos", formatPosition(m.turn))
	}
	var moves []string
	for _, p := range m.past {
		moves = append(moves, p.move)
	}
	return formatLine("pos", "pos", m.past[0].position, "moves", strings.Join(moves, " "))
}
