// Package task is the one layer under the gry command and the Python package.
// It fills in their shared defaults, calls the library, and returns results
// whose JSON keys are promised to the users of both.
package task

import (
	"context"

	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/datasets/pdn"
	"github.com/gry/gry/env"
	"github.com/gry/gry/selfplay"
)

// OpenPlayer builds the named agent, and keeps its name as it was typed.
func OpenPlayer(ctx context.Context, opener *catalog.Opener, name string) (selfplay.Player, error) {
	agent, id, err := opener.OpenIdentified(ctx, name)
	return selfplay.Player{Name: name, Agent: agent, ID: id}, err
}

// OpenPlayers is OpenPlayer for each name.
func OpenPlayers(ctx context.Context, opener *catalog.Opener, names []string) ([]selfplay.Player, error) {
	var players []selfplay.Player
	for _, name := range names {
		player, err := OpenPlayer(ctx, opener, name)
		if err != nil {
			return nil, err
		}
		players = append(players, player)
	}
	return players, nil
}

// ReadOpenings is [pdn.ReadOpenings], and gives none if path is nil.
func ReadOpenings(ctx context.Context, game env.Game, path *string) ([]string, error) {
	if path == nil {
		return nil, nil
	}
	return pdn.ReadOpenings(ctx, game, *path)
}
