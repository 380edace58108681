package draughts

import (
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts/internal/board"
	"github.com/gry/gry/env/draughts/internal/rules"
)

// phase says what a state waits for.
type phase uint8

const (
	moving phase = iota
	capturing
	huffing
	samplingRules
)

// result is how a game has ended.
type result uint8

const (
	undecided result = iota
	blackWon
	whiteWon
	drawn
	pastWorkLimit
)

// State is a game of draughts in progress. Only Apply and CopyFrom change it.
type State struct {
	game   *Game
	engine *engine
	progress
	// legal holds the legal actions, unless progress.starts does.
	legal []env.Action
	// history holds the hashes of earlier positions, back to the last move that cannot be undone.
	history       []uint64
	sample        *sample       // only if the rules are drawn
	captureSearch captureSearch // scratch space
}

// progress is the part of a State that is copied by assignment.
type progress struct {
	// position stays as it was at the move's start until a capture ends.
	position  position
	capture   capture
	offenders board.Set // only under capture=huff
	starts    starts

	turn    int
	phase   phase
	result  result
	mover   rules.Color
	starter rules.Color // seat 0's

	drawCounters
	repeats int32 // earlier occurrences of the position
}

// Turn returns the seat to act, env.Chance while rules are drawn, or env.Nobody.
func (s *State) Turn() int { return s.turn }

// Legal appends the legal actions in ascending order.
func (s *State) Legal(dst []env.Action) []env.Action {
	if l := &s.starts.directions; l[0]|l[1]|l[2]|l[3] != 0 {
		return s.engine.fastPath.appendStarts(dst, &s.starts)
	}
	return append(dst, s.legal...)
}

func (s *State) allows(a env.Action) bool {
	var buffer [64]env.Action
	return slices.Contains(s.Legal(buffer[:0]), a)
}

func (s *State) clearLegal() { s.legal, s.starts = s.legal[:0], starts{} }

// Apply plays a legal action or a possible outcome, without checking it.
func (s *State) Apply(a env.Action) {
	switch e := s.engine; {
	case s.phase == samplingRules:
		s.sampleOption(a)
	case a < e.fastPath.steps:
		s.fastStep(e.Spans[a])
	case a < e.fastPath.jumps && s.fastJump(e.Spans[a]):
	case s.phase == huffing:
		s.huff(board.Only(s.huffedSquare(a)))
	case a == e.Stop:
		s.endCapture()
	case s.Captures(a):
		s.jump(a)
	default:
		s.step(e.Spans[a])
	}
}

// Captures reports whether a legal action is a jump.
func (s *State) Captures(a env.Action) bool {
	e := s.engine
	if uint(a) >= uint(len(e.Spans)) || s.phase == samplingRules {
		return false
	}
	span := e.Spans[a]
	for sq, left := span.From, span.Length; left > 1; left-- {
		sq = e.Next[span.Direction&7][sq]
		if s.position.enemy.Has(sq) {
			return true
		}
	}
	return false
}

// MidMove reports whether a whole move is under way: a capture, or a huffing choice.
func (s *State) MidMove() bool { return s.phase == capturing || s.phase == huffing }

func (s *State) step(span board.Span) {
	e, p := s.engine, &s.position
	m := Ply{From: span.From, To: span.To, flags: e.stepFlags(p, span)}
	s.recordStep(m.flags&advances != 0, m.Crowns())
	p.play(&m)
	if s.offenders.Empty() {
		s.endMove(m.newMaterial())
		return
	}
	s.offenders = moved(s.offenders, span)
	if e.needsHuffChoice(s.offenders) {
		s.offerHuffs()
	} else {
		s.huff(s.offenders)
	}
}

// recordStep keeps the draw counters and the history for a quiet move that is about to be played.
func (s *State) recordStep(manAdvances, promotes bool) {
	if s.countStep(s.engine, manAdvances, promotes) {
		s.history = append(s.history, s.position.hash())
	} else {
		s.history = s.history[:0]
	}
}

func (s *State) offerHuffs() {
	e, offenders := s.engine, s.offenders
	if e.Huff == rules.HuffOpponentChoice {
		s.turn, offenders = 1-s.turn, e.Flip(offenders)
	}
	s.phase = huffing
	s.clearLegal()
	for sq := range offenders.All {
		s.legal = append(s.legal, env.Action(e.HuffAction[sq]))
	}
}

// huffedSquare returns the square of a huffing choice, as the mover sees it.
func (s *State) huffedSquare(a env.Action) board.Square {
	return s.engine.choosersView(s.engine.Huffed[int(a)-len(s.engine.Spans)])
}

// choosersView converts a square between the mover's view and that of the side that picks an offender.
func (e *engine) choosersView(sq board.Square) board.Square {
	if e.Huff == rules.HuffOpponentChoice {
		return e.Last - sq
	}
	return sq
}

