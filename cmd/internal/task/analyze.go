package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/gry/gry/agents/analysis"
	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/datasets/pdn"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
)

// Unless the agent is optimal, the solver gets some seconds, not minutes.
const maxQuickStates, maxQuickWork = 2_000_000, 20e9

// Analysis names the sources of an analysis, for the game of its Opener.
type Analysis struct {
	Opener *catalog.Opener
	// Agent and Tablebase may be empty.
	Agent, Tablebase string
	// Own, if set, is the agent, which Agent then only names.
	Own      env.Agent
	Seed     uint64
	Workers  int
	Progress func(done, total int)
}

// Analyzed is the analysis of one turn.
type Analyzed struct {
	Game  string `json:"game"`
	Agent string `json:"agent"`
	*analysis.Position
}

// Annotated is the review of a PDN file.
type Annotated struct {
	Game  string `json:"game"`
	Agent string `json:"agent"`
	*pdn.Annotation
	Out string `json:"out,omitempty"`
}

// Position analyses a draughts position or, if fen is nil, the first turn of any game.
func (a Analysis) Position(ctx context.Context, fen *string) (*Analyzed, error) {
	if fen == nil {
		return a.step(ctx, &datasets.Episode{Seed: a.Seed}, 0)
	}
	if rules, ok := a.Opener.Game.(*draughts.Game); !ok || !rules.Fixed() {
		return nil, input.Errorf("a FEN needs a game of draughts with fixed rules, which %s is not", a.Opener.Game.Spec().Name)
	}
	if *fen == "" {
		return nil, input.Errorf("the FEN is empty")
	}
	return a.step(ctx, &datasets.Episode{Start: *fen}, 0)
}

// Step analyses a step of a recorded episode.
func (a Analysis) Step(ctx context.Context, e *datasets.Episode, step int) (*Analyzed, error) {
	if step < 0 || step >= len(e.Steps) {
		return nil, input.Errorf("episode %d has %s, counted from 0, so there is no step %d", e.Index, decimal.Count(len(e.Steps), "step"), step)
	}
	return a.step(ctx, e, step)
}

func (a Analysis) step(ctx context.Context, e *datasets.Episode, step int) (*Analyzed, error) {
	recorder := datasets.NewRecorder(a.Opener.Game)
	if err := recorder.StartAt(e.Start); err != nil {
		return nil, err
	}
	recorder.Reset(e.Seed)
	config, err := a.open(ctx, recorder.Env().State())
	if err != nil {
		return nil, err
	}
	analyzer, err := analysis.New(config)
	if err != nil {
		return nil, err
	}
	actions := make([]env.Action, len(e.Steps))
	for i := range e.Steps {
		actions[i] = e.Steps[i].Action
	}
	position, err := analyzer.Step(ctx, recorder.Env(), actions, step)
	if err != nil {
		return nil, fmt.Errorf("analysis by %s: %w", a.Agent, err)
	}
	return &Analyzed{config.Game.Spec().Name, a.Agent, position}, nil
}

// File is [pdn.Annotate].
func (a Analysis) File(ctx context.Context, file, out string, options pdn.Options) (*Annotated, error) {
	game := a.Opener.Game
	if _, ok := game.(*draughts.Game); !ok {
		return nil, input.Errorf("PDN holds only draughts, which %s is not", game.Spec().Name)
	}
	config, err := a.open(ctx, game.NewState())
	if err != nil {
		return nil, err
	}
	annotation, err := pdn.Annotate(ctx, config, file, out, options)
	if err != nil {
		return nil, err
	}
	return &Annotated{game.Spec().Name, a.Agent, annotation, out}, nil
}

// open builds the sources for play from start, and fills in the agent's name.
func (a *Analysis) open(ctx context.Context, start env.State) (c analysis.Config, err error) {
	c = analysis.Config{Game: a.Opener.Game, Seed: a.Seed, Workers: a.Workers, Progress: a.Progress}
	rules, isDraughts := c.Game.(*draughts.Game)
	if isDraughts && a.Own == nil {
		a.Agent = cmp.Or(a.Agent, "engine")
		a.shareTablebase()
	}
	if a.Tablebase != "" {
		if c.Tablebase, err = a.Opener.Tablebase(a.Tablebase); err != nil {
			return c, err
		}
	}
	switch {
	case !isDraughts:
		err = a.openSolver(ctx, &c)
	case a.Own == nil && option.Fold(a.Agent) == "optimal":
		c.Solution, err = solve.Solve(ctx, startingAt{rules, start}, a.Opener.Solving)
	default:
		c.Agent, err = a.openAgent(ctx)
	}
	return c, err
}

func (a *Analysis) openAgent(ctx context.Context) (env.Agent, error) {
	if a.Own != nil {
		return a.Own, nil
	}
	return a.Opener.Open(ctx, a.Agent)
}

// shareTablebase gives the analysis the agent's tablebase, or the reverse, if only one has any.
func (a *Analysis) shareTablebase() {
	name, err := option.Parse(a.Agent)
	if err != nil {
		return // opening the agent tells why
	}
	for _, pair := range name.Pairs {
		if pair.Key == "tablebase" {
			a.Tablebase = cmp.Or(a.Tablebase, pair.Value)
			return
		}
	}
	if kind := option.Fold(name.Base); a.Tablebase != "" && (kind == "engine" || kind == "optimal") {
		name.Pairs = append(name.Pairs, option.Pair{Key: "tablebase", Value: a.Tablebase})
		a.Agent = name.String()
	}
}

// openSolver solves the game if it can do so quickly. Otherwise the agent gives the values, by default mcts.
func (a *Analysis) openSolver(ctx context.Context, c *analysis.Config) (err error) {
	if a.Agent != "" {
		if c.Agent, err = a.openAgent(ctx); err != nil {
			return err
		}
	}
	a.Opener.Solving.MaxStates, a.Opener.Solving.MaxWork = maxQuickStates, maxQuickWork
	c.Solution, err = a.Opener.Solution(ctx)
	switch {
	case !errors.Is(err, solve.ErrTooLarge) && !errors.Is(err, solve.ErrUnsolvable):
		a.Agent = cmp.Or(a.Agent, "optimal")
		return err
	case a.Agent != "":
		return nil
	case c.Game.Spec().Hidden != env.HiddenNothing:
		return fmt.Errorf("name a trained network as the agent, since %w", err)
	}
	if errors.Is(err, solve.ErrTooLarge) && a.Opener.Warn != nil {
		a.Opener.Warn("the values are estimates, as the game is too large to solve in seconds; --agent optimal tries for longer")
	}
	a.Agent = "mcts"
	c.Agent, err = a.Opener.Open(ctx, a.Agent)
	return err
}

// startingAt lets the solver begin at a position.
type startingAt struct {
	*draughts.Game
	start env.State
}

func (g startingAt) NewState() env.State { return g.start.Clone() }
