package krol

import (
	"fmt"
	"slices"

	"github.com/gry/gry/env/internal/race"
	"github.com/gry/gry/internal/scene"
)

func (c *court) lastLetter() string { return c.letter(uint8(len(c.spots) - 1)) }

func (s *raceState) Out(seat int) string { return s.race.Out(seat) }

func (s *raceState) EndRule() string {
	deed := "scored"
	if s.game.Mirror {
		deed = "missed"
	}
	return s.race.EndRule(deed + " from the last spot, " + s.game.lastLetter())
}

func (s *ladderState) Out(seat int) string {
	switch {
	case s.phase == ladderOver || seat == int(s.king) || slices.ContainsFunc(s.ladder[:s.count], func(r rung) bool { return int(r.seat) == seat }):
		return ""
	case s.game.Mirror:
		return fmt.Sprintf("You are safely out: you scored from the lowest spot, %s.", s.game.lastLetter())
	}
	return fmt.Sprintf("You are knocked out: the king scored with your miss from the lowest spot, %s.", s.game.lastLetter())
}

func (s *ladderState) EndRule() string {
	if s.game.Mirror {
		return fmt.Sprintf("The kruk, seat %d, is left alone, and so comes last.", s.king)
	}
	return fmt.Sprintf("The king, seat %d, is left alone, and so wins.", s.king)
}

func (s *pointsState) Out(seat int) string {
	if s.lastRound() && seat < s.race.Turn() {
		return race.LastTurnTaken
	}
	return ""
}

func (s *pointsState) EndRule() string {
	g, leaders := s.game, scene.Seats(uint8(s.leaders()))
	switch {
	case g.Players == 1:
		return fmt.Sprintf("A solo game ends at the target of %d, and %s scored %d.", g.target, leaders, s.highest())
	case g.Fair:
		return fmt.Sprintf("The highest score wins after the round in which the target of %d is reached, and %s scored %d.", g.target, leaders, s.highest())
	}
	return fmt.Sprintf("The first to reach the target of %d wins, and %s scored %d.", g.target, leaders, s.highest())
}
