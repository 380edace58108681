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
	Slug    string `json:"slug"`
	Version int    `json:"version"`
}

func presets(struct{}) (any, error) {
	var all []preset
	for _, p := range task.Presets() {
		game, err := catalog.Open(p.Name)
		if err != nil {
			return nil, err
		}
		all = append(all, preset{p.Name, strings.ReplaceAll(option.Fold(p.Name), " ", "-"), game.Spec().Version})
	}
	return all, nil
}

// gameInfo becomes the Game of python/src/gry/_game.py.
type gameInfo struct {
	task.GameInfo
	Files map[string]string `json:"files"`
}

func describe(r struct{ Game string }) (any, error) {
	game, err := catalog.Open(r.Game)
	if err != nil {
		return nil, err
	}
	return gameInfo{task.Describe(game), game.Spec().Files}, nil
}

type episodeRequest struct {
	Seed    uint64
	Episode int
}

func episodeSeed(r episodeRequest) (any, error) { return env.EpisodeSeed(r.Seed, r.Episode), nil }
