package actor

import (
	"time"

	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/env"
)

// referee follows one game by whole moves: it keeps the clocks, measures the moves and adjudicates.
type referee struct {
	adjudication *Adjudication
	tablebase    *tablebase.Tablebase
	firstMove    func(env.State)
	clocks       []clock // by seat; empty unless the game is timed
	margin       time.Duration
	// state is nil in a game where each action is a move.
	state   wholeMover
	ended   chan struct{}
	streaks [2]streaks
	move    move
}

type wholeMover interface{ MidMove() bool }

// move is what is known of the whole move under way.
type move struct {
	seat, agent int
	begun       bool
	spent       time.Duration
	// chosen says that some action was not forced.
	chosen, scored    bool
	overrun, fallback bool
	score, nodes      float64
	depth             int
}

// begin takes the state after the opening.
func (r *referee) begin(match *Match, state env.State) error {
	*r = referee{adjudication: match.Adjudication, firstMove: match.FirstMove, clocks: r.clocks[:0], margin: match.TimeMargin}
	r.state, _ = state.(wholeMover)
	if match.timed() {
		for _, control := range match.Controls {
			r.clocks = append(r.clocks, newClock(control))
		}
		r.ended = make(chan struct{})
	}
	if match.Tablebase == nil {
		return nil
	}
	_, held, err := match.Tablebase.Probe(state)
	if !held {
		r.tablebase = match.Tablebase
	}
	return err
}

func (r *referee) timed() bool { return len(r.clocks) > 0 }

// end may be called more than once.
func (r *referee) end() {
	if r.ended != nil {
		close(r.ended)
		r.ended = nil
	}
}

func (r *referee) prepare(d *env.Decision) {
	if r.timed() {
		d.Limits, d.EpisodeEnd = r.clocks[d.Seat].limits(), r.ended
	}
}

// answered takes an answer that took so long, and makes it a forfeit if the clock has run out.
func (r *referee) answered(agent int, d *env.Decision, took time.Duration) {
	m, report := &r.move, &d.Report
	m.seat, m.agent, m.begun = d.Seat, agent, true
	m.spent += took
	m.chosen, m.fallback = m.chosen || len(d.Legal) > 1, m.fallback || report.Fallback
	m.depth, m.nodes = max(m.depth, report.Depth), m.nodes+float64(max(report.Nodes, 0))
	if report.Scored {
		m.score, m.scored = report.Score, true
	}
	if r.timed() && r.clocks[m.seat].overrun(m.spent, r.margin) {
		m.overrun = true
		if r.clocks[m.seat].running() && d.Forfeit == "" {
			d.Forfeit = OutOfTime
		}
	}
}

// stepped ends the whole move if the step has, and may then adjudicate. A huffing
// choice of the opponent's is a move of its own.
func (r *referee) stepped(s *Slot, queues []queue) (err error) {
	m := &r.move
	midMove := r.state != nil && r.state.MidMove()
	if !m.begun || midMove && !s.Done() && s.Env.Seat() == m.seat {
		return nil
	}
	queues[m.agent].effort.Moves.count(m, r.timed())
	if r.timed() {
		r.clocks[m.seat].charge(m.spent)
	}
	if r.firstMove != nil && s.Forfeit == nil {
		r.firstMove(s.Env.State())
		s.AdjudicateDraw("only one move was asked for")
	}
	if r.tablebase != nil && !s.Done() && !midMove {
		s.ruling, err = probe(r.tablebase, s.Env.State())
	}
	if a := r.adjudication; a != nil && !s.Done() {
		a.note(&r.streaks[m.seat], m)
		if counter, ok := r.state.(interface{ QuietMoves() int }); ok && counter.QuietMoves() == 0 {
			r.streaks[0].level, r.streaks[1].level = 0, 0 // the game has made progress
		}
		if !midMove {
			s.ruling = a.rule(r.streaks[0], r.streaks[1])
		}
	}
	*m = move{}
	return err
}
