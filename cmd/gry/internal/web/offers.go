package web

import (
	"context"
	"fmt"
	"slices"

	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/cmd/gry/internal/session"
	"github.com/gry/gry/env"
)

// offer is an agent that can play a game.
type offer struct {
	Name string `json:"name"`
	Note string `json:"note"`
	// Example is one of its options.
	Example string `json:"example"`
	// Engine says that it is a run whose network serves the engine.
	Engine bool `json:"engine,omitempty"`
}

// offers lists the built-in agents that can play a game, and the runs and models that fit it.
func (s *server) offers(ctx context.Context, game env.Game) (offers []offer, _ error) {
	opener := catalog.Opener{Game: game, Confined: true}
	for _, kind := range catalog.Kinds() {
		plays := session.MayBeSolved(game)
		if kind.Name != optimal {
			_, err := opener.Open(ctx, kind.Name)
			plays = err == nil
		}
		if plays {
			shown := kind.Options[max(0, slices.IndexFunc(kind.Options, func(o env.Option) bool { return o.Value != "" && o.Value != "0" }))]
			offers = append(offers, offer{kind.Name, kind.Summary, shown.Key + "=" + shown.Value, false})
		}
	}
	example := "sims=0"
	if game.Spec().Hidden != env.HiddenNothing {
		example = "temperature=1"
	}
	contents, err := s.workspace.Scan(ctx)
	for _, run := range contents.Runs {
		if !run.Fits(game) {
			continue
		}
		example := example
		if run.IsEngine() {
			example = "time=1"
		}
		offers = append(offers, offer{run.Agent, fmt.Sprintf("A network, trained on %s by %s for %.0f s.", run.Game, run.Algorithm, run.Seconds), example, run.IsEngine()})
	}
	for _, model := range contents.Models {
		if !model.Fits(game) {
			continue
		}
		note := "An ONNX model."
		if model.Game != "" {
			note = "An ONNX model, trained on " + model.Game + "."
		}
		offers = append(offers, offer{model.Agent, note, example, false})
	}
	return offers, err
}
