package draughts

import (
	"fmt"

	"github.com/gry/gry/env/draughts/internal/rules"
)

var colorTitles = [...]string{rules.Black: "Black", rules.White: "White"}

// EndRule names the rule that has ended the game, in the order in which beginMove tries them.
func (s illustrated) EndRule() string {
	e, p := s.engine, &s.position
	switch {
	case s.result == pastWorkLimit:
		return "A capture had too many paths to search."
	case p.own.Empty():
		return colorTitles[s.mover] + " has no pieces left."
	case p.enemy.Empty():
		return colorTitles[s.mover.Other()] + " has no pieces left."
	case s.blocked():
		return s.blockedRule()
	case e.Repetition != 0 && int(s.repeats)+1 >= e.Repetition:
		return fmt.Sprintf("Repetition: the same position has occurred %d times.", e.Repetition)
	case e.QuietLimit != 0 && int(s.quietMoves) >= e.QuietLimit:
		return fmt.Sprintf("Move limit: %d in a row, counting both sides', with no piece removed and no man advanced.", e.QuietLimit)
	case e.Endgame == rules.TurkishEndgame:
		return "One piece against one is a draw."
	}
	return "Endgame limit: the moves allowed for so few pieces have run out."
}

func (s illustrated) blocked() bool {
	trial := s.clone()
	trial.offerMoves()
	return len(trial.legal) == 0
}

func (s illustrated) blockedRule() string {
	rule := colorTitles[s.mover] + " is blocked, with no legal move"
	if s.engine.Blocked == rules.BlockedCounts {
		rule += fmt.Sprintf(", so the pieces are counted: %d against %d", s.position.own.Count(), s.position.enemy.Count())
	}
	return rule + "."
}
