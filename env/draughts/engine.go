package draughts

import (
	"math"
	"math/bits"

	"github.com/gry/gry/env/draughts/internal/board"
	"github.com/gry/gry/env/draughts/internal/rules"
)

// engine is an effective rule set, with what the move generator derives from it.
type engine struct {
	rules.Rules
	*board.Geometry

	manSteps, manFirstJumps, manLaterJumps board.Directions
	farRow                                 uint8
	groupLimit                             int
	kingThousandths                        uint64
	// weighsWholeCaptures says that some priority looks past the next jump.
	weighsWholeCaptures bool
	// keepsDirection says that captures which differ only in their last direction must be told apart.
	keepsDirection bool

	fastPath fastPath
}

func newEngine(r *rules.Rules, g *board.Geometry) engine {
	e := engine{Rules: r.Effective(), Geometry: g, farRow: uint8(g.Width - 1)}
	ahead := g.Directions &^ board.Backward
	e.manSteps, e.manFirstJumps, e.manLaterJumps = ahead, ahead, ahead
	if e.BackMove {
		e.manSteps = g.Directions
	}
	if e.BackCapture == rules.BackAlways {
		e.manFirstJumps = g.Directions
	}
	if e.BackCapture != rules.BackNever {
		e.manLaterJumps = g.Directions
	}
	e.groupLimit = [...]int{1, 2, board.MaxSize}[e.Group]
	e.kingThousandths = uint64(math.Round(e.KingWeight * 1000))
	for _, item := range e.Priority.Items() {
		if item != rules.WithKing && item != rules.KingFirst && item != rules.KingNext {
			e.weighsWholeCaptures = true
		}
	}
	e.keepsDirection = e.DirectionMatters()
	e.fastPath = newFastPath(&e)
	return e
}

func geometryOf(r *rules.Rules) *board.Geometry {
	return board.Get(r.Side(), [...]board.Directions{board.Diagonal, board.Straight, board.Diagonal | board.Straight}[r.Lines])
}

// position is where the pieces stand, seen from the side that owns own.
// kings and supers hold both sides' pieces, and every superking is a king.
type position struct{ own, enemy, kings, supers board.Set }

// pieceType is what a moving piece is, and what it began the move as.
type pieceType uint8

const (
	man       pieceType = iota
	dueMan              // has touched the far row, and is crowned wherever it ends
	newKing             // was crowned during this capture
	king                // began the move as a king
	superking           // began the move as a superking
)

func (p *position) pieceTypeAt(sq board.Square) pieceType {
	switch {
	case !p.kings.Has(sq):
		return man
	case p.supers.Has(sq):
		return superking
	}
	return king
}

func (p *position) remove(pieces board.Set) {
	p.own, p.enemy = p.own.Minus(pieces), p.enemy.Minus(pieces)
	p.kings, p.supers = p.kings.Minus(pieces), p.supers.Minus(pieces)
}

// movePiece takes an own piece from one square, and puts it on another as a piece of type r.
func (p *position) movePiece(from, to board.Square, r pieceType) {
	p.own = p.own.Without(from).With(to)
	if r >= newKing {
		p.kings = p.kings.Without(from).With(to)
		if r == superking {
			p.supers = p.supers.Without(from).With(to)
		}
	}
}

// promoted returns the type of a piece once it has ended its move on sq.
func (e *engine) promoted(r pieceType, sq board.Square) pieceType {
	switch {
	case r == dueMan, r == man && e.Row[sq] == e.farRow:
		return newKing
	case e.Superking && r == king && e.Row[sq] == 0:
		return superking
	}
	return r
}

// flip makes p the position as the other side sees it.
func (e *engine) flip(p *position) {
	if !e.OneWord {
		p.own, p.enemy = e.Flip(p.enemy), e.Flip(p.own)
		if !p.kings.Empty() {
			p.kings = e.Flip(p.kings)
		}
		if !p.supers.Empty() {
			p.supers = e.Flip(p.supers)
		}
		return
	}
	p.own.Lo, p.enemy.Lo, p.kings.Lo = e.FlipWord(p.enemy.Lo), e.FlipWord(p.own.Lo), e.FlipWord(p.kings.Lo)
	if p.supers.Lo != 0 {
		p.supers.Lo = e.FlipWord(p.supers.Lo)
	}
}

func (e *engine) startPosition() (p position) {
	first := 0
	if e.Lines != rules.Diagonal {
		first = 1
	}
	for sq := range e.Played.All {
		if row := int(e.Row[sq]) - first; row >= 0 && row < e.StartRows() {
			p.own = p.own.With(sq)
		}
	}
	p.enemy = e.Flip(p.own)
	return p
}

func (p *position) hash() uint64 {
	h := hashWord(p.own.Lo, p.enemy.Lo, p.kings.Lo, p.supers.Lo)
	if p.own.Mid|p.own.Hi|p.enemy.Mid|p.enemy.Hi != 0 {
		h = mixSet(mixSet(mixSet(mixSet(h, p.own), p.enemy), p.kings), p.supers)
	}
	return h
}

func hashWord(own, enemy, kings, supers uint64) uint64 { return mix(mix(own, enemy)^supers, kings) }

func mixSet(h uint64, s board.Set) uint64 { return mix(mix(mix(h, s.Lo), s.Mid), s.Hi) }

// mix folds the 128-bit product of two words, each offset so that sparse ones mix well.
func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd6e8feb86659fd93)
	return hi ^ lo
}
