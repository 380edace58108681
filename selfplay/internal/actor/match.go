package actor

import (
	"errors"
	"slices"
	"time"

	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/env"
)

// Match is one game to play.
type Match struct {
	Seed uint64
	// Seats holds, by seat, an index into the runner's agents.
	Seats []int
	// Start is the position to start at, or "" for the game's own.
	Start string
	// Opening is the number of first steps that are drawn uniformly from Seed,
	// so that matches with equal seeds share deal and opening.
	Opening int
	// Controls, if set, holds each seat's time control. It and the fields below
	// need a Runner that referees, and those that end a game are for two seats.
	Controls     []TimeControl
	Adjudication *Adjudication
	// TimeMargin is how late a move may be without an overrun.
	TimeMargin time.Duration
	// Tablebase, if set, adjudicates a game once it proves the result. A game that
	// it holds before any agent has moved is played out, or it would test neither.
	Tablebase *tablebase.Tablebase
	// FirstMove, if set, ends the game after one whole move. Unless that was a forfeit, it is given the state then.
	FirstMove func(env.State)
}

func (m Match) timed() bool { return slices.ContainsFunc(m.Controls, TimeControl.Timed) }

// Outcome is how a match went.
type Outcome struct {
	Returns   []float64
	Steps     int
	Truncated bool
	// Drew is [env.Env.Drew]. The opening does not count.
	Drew bool
	// Path is a hash of the start, and all actions and chance outcomes.
	Path uint64
	// Forfeit is nil unless an agent gave the game up. Returns are then declared.
	Forfeit *Forfeit
	// Adjudicated is empty, or the reason why the game was. Returns are then declared too.
	Adjudicated string
}

// Steps sums those of the outcomes.
func Steps(outcomes []Outcome) (steps int) {
	for _, o := range outcomes {
		steps += o.Steps
	}
	return steps
}

// ErrMisfit reports a result that cannot be that of its job.
var ErrMisfit = errors.New("a worker's result does not fit its job")

// CheckOutcomes checks the shape of outcomes that came from another machine.
func CheckOutcomes(outcomes []Outcome, episodes, seats int) error {
	misfit := func(o Outcome) bool { return len(o.Returns) != seats || o.Steps < 0 }
	if len(outcomes) != episodes || slices.ContainsFunc(outcomes, misfit) {
		return ErrMisfit
	}
	return nil
}

// Forfeit says who gave a game up, and why.
type Forfeit struct {
	Seat   int
	Reason string
}

// declare gives the seat the worst return, and shares its loss among the others.
// A solo return has no worst, so there the seat loses its gains and a typical return.
func (f *Forfeit) declare(returns []float64, scale float64) {
	if len(returns) == 1 {
		returns[0] = min(returns[0], 0) - scale
		return
	}
	for seat := range returns {
		returns[seat] = scale / float64(len(returns)-1)
	}
	returns[f.Seat] = -scale
}
