package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/spf13/cobra"

	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/cmd/internal/task"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/decimal"
)

func (a *app) solveCommand() *cobra.Command {
	var agent, strategy string
	var c *cobra.Command
	c = a.gameCommand("solve", "Compute a game's exact value and strategy, and an agent's exploitability",
		"  gry solve troniki --agent scripted\n  gry solve troniki --strategy troniki.txt", func(ctx context.Context, game env.Game) error {
			bar := a.newProgress()
			opener := a.opener(game, bar)
			r, err := task.WithStrategy(ctx, opener, ifGiven(c, "strategy", &strategy), func() (*task.Solved, error) { return solveGame(ctx, opener, agent) })
			bar.close()
			if err != nil {
				return err
			}
			if r.Strategy != nil && !r.Strategy.Complete {
				a.warn(fmt.Sprintf("the table holds only the %s turns of a seat that are nearest to the start; a .jsonl file holds them all", grouped(solve.MaxTableTurns)))
			}
			return a.print(r, func(w io.Writer) { writeSolved(w, r) })
		})
	c.Flags().StringVar(&agent, "agent", "", "an agent whose exploitability to compute")
	c.Flags().StringVar(&strategy, "strategy", "", "a new `file` for the strategy: a table (.txt) or JSON Lines (.jsonl)")
	return c
}

func solveGame(ctx context.Context, opener *catalog.Opener, agent string) (*task.Solved, error) {
	start := time.Now()
	if agent == "" {
		return task.Solve(ctx, opener, nil, start)
	}
	player, err := task.OpenPlayer(ctx, opener, agent)
	if err != nil {
		return nil, err
	}
	return task.Solve(ctx, opener, &player, start)
}

func writeSolved(w io.Writer, s *task.Solved) {
	fmt.Fprintf(w, "Solved %s without its step limit: %s in %.1f s.\n", plain(s.Game), counted(s.States, "state"), s.Seconds)
	fmt.Fprintf(w, "The figures are for games played to their end, not truncated at max_steps=%d.\n", s.IgnoredMaxSteps)
	decimal.Fprintf(w, "Value by seat:\t%.6f, %s\n", s.Value, within(s.Accuracy))
	if s.Strategy != nil {
		fmt.Fprintf(w, "Strategy:\t%s, in %s\n", counted(s.Strategy.Turns, "turn"), plain(s.Strategy.Out))
	}
	switch {
	case s.Reason != "":
		fmt.Fprintf(w, "Exploitability of %s:\tunbounded: %s\n", plain(s.Agent), s.Reason)
	case s.Exploitability != nil:
		fmt.Fprintf(w, "Exploitability of %s:\t%.6f, %s\n", plain(s.Agent), *s.Exploitability, within(s.AgentAccuracy))
		if len(s.AgentReturn) == 1 {
			decimal.Fprintf(w, "Its expected return:\t%.6f\n", s.AgentReturn[0])
		} else {
			decimal.Fprintf(w, "Its return against a best response:\t%.6f\n", s.AgentReturn)
		}
	}
}

// within rounds an error bound up to one digit.
func within(accuracy float64) string {
	if accuracy < 5e-7 {
		return "exact to the digits shown"
	}
	unit := math.Pow(10, math.Floor(math.Log10(accuracy)))
	return fmt.Sprintf("to within %.1g", math.Ceil(accuracy/unit)*unit)
}
