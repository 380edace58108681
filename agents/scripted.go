package agents

import (
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
)

// Scripted returns the game's rule-of-thumb player: its own if it is an
// env.Coach, else AlphaBeta at depth 2.
func Scripted(game env.Game) (env.Agent, error) {
	if coach, ok := game.(env.Coach); ok {
		return coach.Scripted(), nil
	}
	agent, err := AlphaBeta(game, 2)
	if err != nil {
		return nil, input.Errorf("%s has no scripted player", game.Spec().Name)
	}
	return agent, nil
}
