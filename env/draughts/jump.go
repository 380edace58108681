package draughts

import (
	"math/bits"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts/internal/board"
	"github.com/gry/gry/env/draughts/internal/rules"
)

// capture is a capture under way, as changes to the position that it began in.
// It holds all that the rest of the move depends on and nothing else, so paths
// that reach equal values need searching only once.
type capture struct {
	taken, twice board.Set // jumped at least once, and jumped twice
	from, at     board.Square
	pieceType    pieceType
	last         board.Direction // NoDirection unless it matters
	count        uint8           // of taken; 0 before the first jump
	// mustTake says that turn_back or idle_jumps forbid an end until another piece is taken.
	mustTake bool
	// mayEnd says that only an obliging jump from this square could forbid an end here.
	mayEnd bool
	goesOn bool
}

func beginCapture(p *position, from board.Square) capture {
	return capture{from: from, at: from, pieceType: p.pieceTypeAt(from), last: board.NoDirection, goesOn: true}
}

// hash mixes c, and the offenders of its move, into h.
func (c *capture) hash(h uint64, offenders board.Set) uint64 {
	h = mixSet(mixSet(mixSet(h, c.taken), c.twice), offenders)
	flags := bit(c.mustTake) | bit(c.mayEnd)<<1 | bit(c.goesOn)<<2
	return mix(h, uint64(c.from)|uint64(c.at)<<8|uint64(c.pieceType)<<16|uint64(c.last)<<24|uint64(flags)<<32)
}

// edge is an action that a capture can take, and what it leads to.
type edge struct {
	capture
	action env.Action
	gains  bool
	// kingOrder marks the kings that this jump takes, as in captureValue.
	kingOrder uint64
	best      captureValue
}

// jump is a pass over a run of enemy pieces, with its landing square still open.
type jump struct {
	direction     board.Direction
	first, behind board.Square // the first victim, and the square after the last
	length        uint8        // from the jumper to behind
	gains         bool
	obliges       bool
}

// jumpContext is what a jumper finds on the board.
type jumpContext struct {
	free, capturable board.Set
	ways             board.Directions
	far              bool
}

func (x *captureSearch) loadContext(c *capture, g *jumpContext) {
	p := x.position
	g.free = x.Played.Minus(p.own.Or(p.enemy)).With(c.from)
	g.capturable = p.enemy.Minus(c.taken)
	switch x.Removal {
	case rules.Instant:
		g.free = g.free.Or(c.taken)
	case rules.Rejump:
		g.capturable = p.enemy.Minus(c.twice)
	}
	if c.pieceType >= newKing {
		g.ways = x.Directions
		g.far = (c.pieceType == superking || x.KingsJumpFar()) && (c.count == 0 || !x.LaterShort)
	} else {
		g.ways, g.far = x.manLaterJumps, false
		if c.count == 0 {
			g.ways = x.manFirstJumps
		}
		if !x.MenTakeKings {
			g.capturable = g.capturable.Minus(p.kings)
		}
	}
	if x.TurnBack == rules.TurnNever {
		g.ways &^= board.Opposite(c.last)
	}
	if x.OneWord {
		g.ways &= x.jumpDirections(c.at, g.free.Lo, g.capturable.Lo)
	}
}

// findJump fills j with the jump that c has in direction d, if it has one.
func (x *captureSearch) findJump(c *capture, g *jumpContext, d board.Direction, j *jump) bool {
	next := &x.Next[d&7]
	sq, gap := next[c.at], 0
	for g.far && g.free.Has(sq) {
		sq, gap = next[sq], gap+1
	}
	first, victims, gains := sq, 0, false
	for ; g.capturable.Has(sq); sq = next[sq] {
		victims++
		gains = gains || !c.taken.Has(sq)
	}
	if victims == 0 || !g.free.Has(sq) {
		return false
	}
	*j = jump{d, first, sq, uint8(gap + victims + 1), gains, gains}
	if victims > 1 && (c.pieceType < newKing || victims > x.groupLimit || !x.groupKingsAllow(j)) {
		return false
	}
	optional := x.OptionalLater
	if c.count == 0 {
		optional = x.OptionalFirst
	}
	if optional != 0 && optional&kindsOf(c, d, gap, victims) != 0 {
		j.obliges = false
	}
	return true
}

func kindsOf(c *capture, d board.Direction, gap, victims int) (kinds rules.Kinds) {
	way := board.Directions(1) << d
	switch {
	case way&board.Backward != 0 && c.pieceType >= newKing:
		kinds = rules.KingBack
	case way&board.Backward != 0:
		kinds = rules.ManBack
	case way&board.Sideways != 0 && c.pieceType < newKing:
		kinds = rules.ManSide
	}
	if gap > 0 {
		kinds |= rules.Long
	}
	if victims > 1 {
		kinds |= rules.OverGroup
	}
	if way == board.Opposite(c.last) {
		kinds |= rules.Reversal
	}
	return kinds
}

