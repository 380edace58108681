package draughts

import (
	"slices"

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
	// jumpersOblige says that any node with jumpers must capture.
	jumpersOblige bool
	// history continues that of the root, with a place for each node but the deepest.
	history []uint64
	err     error

	fast     fastLister
	lister   lister
	position position // scratch space for the general code
	before   Pieces   // and for Predecessors
	root     State
	top      *node
}

// node is a position on the cursor's line.
type node struct {
	parent, child *node
	key           uint64
	// jumpers is 0 only if the fast path knows that there is nothing but plain quiet moves.
	jumpers uint64
	depth   int
	past
	// flipped is the first word as the other side sees it, which spares each move a reversal of bits.
	flipped word
	pieces  Pieces
	// offenders are those to pick from, while phase is huffing.
	offenders board.Set
	// The general code lists moves in listed, and the fast path in buffer.
	listed []Ply
	buffer plyBuffer
}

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
	depth := len(c.history) - len(c.root.history)
	c.root.CopyFrom(s)
	if c.top == nil {
		c.top = new(node)
	}
	e, n, p := c.root.engine, c.top, &c.position
	oneWord := e.OneWord && !e.Superking
	// Push will write only the first word, so no other may be left from another game.
	for below := n; below != nil && oneWord && !c.oneWord; below = below.child {
		below.pieces = Pieces{}
	}
	c.node, c.engine, c.oneWord, c.err = n, e, oneWord, nil
	c.fast.reset(e, &c.lister.captureSearch)
	c.jumpersOblige = e.fastPath.exactJumpers && e.Capture != rules.Optional
	c.history = append(c.history[:0], s.history...)
	c.history = slices.Grow(c.history, depth)[:len(s.history)+depth]
	n.past, n.offenders, *p = past{drawCounters: s.drawCounters, phase: s.phase}, s.offenders, s.position
	if s.MidMove() {
		n.quietMoves = 0
	} else {
		n.reversible, n.repeats = int32(len(s.history)), s.repeats
		for _, key := range s.history {
			n.seen, n.otherSeen = n.otherSeen, n.seen|seenBit(key)
		}
	}
	if s.phase == huffing && e.Huff == rules.HuffOpponentChoice {
		e.flip(p)
		n.offenders = e.Flip(n.offenders)
	}
	c.place(n, p)
}

// place sets all that follows from the position and the phase of n.
func (c *Cursor) place(n *node, p *position) {
	e := c.engine
	n.pieces.load(p)
	n.key, n.jumpers = p.hash(), e.fastJumpers(p.own.Lo, p.enemy.Lo, p.kings.Lo)
	if c.oneWord {
		n.flipped = word{e.FlipWord(p.enemy.Lo), e.FlipWord(p.own.Lo), e.FlipWord(p.kings.Lo)}
	}
	switch n.phase {
	case capturing:
		n.key, n.jumpers = c.root.capture.hash(n.key, n.offenders), allIf(true)
	case huffing:
		n.key, n.jumpers = mixSet(n.key, n.offenders), allIf(true)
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
func (c *Cursor) Moves() []Ply {
	n := c.node
	w := &n.pieces[0]
	if n.jumpers != 0 || w.Enemy == 0 {
		return c.list(true)
	}
	return n.buffer[:c.fast.listSteps(&n.buffer, w.Own, w.Enemy, w.Kings)]
}

// Captures is Moves for only those that capture, and the picks of a huffing choice.
func (c *Cursor) Captures() []Ply {
	if c.node.jumpers == 0 {
		return nil
	}
	return c.list(false)
}

// list lists the captures and, if quiet is set, the quiet moves.
func (c *Cursor) list(quiet bool) []Ply {
	e, n := c.engine, c.node
	if w := &n.pieces[0]; e.fastPath.captures && n.phase == moving && n.jumpers != 0 {
		steps := 0
		if quiet && e.Capture == rules.Optional {
			steps = c.fast.listSteps(&n.buffer, w.Own, w.Enemy, w.Kings)
		}
		if end := c.fast.listCaptures(&n.buffer, steps, n.jumpers, w.Own, w.Enemy, w.Kings); end > steps {
			return n.buffer[:end]
		}
	}
	if n.phase == huffing {
		n.listed = c.appendPicks(n.listed[:0])
	} else {
		c.lister.keepPaths = false
		n.listed = append(n.listed[:0], c.listGenerally(quiet)...)
	}
	return n.listed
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

// MustCapture reports whether the side to move cannot stand pat: a capture is
// obligatory or under way, declining one is huffed, or a pick is pending.
func (c *Cursor) MustCapture() bool {
	return c.node.jumpers != 0 && (c.jumpersOblige || c.mustCaptureGenerally())
}

func (c *Cursor) mustCaptureGenerally() bool {
	if c.node.phase != moving {
		return true
	}
	return c.engine.Capture != rules.Optional && c.lister.anyOffender(c.engine, c.general())
}

// Threatened reports whether the other side would have an obliging jump if it were to move.
func (c *Cursor) Threatened() bool {
	f := &c.node.flipped
	if jumpers := c.engine.fastJumpers(f.own, f.enemy, f.kings); jumpers == 0 || c.engine.fastPath.exactJumpers {
		return jumpers != 0
	}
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
	return n.endgameOver || c.engine.limitReached(n.quietMoves, n.repeats)
}

// Repeats returns the number of earlier occurrences of the position, in the
// game and the line. It is 0 if the rules have no draw by repetition.
func (c *Cursor) Repeats() int { return int(c.node.repeats) }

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
func (c *Cursor) Key() uint64 { return c.node.key }

// Estimate is [State.Estimate] for the side to move.
func (c *Cursor) Estimate() int {
	if c.node.phase == capturing {
		return c.root.Estimate(c.root.turn)
	}
	return c.engine.estimate(&c.node.pieces)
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
