package krol

import (
	"fmt"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/internal/race"
	"github.com/gry/gry/env/internal/throws"
	"github.com/gry/gry/internal/decimal"
)

func (g *pointsGame) Describe() []string {
	lines := append(g.describe(),
		fmt.Sprintf("Everyone starts on the first spot. A hit for points is worth %v, by spot.", spotPoints[:len(g.spots)]),
		"Straight after scoring, a player may instead throw to move to the next spot. A hit keeps the turn, and a miss passes it.")
	switch {
	case g.Players == 1:
		return append(lines, fmt.Sprintf("The game ends at %s. Each turn that ends short of that is worth -1.", decimal.Count(g.target, "point")))
	case g.Fair:
		return append(lines, fmt.Sprintf("The round in which someone reaches %s is played out. The highest score wins, and the others tie.", decimal.Count(g.target, "point")))
	}
	return append(lines, fmt.Sprintf("The first to %s wins, and the others tie.", decimal.Count(g.target, "point")))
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
	n, spots, width := g.Players, len(g.spots), g.scoreBytes
	dst = s.race.Observe(observer, dst)
	if s.phase == mayMove {
		dst[0] = 1
	}
	goal, maxValue := int64(g.target), int64(1)<<(8*width&63)-1
	if s.lastRound() {
		goal = s.highest() + 1
	}
	scoresAt, needsAt := 1+n*spots, 1+n*(spots+width)
	for seat, score := range s.scores[:n] {
		at := race.Offset(seat, observer, n)
		dst[1+at*spots+int(s.spots[seat])] = 1
		for i, rest := scoresAt+at*width, min(score, maxValue); rest != 0; i, rest = i+1, rest>>8 {
			dst[i] = byte(rest)
		}
		var view needView
		switch need := goal - score; {
		case need <= 0:
			continue
		case need <= int64(len(g.needViews)):
			view = g.needViews[need-1]
		default:
			view = g.viewNeed(need)
		}
		dst[needsAt+at], dst[needsAt+n+at], dst[needsAt+2*n+at] = view.share, view.points, view.lastHit
		dst[needsAt+3*n+at*longHits+int(view.longHits)] = 1
		dst[needsAt+(3+longHits)*n+at*shortHits+int(view.shortHits)] = 1
	}
}

// needView holds the planes from needed_share on for one seat, the one-hot ones as indices.
type needView struct {
	share, points, lastHit uint8
	longHits, shortHits    uint8
}

func (g *pointsGame) viewNeed(need int64) needView {
	long, short := spotPoints[g.last], spotPoints[max(g.last, 1)-1]
	whole, part := (need-1)/long, (need-1)%long
	return needView{
		share: uint8(min(need*255/int64(g.target), 255)), points: uint8(min(need, 255)), lastHit: uint8((part + 1) * 255 / long),
		longHits: uint8(min(whole, longHits-1)), shortHits: uint8(min(part/short, shortHits-1)),
	}
}

func (s *pointsState) Render(int) string {
	var b strings.Builder
	for seat := range s.game.Players {
		fmt.Fprintf(&b, "Seat %d is on %s with %d of %s.\n", seat, s.game.spotName(s.spots[seat]), s.scores[seat], decimal.Count(s.game.target, "point"))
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
