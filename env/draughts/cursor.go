package draughts

import (
	"math/bits"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts/internal/board"
	"github.com/gry/gry/env/draughts/internal/rules"
	"github.com/gry/gry/internal/input"
)

// Cursor walks the game tree by whole moves, to any depth, and does not
// allocate once it is warm. The zero value is ready for Reset. A cursor in use
// must not be copied.
//
// Under huff=opponent-choice, a quiet move with several offenders leads to a
// node of the opponent, whose moves are the picks.
type Cursor struct {
	node   *node
	engine *engine
	// oneWord says that node.flipped is kept, and that no piece is a superking.
	oneWord bool
	// history continues that of the root along the line.
	history []uint64
	err     error

	top      node
	root     State
	position position // scratch space for the general code
	lister   lister
}

// node is a position on the cursor's line.
type node struct {
	parent, child *node
	// flipped is the first word as the other side sees it, which spares each move a reversal of bits.
	flipped word
	drawCounters
	// Cursor.history[historyStart:historyEnd] holds the positions that this one could repeat.
	historyStart, historyEnd int32
	endgameOver              bool
	// phase is capturing only at the root.
	phase  phase
	pieces Pieces
	moves  []Ply
	// offenders are those to pick from, while phase is huffing.
	offenders board.Set
}

// word is a position on a one-word board without superkings.
type word struct{ own, enemy, kings uint64 }

// Reset makes a copy of s the root, with its rules, draw counters and history.
// In the middle of a capture the root's moves are its completions, and its
// pieces stand as they did before it. In a huffing choice they are the picks.
func (c *Cursor) Reset(s *State) error {
	if s.phase == samplingRules {
		return errRulesNotDrawn
	}
	if s.turn == env.Nobody {
		return input.Errorf("the game is over, so there is no move to search")
	}
	c.reset(s)
	return nil
}

func (c *Cursor) reset(s *State) {
	c.root.CopyFrom(s)
	e, n, p := c.root.engine, &c.top, &c.position
	stale := !c.oneWord && e.OneWord && !e.Superking
	c.node, c.engine, c.oneWord, c.err = n, e, e.OneWord && !e.Superking, nil
	c.history = append(c.history[:0], s.history...)
	n.drawCounters, n.historyStart, n.historyEnd = s.drawCounters, 0, int32(len(s.history))
	n.phase, n.offenders, *p = s.phase, s.offenders, s.position
	if s.MidMove() {
		n.quietMoves, n.historyStart = 0, n.historyEnd
	}
	if s.phase == huffing && e.Huff == rules.HuffOpponentChoice {
		e.flip(p)
		n.offenders = e.Flip(n.offenders)
	}
	// Push may write only the first word, which must not leave the last game's others behind.
	for below := n.child; below != nil && stale; below = below.child {
		below.pieces = Pieces{}
	}
	c.place(n, p)
}

func (c *Cursor) place(n *node, p *position) {
	n.pieces.load(p)
	if e := c.engine; c.oneWord {
		n.flipped = word{e.FlipWord(p.enemy.Lo), e.FlipWord(p.own.Lo), e.FlipWord(p.kings.Lo)}
	}
}

// general returns the node's position in the form that the general code takes.
func (c *Cursor) general() *position {
	c.node.pieces.store(&c.position)
	return &c.position
}

// Err returns an error if a list of moves since Reset has passed [WorkLimit]. That list was empty.
func (c *Cursor) Err() error { return c.err }

// Pieces returns the pieces as the side to move sees them. They are valid
// until the next Push or Pop, and callers must not change them.
func (c *Cursor) Pieces() *Pieces { return &c.node.pieces }

// Moves returns the legal moves, in a fixed order, ignoring the draw rules.
// There are none if either side has no pieces. The caller may reorder the list,
// which lasts until Moves or Captures is next called at this depth.
func (c *Cursor) Moves() []Ply { return c.list(true) }

// Captures is Moves for only those that capture, and the picks of a huffing choice.
func (c *Cursor) Captures() []Ply { return c.list(false) }

func (c *Cursor) list(quiet bool) []Ply {
	n := c.node
	if n.phase == huffing {
		n.moves = c.appendPicks(n.moves[:0])
		return n.moves
	}
	c.lister.keepPaths = false
	n.moves = append(n.moves[:0], c.listGenerally(quiet)...)
	return n.moves
}

func (c *Cursor) listGenerally(quiet bool) []Ply {
	l, p := &c.lister, c.general()
	var err error
	switch {
	case p.own.Empty() || p.enemy.Empty():
		return nil
	case c.node.phase == capturing:
		err = l.listCompletions(c.engine, p, &c.root.capture, c.root.offenders)
	default:
		err = l.list(c.engine, p, quiet)
	}
	if err != nil {
		c.err = err
		return nil
	}
	return l.plies
}

func (c *Cursor) appendPicks(dst []Ply) []Ply {
	own := c.engine.Huff == rules.HuffOwnChoice
	for sq := range c.node.offenders.All {
		m := Ply{From: sq, To: sq, taken: bit(!own), flags: isPick | flagIf(own, huffs)}
		m.setRemoved(board.Only(sq))
		dst = append(dst, m)
	}
	return dst
}

