package session

import (
	"slices"
	"strconv"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/scene"
)

// View is all that one screen may show of a game.
type View struct {
	Game string `json:"game"`
	// Preset names the game of draughts that has the same play, whatever its start and draw rules.
	Preset string `json:"preset,omitempty"`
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
	// EndRule names the rule that ended the game.
	EndRule string `json:"end_rule,omitempty"`
	// Out says why no person will act again, though the game goes on.
	Out string `json:"out,omitempty"`

	Text  string `json:"text"`
	Scene any    `json:"scene"`
	// SeatScenes holds every seat's own scene, once the secrets matter to no person.
	SeatScenes []any `json:"seat_scenes,omitempty"`
	// Legal is empty unless a person is to act.
	Legal   []Choice `json:"legal"`
	Log     []Event  `json:"log"`
	CanUndo bool     `json:"can_undo"`
	// Record is nil outside draughts, and for a game too long to list.
	Record *Record `json:"record,omitempty"`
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
	v.Out, v.Record = s.out(), s.wholeRecord()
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
		Game: game.Spec().Name, Preset: presetOf(game), Viewer: viewer, Turn: e.Seat(), Steps: e.Steps(), EndRule: endRule(e),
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

func presetOf(game env.Game) string {
	if rules, ok := game.(*draughts.Game); ok {
		if preset, err := draughts.New(rules.Preset()); err == nil && preset.SamePlay(rules) {
			return rules.Preset()
		}
	}
	return ""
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
