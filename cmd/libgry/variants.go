package main

import (
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/input"
)

func drawsRules(game env.Game) bool {
	speller, ok := game.(env.VariantSpeller)
	return ok && speller.DrawsRules()
}

func variantOf(state env.State) string {
	if varier, ok := state.(env.Varier); ok {
		return varier.Variant()
	}
	return ""
}

// variants returns the rules that some games have drawn.
func (e *environment) variants(r selection) (any, error) {
	names := make([]string, len(r.Games))
	return names, e.use(func() error {
		for i, game := range r.Games {
			state, _, _ := e.backend.view(game)
			names[i] = variantOf(state)
		}
		return nil
	})
}

func (l *stateList) variants(struct{}) (any, error) {
	names := make([]string, len(l.states))
	for i := range names {
		names[i] = variantOf(l.states[i].state)
	}
	return names, nil
}

func ruleOptions(r struct{ Rules string }) (any, error) {
	game, err := catalog.OpenConfined(r.Rules, nil)
	if err != nil {
		return nil, err
	}
	return spell(game, game.Spec().Name)
}

// spell reads a rule set under the game's version of the rules, and returns its options as pairs, in their order.
func spell(game env.Game, rules string) (pairs [][2]string, _ error) {
	speller, ok := game.(env.VariantSpeller)
	if !ok {
		return nil, input.Errorf("%s is not a rule set of draughts", game.Spec().Name)
	}
	options, err := speller.VariantOptions(rules)
	for _, o := range options {
		pairs = append(pairs, [2]string{o.Key, o.Value})
	}
	return pairs, err
}
