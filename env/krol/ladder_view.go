package krol

import (
	"fmt"
	"math"
	"math/bits"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/internal/race"
	"github.com/gry/gry/env/internal/throws"
)

func (g *ladderGame) Describe() []string {
	hit, rebound, end := "climbs", "drops", "The king wins when alone, and the others rank by how late they left."
	if g.Mirror {
		hit, rebound, end = "drops", "climbs", "The king left alone is last, and the others rank by how early they left."
	}
	then := "the turn goes on"
	if g.afterRebound == passTurn {
		then = "the turn ends unless the throne changed hands"
	}
	return append(g.describe(),
		"The first spot is the highest. Seat 0 starts as king, and the others queue on the lowest spot. Each round goes from the highest player down.",
		"To climb is to pass one player in the queue, or to join the next higher queue, or at the top to swap with the king, who takes the rest of the turn.",
		"To drop is to join the next lower queue, or from the lowest spot to leave the game.",
		fmt.Sprintf("After a hit the thrower %s, and the turn goes on.", hit),
		fmt.Sprintf("After a miss the king catches the ball with chance %g and scores with chance %g. Then the thrower %s, and %s. Otherwise the turn passes.", g.catch, g.Rebound, rebound, then),
		end)
}

func (g *ladderGame) planes() []env.Plane {
	n := g.Players
	return append(race.SeatPlanes(n),
		plane("rebound", 1, 1, "Whether the king is to throw a caught ball."),
		plane("king", n, 1, "The king."),
		plane("waiting", n, 1, "The seats still to have their turn in this round."),
		plane("rank", n, uint8(n-1), "Each seat's place below the king, from 1; 0 for the king and those who have left."),
		g.spotPlane())
}

func (s *ladderState) Observe(observer int, dst []byte) {
	clear(dst)
	n, spots, turn := s.game.Players, len(s.game.spots), env.Nobody
	if s.phase != ladderOver {
		turn = int(s.ladder[s.thrower].seat)
	}
	dst = race.ObserveSeats(dst, observer, turn, n)
	if s.phase == toRebound || s.phase == reboundInAir {
		dst[0] = 1
	}
	dst = dst[1:]
	dst[race.Offset(int(s.king), observer, n)] = 1
	for i, r := range s.ladder[:s.count] {
		at := race.Offset(int(r.seat), observer, n)
		dst[n+at], dst[2*n+at] = byte(s.waiting>>r.seat&1), byte(i+1)
		dst[3*n+at*spots+int(r.spot)] = 1
	}
}

// A key holds the rungs above a head of phase, king, count, thrower and waiting.
const ladderHeadBits = 1 + 3 + 3 + 3 + 8

func (g *ladderGame) rungBits() int { return 3 + bits.Len(uint(len(g.spots)-1)) }

func (g *ladderGame) Size() (float64, string) {
	const advice = "try fewer players, or a name with fewer spots"
	if ladderHeadBits+(g.Players-1)*g.rungBits() > 64 {
		return math.Inf(1), advice
	}
	// For m players below the king: who stands in which order, on which spots,
	// who throws, who waits, and whether the king holds the ball.
	states, orders, placements := 0.0, float64(g.Players), 1.0
	for m := 1; m < g.Players; m++ {
		orders *= float64(g.Players - m)
		placements *= float64(len(g.spots)+m-1) / float64(m)
		states += orders * placements * float64(m<<m)
	}
	return states, advice
}

func (s *ladderState) Key() (key uint64) {
	width := s.game.rungBits()
	for i := int(s.count) - 1; i >= 0; i-- {
		key = key<<width | uint64(s.ladder[i].spot)<<3 | uint64(s.ladder[i].seat)
	}
	return key<<ladderHeadBits | uint64(s.waiting)<<10 | uint64(s.thrower)<<7 | uint64(s.count)<<4 | uint64(s.king)<<1 | uint64(s.phase)
}

func (s *ladderState) SetKey(key uint64) {
	s.paid = race.Payout{}
	s.phase, s.king, s.count = ladderPhase(key&1), uint8(key>>1&7), uint8(key>>4&7)
	s.thrower, s.waiting = uint8(key>>7&7), race.Seats(key>>10)
	key >>= ladderHeadBits
	width := s.game.rungBits()
	for i := range s.count {
		s.ladder[i] = rung{seat: uint8(key & 7), spot: uint8(key & (1<<width - 1) >> 3)}
		key >>= width
	}
}

func (g *ladderGame) title() string {
	if g.Mirror {
		return "kruk"
	}
	return "king"
}

func (s *ladderState) Render(int) string {
	var b strings.Builder
	title := s.game.title()
	fmt.Fprintf(&b, "Seat %d is the %s.\n", s.king, title)
	for _, r := range s.ladder[:s.count] {
		note := ""
		if s.waiting.Has(int(r.seat)) {
			note = ", with its turn to come"
		}
		fmt.Fprintf(&b, "Seat %d is on %s%s.\n", r.seat, s.game.spotName(r.spot), note)
	}
	switch s.phase {
	case ladderOver:
		return b.String() + s.paid.Ending()
	case toThrow, throwInAir:
		return b.String() + throwerLine(int(s.ladder[s.thrower].seat), s.phase == throwInAir)
	case toCatch:
		return b.String() + fmt.Sprintf("Seat %d has missed, and the %s runs for the ball.\n", s.ladder[s.thrower].seat, title)
	}
	fmt.Fprintf(&b, "The %s has caught the ball of seat %d.\n", title, s.ladder[s.thrower].seat)
	return b.String() + throwerLine(int(s.king), s.phase == reboundInAir)
}

func (s *ladderState) ActionName(a env.Action) string {
	switch {
	case s.phase <= toRebound:
		return s.game.Name(a)
	case s.phase != toCatch:
		return throws.OutcomeName(a)
	case a == dropped:
		return "not caught"
	}
	return "caught"
}
