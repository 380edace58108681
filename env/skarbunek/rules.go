package skarbunek

import (
	"slices"
	"strings"

	"github.com/gry/gry/env/internal/race"
	"github.com/gry/gry/env/internal/throws"
	"github.com/gry/gry/env/skarbunek/internal/scenario"
	"github.com/gry/gry/env/skarbunek/internal/task"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/internal/rulefile"
)

const (
	plainGame = "skarbunek"
	krukGame  = "skarbunek-kruk"
	kurkGame  = "skarbunek-kurk"
)

var gameNames = []string{plainGame, krukGame, kurkGame}

// rules is all that a name says.
type rules struct {
	throws.Settings
	race.Rules
	base     string
	scenario string
	task     string
	maxSteps int // 0 until it is given or derived
}

func defaults(base string) *rules {
	return &rules{
		Settings: throws.Defaults(throws.Odds), Rules: race.Rules{Mirror: base != plainGame},
		base: base, scenario: scenario.SevenMountains, task: "1",
	}
}

func (r *rules) options() option.Set {
	return slices.Concat(
		option.Set{
			option.Text("scenario", "doorstep, doorstep-return, seven-mountains, or the path of a TOML file.", &r.scenario),
			option.Text("task", "The task that leads to the treasure in doorstep and doorstep-return, such as (2+1) sz 3.", &r.task),
		},
		r.Settings.Options(1, throws.Krol), r.Rules.Options(), option.Set{option.MaxSteps(&r.maxSteps)})
}

func parseRules(text string) (*rules, error) {
	name, err := option.Parse(text)
	if err != nil {
		return nil, err
	}
	base := strings.NewReplacer("_", "-", " ", "-").Replace(option.Fold(name.Base))
	if !slices.Contains(gameNames, base) {
		return nil, input.Unknown("game", name.Base, gameNames)
	}
	r := defaults(base)
	if err := r.options().Apply(name.Pairs); err != nil {
		return nil, err
	}
	r.Rules.Normalize(r.Players)
	return r, nil
}

// load reads the scenario, and makes the options that name it canonical.
func (r *rules) load(files map[string]string) (*scenario.Scenario, rulefile.Source, error) {
	source, err := scenario.Find(r.scenario, files)
	if err != nil {
		return nil, source, err
	}
	story, err := scenario.Parse(source.Text)
	if err != nil {
		return nil, source, input.Errorf("scenario %s, %w", input.Quote(r.scenario), err)
	}
	first, err := task.Parse(r.task)
	switch {
	case err != nil:
		return nil, source, input.Errorf("option task: %w", err)
	case source.Name == scenario.Doorstep || source.Name == scenario.DoorstepReturn:
		story.Stops[0].Task = first
	case first.Text != "1":
		return nil, source, input.Errorf("the option task needs scenario=doorstep or scenario=doorstep-return")
	}
	r.scenario, r.task = source.Name, first.Text
	return story, source, nil
}

// spot returns the spot that tasks number i+1.
func (r *rules) spot(i uint8) throws.Spot {
	if r.base == kurkGame {
		i = 3 - i
	}
	return throws.Krol.Spot(int(i))
}

func (r *rules) canonicalName(defaultSteps int) string {
	base := defaults(r.base)
	base.maxSteps = defaultSteps
	return option.Name{Base: r.base, Pairs: r.options().Changes(base.options())}.String()
}
