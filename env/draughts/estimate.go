package draughts

import (
	"github.com/gry/gry/env/draughts/internal/board"
	"github.com/gry/gry/env/draughts/internal/rules"
)

const (
	manValue = 100
	// advanceValue is what a man would have gained on reaching the far row.
	advanceValue = 28
)

var kingValues = [...]int{rules.Flying: 300, rules.Short: 150, rules.LongMove: 200, rules.LongCapture: 240}

// Estimate returns the lead of a seat in material and advancement, in
// hundredths of a man. Pieces that a capture under way has jumped count as gone.
func (s *State) Estimate(seat int) int {
	p := &s.position
	if c := &s.capture; s.phase == capturing {
		after := *p
		after.remove(c.taken)
		after.movePiece(c.from, c.at, c.pieceType)
		p = &after
	}
	if seat != s.seatOf(s.mover) {
		return -s.engine.estimate(p)
	}
	return s.engine.estimate(p)
}

func (e *engine) estimate(p *position) int {
	ownMen, enemyMen := p.own.Minus(p.kings), p.enemy.Minus(p.kings)
	rows := e.rowSum(ownMen) - (enemyMen.Count()*int(e.farRow) - e.rowSum(enemyMen))
	lead := p.lead(e.Played.Minus(p.kings))*manValue + rows*advanceValue/int(e.farRow) + p.lead(p.kings)*kingValues[e.King]
	if e.Superking {
		lead += p.lead(p.supers) * (kingValues[rules.Flying] - kingValues[rules.Short])
	}
	return lead
}

// lead returns how many more of the given squares hold own pieces than enemy ones.
func (p *position) lead(among board.Set) int {
	return p.own.And(among).Count() - p.enemy.And(among).Count()
}

func (e *engine) rowSum(pieces board.Set) (sum int) {
	for i := range e.RowBits {
		sum += pieces.And(e.RowBits[i]).Count() << i
	}
	return sum
}
