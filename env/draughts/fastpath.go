package draughts

import (
	"math/bits"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts/internal/board"
	"github.com/gry/gry/env/draughts/internal/rules"
)

// This file is a fast path for the commonest actions: steps and short jumps
// that leave nothing to search, on a one-word board with four directions. It
// works on bare words, and hands every other case to the general code.
// fastmoves.go and fastcapture.go do the same for whole moves.

// fastPath holds what they need of the rules. Each mask that stands for a rule is all ones or 0.
type fastPath struct {
	// steps and jumps are the first actions that are too long for it; 0 if the rules rule it out.
	steps, jumps env.Action
	directions   [4]directionMasks
	played       uint64
	farRow       uint64
	// reaching says that a king may do more than step and jump one square.
	reaching uint64
	// anyJumpLegal says that no priority chooses among jumps.
	anyJumpLegal bool
	// paired says that the board is the one that pairedActions serves.
	paired bool

	// firstFar is the lowest square of the far row, and up the directions in which squares ascend.
	firstFar board.Square
	last     board.Square
	up       [2]board.Direction
	// exactJumpers says that fastJumpers finds just the pieces that have an obliging jump.
	exactJumpers bool
	// captures says that fastLister knows the rules.
	captures bool
	// mostFirst says that the first priority is most, and ranksCaptures that there is any other.
	// ordersKings says that one depends on the order in which pieces are taken.
	mostFirst, ranksCaptures, ordersKings bool
	// longWins says that a man who can jump on does so, and so outranks any single jump.
	longWins bool
	// crownsNow holds the squares on which a jumping man becomes a king at once.
	crownsNow uint64
	// unserved says that the board has no masks here.
	unserved uint64
	// kingsSlide, kingsReach and groups say that kings step far, jump more than
	// two squares, and jump groups. kingsSafe says that men cannot take them.
	kingsSlide, kingsReach, groups, kingsSafe uint64
}

// directionMasks holds the masks of one direction. Those at i and 3-i in fastPath are opposite.
type directionMasks struct {
	shift                         int
	inner, descends               uint64
	menStep, menJump, menJumpLate uint64
	// actions holds the action of each starting square, for steps and for jumps.
	actions   [2]*[256]int16
	direction board.Direction
}

// starts holds legal actions as the squares that they start from in each direction.
type starts struct {
	directions [4]uint64
	jumps      uint8 // 1 for short jumps, 0 for steps
}

func (l *directionMasks) before(word uint64) uint64 {
	return bits.RotateLeft64(word, l.shift) & l.inner
}

// beforeFirst and beforeLast are before for the first and the last direction, but
// may hold bits that are no squares. No shift that way wraps round to a square.
func (q *fastPath) beforeFirst(word uint64) uint64 { return word >> (q.directions[3].shift & 63) }

func (q *fastPath) beforeLast(word uint64) uint64 { return word << (q.directions[3].shift & 63) }

func allIf(condition bool) uint64 { return -uint64(bit(condition)) }

