package draughts

import (
	"github.com/gry/gry/env/draughts/internal/board"
	"github.com/gry/gry/env/draughts/internal/rules"
)

// Ply is a whole move of a [Cursor]. It is a plain value: a copy can be played
// whenever a cursor is at the same node again, and == tells moves apart.
type Ply struct {
	// From and To are bit indices, as the mover sees them. Both are the offender's in a huffing pick.
	From, To uint8

	taken uint8
	flags plyFlags
	// hi, lo and mid are the words of removed.
	hi      uint32
	lo, mid uint64
}

type plyFlags uint8

const (
	byKing   plyFlags = 1 << iota
	promotes          // a man becomes a king, or a king a superking
	advances          // a man's quiet move forward
	huffs
	// chooses says that the last action is a choice: a capture's stop, or a quiet move's pick.
	chooses
	awaitsPick // the opponent has yet to pick, so removed holds the offenders
	isPick
)

func flagIf(condition bool, flag plyFlags) plyFlags { return flag * plyFlags(bit(condition)) }

// Taken returns the number of enemy pieces that the move removes.
func (m *Ply) Taken() int { return int(m.taken) }

// Huffed reports whether the move costs the mover pieces, or lets the opponent pick one.
func (m *Ply) Huffed() bool { return m.flags&huffs != 0 }

// Crowns reports whether a man becomes a king, or a king a superking.
func (m *Ply) Crowns() bool { return m.flags&promotes != 0 }

// ByKing reports whether the piece began the move as a king.
func (m *Ply) ByKing() bool { return m.flags&byKing != 0 }

// KeepsTurn reports whether the same side moves again, as it does only after
// picking one of the opponent's offenders under huff=opponent-choice.
func (m *Ply) KeepsTurn() bool { return m.flags&(isPick|huffs) == isPick }

// removed returns the pieces of either side that go. A quiet move's are where they stand after it.
func (m *Ply) removed() board.Set { return board.Set{Lo: m.lo, Mid: m.mid, Hi: uint64(m.hi)} }

func (m *Ply) setRemoved(s board.Set) { m.lo, m.mid, m.hi = s.Lo, s.Mid, uint32(s.Hi) }

// set writes a move in place, which is quicker than copying one just built.
func (m *Ply) set(from, to board.Square, flags plyFlags, count uint8, taken uint64) {
	m.From, m.To, m.taken, m.flags, m.hi, m.lo, m.mid = from, to, count, flags, 0, taken, 0
}

// outcome is equal for two paths that are one move: they start on the same
// square and leave the same position.
func (m *Ply) outcome() Ply {
	o := *m
	o.flags &^= chooses | advances
	if m.taken == 0 && m.flags&awaitsPick == 0 && m.removed().Has(m.To) {
		o.To, o.flags = m.From, o.flags&^promotes
		o.setRemoved(m.removed().Without(m.To).With(m.From))
	}
	return o
}

func typeFlags(was, becomes pieceType) plyFlags {
	return flagIf(was != man, byKing) | flagIf(becomes != was, promotes)
}

// stepFlags returns the flags of a quiet move, huffing aside.
func (e *engine) stepFlags(p *position, span board.Span) plyFlags {
	was := p.pieceTypeAt(span.From)
	return typeFlags(was, e.promoted(was, span.To)) | flagIf(was == man && board.Forward>>(span.Direction&7)&1 != 0, advances)
}

// moved returns the squares on which some pieces stand after a quiet move.
func moved(pieces board.Set, span board.Span) board.Set {
	if pieces.Has(span.From) {
		return pieces.Without(span.From).With(span.To)
	}
	return pieces
}

// capturePly returns the move that ends c, which began in p.
func (e *engine) capturePly(p *position, c *capture, offenders board.Set) Ply {
	m := Ply{From: c.from, To: c.at, taken: c.count, flags: typeFlags(p.pieceTypeAt(c.from), e.promoted(c.pieceType, c.at))}
	m.setRemoved(c.taken)
	if others := offenders.Without(c.from); e.Huff == rules.HuffAllOthers && !others.Empty() {
		m.flags |= huffs
		m.setRemoved(c.taken.Or(others))
	}
	return m
}

// play makes p the position after m, still seen from the same side.
func (p *position) play(m *Ply) {
	if m.flags&isPick != 0 {
		p.remove(m.removed())
		return
	}
	becomes := p.pieceTypeAt(m.From)
	if m.Crowns() {
		becomes = [...]pieceType{newKing, superking}[bit(m.ByKing())]
	}
	// A capture may end where a victim stood, and a piece may be huffed where it has stepped.
	if m.taken != 0 {
		p.remove(m.removed())
	}
	p.movePiece(m.From, m.To, becomes)
	if m.taken == 0 && m.flags&(huffs|awaitsPick) == huffs {
		p.remove(m.removed())
	}
}

// newMaterial reports whether the move removes a piece or crowns a man.
func (m *Ply) newMaterial() bool {
	return m.taken != 0 || m.flags&huffs != 0 || m.flags&(promotes|byKing) == promotes
}
