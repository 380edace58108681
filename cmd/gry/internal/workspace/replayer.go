package workspace

import (
	"slices"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/scene"
)

// maxStarts bounds the starts whose colours are remembered.
const maxStarts = 4096

// colored is a state whose seats play white and black.
type colored interface{ Color(seat int) string }

// replayer tells what only the rules know of a dataset's episodes.
type replayer struct {
	recorder *datasets.Recorder // nil without the rules
	unknown  string
	// namesEnds says that a replay could give the rule that ended a game.
	namesEnds, hasColors bool
	colorsAt             map[[2]string][]string // by start and rules
}

func newReplayer(header datasets.Header) *replayer {
	game, err := catalog.Rebuild(header.Game)
	if err != nil || game.Spec().Players != header.Players {
		return &replayer{unknown: "This program does not have these rules, so it cannot name the one that ended a game."}
	}
	r := &replayer{recorder: datasets.NewRecorder(game), colorsAt: map[[2]string][]string{}}
	state := r.recorder.Env().State()
	illustrator, _ := scene.Of(state)
	_, r.namesEnds = illustrator.(scene.Ender)
	_, r.hasColors = state.(colored)
	return r
}

// start returns an environment at the start of an episode, or nil if the rules refuse that.
func (r *replayer) start(e *datasets.Episode) *env.Env {
	if r.recorder.StartAt(e.Start) != nil {
		return nil
	}
	r.recorder.Env().Reset(e.Seed)
	return r.recorder.Env()
}

// colors returns each seat's, if it has one.
func (r *replayer) colors(e *datasets.Episode) []string {
	if !r.hasColors {
		return nil
	}
	key := [2]string{e.Start, e.Rules}
	colors, known := r.colorsAt[key]
	if known {
		return colors
	}
	if played := r.start(e); played != nil {
		for seat := range e.Returns {
			colors = append(colors, played.State().(colored).Color(seat))
		}
	}
	if len(r.colorsAt) == maxStarts {
		clear(r.colorsAt)
	}
	r.colorsAt[key] = colors
	return colors
}

// endRule replays an episode that the rules ended. It names nothing if the episode does not follow them.
func (r *replayer) endRule(o datasets.Outline) (string, error) {
	if !r.namesEnds || o.Head.End != datasets.Terminated {
		return "", nil
	}
	e, err := o.Whole()
	if err != nil {
		return "", err
	}
	played := r.start(e)
	if played == nil || !slices.Equal(e.Chance, played.Drawn()) {
		return "", nil
	}
	for i := range e.Steps {
		if _, err := played.Step(e.Steps[i].Action); err != nil || !slices.Equal(e.Steps[i].Chance, played.Drawn()) {
			return "", nil
		}
	}
	return scene.EndRule(played.State()), nil
}
