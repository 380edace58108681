package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	agentcatalog "github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/cmd/internal/task"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/selfplay"
)

// command returns a command that takes the arguments named in use, where a last
// one that ends in "..." may be repeated, and one in brackets left out.
func (a *app) command(use, short, example string, do func(ctx context.Context, args []string) error) *cobra.Command {
	wanted := strings.Fields(use)[1:]
	return &cobra.Command{
		Use: use, Short: short, Example: example,
		Args: func(c *cobra.Command, args []string) error {
			if len(args) < len(wanted)-strings.Count(use, "[") {
				return fmt.Errorf("%s needs %s", c.Name(), strings.Join(wanted, " "))
			}
			if len(args) > len(wanted) && !strings.HasSuffix(use, "...") {
				return fmt.Errorf("unexpected argument %s; put a name that holds spaces in quotes", input.Quote(withoutAnyLogins(args[len(wanted)])))
			}
			return nil
		},
		RunE: func(c *cobra.Command, args []string) error {
			a.started = true
			if err := a.profiler.start(); err != nil {
				return err
			}
			return do(c.Context(), args)
		},
	}
}

// gameCommand returns a command whose one argument is a game.
func (a *app) gameCommand(name, short, example string, do func(context.Context, env.Game) error) *cobra.Command {
	return a.command(name+" GAME", short, example, func(ctx context.Context, args []string) error {
		game, err := catalog.Open(args[0])
		if err != nil {
			return err
		}
		return do(ctx, game)
	})
}

func requireFlags(c *cobra.Command, names ...string) {
	for _, name := range names {
		cobra.CheckErr(c.MarkFlagRequired(name))
	}
}

// ifGiven returns the flag's variable, or nil if the flag was left out.
func ifGiven[T any](c *cobra.Command, flag string, variable *T) *T {
	if c.Flags().Changed(flag) {
		return variable
	}
	return nil
}

func seedFlag(c *cobra.Command, seed *uint64) {
	c.Flags().Uint64Var(seed, "seed", 0, "the seed of all that is random")
}

func openingsFlag(c *cobra.Command, path *string, use string) {
	c.Flags().StringVar(path, "openings", "", "a `file` of draughts openings, as FEN lines or PDN; "+use)
}

func workersFlag(c *cobra.Command, workers *int) {
	c.Flags().IntVar(workers, "workers", 0, "threads to use (default: one for each core)")
}

// opener builds agents for game, and shows on bar any solving that they need.
func (a *app) opener(game env.Game, bar *progress) *agentcatalog.Opener {
	opener := &agentcatalog.Opener{Game: game, Warn: a.warn}
	opener.Solving.Progress = func(done float64, note string) { bar.update(done, "%s", note) }
	a.openers = append(a.openers, opener)
	return opener
}

func (a *app) closeOpeners() {
	for _, opener := range a.openers {
		if err := opener.Close(); err != nil {
			a.warn(err.Error())
		}
	}
}

// players builds the named agents, under a progress bar of their own.
func (a *app) players(ctx context.Context, names []string, game env.Game) ([]selfplay.Player, error) {
	bar := a.newProgress()
	defer bar.close()
	return task.OpenPlayers(ctx, a.opener(game, bar), names)
}
