package race

import (
	"fmt"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/scene"
)

// LastTurnTaken tells a player why a round that is played out has no more turns for them.
const LastTurnTaken = "You have had your last turn: the game ends with this round."

// GameEnds is what a pass does in the last turn of the last round.
const GameEnds = "the game ends"

// GiveUpEffect says what giving up does.
const GiveUpEffect = "takes the worst free place"

// Goal says in a sentence what finishing is worth.
func (r *Race) Goal() string {
	if r.rules.Fair {
		return r.earliestRound() + "."
	}
	return r.rules.Describe(int(r.players))[0]
}

func (r *Race) earliestRound() string {
	if r.rules.Mirror {
		return "Whoever finishes in the earliest round loses"
	}
	return "Whoever finishes in the earliest round wins"
}

// PassEffect says what Pass does.
func (r *Race) PassEffect() string {
	after := *r
	after.Pass()
	switch {
	case after.turn == env.Nobody:
		return GameEnds
	case r.players > 1:
		return "the turn passes"
	case r.rules.Mirror:
		return "the turn ends, which is worth +1"
	}
	return "the turn ends, which is worth -1"
}

// Finishers returns the seats that have finished.
func (r *Race) Finishers() Seats { return Everyone(int(r.players)) &^ r.racing &^ r.gaveUp }

// Out is that of a scene.Eliminator.
func (r *Race) Out(seat int) string {
	switch {
	case r.turn == env.Nobody || r.Live().Has(seat):
		return ""
	case r.racing.Has(seat):
		return LastTurnTaken
	case r.gaveUp.Has(seat):
		return "You have given up, and the others play on for their places."
	case r.finished.Has(seat):
		return "You have finished, and your place is settled when this round ends."
	}
	return "You have finished, and the others play on for their places."
}

// EndRule is that of a scene.Ender. The deed is what a finisher did, such as "reached home".
func (r *Race) EndRule(deed string) string {
	result, rank := "wins", "better"
	if r.rules.Mirror {
		result, rank = "loses", "worse"
	}
	finishers := scene.Seats(uint8(r.Finishers()))
	switch {
	case r.players == 1:
		return fmt.Sprintf("A solo game ends at the finish, and %s %s.", finishers, deed)
	case r.rules.Finish == All && r.gaveUp != 0:
		return fmt.Sprintf("Every place is settled: the earlier the finish, the %s the place, and %s gave up.", rank, scene.Seats(uint8(r.gaveUp)))
	case r.rules.Finish == All:
		return fmt.Sprintf("Every place is settled: the earlier the finish, the %s the place.", rank)
	case r.rules.Fair:
		return fmt.Sprintf("%s, and in this one %s %s.", r.earliestRound(), finishers, deed)
	}
	return fmt.Sprintf("The first to finish %s, and %s %s.", result, finishers, deed)
}
