package datasets

import "slices"

// Result is how an episode went for one seat.
type Result string

// The results.
const (
	Win  Result = "win"
	Draw Result = "draw"
	Loss Result = "loss"
	// Undecided is the result of an episode that is [Truncated] or [Unfinished].
	Undecided Result = "truncated"
)

// Result tells how the episode went for a seat. The seats with the highest
// return win, and the others lose. If all returns are equal, as in a solo game,
// their sign decides.
func (e *Episode) Result(seat int) Result {
	own, best := e.Returns[seat], slices.Max(e.Returns)
	switch {
	case e.End == Truncated || e.End == Unfinished:
		return Undecided
	case own < best:
		return Loss
	case own > slices.Min(e.Returns) || own > 0:
		return Win
	case own < 0:
		return Loss
	}
	return Draw
}

// Agent returns the name of the player in a seat, or "" if it is unknown.
func (e *Episode) Agent(seat int) string {
	if len(e.Agents) == 0 {
		return ""
	}
	return e.Agents[seat]
}
