// Package catalog builds agents from their names, such as random,
// alphabeta:depth=6 or net:path=runs/checkers.
package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/models"
	"github.com/gry/gry/models/onnx"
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

	epsilon      float64
	depth        int
	moveTime     float64 // seconds
	tablebaseDir string
	named        option.Name
	// contents holds, by option, a digest that stands for the option's value in the agent's ID.
	contents map[string]string
	loaded   *models.Checkpoint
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
		{"alphabeta", "Searches draughts by material and advancement, with a quiescence search.",
			option.Set{
				option.Int("depth", "Whole moves to look ahead.", &r.depth, 1, agents.MaxDepth),
				r.timeOption("Seconds for a move, with no limit on depth unless that is given too."),
			}, r.alphaBeta},
		{"optimal", "Plays the exact solution of a small game, which it computes first, or a draughts endgame from a tablebase.",
			option.Set{r.tablebaseOption("A folder from gry tablebase.")}, r.optimal},
	}
	kinds = append(append(kinds, r.networkKinds()...), r.engineKind(), r.hubKind(), r.mixKind())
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
// Close it when they have finished playing.
type Opener struct {
	Game env.Game
	// Warn, if set, hears of what is odd but works, such as a network that was
	// trained on other rules. An outside engine may also call it while it plays.
	Warn func(message string)
	// Solving limits and reports the solving of the game.
	Solving solve.Options
	// Confined refuses the agents that start a program or open a path, for
	// names that come from someone who may do neither.
	Confined bool
	// Timed says that every decision will bring a move time or a clock, as in a
	// league with a time control. IDs then leave out the default limits, which
	// such a decision lifts, and an agent with a time of its own is refused.
	Timed bool
	// Networks, if set, gives the network for net:path=…, in place of the file
	// system. A Confined opener then allows that agent.
	Networks func(path string) (*models.Network, error)
	// Checkpoints is Networks with what a run noted: its game, for warnings, and
	// its discount, for searches. It comes first if both are set.
	Checkpoints func(path string) (*models.Checkpoint, error)
	// Models, if set, gives the model for onnx:path=…, in place of the file
	// system. A Confined opener then allows that agent.
	Models func(path string) (*onnx.Model, error)

	solution   *solve.Solution
	tablebases map[string]*tablebase.Tablebase
	engines    []io.Closer
}

// Close ends the outside programs of the agents opened so far, which then
// play no more. Other agents go on working, and so does the Opener.
func (o *Opener) Close() error {
	var err error
	for _, engine := range o.engines {
		err = errors.Join(err, engine.Close())
	}
	o.engines = nil
	return err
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
	agent, _, err := o.OpenIdentified(ctx, name)
	return agent, err
}

// OpenIdentified is Open that also returns an ID for the agent's content. It is
// the same however the name was spelled and wherever its files lie, and
// changes when an option or a file does. Except for hub and mix, it is also a name of the
// agent, with a network's Digest for its path.
func (o *Opener) OpenIdentified(ctx context.Context, name string) (agent env.Agent, id string, err error) {
	r := &request{Opener: o, ctx: ctx, contents: map[string]string{}}
	kinds := r.kinds()
	var names []string
	for _, k := range kinds {
		names = append(names, k.name)
	}
	if r.named, err = parse(name, names, !o.Confined); err != nil {
		return nil, "", err
	}
	if o.Confined && (r.named.Has("path") && o.Networks == nil && o.Checkpoints == nil && o.Models == nil || r.named.Has("cmd")) {
		return nil, "", input.Errorf("the agent %s is not allowed here, as it opens a path or starts a program", input.Quote(name))
	}
	if err := r.preferEngine(); err != nil {
		return nil, "", err
	}
	k := kinds[slices.Index(names, r.named.Base)]
	if err := k.options.Apply(r.named.Pairs); err != nil {
		return nil, "", fmt.Errorf("agent %s: %w", k.name, err)
	}
	if err := r.applyTimed(k.name); err != nil {
		return nil, "", err
	}
	if agent, err = k.build(); err != nil {
		return nil, "", err
	}
	return agents.Epsilon(agent, r.epsilon), r.id(k), nil
}

// id leaves out options at zero, so that adding an option changes no stored ID.
func (r *request) id(k kind) string {
	var pairs []string
	for _, o := range k.options {
		if value := cmp.Or(r.contents[o.Key], o.Format()); value != "0" && value != "" {
			pairs = append(pairs, o.Key+"="+value)
		}
	}
	return strings.TrimSuffix(k.name+":"+strings.Join(pairs, ","), ":")
}

// parse reads an agent's name, and turns a path, with any options after it, into net:path=… or onnx:path=….
func parse(text string, kinds []string, paths bool) (option.Name, error) {
	base, _, _ := strings.Cut(text, ":")
	if slices.Contains(kinds, option.Fold(base)) {
		name, err := option.Parse(text)
		name.Base = option.Fold(base)
		return name, err
	}
	if !paths {
		return option.Name{}, input.Unknown("agent", base, kinds)
	}
	path, options, found := option.CutPath(text, exists)
	if found {
		kind := "net"
		switch info, err := os.Stat(path); {
		case err != nil || info.IsDir():
		case rundir.IsONNX(path):
			kind = "onnx"
		case strings.EqualFold(filepath.Ext(path), ".toml"):
			return option.Name{}, input.Errorf("%s is no checkpoint; name a mix of agents as mix:path=%[1]s", path)
		}
		name, err := option.Parse(kind + options)
		name.Pairs = append(name.Pairs, option.Pair{Key: "path", Value: path})
		return name, err
	}
	if volume := filepath.VolumeName(text); volume != "" { // the colon of C:\runs starts no options
		base, _, _ = strings.Cut(text[len(volume):], ":")
		base = volume + base
	}
	if rundir.IsONNX(base) {
		return option.Name{}, input.Errorf("there is no ONNX model at %q", base)
	}
	if strings.ContainsAny(base, `/\.`) {
		return option.Name{}, input.Errorf("there is no run or checkpoint at %q", text)
	}
	return option.Name{}, input.Unknown("agent", base, kinds)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// maxSeconds, a day, bounds the options that are times.
const maxSeconds = 24 * 60 * 60

func (r *request) timeOption(help string) option.Option {
	return option.Number("time", help, &r.moveTime, 0, maxSeconds)
}

// duration is 0 only for 0, which means no limit.
func duration(seconds float64) time.Duration {
	if seconds == 0 {
		return 0
	}
	return max(time.Duration(math.Round(seconds*float64(time.Second))), time.Nanosecond)
}

func (r *request) alphaBeta() (env.Agent, error) {
	switch {
	case r.named.Has("depth"):
	case r.moveTime > 0:
		r.depth = agents.MaxDepth
	default:
		return liftedByTime(func(moveTime time.Duration) (env.Agent, error) {
			if moveTime == 0 {
				return agents.AlphaBeta(r.Game, r.depth)
			}
			return agents.AlphaBetaWithin(r.Game, env.Limits{Depth: agents.MaxDepth, Time: moveTime})
		})
	}
	return agents.AlphaBetaWithin(r.Game, env.Limits{Depth: r.depth, Time: duration(r.moveTime)})
}

func (r *request) optimal() (env.Agent, error) {
	t, err := r.tablebase()
	if err != nil {
		return nil, err
	}
	if t != nil {
		return t.Agent(), nil
	}
	solution, err := r.Solution(r.ctx)
	if err != nil {
		return nil, fmt.Errorf("agent optimal: %w", err)
	}
	return solution.Agent(), nil
}
