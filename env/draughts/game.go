package draughts

import (
	"fmt"
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts/internal/rules"
	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
)

// Game is one rule set or, under rules=random or a pool, a way to draw one for each episode.
type Game struct {
	spec     env.Spec
	given    string      // the name that it was built from
	spelt    rules.Rules // as the canonical name gives them
	engine   engine
	sampler  *rules.Sampler // nil if the rules are fixed
	notation *notation
	layout   layout
	start    *State
}

// Family returns the presets, and the way to open their names.
func Family() env.Family {
	family := env.Family{Name: "draughts", Open: func(name string, files map[string]string) (env.Game, error) {
		game, err := build(name, files, rules.Version)
		if err != nil {
			return nil, err
		}
		return game, nil
	}}
	for _, p := range rules.Presets {
		family.Presets = append(family.Presets, env.Preset{Name: p.Name, Aliases: slices.Clone(p.Aliases), Summary: p.Summary})
	}
	return family
}

// New builds the game of a name such as "checkers" or "warcaby:size=10,priority=most/kings".
// It reads the file that rules=FILE names.
func New(name string) (*Game, error) { return build(name, nil, rules.Version) }

// NewConfined is New that reads no file. files holds the text of the pool that
// the name may refer to, by path or by hash, as in env.Identity.
func NewConfined(name string, files map[string]string) (*Game, error) {
	return buildConfined(name, files, rules.Version)
}

func buildConfined(name string, files map[string]string, version int) (*Game, error) {
	if files == nil {
		files = map[string]string{}
	}
	return build(name, files, version)
}

// build reads name with the presets of a version.
func build(name string, files map[string]string, version int) (*Game, error) {
	request, err := rules.ParseVersion(name, version)
	if err != nil {
		return nil, err
	}
	if files, err = loadPool(request, files); err != nil {
		return nil, err
	}
	g := &Game{given: name, engine: newEngine(&request.Rules, geometryOf(&request.Rules))}
	g.notation = newNotation(&request.Rules, g.engine.Geometry, request.Numeric())
	start, first, err := g.resolveStart(&request.Rules)
	if err != nil {
		return nil, err
	}
	if request.Source == rules.Random {
		spell := func(r *rules.Rules) string { return newNotation(r, g.engine.Geometry, r.Numeric()).fen(&start, first) }
		if g.sampler, err = request.Sampler(spell); err != nil {
			return nil, err
		}
		g.spec.Name, g.spec.Version, g.spelt = g.sampler.Name, g.sampler.Version, request.Rules
	} else {
		g.spec.Name, g.spec.Version, g.spelt = request.Canonical()
	}
	g.engine = newEngine(&g.spelt, g.engine.Geometry)
	g.layout = newLayout(&g.engine)
	g.spec = env.Spec{
		Identity: env.Identity{Name: g.spec.Name, Version: g.spec.Version, Files: files},
		Players:  2, Actions: int(g.engine.Stop) + 1, Planes: g.layout.planes,
		ReturnScale: 1, ZeroSum: true, MaxSteps: g.spelt.MaxSteps, Chance: g.sampler != nil,
	}
	g.start = g.stateAt(start, first, g.spelt.FEN != "")
	return g, nil
}

// resolveStart returns the start position, and rewrites the fen option of r in canonical form.
func (g *Game) resolveStart(r *rules.Rules) (position, rules.Color, error) {
	bare := *r
	bare.FEN = ""
	usual := newEngine(&bare, g.engine.Geometry)
	if r.FEN == "" {
		return usual.startPosition(), r.First, nil
	}
	p, mover, err := g.notation.parseFEN(r.FEN, r.Superking)
	if err != nil {
		return p, mover, err
	}
	if p == usual.startPosition() && r.Source == rules.Fixed {
		r.FEN, r.First = "", mover
		g.notation = newNotation(r, g.engine.Geometry, r.Numeric())
	} else {
		r.FEN = g.notation.fen(&p, mover)
	}
	return p, mover, nil
}

func (g *Game) stateAt(p position, mover rules.Color, placed bool) *State {
	s := &State{game: g, engine: &g.engine, progress: progress{position: p, mover: mover, starter: mover}}
	if g.sampler != nil {
		s.beginSampling(placed)
	} else {
		s.beginMove(true)
	}
	return s
}

// Spec returns the declared facts. Callers must not change them.
func (g *Game) Spec() *env.Spec { return &g.spec }

// NewState returns the start, a *State.
func (g *Game) NewState() env.State {
	// Room enough that play seldom has to allocate.
	s := &State{legal: make([]env.Action, 0, 64), history: make([]uint64, 0, 128)}
	s.captureSearch.edges = make([]edge, 0, 32)
	s.CopyFrom(g.start)
	return s
}

// StateAt returns the *State that starts at a PDN FEN. The side to move takes seat 0.
func (g *Game) StateAt(fen string) (env.State, error) {
	p, mover, err := g.notation.parseFEN(fen, g.spelt.Superking)
	if err != nil {
		return nil, err
	}
	return g.stateAt(p, mover, true), nil
}

// Preset returns the name of the preset whose notation the game is written in:
// the one whose play is nearest, draw rules aside.
func (g *Game) Preset() string { return g.notation.preset.Name }

// WithoutDrawRules returns the same game with repetition, quiet_limit and endgame off.
func (g *Game) WithoutDrawRules() (*Game, error) {
	name, err := option.Parse(g.spec.Name)
	if err != nil {
		return nil, input.Errorf("turning the draw rules off: %w", err)
	}
	off := option.Name{Pairs: []option.Pair{{Key: "repetition", Value: "0"}, {Key: "quiet_limit", Value: "0"}, {Key: "endgame", Value: "none"}}}
	name.Pairs = append(slices.DeleteFunc(name.Pairs, func(p option.Pair) bool { return off.Has(p.Key) }), off.Pairs...)
	return NewConfined(name.String(), g.spec.Files)
}

// Options returns every option, with its present value.
func (g *Game) Options() []env.Option {
	spelt := g.spelt
	return spelt.Options().Describe()
}

// Describe returns the rules in force, in plain sentences.
func (g *Game) Describe() []string {
	truncation := fmt.Sprintf("An episode is truncated after %s.", decimal.Count(g.spec.MaxSteps, "step"))
	if g.sampler == nil {
		return append(g.engine.Describe(), truncation)
	}
	sentences := append(g.engine.DescribeBoard(), g.describeDraw(),
		"The other options stay as shown, and the rules drawn are part of the observation.")
	switch g.spelt.Split {
	case rules.Train:
		sentences = append(sentences, "The one rule set in ten that is held out for testing is never drawn.")
	case rules.Test:
		sentences = append(sentences, "Only the one rule set in ten that is held out for testing is drawn.")
	}
	return append(sentences, truncation)
}
