package draughts

import (
	"math/bits"

	"github.com/gry/gry/env/draughts/internal/board"
)

// This file is the fast path's share of a cursor's work: quiet moves, and the
// pieces that may have a jump, from bare words.

// plyBuffer has room for the quiet moves of any position of the fast path: at most four end on each free square.
type plyBuffer [256]Ply

// fastLister lists whole moves from bare words.
type fastLister struct {
	*engine
	general *captureSearch
	captureList
	// manSteps holds a man's step by direction and start, on the board of stepsOf.
	stepsOf  *board.Geometry
	manSteps [4][64]Ply
}

func (s *fastLister) reset(e *engine, general *captureSearch) {
	s.engine, s.general = e, general
	if s.stepsOf == e.Geometry || e.fastPath.unserved != 0 {
		return
	}
	s.stepsOf = e.Geometry
	for i := range s.manSteps {
		d := e.fastPath.directions[i].direction
		for from := range e.Inner[d].All {
			span := e.Spans[e.Action[1][d][from]]
			s.manSteps[i][from].set(from, span.To, e.stepFlags(&position{}, span), 0, 0)
		}
	}
}

func lowestSquare(word uint64) board.Square { return board.Square(bits.TrailingZeros64(word)) & 63 }

// fastJumpers is jumpers for bare words. On a board without the fast path's masks it returns every square.
func (e *engine) fastJumpers(own, enemy, kings uint64) uint64 {
	q := &e.fastPath
	free := q.played &^ (own | enemy)
	l1, l2, l3 := &q.directions[1], &q.directions[2], &q.directions[3]
	// Men always jump in the first two directions.
	jumpers := q.beforeFirst(q.beforeFirst(free)&enemy) | q.beforeLast(q.beforeLast(free)&enemy)&(l3.menJump|kings)
	jumpers = own & (jumpers | l1.before(l1.before(free)&enemy) | l2.before(l2.before(free)&enemy)&(l2.menJump|kings))
	if far := own & kings & q.kingsReach &^ jumpers; far != 0 {
		return jumpers | e.farJumpers(far, free, enemy)
	}
	return jumpers | q.unserved
}

// farJumpers returns those of some kings that face an enemy piece with room behind it.
func (e *engine) farJumpers(kings, free, enemy uint64) (jumpers uint64) {
	l, room := &e.fastPath.directions, free|enemy&e.fastPath.groups
	t0, t1, t2, t3 := l[0].before(room)&enemy, l[1].before(room)&enemy, l[2].before(room)&enemy, l[3].before(room)&enemy
	for ; kings != 0; kings &= kings - 1 {
		rays := &e.Rays[lowestSquare(kings)]
		faces := func(l *directionMasks, targets uint64) uint8 {
			return nearestIn(rays[l.direction&7]&^free, l.descends, targets)
		}
		jumpers |= kings & -kings & -uint64(faces(&l[0], t0)|faces(&l[1], t1)|faces(&l[2], t2)|faces(&l[3], t3))
	}
	return jumpers
}

// countSteps returns the number of moves that listSteps lists.
func (e *engine) countSteps(own, enemy, kings uint64) int {
	q := &e.fastPath
	free := q.played &^ (own | enemy)
	l := &q.directions
	if own&kings|l[2].menStep == 0 {
		return bits.OnesCount64(q.beforeFirst(free)&own) + bits.OnesCount64(l[1].before(free)&own)
	}
	n, sliders := 0, own&kings&q.kingsSlide
	for i := range l {
		n += bits.OnesCount64(l[i].before(free) & (own &^ sliders) & (l[i].menStep | kings))
	}
	for ; sliders != 0; sliders &= sliders - 1 {
		n += bits.OnesCount64(e.slides(lowestSquare(sliders), free))
	}
	return n
}

// listSteps writes the quiet moves to the start of dst, and returns their number.
func (s *fastLister) listSteps(dst *plyBuffer, own, enemy, kings uint64) int {
	l := &s.fastPath.directions
	free, men := s.fastPath.played&^(own|enemy), own&^kings
	n := dst.copyFrom(0, &s.manSteps[0], s.fastPath.beforeFirst(free)&men)
	n = dst.copyFrom(n, &s.manSteps[1], l[1].before(free)&men)
	if l[2].menStep != 0 {
		n = dst.copyFrom(n, &s.manSteps[2], l[2].before(free)&men)
		n = dst.copyFrom(n, &s.manSteps[3], l[3].before(free)&men&l[3].menStep)
	}
	if own&kings == 0 {
		return n
	}
	return s.listKingSteps(dst, n, own&kings, free)
}

// copyFrom writes the moves of some squares from index n on, and returns the next index.
func (b *plyBuffer) copyFrom(n int, moves *[64]Ply, starts uint64) int {
	_, _ = b[0], moves[0] // checks for nil before the loop
	for ; starts != 0; starts &= starts - 1 {
		b[uint8(n)] = moves[bits.TrailingZeros64(starts)&63]
		n++
	}
	return n
}

func (e *engine) listKingSteps(dst *plyBuffer, n int, kings, free uint64) int {
	for ; kings != 0; kings &= kings - 1 {
		from := lowestSquare(kings)
		ends := (e.Near[from][0] | e.Near[from][1]) & free
		if e.fastPath.kingsSlide != 0 {
			ends = e.slides(from, free)
		}
		for ; ends != 0; ends &= ends - 1 {
			dst[uint8(n)].set(from, board.Square(bits.TrailingZeros64(ends)), byKing, 0, 0)
			n++
		}
	}
	return n
}

// slides returns the squares that a flying king can move to.
func (e *engine) slides(from board.Square, free uint64) uint64 {
	q, rays := &e.fastPath, &e.Rays[from&63]
	return openUp(rays[q.up[0]&7], free) | openUp(rays[q.up[1]&7], free) |
		openDown(rays[7-q.up[0]&7], free) | openDown(rays[7-q.up[1]&7], free)
}

// openUp returns the squares of an ascending ray that come before its first piece.
func openUp(ray, free uint64) uint64 { return ray & free & (ray&^free - 1) }

// openDown is openUp for a descending ray.
func openDown(ray, free uint64) uint64 {
	// Square 0 stands in for a missing piece, as the shifts keep it.
	return ray & free & (^uint64(0) << ((bits.Len64(ray&^free|1) - 1) & 63))
}
