package draughts

import (
	"github.com/gry/gry/env/draughts/internal/board"
	"github.com/gry/gry/env/draughts/internal/rules"
	"github.com/gry/gry/internal/input"
)

// WorkLimit is the most capture states that one search may visit. Past it,
// Moves and Perft return an error, and an episode is truncated.
const WorkLimit = 250_000

const (
	workLimitReason = "work_limit"
	// Most searches are over in a few states, sooner than a table could be cleared.
	workBeforeMemo = 128
	// A table larger than this is dropped after its search, and a smaller one reused.
	keptMemo = 1 << 10
)

var errWorkLimit = input.Errorf("the position's captures pass the work limit of %d states for one move", WorkLimit)

// captureValue is the best end that a capture can reach under the priorities.
type captureValue struct {
	// kingOrder has a bit for each piece in the order taken, from the top; kings are set.
	kingOrder     uint64
	pieces, kings uint8
	reachable     bool
}

// captureSearch decides which jumps can be completed to a legal capture.
//
// Every priority compares two captures with a common start by what follows
// it. So a capture survives exactly if each of its jumps is among the best
// from its state, and states can be searched apart from the paths to them.
type captureSearch struct {
	*engine
	position *position
	edges    []edge // a stack
	memo     map[capture]captureValue
	work     int
}

func (x *captureSearch) reset(e *engine, p *position) {
	x.engine, x.position, x.edges, x.work = e, p, x.edges[:0], 0
	x.forget()
}

func (x *captureSearch) forget() {
	if n := len(x.memo); n > keptMemo {
		x.memo = nil
	} else if n > 0 {
		clear(x.memo)
	}
}

func (x *captureSearch) exhausted() bool { return x.work > WorkLimit }

// pushFirstJumps pushes the legal first jumps of the given pieces, and returns
// those of them that have an obliging one.
func (x *captureSearch) pushFirstJumps(pieces board.Set) (offenders board.Set) {
	mark := len(x.edges)
	for from := range pieces.All {
		if c := beginCapture(x.position, from); x.pushJumps(&c, x.Directions) {
			offenders = offenders.With(from)
		}
	}
	x.keepLegal(mark, true)
	return offenders
}

// anyOffender reports whether some piece of p has an obliging first jump.
func (x *captureSearch) anyOffender(e *engine, p *position) bool {
	x.engine, x.position = e, p
	for from := range e.jumpers(p).All {
		if c := beginCapture(p, from); x.obliged(&c) {
			return true
		}
	}
	return false
}

// pushChoices pushes the legal ways on from c, stopping included.
func (x *captureSearch) pushChoices(c *capture) {
	mark := len(x.edges)
	x.pushCandidates(c)
	x.keepLegal(mark, false)
	// The right to stop on the far row comes after the priorities.
	if x.MayStopOnLastRow() && c.pieceType < king && x.Row[c.at] == x.farRow && !c.mustTake &&
		(len(x.edges) == mark || x.edges[len(x.edges)-1].action != x.Stop) {
		x.pushStop(c)
	}
}

// pushCandidates pushes the jumps of c and, last, its stop if it may end.
func (x *captureSearch) pushCandidates(c *capture) {
	obliged := x.pushJumps(c, x.Directions)
	if c.mayEnd && (!obliged || x.Continue != rules.Must) {
		x.pushStop(c)
	}
}

func (x *captureSearch) pushStop(c *capture) {
	x.edges = append(x.edges, edge{})
	e := &x.edges[len(x.edges)-1]
	e.capture, e.action = *c, x.Stop
}

// keepLegal keeps, of the edges from mark on, those that lead to a legal end.
func (x *captureSearch) keepLegal(mark int, first bool) {
	if n := len(x.edges) - mark; n == 0 || n == 1 && x.edges[mark].mayEnd {
		return
	}
	x.keepBest(mark, first)
}

// keepBest is keepLegal, and also works out the value of each edge that it keeps.
func (x *captureSearch) keepBest(mark int, first bool) {
	kept := mark
	for i := mark; i < len(x.edges); i++ {
		var best captureValue
		if c := x.edges[i].capture; x.edges[i].action == x.Stop {
			best = captureValue{pieces: c.count, kings: uint8(c.taken.And(x.position.kings).Count()), reachable: true}
		} else {
			best = x.valueOf(&c)
		}
		if !best.reachable {
			continue
		}
		best.kingOrder |= x.edges[i].kingOrder
		if kept != i {
			x.edges[kept] = x.edges[i]
		}
		x.edges[kept].best = best
		kept++
	}
	x.edges = x.edges[:kept]
	x.applyPriorities(mark, first)
}

func (x *captureSearch) applyPriorities(mark int, first bool) {
	for _, item := range x.Priority.Items() {
		if len(x.edges)-mark > 1 {
			x.applyPriority(item, mark, first)
		}
	}
}

func (x *captureSearch) applyPriority(item rules.Item, mark int, first bool) {
	if item == rules.KingFirst && !first || item == rules.KingNext && first {
		return
	}
	var top uint64
	for i := mark; i < len(x.edges); i++ {
		top = max(top, x.score(item, &x.edges[i]))
	}
	kept := mark
	for i := mark; i < len(x.edges); i++ {
		if e := &x.edges[i]; x.score(item, e) == top || item == rules.KingNext && e.action == x.Stop {
			x.edges[kept] = *e
			kept++
		}
	}
	x.edges = x.edges[:kept]
}

func (x *captureSearch) score(item rules.Item, e *edge) uint64 {
	switch item {
	case rules.Most:
		return uint64(e.best.pieces)
	case rules.Kings:
		return uint64(e.best.kings)
	case rules.Weight:
		return uint64(e.best.pieces-e.best.kings)*1000 + uint64(e.best.kings)*x.kingThousandths
	case rules.AnyKing:
		return uint64(min(e.best.kings, 1))
	case rules.WithKing:
		return uint64(bit(e.pieceType >= king))
	case rules.EarlyKing:
		return e.best.kingOrder
	default: // KingFirst and KingNext
		return min(e.kingOrder, 1)
	}
}

func bit(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}

// valueOf returns the best end of c. Unless priorities weigh whole captures,
// it finds out only whether there is one.
func (x *captureSearch) valueOf(c *capture) (best captureValue) {
	if c.mayEnd && !x.weighsWholeCaptures {
		return captureValue{reachable: true} // it ends here, or has an obliging jump
	}
	remember := x.work >= workBeforeMemo
	if remember {
		if known, found := x.memo[*c]; found {
			return known
		}
	}
	x.work++
	if x.exhausted() {
		return captureValue{}
	}
	mark := len(x.edges)
	x.pushCandidates(c)
	if !x.weighsWholeCaptures {
		best.reachable = x.anyReachable(mark)
	} else {
		x.keepBest(mark, false)
		if len(x.edges) > mark {
			best = x.edges[mark].best
		}
	}
	x.edges = x.edges[:mark]
	if remember {
		if x.memo == nil {
			x.memo = map[capture]captureValue{}
		}
		x.memo[*c] = best
	}
	return best
}

// anyReachable reports whether some edge from mark on leads to a legal end. A
// jump that takes a piece always does: it can end, or is obliged to take another.
func (x *captureSearch) anyReachable(mark int) bool {
	for i := mark; i < len(x.edges); i++ {
		if x.edges[i].gains || x.edges[i].mayEnd {
			return true
		}
	}
	for i := mark; i < len(x.edges); i++ {
		if c := x.edges[i].capture; x.valueOf(&c).reachable {
			return true
		}
	}
	return false
}
