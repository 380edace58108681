package actor

import (
	"strconv"
	"time"

	"github.com/gry/gry/env"
)

// OutOfTime is the reason of the forfeit that an overrun on a clock brings.
const OutOfTime = "its clock ran out"

// TimeControl is a time for each move, or a clock for the game, or neither.
type TimeControl struct {
	MoveTime  time.Duration `json:"move_time_ns,omitempty"`
	Base      time.Duration `json:"base_ns,omitempty"`
	Increment time.Duration `json:"increment_ns,omitempty"`
}

// String writes seconds.
func (c TimeControl) String() string {
	seconds := func(d time.Duration) string { return strconv.FormatFloat(float64(d)/1e9, 'f', -1, 64) }
	switch {
	case !c.Timed():
		return ""
	case c.MoveTime > 0:
		return seconds(c.MoveTime) + "/move"
	}
	return seconds(c.Base) + "+" + seconds(c.Increment)
}

// Timed reports whether there is any limit.
func (c TimeControl) Timed() bool { return c != TimeControl{} }

// clock is one seat's time in one game.
type clock struct {
	TimeControl
	// left holds the increment of the move to come, as in fastchess. Time taken
	// from the margin stays owed, or every move could take it again.
	left time.Duration
}

func newClock(c TimeControl) clock { return clock{c, c.Base + c.Increment} }

func (c *clock) running() bool { return c.Base+c.Increment > 0 }

// limits never has a running clock read 0, which would mean no limit.
func (c *clock) limits() env.Limits {
	if !c.running() {
		return env.Limits{Time: c.MoveTime}
	}
	return env.Limits{Clock: max(c.left, time.Nanosecond), Increment: c.Increment}
}

// overrun reports whether a move has taken over margin more than the clock has,
// or than its move time and a tenth.
func (c *clock) overrun(spent, margin time.Duration) bool {
	if c.running() {
		return spent > c.left+margin
	}
	return c.MoveTime > 0 && spent > c.MoveTime+c.MoveTime/10+margin
}

// charge ends a move.
func (c *clock) charge(spent time.Duration) { c.left += c.Increment - spent }
