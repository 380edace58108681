package main

import (
	"strings"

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
	for _, family := range catalog.Families() {
		for _, p := range family.Presets {
			game, err := catalog.Open(p.Name)
			if err != nil {
				return nil, err
			}
			all = append(all, preset{p.Name, strings.ReplaceAll(option.Fold(p.Name), " ", "-"), game.Spec().Version})
		}
	}
	return all, nil
}

// gameInfo has its twin in python/src/gry/_game.py.
type gameInfo struct {
	env.Identity
	Players     int         `json:"players"`
	Actions     int         `json:"actions"`
	Planes      []env.Plane `json:"planes"`
	MaxSteps    int         `json:"max_steps"`
	ReturnScale float64     `json:"return_scale"`
	Chance      bool        `json:"chance"`
	Hidden      string      `json:"hidden"`
	Rules       []string    `json:"rules"`
}

func describe(r struct{ Game string }) (any, error) {
	game, err := catalog.Open(r.Game)
	if err != nil {
		return nil, err
	}
	spec := game.Spec()
	info := gameInfo{spec.Identity, spec.Players, spec.Actions, spec.Planes, spec.MaxSteps, spec.ReturnScale, spec.Chance, spec.Hidden.String(), []string{}}
	if describer, ok := game.(env.Describer); ok {
		info.Rules = describer.Describe()
	}
	return info, nil
}

type episodeRequest struct {
	Seed    uint64
	Episode int
}

func episodeSeed(r episodeRequest) (any, error) { return env.EpisodeSeed(r.Seed, r.Episode), nil }
