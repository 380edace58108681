package krol

import (
	"fmt"
	"math"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/internal/race"
	"github.com/gry/gry/env/internal/throws"
)

func (g *pointsGame) Describe() []string {
	lines := append(g.describe(),
		fmt.Sprintf("Everyone starts on the first spot. A hit for points is worth %v, by spot.", worth[:len(g.spots)]),
		"Straight after scoring, a player may instead throw to move to the next spot. A hit keeps the turn, and a miss passes it.")
	switch {
	case g.Players == 1:
		return append(lines, fmt.Sprintf("The game ends at %d points. Each turn that ends short of that is worth -1.", g.target))
	case g.Fair:
		return append(lines, fmt.Sprintf("The round in which someone reaches %d points is played out. The highest score wins, and the others tie.", g.target))
	}
	return append(lines, fmt.Sprintf("The first to %d points wins, and the others tie.", g.target))
}

// The one-hot counts of hits stop at these.
const longHits, shortHits = 8, 12

func (g *pointsGame) planes() []env.Plane {
	n := g.Players
	return append(g.start.Planes(),
		plane("may_move", 1, 1, "Whether the thrower has just scored, and may throw to move."),
		g.spotPlane(),
		plane("score", n*g.scoreBytes, 255, "Each seat's exact score, lowest byte first."),
		plane("needed_share", n, 255, "The points that each seat needs to win, in 255ths of the target."),
		plane("needed", n, 255, "The same in points, up to 255."),
		plane("last_hit", n, 255, "The share of the last of long_hits that is needed, in 255ths."),
		plane("long_hits", n*longHits, 1, "The hits from the last spot that each seat needs, one-hot from 1 to 8 or more."),
		plane("short_hits", n*shortHits, 1, "The hits from the spot before it that would save one of those, one-hot from 1 to 12 or more."))
}

func (s *pointsState) Observe(observer int, dst []byte) {
	clear(dst)
	g := s.game
	n, spots := g.Players, len(g.spots)
	dst = s.race.Observe(observer, dst)
	if s.phase == mayMove {
		dst[0] = 1
	}
	onSpots, scores, needs := dst[1:], dst[1+n*spots:], dst[1+n*(spots+g.scoreBytes):]
	goal := int64(g.target)
	if g.Fair && s.highest() >= goal {
		goal = s.highest() + 1
	}
	for seat, score := range s.scores[:n] {
		at := race.Offset(seat, observer, n)
		onSpots[at*spots+int(s.spots[seat])] = 1
		shown := min(score, 1<<(8*g.scoreBytes&63)-1)
		for i := range g.scoreBytes {
			scores[at*g.scoreBytes+i] = byte(shown)
			shown >>= 8
		}
		if score < goal {
			g.observeNeed(needs, at, uint32(min(goal-score, math.MaxUint32)))
		}
	}
}

// observeNeed fills the planes from needed_share on, for the seat at offset at.
func (g *pointsGame) observeNeed(dst []byte, at int, need uint32) {
	n, long, short := g.Players, uint32(worth[g.last]), uint32(worth[max(g.last, 1)-1])
	whole, part := (need-1)/long, (need-1)%long
	dst[at] = byte(min(float64(need)*255/float64(g.target), 255))
	dst[n+at] = byte(min(need, 255))
	dst[2*n+at] = byte((part + 1) * 255 / long)
	dst[3*n+at*longHits+int(min(whole, longHits-1))] = 1
	dst[(3+longHits)*n+at*shortHits+int(min(part/short, shortHits-1))] = 1
}

func (s *pointsState) Render(int) string {
	var b strings.Builder
	for seat := range s.game.Players {
		fmt.Fprintf(&b, "Seat %d is on %s with %d of %d points.\n", seat, s.game.spotName(s.spots[seat]), s.scores[seat], s.game.target)
	}
	switch {
	case s.race.Turn() == env.Nobody:
		return b.String() + s.race.Ending()
	case s.phase == mayMove:
		return b.String() + fmt.Sprintf("Seat %d is to throw, for points or to move.\n", s.race.Turn())
	}
	return b.String() + throwerLine(s.race.Turn(), s.phase >= pointsInAir)
}

func (s *pointsState) ActionName(a env.Action) string {
	switch width := env.Action(s.game.width); {
	case s.phase >= pointsInAir:
		return throws.OutcomeName(a)
	case a >= width:
		return s.game.Name(a-width) + " to move"
	}
	return s.game.Name(a) + " for points"
}
