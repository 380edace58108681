package session

import (
	"fmt"
	"strings"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/internal/scene"
)

// endRule names the rule or the limit that has ended a game, if one has.
func endRule(e *env.Env) string {
	if e.Truncation() == "max_steps" {
		return "It reached the limit of " + decimal.Count(e.Steps(), "step") + "."
	}
	return scene.EndRule(e.State())
}

// out says why the person at the screen will not act again in a game that goes on.
func (s *Session) out() (why string) {
	illustrator, _ := scene.Of(s.env.State())
	eliminator, ok := illustrator.(scene.Eliminator)
	if !ok || s.Done() || s.viewer == env.Spectator {
		return ""
	}
	for seat := range s.seats {
		if s.isPerson(seat) && eliminator.Out(seat) == "" {
			return ""
		}
	}
	return eliminator.Out(s.viewer)
}

// call names a seat at the start of a sentence.
func (s *Session) call(seat int) string { return called(seat, s.seats[seat].Name) }

func called(seat int, name string) string {
	if name == "" || name == Human {
		return fmt.Sprint("Seat ", seat)
	}
	return fmt.Sprintf("Seat %d (%s)", seat, name)
}

// outcome returns the players and the result so far, as an episode without steps.
func (s *Session) outcome() *datasets.Episode {
	e := &datasets.Episode{End: datasets.Unfinished, Returns: s.env.Returns(), Reason: s.env.Truncation()}
	if s.env.Truncated() {
		e.End = datasets.Truncated
	} else if s.env.Done() {
		e.End = datasets.Terminated
	}
	for _, seat := range s.seats {
		e.Agents = append(e.Agents, seat.Name)
	}
	return e
}

func (s *Session) ending() string {
	if s.forfeit != "" {
		return s.forfeit
	}
	e, people := s.outcome(), 0
	for seat := range s.seats {
		if s.isPerson(seat) {
			people++
		}
	}
	if people != 1 || len(s.seats) == 1 {
		return ending(e)
	}
	switch e.Result(s.viewer) {
	case datasets.Win:
		if len(winnersOf(e)) == 1 {
			return "You win."
		}
		return "You share the win."
	case datasets.Loss:
		return "You lose. " + ending(e)
	}
	return ending(e)
}

func winnersOf(e *datasets.Episode) (names []string) {
	for seat := range e.Returns {
		if e.Result(seat) == datasets.Win {
			names = append(names, called(seat, e.Agent(seat)))
		}
	}
	return names
}

func ending(e *datasets.Episode) string {
	winners, how := winnersOf(e), ""
	if e.End.Declared() && e.End != datasets.Recorded {
		how = " (" + strings.TrimSuffix(e.End.String()+": "+e.Reason, ": ") + ")"
	}
	switch {
	case e.End == datasets.Truncated:
		return fmt.Sprintf("The game was cut off, undecided (%s).", e.Reason)
	case e.End == datasets.Unfinished:
		return "The game was not finished."
	case len(e.Returns) == 1:
		return fmt.Sprintf("The game is over, with a return of %g%s.", e.Returns[0], how)
	case len(winners) == 0:
		return "The game is drawn" + how + "."
	case len(winners) == 1:
		return winners[0] + " wins" + how + "."
	}
	return strings.Join(winners, " and ") + " share the win" + how + "."
}
