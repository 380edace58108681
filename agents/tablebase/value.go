package tablebase

import "cmp"

// Result is the outcome of best play.
type Result int

// The results.
const (
	Loss Result = iota - 1
	Draw
	Win
)

// String returns "loss", "draw" or "win".
func (r Result) String() string { return [...]string{"loss", "draw", "win"}[r-Loss] }

// Value is what a position or a move is worth.
type Value struct {
	// Result is that of the game without its draw rules.
	Result Result
	// Distance is the number of whole moves, counting both sides', to the end of
	// the fastest win against the longest defence. It is 0 for a draw.
	Distance int
	// Cursed says that a draw rule may end the game before that win. Otherwise the result holds under every rule.
	Cursed bool

	// repetitionOnly says that it is cursed, but not by the counters.
	repetitionOnly bool
}

// Return is 1, 0 or -1 for a win, a draw or a loss, and half that if it is cursed.
func (v Value) Return() float64 {
	if v.Cursed {
		return float64(v.Result) / 2
	}
	return float64(v.Result)
}

// Compare orders values from worst to best. A winner prefers a win that is not
// cursed, then one that beats the draw counters, and then the shorter.
func (v Value) Compare(other Value) int {
	return cmp.Or(cmp.Compare(v.Result, other.Result), int(v.Result)*cmp.Or(other.risk()-v.risk(), cmp.Compare(other.Distance, v.Distance)))
}

func (v Value) risk() int {
	switch {
	case !v.Cursed:
		return 0
	case v.repetitionOnly:
		return 1
	}
	return 2
}

// entry is what a table holds for a position.
type entry struct {
	result   Result
	distance int
	// need is the most moves that the fastest win takes until the draw counters
	// restart, or cursed if some stretch of it outlasts them.
	need int
}

const (
	maxDistance = 1<<12 - 1
	cursed      = 1<<8 - 1
)

// earlier returns the entry of the move that leads to e, still from e's side.
func (e entry) earlier(restarted bool) entry {
	if e.result == Draw {
		return e
	}
	if restarted && e.need != cursed {
		e.need = 0
	}
	return entry{e.result, e.distance + 1, min(e.need+1, cursed)}
}

// within curses an entry that needs more moves than are left.
func (e entry) within(movesLeft int) entry {
	if e.need > movesLeft {
		e.need = cursed
	}
	return e
}

func (e entry) negated() entry { return entry{-e.result, e.distance, e.need} }

// or returns the entry of a side that may choose between two. A loser may
// choose either, so the winner needs the more of each.
func (e entry) or(other entry) entry {
	switch {
	case e.result == Loss && other.result == Loss:
		return entry{Loss, max(e.distance, other.distance), max(e.need, other.need)}
	case cmp.Or(int(e.result-other.result), other.distance-e.distance, other.need-e.need) >= 0:
		return e
	}
	return other
}

// noChoice is the identity of or.
var noChoice = entry{result: Loss}
