package main

import (
	"strings"

	"github.com/gry/gry/cmd/internal/task"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/option"
)

type preset struct {
	Name string `json:"name"`
	// Slug is the name in ASCII and without spaces, for a Gymnasium id.
	Slug string `json:"slug"`
	// Versions holds, from version 1, the name that opens the rules of each.
	Versions []string `json:"versions"`
}

func presets(struct{}) (any, error) {
	var all []preset
	for _, p := range task.Presets() {
		game, err := catalog.Open(p.Name)
		if err != nil {
			return nil, err
		}
		var versions []string
		for version := 1; version < game.Spec().Version; version++ {
			earlier, err := catalog.Rebuild(env.Identity{Name: p.Name, Version: version})
			if err != nil {
				return nil, err
			}
			versions = append(versions, earlier.(env.Versioned).CurrentName())
		}
		all = append(all, preset{p.Name, strings.ReplaceAll(option.Fold(p.Name), " ", "-"), append(versions, p.Name)})
	}
	return all, nil
}

// gameInfo becomes the Game of python/src/gry/_game.py.
type gameInfo struct {
	task.GameInfo
	Files      map[string]string `json:"files"`
	ZeroSum    bool              `json:"zero_sum"`
	DrawsRules bool              `json:"draws_rules"`
}

// describeRequest names a game, or a dataset of it.
type describeRequest struct {
	Game    string
	Dataset *string
	// Stored may take the game back to an earlier version of its rules.
	Stored env.Identity
}

func (r describeRequest) open() (env.Game, error) {
	if r.Dataset == nil {
		game, err := catalog.Open(r.Game)
		return env.Continued(game, r.Stored), err
	}
	recorded, err := task.OpenRecorded(*r.Dataset, func(string) {})
	return recorded.Game, err
}

func describe(r describeRequest) (any, error) {
	game, err := r.open()
	if err != nil {
		return nil, err
	}
	return gameInfo{task.Describe(game), game.Spec().Files, game.Spec().ZeroSum, drawsRules(game)}, nil
}

// geometry is a game's board, if it has one, with its actions' squares and its symmetries.
type geometry struct {
	Shape      []int          `json:"shape"`
	Index      []int          `json:"index"`
	Squares    [][2]int       `json:"squares"`
	Symmetries []env.Symmetry `json:"symmetries"`
}

func describeGeometry(r struct{ Game env.Identity }) (any, error) {
	game, err := catalog.Rebuild(r.Game)
	if err != nil {
		return nil, err
	}
	g := geometry{Symmetries: env.Symmetries(game)}
	if board, err := game.Spec().Board(); err == nil {
		g.Shape, g.Index = []int{board.Channels, board.Rows, board.Columns}, board.Index
	}
	locator, located := game.(env.ActionLocator)
	for a := range env.Action(game.Spec().Actions) {
		from, to := env.NoSquare, env.NoSquare
		if located {
			from, to = locator.ActionSquares(a)
		}
		g.Squares = append(g.Squares, [2]int{from, to})
	}
	return g, nil
}
