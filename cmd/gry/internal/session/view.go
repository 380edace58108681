package session

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/scene"
)

// View is all that one screen may show of a game.
type View struct {
	Game string `json:"game"`
	// Variant names the rules, if they were drawn for this episode.
	Variant string   `json:"variant,omitempty"`
	Seats   []string `json:"seats"`
	// Viewer is a seat or env.Spectator, and Turn a seat or env.Nobody.
	Viewer  int       `json:"viewer"`
	Turn    int       `json:"turn"`
	Steps   int       `json:"steps"`
	Returns []float64 `json:"returns"`
	// Ending and Seed are empty until the game is over: the seed gives the deal away.
	Ending string `json:"ending,omitempty"`
	Seed   string `json:"seed,omitempty"`

	Text  string `json:"text"`
	Scene any    `json:"scene"`
	// SeatScenes holds every seat's own scene, once the secrets matter to no person.
	SeatScenes []any `json:"seat_scenes,omitempty"`
	// Legal is empty unless a person is to act.
	Legal   []Choice `json:"legal"`
	Log     []Event  `json:"log"`
	CanUndo bool     `json:"can_undo"`
	// Hides says that the game has hidden information, and so no undo.
	Hides bool `json:"hides,omitempty"`
	// AnalysisHidden says that the agents' analysis is kept back until the end.
	AnalysisHidden bool `json:"secretive,omitempty"`
}

// View returns what the person at the screen may see, with the agents' analysis on request.
func (s *Session) View(analysis bool) View {
	v := newView(s.game, s.env, s.viewer)
	for _, seat := range s.seats {
		v.Seats = append(v.Seats, seat.Name)
	}
	open := !s.hides() || s.viewer == env.Spectator || s.Done()
	if open {
		v.showEverySeat(s.game, s.env.State())
	}
	v.CanUndo, v.Hides, v.AnalysisHidden = len(s.undos) > 0, s.hides(), !open && s.game.Spec().Hidden == env.HiddenMore
	for _, event := range s.events {
		// A policy covers the legal actions, and so tells what its seat holds.
		if !analysis || v.AnalysisHidden {
			event.Analysis = nil
		}
		if !open {
			event.Outcomes = nil
		}
		if !open && event.FaceDown && event.Seat != s.viewer {
			event.Move, event.Remark, event.Analysis = nil, "", nil
		}
		v.Log = append(v.Log, event)
	}
	if s.Waiting() {
		for _, a := range s.env.Legal() {
			v.Legal = append(v.Legal, newChoice(s.env.State(), a))
		}
	}
	if s.Done() {
		v.Turn, v.Ending, v.Seed = env.Nobody, s.ending(), strconv.FormatUint(s.seed, 10)
	}
	return v
}

func newView(game env.Game, e *env.Env, viewer int) View {
	v := View{
		Game: game.Spec().Name, Viewer: viewer, Turn: e.Seat(), Steps: e.Steps(),
		Returns: slices.Clone(e.Returns()), Legal: []Choice{}, Log: []Event{},
	}
	if state, ok := e.State().(env.Varier); ok {
		v.Variant = state.Variant()
	}
	if state, ok := e.State().(env.Renderer); ok {
		v.Text = state.Render(viewer)
	}
	if state, ok := scene.Of(e.State()); ok {
		v.Scene = state.Scene(viewer)
	}
	return v
}

// Start returns a spectator's view of a game's first turn.
func Start(game env.Game) View {
	v := newView(game, env.New(game), env.Spectator)
	v.Seats = make([]string, game.Spec().Players)
	return v
}

func (v *View) showEverySeat(game env.Game, state env.State) {
	if illustrator, ok := scene.Of(state); ok && game.Spec().Hidden != env.HiddenNothing {
		for seat := range game.Spec().Players {
			v.SeatScenes = append(v.SeatScenes, illustrator.Scene(seat))
		}
	}
}

// call names a seat at the start of a sentence.
func (s *Session) call(seat int) string { return called(seat, s.seats[seat].Name) }

func called(seat int, name string) string {
	if name == "" || name == Human {
		return fmt.Sprint("Seat ", seat)
	}
	return fmt.Sprintf("Seat %d (%s)", seat, name)
}

func (s *Session) ending() string {
	if s.forfeit != "" {
		return s.forfeit
	}
	e := &datasets.Episode{End: datasets.Terminated, Returns: s.env.Returns(), Reason: s.env.Truncation()}
	if s.env.Truncated() {
		e.End = datasets.Truncated
	}
	people := 0
	for seat := range s.seats {
		if e.Agents = append(e.Agents, s.seats[seat].Name); s.isPerson(seat) {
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
