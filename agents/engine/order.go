package engine

import "github.com/gry/gry/env/draughts"

const maxHistory = 1 << 13

// history holds one side's record of cutoffs by each move, within ±maxHistory.
type history [1 << 11]int16

// at tells all steps and short jumps of a one-word board apart. Other moves may share a place.
func (h *history) at(move *draughts.Ply) *int16 {
	return &h[(uint(move.From)<<5+uint(move.To-move.From)%32)%uint(len(h))]
}

func (h *history) of(move *draughts.Ply) int { return int(*h.at(move)) }

// reward notes that the last of the moves searched has caused a cutoff, and the others have not.
func (h *history) reward(moves []draughts.Ply, searched []rankedMove, depth int) {
	size := min(128*depth, maxHistory/4)
	for n, r := range searched {
		record, bonus := h.at(&moves[r.index()]), -size
		if n == len(searched)-1 {
			bonus = size
		}
		*record += int16(bonus - int(*record)*size/maxHistory)
	}
}

// rankedMove holds a move's priority above its index, so that the larger is searched first.
type rankedMove int64

const (
	indexBits = 24
	indexMask = 1<<indexBits - 1
)

func (r rankedMove) index() int { return int(^r & indexMask) }

// rank gives the moves their priorities: the first, then by the pieces won and lost, then by history.
func (f *frame) rank(moves []draughts.Ply, first int, h *history) {
	const piece = 4 * maxHistory
	ranked := f.ranked[:0]
	for i := range moves {
		move := &moves[i]
		priority := h.of(move) + move.Taken()*piece
		if move.Huffed() {
			priority -= piece
		}
		if i == first {
			priority = 1 << 30
		}
		ranked = append(ranked, rankedMove(priority)<<indexBits|rankedMove(^i&indexMask))
	}
	f.ranked = ranked
}

// pick brings the best of the moves from the nth on to that place, and returns its index.
func (f *frame) pick(n int) int {
	best, rest := f.ranked[n], f.ranked[n+1:]
	for i, other := range rest {
		best, rest[i] = max(best, other), min(best, other)
	}
	f.ranked[n] = best
	return best.index()
}
