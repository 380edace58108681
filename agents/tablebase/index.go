package tablebase

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/gry/gry/env/draughts"
)

// MaxPieces is the most pieces, counting both sides', that a tablebase may have.
const MaxPieces = 8

// The kinds of piece. The enemy's kind is one more than the own.
const (
	ownMen = iota
	enemyMen
	ownKings
	enemyKings
	ownSuperkings
	enemySuperkings
	kinds
)

// material is the number of pieces of each kind. Each has a table.
type material [kinds]uint8

// side returns the number of own pieces for 0, and of the enemy's for 1.
func (m material) side(s int) int { return int(m[ownMen+s] + m[ownKings+s] + m[ownSuperkings+s]) }

func (m material) pieces() int { return m.side(0) + m.side(1) }

// flipped is the material with the other side to move.
func (m material) flipped() material { return material{m[1], m[0], m[3], m[2], m[5], m[4]} }

// String is such as KKMvKM: superkings, kings and men of the side to move, and then the enemy's.
func (m material) String() string {
	side := func(s int) string {
		return strings.Repeat("S", int(m[ownSuperkings+s])) + strings.Repeat("K", int(m[ownKings+s])) + strings.Repeat("M", int(m[ownMen+s]))
	}
	return side(0) + "v" + side(1)
}

// indexer numbers the positions of each material. The squares of each kind are
// ranked in the combinatorial number system, and those ranks are the digits of
// the index, men first. So an index is a gap if two kinds share a square.
type indexer struct {
	words, kinds int
	// squares holds the bits on which each kind may stand, and allowed their mask.
	squares [kinds][]uint8
	allowed [kinds][len(draughts.Pieces{})]uint64
	// terms[kind][n][bit] is what a kind's nth lowest piece adds to its rank.
	terms [kinds][MaxPieces][64 * len(draughts.Pieces{})]int64
	// placings[kind][n] is the number of ways to place n pieces.
	placings [kinds][MaxPieces + 1]int64
}

func choose(n, k int) int64 {
	if k > n {
		return 0
	}
	return int64(combin.Binomial(n, k))
}

func newIndexer(b draughts.Board) *indexer {
	x := &indexer{words: b.Words, kinds: ownSuperkings}
	if b.Superkings {
		x.kinds = kinds
	}
	for kind := range kinds {
		for bit, cell := range b.Cells {
			if row := cell / b.Width; cell < 0 || kind == ownMen && row == b.Width-1 || kind == enemyMen && row == 0 {
				continue
			}
			for n := range MaxPieces {
				x.terms[kind][n][bit] = choose(len(x.squares[kind]), n+1)
			}
			x.squares[kind] = append(x.squares[kind], uint8(bit))
			x.allowed[kind][bit/64] |= 1 << (bit % 64)
		}
		for n := range x.placings[kind] {
			x.placings[kind][n] = choose(len(x.squares[kind]), n)
		}
	}
	return x
}

// materials returns those with up to so many pieces and some on each side. No
// move leads to a later one, but for a plain step to the flipped material.
func (x *indexer) materials(pieces int) []material {
	all := []material{{}}
	for kind := range x.kinds {
		for _, m := range all {
			for m.pieces() < pieces {
				m[kind]++
				all = append(all, m)
			}
		}
	}
	all = slices.DeleteFunc(all, func(m material) bool { return m.side(0) == 0 || m.side(1) == 0 })
	promotions := func(m material) uint8 { return 2*(m[ownMen]+m[enemyMen]) + m[ownKings] + m[enemyKings] }
	slices.SortStableFunc(all, func(a, b material) int {
		return cmp.Or(a.pieces()-b.pieces(), cmp.Compare(promotions(a), promotions(b)))
	})
	return all
}

// size is the number of indices, gaps included.
func (x *indexer) size(m material) int64 {
	size := int64(1)
	for kind, n := range m {
		size *= x.placings[kind][n]
	}
	return size
}

func byKind(p *draughts.Pieces, word int) [kinds]uint64 {
	w := &p[word]
	kings := w.Kings &^ w.Superkings
	return [kinds]uint64{w.Own &^ w.Kings, w.Enemy &^ w.Kings, w.Own & kings, w.Enemy & kings, w.Own & w.Superkings, w.Enemy & w.Superkings}
}

// indexed is false if a man stands on the row that crowns it.
func (x *indexer) indexed(p *draughts.Pieces) bool {
	var strays uint64
	for word := range x.words {
		w := &p[word]
		strays |= (w.Own&^x.allowed[ownMen][word] | w.Enemy&^x.allowed[enemyMen][word]) &^ w.Kings
	}
	return strays == 0
}

// index numbers a position of at most MaxPieces.
func (x *indexer) index(p *draughts.Pieces) (m material, index int64) {
	var ranks [kinds]int64
	for word := range x.words {
		squares := byKind(p, word)
		for kind := range x.kinds {
			for rest := squares[kind]; rest != 0; rest &= rest - 1 {
				ranks[kind] += x.terms[kind][m[kind]%MaxPieces][64*word+bits.TrailingZeros64(rest)]
				m[kind]++
			}
		}
	}
	for kind := range x.kinds {
		index = index*x.placings[kind][m[kind]] + ranks[kind]
	}
	return m, index
}

// position is the inverse of index. It reports false for a gap.
func (x *indexer) position(dst *draughts.Pieces, m material, index int64) bool {
	*dst = draughts.Pieces{}
	for kind := x.kinds - 1; kind >= 0; kind-- {
		if m[kind] == 0 {
			continue
		}
		placings, squares := x.placings[kind][m[kind]], x.squares[kind]
		rank := index % placings
		index /= placings
		for n := int(m[kind]) - 1; n >= 0; n-- {
			// No term is less than its square's place, less n.
			terms, i := &x.terms[kind][n], int(min(rank+int64(n), int64(len(squares)-1)))
			for terms[squares[i]] > rank {
				i--
			}
			rank -= terms[squares[i]]
			if !put(dst, kind, squares[i]) {
				return false
			}
			squares = squares[:i]
		}
	}
	return true
}

// put adds a piece, and reports whether its square was free.
func put(p *draughts.Pieces, kind int, bit uint8) bool {
	w, mask := &p[bit/64], uint64(1)<<(bit%64)
	free := (w.Own|w.Enemy)&mask == 0
	if kind%2 == 0 {
		w.Own |= mask
	} else {
		w.Enemy |= mask
	}
	if kind >= ownKings {
		w.Kings |= mask
	}
	if kind >= ownSuperkings {
		w.Superkings |= mask
	}
	return free
}
