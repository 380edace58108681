package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	agentcatalog "github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/cmd/gry/internal/session"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/internal/rundir"
)

type playFlags struct {
	given  func(flag string) bool
	agents []string
	seat   int
	seed   uint64
}

type played struct {
	Game     string    `json:"game"`
	Agents   []string  `json:"agents"`
	Seed     uint64    `json:"seed"`
	Steps    int       `json:"steps"`
	Finished bool      `json:"finished"`
	Returns  []float64 `json:"returns"`
}

func (a *app) playCommand() *cobra.Command {
	var f playFlags
	var c *cobra.Command
	c = a.gameCommand("play", "Play in the terminal",
		"  gry play checkers --agent runs/checkers\n  gry play troniki:players=3 --agent scripted --agent random --seat 2\n  gry play krol --agent scripted --agent mcts    # only watch",
		func(ctx context.Context, game env.Game) error {
			if !f.given("seed") {
				f.seed = uint64(rand.Uint32())
			}
			s, err := a.newSession(ctx, game, f)
			if err != nil {
				return err
			}
			hints := agentcatalog.Opener{Game: game, Solving: solve.Options{MaxStates: session.MaxSolvedStates}}
			d := &dialogue{Session: s, game: game, out: a.stdout, open: hints.Open, runs: f.runs()}
			if a.json {
				d.out = a.stderr
			}
			if err := d.run(ctx, c.InOrStdin()); err != nil {
				return err
			}
			v := s.View(false)
			return a.print(played{v.Game, v.Seats, f.seed, v.Steps, s.Done(), v.Returns}, func(w io.Writer) {
				if s.Done() {
					fmt.Fprintf(w, "%s\nReturns by seat: %.4g. The seed was %d.\n", strings.TrimSpace(v.Ending+" "+plain(v.EndRule)), v.Returns, f.seed)
				} else {
					fmt.Fprintf(w, "You left the game at step %s. The seed was %d.\n", grouped(v.Steps), f.seed)
				}
			})
		})
	f.given = c.Flags().Changed
	c.Flags().StringArrayVar(&f.agents, "agent", []string{"scripted"}, "an opponent: one takes all other seats, several take one each. Name one for every seat to watch; human is a person")
	c.Flags().IntVar(&f.seat, "seat", 0, "your seat, counted from 0")
	c.Flags().Uint64Var(&f.seed, "seed", 0, "the seed of all that is random (default: a new one)")
	return c
}

// names returns the player of each seat.
func (f playFlags) names(spec *env.Spec) ([]string, error) {
	others := spec.Players - 1
	switch count := len(f.agents); {
	case f.seat < 0 || f.seat > others:
		return nil, input.Errorf("%s has seats 0 to %d, not %d", spec.Name, others, f.seat)
	case count == spec.Players && f.given("agent") && f.given("seat"):
		return nil, input.Errorf("the agents take every seat of %s, so --seat leaves none for you", spec.Name)
	case count == spec.Players && f.given("agent"):
		return f.agents, nil
	case count == 1:
		return slices.Insert(slices.Repeat(f.agents, others), f.seat, session.Human), nil
	case count == others:
		return slices.Insert(slices.Clone(f.agents), f.seat, session.Human), nil
	}
	return nil, input.Errorf("%s has %s: give one --agent, one for each of the others, or one for every seat; not %d", spec.Name, counted(spec.Players, "seat"), len(f.agents))
}

// runs returns the training runs among the agents.
func (f playFlags) runs() (runs []session.Run) {
	for _, name := range f.agents {
		path, _, found := option.CutPath(name, func(path string) bool { return rundir.Dir(path).IsRun() })
		if found {
			runs = append(runs, session.Run{Agent: path, Dir: rundir.Dir(path)})
		}
	}
	return runs
}

func (a *app) newSession(ctx context.Context, game env.Game, f playFlags) (*session.Session, error) {
	names, err := f.names(game.Spec())
	if err != nil {
		return nil, err
	}
	bar := a.newProgress()
	defer bar.close()
	opener := a.opener(game, bar)
	return session.New(game, names, f.seed, func(_ int, name string) (env.Agent, error) { return opener.Open(ctx, name) })
}