// Push plays one of this node's moves, without checking it.
func (c *Cursor) Push(m *Ply) {
	e, n := c.engine, c.node
	if n.child == nil {
		n.child = &node{parent: n}
	}
	next := n.child
	next.drawCounters, next.historyStart, next.historyEnd = n.drawCounters, n.historyEnd, n.historyEnd
	if m.taken != 0 || m.Huffed() {
		next.quietMoves = 0
	} else if next.countStep(e, m.flags&advances != 0, m.Crowns()) {
		c.history = append(c.history[:n.historyEnd], c.Key())
		next.historyStart, next.historyEnd = n.historyStart, n.historyEnd+1
	}
	if !c.oneWord || m.flags&(huffs|isPick) != 0 {
		c.pushGenerally(m)
		return
	}
	c.node, next.phase = next, moving

	from, to := uint64(1)<<(m.From&63), uint64(1)<<(m.To&63)
	w, crowned := &n.pieces[0], allIf(m.flags&(byKing|promotes) != 0)
	next.flipped = word{w.Own&^from | to, w.Enemy &^ m.lo, w.Kings&^(m.lo|from) | to&crowned}
	var taken uint64
	if m.lo != 0 {
		taken = e.FlipWord(m.lo)
	}
	from, to = 1<<((e.Last-m.From)&63), 1<<((e.Last-m.To)&63)
	f, w := &n.flipped, &next.pieces[0]
	w.Own, w.Enemy, w.Kings = f.own&^taken, f.enemy&^from|to, f.kings&^(taken|from)|to&crowned
	next.endgameOver = false
	if e.Endgame == rules.NoEndgame {
		return
	}
	if m.newMaterial() {
		count := bits.OnesCount64
		next.endgameOver = next.restartEndgame(e.Endgame, material{count(w.Own), count(w.Enemy), count(w.Own & w.Kings), count(w.Enemy & w.Kings)})
	} else {
		next.endgameOver = next.countEndgame()
	}
}

func (c *Cursor) pushGenerally(m *Ply) {
	e, p, next := c.engine, c.general(), c.node.child
	p.play(m)
	if !m.KeepsTurn() {
		e.flip(p)
	}
	c.place(next, p)
	c.node, next.phase, next.endgameOver = next, moving, false
	if m.flags&awaitsPick != 0 {
		next.phase, next.offenders = huffing, e.Flip(m.removed())
	} else {
		next.endgameOver = next.endgameRunsOut(e.Endgame, m.newMaterial(), p)
	}
}

// Pop takes back the last Push.
func (c *Cursor) Pop() { c.node = c.node.parent }

// MustCapture reports whether the side to move cannot stand pat: a capture is
// obligatory or under way, declining one is huffed, or a pick is pending.
func (c *Cursor) MustCapture() bool {
	if c.node.phase != moving {
		return true
	}
	return c.engine.Capture != rules.Optional && c.lister.anyOffender(c.engine, c.general())
}

// Threatened reports whether the other side would have an obliging jump if it were to move.
func (c *Cursor) Threatened() bool {
	p := c.general()
	c.engine.flip(p)
	return c.lister.anyOffender(c.engine, p)
}

// Result returns 1, 0 or -1 for the side to move, at a node that has no moves.
func (c *Cursor) Result() int { return c.engine.resultWithoutMoves(c.general()) }

// Drawn reports whether repetition, quiet_limit or an endgame limit draws the
// game here. That holds only if the side has a move: otherwise Result decides.
func (c *Cursor) Drawn() bool {
	n := c.node
	return n.endgameOver || c.engine.limitReached(n.quietMoves, int32(c.Repeats()))
}

// Repeats returns the number of earlier occurrences of the position, in the
// game and the line. It is 0 if the rules have no draw by repetition.
func (c *Cursor) Repeats() int {
	n := c.node
	if n.historyEnd-n.historyStart < shortestCycle {
		return 0
	}
	return int(occurrences(c.history[n.historyStart:n.historyEnd], c.Key()))
}

// MovesLeft returns the number of moves, counting both sides', until quiet_limit
// or an endgame limit draws. It is math.MaxInt32 if neither is running.
func (c *Cursor) MovesLeft() int {
	if c.node.endgameOver {
		return 0
	}
	return c.node.movesLeft(c.engine)
}

// Key returns a hash of the position as the side to move sees it, and of any
// move under way. It leaves out the draw counters.
func (c *Cursor) Key() uint64 {
	n := c.node
	if w := &n.pieces[0]; c.oneWord && n.phase == moving {
		return hashWord(w.Own, w.Enemy, w.Kings, 0)
	}
	return c.generalKey()
}

func (c *Cursor) generalKey() uint64 {
	switch c.node.phase {
	case capturing:
		return c.root.capture.hash(c.general().hash(), c.root.offenders)
	case huffing:
		return mixSet(c.general().hash(), c.node.offenders)
	}
	return c.general().hash()
}

// Estimate is [State.Estimate] for the side to move.
func (c *Cursor) Estimate() int {
	if c.node.phase == capturing {
		return c.root.Estimate(c.root.turn)
	}
	return c.engine.estimate(c.general())
}

// Actions appends the actions that play m from this node.
func (c *Cursor) Actions(dst []env.Action, m *Ply) []env.Action {
	e := c.engine
	if m.flags&isPick != 0 {
		return append(dst, env.Action(e.HuffAction[m.From]))
	}
	if m.taken > 1 || m.taken == 1 && (e.Removal == rules.Rejump || c.node.phase == capturing) {
		c.lister.keepPaths = true
		plies := c.listGenerally(false)
		for i := range plies {
			if plies[i].outcome() == m.outcome() {
				return append(dst, c.lister.pathOf(i)...)
			}
		}
		return dst
	}
	a, _ := e.Between(m.From, m.To)
	return e.appendChoice(append(dst, a), m)
}
