package draughts

import (
	"math/bits"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts/internal/board"
	"github.com/gry/gry/env/draughts/internal/rules"
)

// fastWorkLimit bounds the fast path's search. It follows every path, so the
// general search, which merges them, takes over the few positions that have many.
const fastWorkLimit = 2000

// captureList is the state of a fastLister's search for captures.
type captureList struct {
	// plies[first:end] holds the captures found, and longest is the most pieces that one takes.
	plies      *plyBuffer
	first, end int
	longest    uint8
	work       int

	enemy, kings uint64
	// The rest describe the piece that is jumping, whose square counts as free.
	from  board.Square
	free  uint64
	flags plyFlags
	// open holds, for each axis, the enemy pieces that have a free square on both sides.
	open [2]uint64
}

// firstJumps returns, for each axis, the pieces that some jumpers can take along it.
// If long is 0, as it mostly is, each of those jumps is a whole legal capture.
// Otherwise a search is needed, and a man's legal capture begins with a piece of long.
func (q *fastPath) firstJumps(jumpers, free, enemy, kings uint64) (first, second, long uint64) {
	if jumpers&kings&q.kingsReach|enemy&kings&q.kingsSafe != 0 || q.ranksCaptures {
		return 0, 0, allIf(true)
	}
	l1, l2, l3, anyKing := &q.directions[1], &q.directions[2], &q.directions[3], allIf(jumpers&kings != 0)
	v0, v3 := q.beforeFirst(free)&enemy, q.beforeLast(free)&enemy
	v1, v2 := l1.before(free)&enemy, l2.before(free)&enemy
	goesOn := l2.before(v2)&(l2.menJumpLate|anyKing) | l1.before(v1) | q.beforeFirst(v0) | q.beforeLast(v3)&(l3.menJumpLate|anyKing) | q.crownsNow
	v0, v3 = v0&q.beforeLast(jumpers), v3&q.beforeFirst(jumpers&(l3.menJump|kings))
	long = v0&q.beforeFirst(goesOn) | v3&q.beforeLast(goesOn)
	v1, v2 = v1&l2.before(jumpers), v2&l1.before(jumpers&(l2.menJump|kings))
	long |= v1&l1.before(goesOn) | v2&l2.before(goesOn)
	if long != 0 && (anyKing != 0 || !q.longWins) {
		long = allIf(true)
	}
	return v0 | v3, v1 | v2, long
}

// listCaptures writes the captures of some jumpers from index n of dst on, and returns the next index.
// It needs fastPath.captures, and returns 0 if the general search must list them after all.
func (s *fastLister) listCaptures(dst *plyBuffer, n int, jumpers, own, enemy, kings uint64) int {
	q := &s.fastPath
	free := q.played &^ (own | enemy)
	first, second, long := q.firstJumps(jumpers, free, enemy, kings)
	// The search minds the end of a buffer that already holds moves.
	if long |= allIf(n != 0); long != 0 {
		return s.searchCaptures(dst, n, jumpers, long, free, enemy, kings)
	}
	for ; jumpers != 0; jumpers &= jumpers - 1 {
		from := lowestSquare(jumpers)
		for victims := s.Near[from][0]&first | s.Near[from][1]&second; victims != 0; victims &= victims - 1 {
			to := 2*board.Square(bits.TrailingZeros64(victims)) - from
			flags := flagIf(to >= q.firstFar, promotes)
			if kings>>from&1 != 0 {
				flags = byKing
			}
			dst[uint8(n)].set(from, to, flags, 1, victims&-victims)
			n++
		}
	}
	return n
}

func (s *fastLister) searchCaptures(dst *plyBuffer, n int, jumpers, long, free, enemy, kings uint64) int {
	s.plies, s.first, s.end, s.longest, s.work, s.enemy, s.kings = dst, n, n, 0, 0, enemy, kings
	q, l := &s.fastPath, &s.fastPath.directions
	if long != allIf(true) {
		jumpers &= q.beforeFirst(long) | q.beforeLast(long) | l[1].before(long) | l[2].before(long)
	}
	for ; jumpers != 0; jumpers &= jumpers - 1 {
		from, piece := lowestSquare(jumpers), jumpers&-jumpers
		free := free | piece
		s.from, s.free = from, free
		s.open[0], s.open[1] = enemy&q.beforeFirst(free)&q.beforeLast(free), enemy&l[1].before(free)&l[2].before(free)
		if kings&piece != 0 {
			s.flags = byKing
			s.kingJumps(from, 0, s.Directions)
		} else {
			s.manJumps(from, 0, s.manVictims(from, 0, l[3].menJump)&long)
		}
	}
	if s.work > fastWorkLimit {
		return 0
	}
	if q.ranksCaptures && s.end-s.first > 1 {
		return s.keepBest()
	}
	return s.end
}

// victims returns the pieces that a short jump from a square can take.
func (s *fastLister) victims(at board.Square, taken uint64) uint64 {
	near := &s.Near[at&63]
	return (near[0]&s.open[0] | near[1]&s.open[1]) &^ taken
}

// manVictims is victims for a man. backward is all ones if it may jump that way.
func (s *fastLister) manVictims(at board.Square, taken, backward uint64) uint64 {
	behind := (uint64(1)<<(at&63) - 1) >> 1 // the square just below is beside the man, if it is near
	return s.victims(at, taken|s.kings&s.fastPath.kingsSafe|behind&^backward)
}

