package draughts

import (
	"math/bits"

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
	var pieces Pieces
	pieces.load(p)
	if seat != s.seatOf(s.mover) {
		return -s.engine.estimate(&pieces)
	}
	return s.engine.estimate(&pieces)
}

func (e *engine) estimate(pieces *Pieces) int {
	var lead, rows int
	for i := range e.Last/64 + 1 {
		w, rowBits := &pieces[i], &e.RowBits[i]
		men := (w.Own | w.Enemy) &^ w.Kings
		enemyMen := bits.OnesCount64(w.Enemy & men)
		lead += (bits.OnesCount64(w.Own&men) - enemyMen) * manValue
		// An enemy man has advanced by farRow less its row.
		rows += bits.OnesCount64(men&rowBits[0]) + bits.OnesCount64(men&rowBits[1])<<1 +
			bits.OnesCount64(men&rowBits[2])<<2 + bits.OnesCount64(men&rowBits[3])<<3 - enemyMen*int(e.farRow)
		lead += (bits.OnesCount64(w.Own&w.Kings) - bits.OnesCount64(w.Enemy&w.Kings)) * kingValues[e.King]
		if e.Superking {
			supers := bits.OnesCount64(w.Own&w.Superkings) - bits.OnesCount64(w.Enemy&w.Superkings)
			lead += supers * (kingValues[rules.Flying] - kingValues[rules.Short])
		}
	}
	return lead + rows*advanceValue/int(e.farRow)
}
