package task

import (
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
)

// Preset is a named game of the catalogue.
type Preset struct {
	env.Preset
	Family string `json:"family"`
}

// Presets returns those of every family.
func Presets() []Preset {
	var all []Preset
	for _, family := range catalog.Families() {
		for _, preset := range family.Presets {
			all = append(all, Preset{preset, family.Name})
		}
	}
	return all
}

// GameInfo is a game's rules, options and spaces.
type GameInfo struct {
	Game        string       `json:"game"`
	Version     int          `json:"version"`
	Players     int          `json:"players"`
	Actions     int          `json:"actions"`
	Observation []int        `json:"observation"`
	Planes      []env.Plane  `json:"planes"`
	MaxSteps    int          `json:"max_steps"`
	ReturnScale float64      `json:"return_scale"`
	Chance      bool         `json:"chance"`
	Hidden      string       `json:"hidden"`
	Rules       []string     `json:"rules"`
	Options     []env.Option `json:"options"`
	// Start shows a first turn to a spectator.
	Start string `json:"start"`
}

// Describe returns what a game declares.
func Describe(game env.Game) GameInfo {
	spec := game.Spec()
	info := GameInfo{
		Game: spec.Name, Version: spec.Version, Players: spec.Players, Actions: spec.Actions,
		Observation: []int{spec.ObservationSize()}, Planes: spec.Planes, MaxSteps: spec.MaxSteps,
		ReturnScale: spec.ReturnScale, Chance: spec.Chance, Hidden: spec.Hidden.String(),
	}
	if describer, ok := game.(env.Describer); ok {
		info.Rules, info.Options = describer.Describe(), describer.Options()
	}
	if renderer, ok := env.New(game).State().(env.Renderer); ok {
		info.Start = renderer.Render(env.Spectator)
	}
	return info
}
