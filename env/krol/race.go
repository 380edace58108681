package krol

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/internal/race"
	"github.com/gry/gry/env/internal/throws"
)

// raceGame is rule set 1: a race along the spots.
type raceGame struct {
	court
	start    race.Race
	movesOn  env.Action // the outcome that moves the thrower on
	spotBits int
}

func newRaceGame(c court) *raceGame {
	g := &raceGame{court: c, start: race.New(c.Rules, c.Players), movesOn: throws.Hit, spotBits: bits.Len(uint(len(c.spots) - 1))}
	if g.Mirror {
		g.movesOn = throws.Miss
	}
	var usual length
	for i := range g.spots {
		usual.throws += 1 / g.hardest(i)
		usual.turns += 1/g.hardest(i) - 1
	}
	actions := g.width
	if g.Finish == race.All {
		actions++ // giving up
	}
	progress := plane("progress", g.Players, uint8(len(g.spots)), "Each seat's spot, counted from 1; 0 if it throws no more.")
	g.declare(actions, append(g.start.Planes(), g.spotPlane(), progress), usual)
	return g
}

func (g *raceGame) NewState() env.State { return &raceState{game: g, race: g.start} }

func (g *raceGame) Describe() []string {
	rule := "A hit moves the thrower on to throw again, and a miss passes the turn."
	if g.Mirror {
		rule = "A miss moves the thrower on to throw again, and a hit passes the turn."
	}
	return slices.Concat(g.describe(), []string{rule}, g.Rules.Describe(g.Players))
}

func (g *raceGame) PureChance() (bool, string) {
	return g.Style == throws.Odds && g.Finish == race.First, addAiming
}

func (g *raceGame) Size() (float64, string) {
	const advice = "try fewer players, or a name with fewer spots"
	if g.start.KeyBits()+g.Players*g.spotBits > 64 {
		return math.Inf(1), advice
	}
	return g.start.Size(float64(len(g.spots)), float64(len(g.spots))), advice
}

type raceState struct {
	game   *raceGame
	chance float64 // of the ball in the air
	race   race.Race
	inAir  bool
	spots  [env.MaxPlayers]uint8
}

func (s *raceState) Turn() int {
	if s.inAir {
		return env.Chance
	}
	return s.race.Turn()
}

func (s *raceState) Legal(dst []env.Action) []env.Action {
	switch {
	case s.Turn() < 0:
		return dst
	case s.race.MayGiveUp():
		return throws.First(dst, s.game.width+1)
	}
	return throws.First(dst, s.game.width)
}

func (s *raceState) Outcomes(dst []env.Outcome) []env.Outcome {
	if !s.inAir {
		return dst
	}
	return throws.Outcomes(dst, s.chance)
}

func (s *raceState) Apply(a env.Action) {
	g, seat := s.game, s.race.Turn()
	s.race.ClearRewards()
	switch {
	case s.inAir:
		s.inAir = false
		s.land(seat, a)
	case int(a) == g.width:
		s.race.GiveUp()
	default:
		s.inAir, s.chance = true, g.tables[seat][s.spots[seat]].Chances[a]
	}
}

func (s *raceState) land(seat int, outcome env.Action) {
	switch {
	case outcome != s.game.movesOn:
		s.race.Pass()
	case int(s.spots[seat]) == len(s.game.spots)-1:
		s.race.Finish()
	default:
		s.spots[seat]++
	}
}

func (s *raceState) AddRewards(dst []float64) { s.race.AddRewards(dst) }
func (s *raceState) CopyFrom(src env.State)   { *s = *src.(*raceState) }

func (s *raceState) Clone() env.State {
	clone := *s
	return &clone
}

func (s *raceState) ScriptedAction() env.Action {
	seat := s.race.Turn()
	return s.game.tables[seat][s.spots[seat]].Textbook
}

func (s *raceState) Observe(observer int, dst []byte) {
	clear(dst)
	dst = s.race.Observe(observer, dst)
	players, spots, live := s.game.Players, len(s.game.spots), s.race.Live()
	for seat, spot := range s.spots[:players] {
		if live.Has(seat) {
			at := race.Offset(seat, observer, players)
			dst[at*spots+int(spot)], dst[players*spots+at] = 1, spot+1
		}
	}
}

func (s *raceState) Key() (key uint64) {
	live := s.race.Live()
	for seat := s.game.Players - 1; seat >= 0; seat-- {
		key <<= s.game.spotBits
		if live.Has(seat) {
			key |= uint64(s.spots[seat])
		}
	}
	return key<<s.race.KeyBits() | s.race.Key()
}

func (s *raceState) SetKey(key uint64) {
	s.inAir = false
	s.race.SetKey(key)
	key >>= s.race.KeyBits()
	for seat := range s.game.Players {
		s.spots[seat] = uint8(key & (1<<s.game.spotBits - 1))
		key >>= s.game.spotBits
	}
}

func (s *raceState) Render(int) string {
	var b strings.Builder
	for seat := range s.game.Players {
		if s.race.Live().Has(seat) {
			fmt.Fprintf(&b, "Seat %d is on %s.\n", seat, s.game.spotName(s.spots[seat]))
		} else {
			fmt.Fprintf(&b, "Seat %d %s.\n", seat, s.race.Status(seat))
		}
	}
	if s.race.Turn() == env.Nobody {
		return b.String() + s.race.Ending()
	}
	return b.String() + throwerLine(s.race.Turn(), s.inAir)
}

func throwerLine(seat int, inAir bool) string {
	if inAir {
		return fmt.Sprintf("The ball of seat %d is in the air.\n", seat)
	}
	return fmt.Sprintf("Seat %d is to throw.\n", seat)
}

func (s *raceState) ActionName(a env.Action) string {
	switch {
	case s.inAir:
		return throws.OutcomeName(a)
	case int(a) == s.game.width:
		return "give up"
	}
	return s.game.Name(a)
}
