package krol

import (
	"fmt"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/internal/race"
	"github.com/gry/gry/env/internal/throws"
)

func (c *court) letter(spot uint8) string { return c.spots[spot].Letter() }

func (c *court) movesOnTo(spot uint8) string {
	if c.letter(spot) == c.letter(spot-1) {
		return "moves on to the next " + c.letter(spot)
	}
	return "moves on to " + c.letter(spot)
}

func (s *raceState) goal() string {
	if s.game.Mirror {
		return "Misses move you along the spots. " + s.race.Goal()
	}
	return "Score from each spot in order. " + s.race.Goal()
}

// explain says what the next throw is for, and what hangs on it.
func (s *raceState) explain() string {
	g, seat := s.game, s.race.Turn()
	spot, hit, miss := s.spots[seat], "it finishes", s.race.PassEffect()
	if int(spot) < len(g.spots)-1 {
		hit = "it " + g.movesOnTo(spot+1) + " and throws again"
	}
	if g.Mirror {
		hit, miss = miss, hit
	}
	return fmt.Sprintf("Seat %d throws from %s. On a hit, %s. On a miss, %s.", seat, g.letter(spot), hit, miss)
}

func (s *ladderState) goal() string {
	if s.game.Mirror {
		return "Whoever is the kruk when all others have scored their way out loses."
	}
	return "Whoever is king when all others are knocked out wins."
}

func (s *ladderState) explain() string {
	g, r := s.game, s.ladder[s.thrower]
	if s.phase == toRebound {
		return fmt.Sprintf("Seat %d has missed, and the %s has caught the ball and throws it from %g m out. On a hit, seat %d %s. On a miss, the turn passes.",
			r.seat, g.title(), g.Arc(throws.Rebound, 0).Distance, r.seat, s.foretell(0, throws.Hit))
	}
	text := fmt.Sprintf("Seat %d throws from %s. On a hit, it %s. On a miss, ", r.seat, g.letter(r.spot), s.foretell(0, throws.Hit))
	if g.catch == 0 {
		return text + "the turn passes."
	}
	return text + fmt.Sprintf("the %s may catch the ball and score: then seat %d %s.", g.title(), r.seat, s.foretell(0, throws.Miss, caught, 0, throws.Hit))
}

// foretell says what some actions and outcomes, the last of them a hit, would do to the thrower.
func (s *ladderState) foretell(moves ...env.Action) string {
	after, thrower := *s, s.ladder[s.thrower]
	for _, move := range moves {
		after.Apply(move)
	}
	fate := after.fateOf(thrower, int(s.thrower))
	if after.Turn() == int(thrower.seat) {
		return fate + " and throws again"
	}
	return fate
}

// fateOf says what has become of a player that stood at a rank of the ladder.
func (s *ladderState) fateOf(was rung, rank int) string {
	if s.king == was.seat {
		return "becomes the " + s.game.title()
	}
	for i, r := range s.ladder[:s.count] {
		switch letter := s.game.letter(r.spot); {
		case r.seat != was.seat:
		case r.spot < was.spot:
			return "climbs to " + letter
		case r.spot > was.spot:
			return "drops to " + letter
		case i < rank:
			return "moves up the queue"
		default:
			return ""
		}
	}
	if s.game.Mirror {
		return "is safely out"
	}
	return "is knocked out"
}

// tell says what a throw has brought about.
func (s *ladderState) tell(after *ladderState) string {
	g, thrower := s.game, s.ladder[s.thrower]
	switch fate := after.fateOf(thrower, int(s.thrower)); {
	case after.king != s.king:
		return fmt.Sprintf("seat %d %s, and seat %d takes over its turn on %s", thrower.seat, fate, s.king, g.letter(0))
	case fate != "":
		return fmt.Sprintf("seat %d %s", thrower.seat, fate)
	case after.phase == toRebound:
		return "the " + g.title() + " gets the rebound"
	}
	return fmt.Sprintf("seat %d stays on %s", thrower.seat, g.letter(thrower.spot))
}

func (s *pointsState) goal() string {
	switch g := s.game; {
	case g.Players == 1:
		return fmt.Sprintf("Score %d in as few turns as you can.", g.target)
	case g.Fair:
		return fmt.Sprintf("The highest score wins, after the round in which someone reaches %d.", g.target)
	default:
		return fmt.Sprintf("The first to score %d wins.", g.target)
	}
}

func (s *pointsState) explain() string {
	g, seat := s.game, s.race.Turn()
	spot := s.spots[seat]
	text := fmt.Sprintf("Seat %d throws from %s. A hit for points %s.", seat, g.letter(spot), s.scoring())
	switch {
	case s.phase == mayMove:
		text += fmt.Sprintf(" A hit to move leads to %s, where hits are worth %d.", g.letter(spot+1), spotPoints[spot+1])
	case spot < g.last && (g.Fair || !s.reachesTarget()):
		text += fmt.Sprintf(" Straight after it, a throw may move on to %s.", g.letter(spot+1))
	}
	if s.lastTurn() {
		return text + " On a miss, " + race.GameEnds + "."
	}
	text += " On a miss, " + s.race.PassEffect() + "."
	if s.lastRound() {
		text += " This is the last round."
	}
	return text
}

// reachesTarget reports whether a hit for points would take the thrower from below the target to it.
func (s *pointsState) reachesTarget() bool {
	seat := s.race.Turn()
	needed := int64(s.game.target) - s.scores[seat]
	return 0 < needed && needed <= spotPoints[s.spots[seat]]
}

// scoring says what a hit for points does.
func (s *pointsState) scoring() string {
	text := fmt.Sprint("scores ", spotPoints[s.spots[s.race.Turn()]])
	if s.reachesTarget() {
		return text + ", and reaches the target"
	}
	return text
}