func (s *State) huff(pieces board.Set) {
	s.position.remove(pieces)
	s.quietMoves, s.history = 0, s.history[:0]
	s.endMove(true)
}

func (s *State) jump(a env.Action) {
	e, x, span := s.engine, &s.captureSearch, s.engine.Spans[a]
	if s.phase == moving {
		s.phase, s.capture = capturing, beginCapture(&s.position, span.From)
	}
	x.reset(e, &s.position)
	x.pushJumps(&s.capture, 1<<span.Direction)
	for i := range x.edges {
		if x.edges[i].action == a {
			s.capture = x.edges[i].capture
		}
	}
	x.edges = x.edges[:0]
	x.pushChoices(&s.capture)
	if len(x.edges) == 1 && x.edges[0].action == e.Stop && !x.exhausted() {
		s.endCapture()
		return
	}
	s.clearLegal()
	s.offerEdges()
}

// offerEdges makes the search's edges legal, or stops the game if it was cut short.
func (s *State) offerEdges() {
	x := &s.captureSearch
	x.forget()
	if x.exhausted() {
		s.end(pastWorkLimit)
		return
	}
	for i := range x.edges {
		s.legal = append(s.legal, x.edges[i].action)
	}
	if len(s.legal) > 1 {
		slices.Sort(s.legal)
	}
}

func (s *State) endCapture() {
	m := s.engine.capturePly(&s.position, &s.capture, s.offenders)
	s.position.play(&m)
	s.capture = capture{}
	s.quietMoves, s.history = 0, s.history[:0]
	s.endMove(true)
}

// endMove passes the turn. newMaterial says that a piece was removed or crowned.
func (s *State) endMove(newMaterial bool) {
	s.engine.flip(&s.position)
	s.mover = s.mover.Other()
	s.beginMove(newMaterial)
}

func (s *State) beginMove(newMaterial bool) {
	s.phase, s.turn, s.offenders, s.repeats = moving, s.seatOf(s.mover), board.Set{}, 0
	s.clearLegal()
	if p := &s.position; !p.own.Empty() && !p.enemy.Empty() {
		s.offerMoves()
	}
	if len(s.legal) == 0 && s.result == undecided {
		s.end([...]result{winOf(s.mover.Other()), drawn, winOf(s.mover)}[1+s.engine.resultWithoutMoves(&s.position)])
	} else if s.drawnByRule(newMaterial) {
		s.end(drawn)
	}
}

func (s *State) offerMoves() {
	e, p := s.engine, &s.position
	jumpers := e.jumpers(p)
	if jumpers.Empty() {
		s.legal = e.appendSteps(s.legal, p)
		return
	}
	s.captureSearch.reset(e, p)
	offenders := s.captureSearch.pushFirstJumps(jumpers)
	if e.Capture != rules.Forced || offenders.Empty() {
		s.legal = e.appendSteps(s.legal, p)
	}
	if e.Capture == rules.Huffing {
		s.offenders = offenders
	}
	s.offerEdges()
}

func (s *State) seatOf(c rules.Color) int { return int(c ^ s.starter) }

func (s *State) colorOf(seat int) rules.Color { return s.starter ^ rules.Color(seat&1) }

// Mover returns "white" or "black": the side whose move it is, also while the
// opponent picks a piece to huff, and after the game's end.
func (s *State) Mover() string { return s.mover.String() }

// Color returns the colour that a seat plays, "white" or "black".
func (s *State) Color(seat int) string { return s.colorOf(seat).String() }

// Clone returns an independent copy, a *State.
func (s *State) Clone() env.State { return s.clone() }

func (s *State) clone() *State {
	c := new(State)
	c.CopyFrom(s)
	return c
}

// CopyFrom makes s a copy of src, a *State.
func (s *State) CopyFrom(src env.State) {
	from := src.(*State)
	s.game, s.engine, s.progress = from.game, from.engine, from.progress
	s.legal = append(s.legal[:0], from.legal...)
	s.history = append(s.history[:0], from.history...)
	if from.sample == nil {
		s.sample = nil
	} else {
		s.copySample(from.sample)
	}
}

// shown returns the position with the capture under way played so far.
func (s *State) shown() position {
	p := s.position
	if c := &s.capture; s.phase == capturing {
		if s.engine.Removal == rules.Instant {
			p.remove(c.taken)
		}
		p.movePiece(c.from, c.at, c.pieceType)
	}
	return p
}

// Hash returns a hash of the position, the side to move and the move under
// way. It leaves out the draw counters.
func (s *State) Hash() uint64 {
	h := mix(s.position.hash(), uint64(s.mover)|uint64(s.phase)<<8)
	if s.MidMove() {
		return s.capture.hash(h, s.offenders)
	}
	return h
}
