package task

import (
	"fmt"

	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/selfplay/league"
)

// Continued returns game under the version of its rules with which the league,
// dataset or tablebase in dir was begun.
func Continued(game env.Game, dir string, warn func(string)) env.Game {
	if dir == "" {
		return game
	}
	stored := storedGame(dir)
	continued := env.Continued(game, stored)
	if continued.Spec().Version != game.Spec().Version {
		warn(fmt.Sprintf("%s was begun under version %d of the rules of %s, and goes on under that", dir, stored.Version, stored.Name))
	}
	return continued
}

// storedGame leaves whatever is wrong with dir for its writer to say.
func storedGame(dir string) env.Identity {
	if id, err := league.GameOf(dir); err == nil {
		return id
	}
	if game, err := tablebase.GameOf(dir); err == nil {
		return game.Spec().Identity
	}
	if reader, err := datasets.Open(dir); err == nil {
		return reader.Header().Game
	}
	return env.Identity{}
}
