package draughts

import (
	"encoding/binary"

	"github.com/gry/gry/env/draughts/internal/board"
)

// writePieces writes the planes of pieces, and clears the rest of an observation.
func (l *layout) writePieces(dst []byte, p *position) {
	own, enemy, kings := p.own.Lo, p.enemy.Lo, p.kings.Lo
	switch {
	case l.cells == 64 && l.diagonal:
		planes := (*[256]byte)(dst)
		unpackDiagonal((*[64]byte)(planes[0:]), own&^kings)
		unpackDiagonal((*[64]byte)(planes[64:]), own&kings)
		unpackDiagonal((*[64]byte)(planes[128:]), enemy&^kings)
		unpackDiagonal((*[64]byte)(planes[192:]), enemy&kings)
		clear(dst[256:])
	case l.cells == 64:
		for i, word := range [...]uint64{own &^ kings, own & kings, enemy &^ kings, enemy & kings} {
			unpackFull((*[64]byte)(dst[64*i:]), word)
		}
		clear(dst[256:])
	default:
		clear(dst)
		l.mark(dst, p.own.Minus(p.kings))
		l.mark(dst[l.cells:], p.own.And(p.kings))
		l.mark(dst[2*l.cells:], p.enemy.Minus(p.kings))
		l.mark(dst[3*l.cells:], p.enemy.And(p.kings))
	}
	if l.supers != 0 {
		l.mark(dst[l.supers:], p.supers)
	}
}

func (l *layout) mark(plane []byte, squares board.Set) {
	for sq := range squares.All {
		plane[l.cell[sq]] = 1
	}
}

// twoRows unpacks the nine bits that hold two rows of the 8×8 diagonal board into their 16 cells.
var twoRows = func() (table [512][16]byte) {
	g := board.Get(8, board.Diagonal)
	for rows := range table {
		for sq := range g.Played.And(board.Set{Lo: uint64(rows)}).All {
			table[rows][g.Row[sq]*8+g.Column[sq]] = 1
		}
	}
	return table
}()

func unpackDiagonal(dst *[64]byte, word uint64) {
	*(*[16]byte)(dst[0:]) = twoRows[word&511]
	*(*[16]byte)(dst[16:]) = twoRows[word>>9&511]
	*(*[16]byte)(dst[32:]) = twoRows[word>>18&511]
	*(*[16]byte)(dst[48:]) = twoRows[word>>27&511]
}

// oneRow unpacks eight bits into eight bytes.
var oneRow = func() (table [256]uint64) {
	for row := range table {
		for i := range 8 {
			table[row] |= uint64(row>>i&1) << (8 * i)
		}
	}
	return table
}()

func unpackFull(dst *[64]byte, word uint64) {
	for i := 0; i < 64; i, word = i+16, word>>16 {
		binary.LittleEndian.PutUint64(dst[i&48:], oneRow[uint8(word)])
		binary.LittleEndian.PutUint64(dst[i&48+8:], oneRow[uint8(word>>8)])
	}
}