func newFastPath(e *engine) (q fastPath) {
	if !e.OneWord || e.Lines == rules.BothLines || e.Superking {
		return fastPath{last: e.Last, unserved: allIf(true)}
	}
	up := q.up[:0]
	for i, ways := 0, e.Directions; ways != 0; i, ways = i+1, ways&(ways-1) {
		d := lowest(ways)
		q.directions[i] = directionMasks{
			shift: -e.Shift[d], inner: e.Inner[d].Lo, descends: allIf(e.Shift[d] < 0),
			menStep: allIf(e.manSteps>>d&1 != 0), menJump: allIf(e.manFirstJumps>>d&1 != 0), menJumpLate: allIf(e.manLaterJumps>>d&1 != 0),
			actions:   [2]*[256]int16{&e.Action[1][d], &e.Action[2][d]},
			direction: d,
		}
		if e.Shift[d] > 0 {
			up = append(up, d)
		}
	}
	q.played, q.paired = e.Played.Lo, e.Width == 8 && e.Lines == rules.Diagonal
	q.firstFar = min(e.At(e.Width-1, 0), e.At(e.Width-1, 1))
	q.last = e.Last
	q.farRow = q.played &^ (1<<q.firstFar - 1)
	q.crownsNow = q.farRow & allIf(e.LastRow == rules.CrownNow)
	q.groups, q.kingsSafe = allIf(e.Group != rules.Single), allIf(!e.MenTakeKings)
	q.kingsSlide, q.kingsReach = allIf(e.KingsStepFar()), allIf(e.KingsJumpFar())|q.groups
	q.reaching = q.kingsSlide | q.kingsReach

	items := e.Priority.Items()
	q.anyJumpLegal = len(items) == 0
	q.mostFirst = len(items) > 0 && items[0] == rules.Most
	q.longWins = q.mostFirst && e.LastRow == rules.Pass
	q.ranksCaptures = len(items) > int(bit(q.mostFirst))
	q.ordersKings = e.Priority.Has(rules.KingFirst) || e.Priority.Has(rules.KingNext) || e.Priority.Has(rules.EarlyKing)

	plainFirstJumps := e.OptionalFirst == 0 && e.Group == rules.Single
	plainLaterJumps := e.Continue == rules.Must && e.OptionalLater == 0 && e.Removal != rules.Rejump &&
		(e.LastRow == rules.Pass || e.LastRow == rules.Stop || e.LastRow == rules.CrownNow)
	q.exactJumpers = plainFirstJumps && e.MenTakeKings
	if e.Capture == rules.Huffing {
		return q
	}
	q.steps = e.FirstOfLength[2]
	if plainLaterJumps {
		q.jumps = e.FirstOfLength[3]
	}
	q.captures = plainFirstJumps && plainLaterJumps && !e.LaterShort && (e.Landing == rules.Anywhere || e.Landing == rules.Adjacent)
	return q
}

// pairedActions lets one loop, and so one mispredicted branch, serve two directions
// of the 8×8 diagonal board. Forward moves start on its squares 0 to 31, and
// backward ones on 4 to 35, so each pair fits in a word.
var pairedActions = func() (table [2][2][256]int16) {
	g := board.Get(8, board.Diagonal)
	for i, ways := 0, g.Directions; ways != 0; i, ways = i+1, ways&(ways-1) {
		for kind := range table {
			copy(table[kind][i/2][i%2*32:], g.Action[kind+1][lowest(ways)][i/2*4:][:32])
		}
	}
	return table
}()

func (q *fastPath) appendStarts(dst []env.Action, s *starts) []env.Action {
	kind := s.jumps & 1
	if q.paired {
		dst = appendActions(dst, &pairedActions[kind][0], s.directions[0]|s.directions[1]<<32)
		return appendActions(dst, &pairedActions[kind][1], s.directions[2]>>4|s.directions[3]>>4<<32)
	}
	dst = appendActions(dst, q.directions[0].actions[kind], s.directions[0])
	dst = appendActions(dst, q.directions[1].actions[kind], s.directions[1])
	dst = appendActions(dst, q.directions[2].actions[kind], s.directions[2])
	return appendActions(dst, q.directions[3].actions[kind], s.directions[3])
}

func (s *State) fastStep(span board.Span) {
	p := &s.position
	from, to := uint64(1)<<(span.From&63), uint64(1)<<(span.To&63)
	if p.kings.Lo&from != 0 {
		s.recordStep(false, false)
		s.fastPass(p.own.Lo^from^to, p.enemy.Lo, p.kings.Lo^from^to, false)
		return
	}
	crowned := to & s.engine.fastPath.farRow
	s.recordStep(board.Forward>>(span.Direction&7)&1 != 0, crowned != 0)
	s.fastPass(p.own.Lo^from^to, p.enemy.Lo, p.kings.Lo|crowned, crowned != 0)
}