// manJumps follows a man's jump over each of some victims.
func (s *fastLister) manJumps(at board.Square, taken, victims uint64) {
	q := &s.fastPath
	s.work++
	for ; victims != 0 && s.work <= fastWorkLimit; victims &= victims - 1 {
		to, taken := 2*lowestSquare(victims)-at, taken|victims&-victims
		next := s.manVictims(to, taken, q.directions[3].menJumpLate)
		switch {
		case next != 0 && (to < q.firstFar || s.LastRow == rules.Pass):
			s.manJumps(to, taken, next)
		case to < q.firstFar:
			s.add(to, taken, 0)
		default:
			s.flags = promotes
			if s.LastRow != rules.CrownNow || !s.kingJumps(to, taken, s.onward(s.DirectionOf(at, to))) {
				s.add(to, taken, promotes)
			}
		}
	}
}

// onward returns the directions open to a king after a jump.
func (s *fastLister) onward(last board.Direction) board.Directions {
	if s.TurnBack == rules.TurnNever {
		return s.Directions &^ board.Opposite(last)
	}
	return s.Directions
}

// kingJumps follows each jump that a king has in some directions, and reports whether it has any.
func (s *fastLister) kingJumps(at board.Square, taken uint64, ways board.Directions) bool {
	s.work++
	if s.work > fastWorkLimit {
		return true
	}
	if s.fastPath.kingsReach == 0 {
		return s.shortKingJumps(at, taken)
	}
	free := s.free
	if s.Removal == rules.Instant {
		free |= taken
	}
	l, rays, enemy := &s.fastPath.directions, &s.Rays[at&63], s.enemy&^taken
	facing := func(l *directionMasks) board.Directions {
		return nearestIn(rays[l.direction&7]&^free, l.descends, l.before(free)&enemy) << (l.direction & 7)
	}
	ways &= facing(&l[0]) | facing(&l[1]) | facing(&l[2]) | facing(&l[3])
	for rest := ways; rest != 0; rest &= rest - 1 {
		s.farJump(at, lowest(rest), taken, free)
	}
	return ways != 0
}

// shortKingJumps needs no directions: the way back is over a piece already taken.
func (s *fastLister) shortKingJumps(at board.Square, taken uint64) bool {
	victims := s.victims(at, taken)
	for rest := victims; rest != 0; rest &= rest - 1 {
		to, taken := 2*lowestSquare(rest)-at, taken|rest&-rest
		if !s.kingJumps(to, taken, 0) {
			s.add(to, taken, s.flags)
		}
	}
	return victims != 0
}

// farJump follows a flying king's jump. It may end only if no landing square has another.
func (s *fastLister) farJump(at board.Square, d board.Direction, taken, free uint64) {
	pieces := s.Rays[at&63][d&7] &^ free
	var victim board.Square
	var landings uint64
	if s.Shift[d&7] > 0 {
		victim = lowestSquare(pieces)
		landings = openUp(s.Rays[victim][d&7], free)
	} else {
		victim = board.Square(bits.Len64(pieces)-1) & 63
		landings = openDown(s.Rays[victim][d&7], free)
	}
	behind := s.Next[d&7][victim]
	if s.Landing == rules.Adjacent {
		landings = 1 << behind
	}
	taken |= 1 << victim
	goesOn := s.kingJumps(behind, taken, s.onward(d))
	// A jump along the same line is the same from every landing square.
	across := s.Directions &^ (1<<d | board.Opposite(d))
	for rest := landings &^ (1 << behind); rest != 0; rest &= rest - 1 {
		goesOn = s.kingJumps(lowestSquare(rest), taken, across) || goesOn
	}
	for ; !goesOn && landings != 0; landings &= landings - 1 {
		s.add(lowestSquare(landings), taken, s.flags)
	}
}

// add keeps a capture, unless it is known, or too short for a priority that begins with most.
func (s *fastLister) add(to board.Square, taken uint64, flags plyFlags) {
	count, n := uint8(bits.OnesCount64(taken)), s.end
	if s.fastPath.mostFirst {
		if count < s.longest {
			return
		}
		if count > s.longest {
			s.longest, n = count, s.first
		}
	}
	for i := s.first; count > 1 && i < n; i++ {
		if m := &s.plies[i]; m.lo == taken && m.To == to && m.From == s.from && m.flags == flags {
			return
		}
	}
	if n == len(s.plies) {
		s.work = fastWorkLimit + 1
		return
	}
	s.plies[n].set(s.from, to, flags, count, taken)
	s.end = n + 1
}

// keepBest has the general search apply the priorities, and returns the list's
// new end. It returns 0 if they ask in what order kings were taken.
func (s *fastLister) keepBest() int {
	x := s.general
	x.reset(s.engine, nil)
	for i := s.first; i < s.end; i++ {
		m := &s.plies[i]
		e := edge{action: env.Action(i), best: captureValue{pieces: m.taken, kings: uint8(bits.OnesCount64(m.lo & s.kings))}}
		if e.best.kings != 0 && s.fastPath.ordersKings {
			return 0
		}
		if m.ByKing() {
			e.pieceType = king
		}
		x.edges = append(x.edges, e)
	}
	x.applyPriorities(0, true)
	for i := range x.edges {
		s.plies[s.first+i] = s.plies[x.edges[i].action]
	}
	return s.first + len(x.edges)
}
