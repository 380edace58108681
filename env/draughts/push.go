package draughts

import (
	"math/bits"

	"github.com/gry/gry/env/draughts/internal/board"
	"github.com/gry/gry/env/draughts/internal/rules"
)

// past is what a node knows of the moves that led to it.
type past struct {
	// seen has a bit for each position that this one could repeat, and otherSeen for those of the other side.
	seen, otherSeen uint64
	drawCounters
	// reversible is how many of the positions just before this one count toward a repetition.
	reversible  int32
	repeats     int32
	endgameOver bool
	// phase is capturing only at the root.
	phase phase
}

func seenBit(key uint64) uint64 { return 1 << (key & 63) }

// word is a position on a one-word board without superkings.
type word struct{ own, enemy, kings uint64 }

// play is position.play for a move that huffs nothing.
func (w word) play(from, to board.Square, taken uint64, flags plyFlags) word {
	start, end := uint64(1)<<(from&63), uint64(1)<<(to&63)
	return word{w.own&^start | end, w.enemy &^ taken, w.kings&^(taken|start) | end&allIf(flags&(byKing|promotes) != 0)}
}

// Push plays one of this node's moves, without checking it.
func (c *Cursor) Push(m *Ply) {
	e, n := c.engine, c.node
	next := n.child
	if next == nil || !c.oneWord || m.flags&(huffs|isPick) != 0 {
		c.pushGenerally(m)
		return
	}
	c.node = next
	w := &n.pieces[0]
	after := word{w.Own, w.Enemy, w.Kings}.play(m.From, m.To, m.lo, m.flags)
	next.flipped.own, next.flipped.enemy, next.flipped.kings = after.own, after.enemy, after.kings
	var taken uint64
	if m.taken != 0 {
		taken = e.FlipWord(m.lo)
	}
	f, last := &n.flipped, e.fastPath.last
	w, after = &next.pieces[0], word{f.enemy, f.own, f.kings}.play(last-m.From, last-m.To, taken, m.flags)
	w.Own, w.Enemy, w.Kings, next.key = after.enemy, after.own, after.kings, hashWord(after.enemy, after.own, after.kings, 0)

	next.past = past{}
	next.endgameLeft = n.endgameLeft
	if m.taken == 0 {
		next.quietMoves = n.quietMoves
		if next.countStep(e, m.flags&advances != 0, m.Crowns()) && c.remember(n, next) {
			c.countRepeats(next)
		}
	}
	if m.taken == 0 && !m.Crowns() {
		next.endgameOver = next.countEndgame()
	} else if e.Endgame != rules.NoEndgame {
		next.endgameOver = next.restartEndgame(e.Endgame, next.material())
	}
	next.jumpers = e.fastJumpers(w.Own, w.Enemy, w.Kings)
}

// material counts the pieces of a one-word board.
func (n *node) material() material {
	w := &n.pieces[0]
	return material{bits.OnesCount64(w.Own), bits.OnesCount64(w.Enemy), bits.OnesCount64(w.Own & w.Kings), bits.OnesCount64(w.Enemy & w.Kings)}
}

func (c *Cursor) pushGenerally(m *Ply) {
	e, n, p := c.engine, c.node, c.general()
	if n.child == nil {
		n.child = &node{parent: n, depth: n.depth + 1}
		c.history = append(c.history, 0)
	}
	next := n.child
	c.node, next.past = next, past{drawCounters: n.drawCounters}
	p.play(m)
	if !m.KeepsTurn() {
		e.flip(p)
	}
	if m.flags&awaitsPick != 0 {
		next.phase, next.offenders = huffing, e.Flip(m.removed())
	} else {
		next.endgameOver = next.endgameRunsOut(e.Endgame, m.newMaterial(), p)
	}
	c.place(next, p)
	if m.taken != 0 || m.Huffed() {
		next.quietMoves = 0
	} else if next.countStep(e, m.flags&advances != 0, m.Crowns()) && c.remember(n, next) {
		c.countRepeats(next)
	}
}

// remember adds n to the history of next, and reports whether next may be a repetition.
func (c *Cursor) remember(n, next *node) bool {
	c.history[len(c.root.history)+n.depth] = n.key
	next.reversible, next.seen, next.otherSeen = n.reversible+1, n.otherSeen, n.seen|seenBit(n.key)
	return next.seen&seenBit(next.key) != 0
}

func (c *Cursor) countRepeats(n *node) {
	end := len(c.root.history) + n.depth
	n.repeats = occurrences(c.history[end-int(n.reversible):end], n.key)
}

// Pop takes back the last Push.
func (c *Cursor) Pop() { c.node = c.node.parent }