// fastJump plays an action two squares long, unless it needs the general code.
func (s *State) fastJump(span board.Span) bool {
	e, q, p, c := s.engine, &s.engine.fastPath, &s.position, &s.capture
	origin := span.From
	if s.phase == capturing {
		origin = c.from
	}
	from, to := uint64(1)<<(origin&63), uint64(1)<<(span.To&63)
	isKing := allIf(p.kings.Lo&from != 0)
	crowned := to & q.farRow &^ isKing
	if isKing&q.reaching != 0 || c.pieceType == newKing || crowned != 0 && e.LastRow == rules.CrownNow {
		return false
	}
	taken := c.taken.Lo | 1<<((span.From+span.To)/2&63)
	capturable, free := p.enemy.Lo&^taken, q.played&^(p.own.Lo|p.enemy.Lo)|from
	if e.Removal == rules.Instant {
		free |= taken
	}
	if !e.MenTakeKings {
		capturable &^= p.kings.Lo &^ isKing
	}
	jumper := to
	if e.LastRow == rules.Stop {
		jumper &^= crowned
	}
	later := func(l *directionMasks) uint64 {
		return l.before(l.before(free)&capturable) & jumper & (l.menJumpLate | isKing)
	}
	j0, j1, j2, j3 := later(&q.directions[0]), later(&q.directions[1]), later(&q.directions[2]), later(&q.directions[3])
	if j0|j1|j2|j3 == 0 {
		*c = capture{}
		s.quietMoves, s.history = 0, s.history[:0]
		s.fastPass(p.own.Lo&^from|to, p.enemy.Lo&^taken, p.kings.Lo&^(taken|from)|to&isKing|crowned, true)
		return true
	}
	if !q.anyJumpLegal && j0&j1|j2&j3|(j0|j1)&(j2|j3) != 0 {
		return false
	}
	*c = capture{
		taken: board.Set{Lo: taken}, from: origin, at: span.To, pieceType: king & pieceType(isKing),
		last: board.NoDirection, count: c.count + 1, mayEnd: true, goesOn: true,
	}
	if e.keepsDirection {
		c.last = span.Direction
	}
	s.phase, s.legal, s.starts = capturing, s.legal[:0], starts{[4]uint64{j0, j1, j2, j3}, 1}
	return true
}

// fastPass is endMove, given the position after the move.
func (s *State) fastPass(mover, other, kings uint64, newMaterial bool) {
	e, q, p := s.engine, &s.engine.fastPath, &s.position
	own, enemy, kings := e.FlipWord(other), e.FlipWord(mover), e.FlipWord(kings)
	p.own.Lo, p.enemy.Lo, p.kings.Lo = own, enemy, kings
	s.mover = s.mover.Other()
	if own&kings&q.reaching != 0 {
		s.beginMove(newMaterial)
		return
	}
	free, l0, l1, l2, l3 := q.played&^(own|enemy), &q.directions[0], &q.directions[1], &q.directions[2], &q.directions[3]
	f0, f1, f2, f3 := l0.before(free), l1.before(free), l2.before(free), l3.before(free)
	jumps := func(l *directionMasks, f uint64) uint64 { return l.before(f&enemy) & own & (l.menJump | kings) }
	m0, m1, m2, m3 := jumps(l0, f0), jumps(l1, f1), jumps(l2, f2), jumps(l3, f3)
	if jumpers := m0 | m1 | m2 | m3; jumpers == 0 {
		steps := func(l *directionMasks, f uint64) uint64 { return f & own & (l.menStep | kings) }
		m0, m1, m2, m3 = steps(l0, f0), steps(l1, f1), steps(l2, f2), steps(l3, f3)
		s.starts.jumps = 0
	} else if e.Capture == rules.Forced && e.OptionalFirst == 0 && (e.MenTakeKings || enemy&kings == 0) &&
		(q.anyJumpLegal || jumpers&(jumpers-1)|m0&m1|m2&m3|(m0|m1)&(m2|m3) == 0) {
		s.starts.jumps = 1
	} else {
		m0, m1, m2, m3 = 0, 0, 0, 0
	}
	if m0|m1|m2|m3 == 0 {
		s.beginMove(newMaterial)
		return
	}
	s.starts.directions[0], s.starts.directions[1], s.starts.directions[2], s.starts.directions[3] = m0, m1, m2, m3
	s.phase, s.turn, s.legal, s.repeats = moving, s.seatOf(s.mover), s.legal[:0], 0
	if (s.quietMoves != 0 || len(s.history) != 0 || e.Endgame != rules.NoEndgame) && s.drawnByRule(newMaterial) {
		s.end(drawn)
	}
}
