// Package position starts a game from a position written as text.
package position

import (
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
)

type started struct {
	env.Game
	start env.State
}

func (g started) NewState() env.State { return g.start.Clone() }

// Env returns an environment whose episodes start at text, or at the game's
// own start if text is empty.
func Env(game env.Game, text string) (*env.Env, error) {
	if text == "" {
		return env.New(game), nil
	}
	positioner, ok := game.(env.Positioner)
	if !ok {
		return nil, input.Errorf("%s cannot start from a given position", game.Spec().Name)
	}
	start, err := positioner.StateAt(text)
	if err != nil {
		return nil, err
	}
	return env.New(started{game, start}), nil
}