func (x *captureSearch) groupKingsAllow(j *jump) bool {
	var kings uint // one bit for each victim in turn
	for sq := j.first; sq != j.behind; sq = x.Next[j.direction][sq] {
		kings <<= 1
		if x.position.kings.Has(sq) {
			kings |= 1
		}
	}
	switch x.GroupKings {
	case rules.NoKings:
		return kings == 0
	case rules.OneKing:
		return bits.OnesCount(kings) <= 1
	case rules.KingsApart:
		return kings&(kings>>1) == 0
	}
	return true
}

// obliged reports whether c has an obliging jump.
func (x *captureSearch) obliged(c *capture) bool {
	var g jumpContext
	var j jump
	x.loadContext(c, &g)
	for ways := g.ways; ways != 0; ways &= ways - 1 {
		if x.findJump(c, &g, lowest(ways), &j) && j.obliges {
			return true
		}
	}
	return false
}

// pushJumps pushes an edge for each landing of each jump that c has in the
// given directions, and reports whether any of the jumps obliges.
func (x *captureSearch) pushJumps(c *capture, directions board.Directions) (obliged bool) {
	if !c.goesOn {
		return false
	}
	var g jumpContext
	var j jump
	x.loadContext(c, &g)
	for ways := g.ways & directions; ways != 0; ways &= ways - 1 {
		if !x.findJump(c, &g, lowest(ways), &j) {
			continue
		}
		obliged = obliged || j.obliges
		x.pushLanding(c, &j)
		if g.far && x.Landing != rules.Adjacent && g.free.Has(x.Next[j.direction][j.behind]) {
			x.pushFarLandings(c, &j, g.free)
		}
	}
	return obliged
}

// pushLanding pushes the edge that lands right behind the victims.
func (x *captureSearch) pushLanding(c *capture, j *jump) {
	x.edges = append(x.edges, edge{})
	e := &x.edges[len(x.edges)-1]
	e.action, e.gains = env.Action(x.Action[j.length][j.direction][c.at]), j.gains
	taken, twice, count := c.taken, c.twice, c.count
	for sq := j.first; sq != j.behind; sq = x.Next[j.direction][sq] {
		if taken.Has(sq) {
			twice = twice.With(sq)
			continue
		}
		if x.position.kings.Has(sq) {
			e.kingOrder |= 1 << 63 >> count
		}
		taken, count = taken.With(sq), count+1
	}
	e.taken, e.twice, e.count = taken, twice, count
	e.from, e.at, e.pieceType, e.last = c.from, j.behind, c.pieceType, board.NoDirection
	if x.keepsDirection {
		e.last = j.direction
	}
	e.mustTake = !j.gains && x.mustTakeAfterIdleJump(c, j.direction)
	e.mayEnd, e.goesOn = !e.mustTake, x.Continue != rules.Never
	if c.pieceType == man && x.Row[j.behind] == x.farRow {
		switch x.LastRow {
		case rules.Stop:
			e.goesOn = false
		case rules.CrownAfter, rules.CrownAfterChoose:
			e.pieceType = dueMan
		case rules.CrownNow, rules.CrownNowChoose:
			e.pieceType = newKing
		}
	}
}

func (x *captureSearch) mustTakeAfterIdleJump(c *capture, d board.Direction) bool {
	reversal := 1<<d == board.Opposite(c.last)
	return c.mustTake || !x.IdleJumps ||
		reversal && (x.TurnBack == rules.TurnToGain || x.TurnBack == rules.TurnNotOnce && c.count == 1)
}

// pushFarLandings adds the other landing squares of the edge on top of the stack.
// An obliging jump from any onward square forbids an end on all of them.
func (x *captureSearch) pushFarLandings(c *capture, j *jump, free board.Set) {
	mark, next := len(x.edges)-1, &x.Next[j.direction]
	far := x.edges[mark]
	far.goesOn = far.goesOn && x.Landing != rules.AdjacentToContinue
	far.mayEnd = far.mayEnd && x.Landing != rules.AdjacentToEnd
	for sq, length := next[j.behind], j.length+1; free.Has(sq); sq, length = next[sq], length+1 {
		far.at, far.action = sq, env.Action(x.Action[length][j.direction][c.at])
		x.edges = append(x.edges, far)
	}
	if x.Continue != rules.Must {
		return
	}
	landings := x.edges[mark:]
	for i := range landings {
		if landings[i].goesOn && x.obliged(&landings[i].capture) {
			for k := range landings {
				landings[k].mayEnd = false
			}
			return
		}
	}
}

// needsHuffChoice reports whether someone must pick among the offenders of a quiet move.
func (e *engine) needsHuffChoice(offenders board.Set) bool {
	return e.Huff >= rules.HuffOwnChoice && offenders.Count() > 1
}
