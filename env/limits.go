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
	// Clock is what the seat had left for the game when this move began, and
	// Increment what it gains after each move. MovesToGo, if it is not 0, counts
	// the moves that Clock must last. [Limits.MoveTime] shares the clock out.
	Clock, Increment time.Duration
	MovesToGo        int
	// Depth counts whole moves. A tree search ignores it.
	Depth int
	// Nodes counts states, or the simulations of a tree search.
	Nodes int
	// Stop ends the search when it is closed.
	Stop <-chan struct{}
}

// Or returns l, with each limit that it lacks taken from others. Time and
// the clock count as one limit.
func (l Limits) Or(others Limits) Limits {
	if l.MoveTime() == 0 {
		l.Time, l.Clock, l.Increment, l.MovesToGo = others.Time, others.Clock, others.Increment, others.MovesToGo
	}
	l.Depth, l.Nodes, l.Stop = cmp.Or(l.Depth, others.Depth), cmp.Or(l.Nodes, others.Nodes), cmp.Or(l.Stop, others.Stop)
	return l
}

// MoveTime returns the time to spend on this whole move, or 0 if there is no
// limit in seconds. It is Time, or a share of the clock if that is less:
// min(Clock/MovesToGo + ¾·Increment, Clock/2), with 25 for an unknown MovesToGo.
func (l Limits) MoveTime() time.Duration {
	if l.Clock <= 0 {
		return max(l.Time, 0)
	}
	const movesAhead = 25
	moves := cmp.Or(max(l.MovesToGo, 0), movesAhead)
	half := l.Clock / 2
	share := min(l.Clock/time.Duration(moves), half)
	share += min(max(l.Increment, 0)/4*3, half-share)
	if l.Time > 0 {
		share = min(share, l.Time)
	}
	return max(share, time.Nanosecond)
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
	// Setup is the time in Act that went on starting an outside engine or clearing
	// its tables. A league does not charge it.
	Setup time.Duration
	// Fallback says that the search did not end in time, and a simpler agent chose.
	Fallback bool
}
