// Package catalog builds agents from their names, such as random,
// alphabeta:depth=6 or net:path=runs/checkers.
package catalog

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/internal/rundir"
)

// Kind describes one kind of agent.
type Kind struct {
	Name    string       `json:"name"`
	Summary string       `json:"summary"`
	Options []env.Option `json:"options"`
}

// request holds the options of every kind, and what they apply to.
type request struct {
	*Opener
	ctx context.Context

	epsilon     float64
	depth       int
	path        string
	temperature float64
	named       option.Name
}

type kind struct {
	name, summary string
	options       option.Set
	build         func() (env.Agent, error)
}

func (r *request) kinds() []kind {
	r.depth = 4
	kinds := []kind{
		{"random", "Picks uniformly among the legal actions.", nil,
			func() (env.Agent, error) { return agents.Random(), nil }},
		{"scripted", "The game's rule-of-thumb player; in draughts, alphabeta at depth 2.", nil,
			func() (env.Agent, error) { return agents.Scripted(r.Game) }},
		{"alphabeta", "Searches draughts by material and advancement, and plays out captures.",
			option.Set{option.Int("depth", "Whole moves to look ahead.", &r.depth, 1, agents.MaxDepth)},
			func() (env.Agent, error) { return agents.AlphaBeta(r.Game, r.depth) }},
		{"optimal", "Plays the exact solution of a small game, which it computes first.", nil, r.optimal},
		{"net", "A trained network. The path of a run or checkpoint alone means the same.",
			option.Set{
				option.Text("path", "A run's folder, or a checkpoint file.", &r.path),
				option.Number("temperature", "0 takes the likeliest action; 1, the default with hidden information, samples the policy.", &r.temperature, 0, 100),
			}, r.network},
	}
	for i := range kinds {
		kinds[i].options = append(kinds[i].options, option.Number("epsilon", "The share of actions picked at random.", &r.epsilon, 0, 1))
	}
	return kinds
}

// Kinds returns every kind of agent, with its options at their defaults.
func Kinds() []Kind {
	var kinds []Kind
	for _, k := range new(request).kinds() {
		kinds = append(kinds, Kind{k.name, k.summary, k.options.Describe()})
	}
	return kinds
}

// Opener builds agents for one game, which it solves at most once however many
// of them need that. It is not safe for concurrent use; its agents are.
type Opener struct {
	Game env.Game
	// Warn, if set, hears of what is odd but works, such as a network that was
	// trained on other rules.
	Warn func(message string)
	// Solving limits and reports the solving of the game.
	Solving solve.Options

	solution *solve.Solution
}

// Solution returns the game's solution, which the agent optimal plays.
func (o *Opener) Solution(ctx context.Context) (_ *solve.Solution, err error) {
	if o.solution == nil {
		o.solution, err = solve.Solve(ctx, o.Game, o.Solving)
	}
	return o.solution, err
}

// Open builds the named agent. For optimal that can take a minute, which ctx cuts short.
func (o *Opener) Open(ctx context.Context, name string) (env.Agent, error) {
	r := &request{Opener: o, ctx: ctx}
	kinds := r.kinds()
	var names []string
	for _, k := range kinds {
		names = append(names, k.name)
	}
	var err error
	if r.named, err = parse(name, names); err != nil {
		return nil, err
	}
	k := kinds[slices.Index(names, r.named.Base)]
	if err := k.options.Apply(r.named.Pairs); err != nil {
		return nil, fmt.Errorf("agent %s: %w", k.name, err)
	}
	agent, err := k.build()
	if err != nil {
		return nil, err
	}
	return agents.Epsilon(agent, r.epsilon), nil
}

// parse reads an agent's name, and turns a path, with any options after it, into net:path=….
func parse(text string, kinds []string) (option.Name, error) {
	base, _, _ := strings.Cut(text, ":")
	if slices.Contains(kinds, option.Fold(base)) {
		name, err := option.Parse(text)
		name.Base = option.Fold(base)
		return name, err
	}
	for end := len(text); end > 0; end = strings.LastIndex(text[:end], ":") {
		if _, err := os.Stat(text[:end]); err == nil {
			name, err := option.Parse("net" + text[end:])
			name.Pairs = append(name.Pairs, option.Pair{Key: "path", Value: text[:end]})
			return name, err
		}
	}
	if strings.ContainsAny(base, `/\.`) {
		return option.Name{}, input.Errorf("there is no run or checkpoint at %q", text)
	}
	return option.Name{}, input.Unknown("agent", base, kinds)
}

func (r *request) optimal() (env.Agent, error) {
	solution, err := r.Solution(r.ctx)
	if err != nil {
		return nil, fmt.Errorf("agent optimal: %w", err)
	}
	return solution.Agent(), nil
}

func (r *request) network() (env.Agent, error) {
	if r.path == "" {
		return nil, input.Errorf("the agent net needs a run or checkpoint: net:path=DIR")
	}
	net, err := rundir.LoadFor(r.path, r.Game.Spec(), r.Warn)
	if err != nil {
		return nil, err
	}
	if !r.named.Has("temperature") {
		r.temperature = agents.DefaultTemperature(r.Game)
	}
	return agents.Network(r.Game, net, r.temperature)
}
