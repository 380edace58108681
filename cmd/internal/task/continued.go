package task

import (
	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/resume"
	"github.com/gry/gry/selfplay/league"
)

// Continued returns game under the version of its rules with which the league,
// dataset or tablebase in dir was begun, for opening its agents and tables.
func Continued(game env.Game, dir string, warn func(string)) env.Game {
	if dir == "" {
		return game
	}
	return resume.Game(game, storedGame(dir), dir, warn)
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
