package env

import (
	"cmp"
	"time"
)

// Limits bound a search. Those that are not zero apply, and at the first that
// it reaches the agent answers with its best action so far.
type Limits struct {
	// Time is for a whole move. Where that takes several actions, as a multiple
	// jump does, the later ones get what the earlier have left.
	Time time.Duration
	// Depth counts whole moves. A tree search ignores it.
	Depth int
	// Nodes counts states, or the simulations of a tree search.
	Nodes int
	// Stop ends the search when it is closed.
	Stop <-chan struct{}
}

// Or returns l, with each limit that it lacks taken from others.
func (l Limits) Or(others Limits) Limits {
	return Limits{cmp.Or(l.Time, others.Time), cmp.Or(l.Depth, others.Depth), cmp.Or(l.Nodes, others.Nodes), cmp.Or(l.Stop, others.Stop)}
}

// Stopped reports whether Stop is closed.
func (l Limits) Stopped() bool {
	select {
	case <-l.Stop:
		return true
	default:
		return false
	}
}

// WinScore is the Score of a proven win, less 0.01 for each step to it. A loss has the negative.
const WinScore = 100

// Report is what an agent's search found. Any part may be missing.
type Report struct {
	// Score is the lead of the seat that acts, in men, if Scored. A tree search
	// of a board game gives the log-odds of its expected result.
	Score  float64
	Scored bool
	// Line is the principal variation. It begins with the decision's Action, and
	// State.Apply takes each in order.
	Line []Action
	// Depth and Nodes are the search's, measured as in Limits.
	Depth, Nodes int
}
