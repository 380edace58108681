package krol

import (
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/internal/race"
	"github.com/gry/gry/env/internal/throws"
)

// ladderGame is rule set 2: the players queue on the spots below a king.
type ladderGame struct {
	court
	catches [][][]float64 // by seat, spot and throw
}

func newLadderGame(c court) *ladderGame {
	g := &ladderGame{court: c, catches: make([][][]float64, c.Players)}
	for seat, tables := range g.tables {
		for _, table := range tables[:len(g.spots)] {
			g.catches[seat] = append(g.catches[seat], table.Catches(g.catch))
		}
	}
	g.declare(g.width, g.planes(), g.usualLength())
	return g
}

// usualLength counts the throws in which a player with nobody in the way gets
// from the top out of the game. Good throwers can climb back for very long.
func (g *ladderGame) usualLength() (usual length) {
	const floor, ceiling = 1e-6, 1e9 // keep the estimate finite
	var oneDown float64              // throws to get below the spot
	for _, spot := range g.spots {
		up, down := 0.0, 1.0
		for seat := range g.Players {
			for king := range g.Players {
				hit := g.Chance(seat, spot)
				climbs, drops := hit, (1-hit)*g.catch*g.Chance(king, throws.Rebound)
				if g.Mirror {
					climbs, drops = drops, climbs
				}
				up, down = max(up, climbs), min(down, drops)
			}
		}
		oneDown = min((1+g.catch+up*oneDown)/max(down, floor), ceiling)
		usual.throws += oneDown
	}
	return usual
}

func (g *ladderGame) NewState() env.State {
	s := &ladderState{game: g, count: uint8(g.Players - 1)}
	for i := range s.count {
		s.ladder[i] = rung{seat: i + 1, spot: uint8(len(g.spots) - 1)}
	}
	s.nextTurn()
	return s
}

func (g *ladderGame) PureChance() (bool, string) { return g.Style == throws.Odds, addAiming }

// ladderPhase is what a turn waits for.
type ladderPhase uint8

const (
	toThrow ladderPhase = iota
	toRebound
	throwInAir
	toCatch
	reboundInAir
	ladderOver
)

// The outcomes of toCatch.
const (
	dropped = throws.Miss
	caught  = throws.Hit
)

// rung is a player below the king.
type rung struct{ seat, spot uint8 }

type ladderState struct {
	game          *ladderGame
	chance, catch float64 // of the ball in the air
	// ladder holds the players by spot, highest first, and then by place in
	// the queue. Only the thrower ever moves on it, so those who wait keep the
	// order that was fixed at the start of the round.
	ladder  [env.MaxPlayers - 1]rung
	count   uint8
	thrower uint8 // an index of ladder
	king    uint8
	waiting race.Seats // still to have their turn in this round
	phase   ladderPhase
	paid    race.Payout
}

func (s *ladderState) Turn() int {
	switch s.phase {
	case toThrow:
		return int(s.ladder[s.thrower].seat)
	case toRebound:
		return int(s.king)
	case ladderOver:
		return env.Nobody
	}
	return env.Chance
}

func (s *ladderState) Legal(dst []env.Action) []env.Action {
	if s.phase > toRebound {
		return dst
	}
	return throws.First(dst, s.game.width)
}

func (s *ladderState) Outcomes(dst []env.Outcome) []env.Outcome {
	switch s.phase {
	case throwInAir, reboundInAir:
		return throws.Outcomes(dst, s.chance)
	case toCatch:
		return throws.Outcomes(dst, s.catch)
	}
	return dst
}

// table returns the throws of the seat to act.
func (s *ladderState) table() *throws.Table {
	if s.phase == toRebound {
		return &s.game.tables[s.king][len(s.game.spots)]
	}
	r := s.ladder[s.thrower]
	return &s.game.tables[r.seat][r.spot]
}

func (s *ladderState) Apply(a env.Action) {
	s.paid = race.Payout{}
	switch {
	case s.phase == toThrow:
		r := s.ladder[s.thrower]
		s.chance, s.catch = s.table().Chances[a], s.game.catches[r.seat][r.spot][a]
		s.phase = throwInAir
	case s.phase == toRebound:
		s.chance = s.table().Chances[a]
		s.phase = reboundInAir
	case s.phase == throwInAir && a == throws.Hit:
		s.move(!s.game.Mirror, false)
	case s.phase == throwInAir:
		s.phase = toCatch
	case s.phase == toCatch && a == caught:
		s.phase = toRebound
	case s.phase == reboundInAir && a == throws.Hit:
		s.move(s.game.Mirror, s.game.afterRebound == passTurn)
	default:
		s.nextTurn()
	}
}

// move takes the thrower up or down. The turn goes on unless the thrower
// leaves the game, or it passes and the throne stays with its holder.
func (s *ladderState) move(up, passes bool) {
	s.phase = toThrow
	switch {
	case up:
		crowned := s.climb()
		passes = passes && !crowned
	case int(s.ladder[s.thrower].spot) == len(s.game.spots)-1:
		s.leave()
		passes = s.count > 0
	default:
		s.drop()
	}
	if passes {
		s.nextTurn()
	}
}

func (s *ladderState) climb() (crowned bool) {
	switch i, r := s.thrower, &s.ladder[s.thrower]; {
	case i > 0 && s.ladder[i-1].spot == r.spot:
		s.ladder[i-1], s.ladder[i] = s.ladder[i], s.ladder[i-1]
		s.thrower--
	case r.spot > 0:
		r.spot--
	default:
		s.king, r.seat = r.seat, s.king
		return true
	}
	return false
}

func (s *ladderState) drop() {
	r := s.ladder[s.thrower]
	r.spot++
	for ; s.thrower+1 < s.count && s.ladder[s.thrower+1].spot <= r.spot; s.thrower++ {
		s.ladder[s.thrower] = s.ladder[s.thrower+1]
	}
	s.ladder[s.thrower] = r
}

// leave pays the thrower the worst free place, or in miss mode the best. A king
// left alone takes the last free one.
func (s *ladderState) leave() {
	players := s.game.Players
	place, kings := int(s.count), 0
	if s.game.Mirror {
		place, kings = players-1-int(s.count), players-1
	}
	s.paid.Award(race.Only(int(s.ladder[s.thrower].seat)), place)
	s.count = uint8(len(slices.Delete(s.ladder[:s.count], int(s.thrower), int(s.thrower)+1)))
	if s.count == 0 {
		s.paid.Award(race.Only(int(s.king)), kings)
		s.phase = ladderOver
	}
}

func (s *ladderState) nextTurn() {
	if s.waiting == 0 {
		for _, r := range s.ladder[:s.count] {
			s.waiting |= race.Only(int(r.seat))
		}
	}
	s.phase, s.thrower = toThrow, 0
	for !s.waiting.Has(int(s.ladder[s.thrower].seat)) {
		s.thrower++
	}
	s.waiting &^= race.Only(int(s.ladder[s.thrower].seat))
}

func (s *ladderState) AddRewards(dst []float64)   { s.paid.AddTo(dst, s.game.Players) }
func (s *ladderState) CopyFrom(src env.State)     { *s = *src.(*ladderState) }
func (s *ladderState) ScriptedAction() env.Action { return s.table().Textbook }

func (s *ladderState) Clone() env.State {
	clone := *s
	return &clone
}
