package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/spf13/cobra"

	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/cmd/internal/task"
	"github.com/gry/gry/env"
)

func (a *app) solveCommand() *cobra.Command {
	var agent string
	c := a.gameCommand("solve", "Compute a game's exact value, and an agent's exploitability",
		"  gry solve troniki --agent scripted", func(ctx context.Context, game env.Game) error {
			bar := a.newProgress()
			result, err := solveGame(ctx, a.opener(game, bar), agent)
			bar.close()
			if err != nil {
				return err
			}
			return a.print(result, func(w io.Writer) { writeSolved(w, result) })
		})
	c.Flags().StringVar(&agent, "agent", "", "an agent whose exploitability to compute")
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
	fmt.Fprintf(w, "Solved %s without its step limit: %s states in %.1f s.\n", plain(s.Game), grouped(s.States), s.Seconds)
	fmt.Fprintf(w, "The figures are for games played to their end, not truncated at max_steps=%d.\n", s.IgnoredMaxSteps)
	fmt.Fprintf(w, "Value by seat:\t%.6f, %s\n", s.Value, within(s.Accuracy))
	switch {
	case s.Reason != "":
		fmt.Fprintf(w, "Exploitability of %s:\tunbounded: %s\n", plain(s.Agent), s.Reason)
	case s.Exploitability != nil:
		fmt.Fprintf(w, "Exploitability of %s:\t%.6f, %s\n", plain(s.Agent), *s.Exploitability, within(s.AgentAccuracy))
		if len(s.AgentReturn) == 1 {
			fmt.Fprintf(w, "Its expected return:\t%.6f\n", s.AgentReturn[0])
		} else {
			fmt.Fprintf(w, "Its return against a best response:\t%.6f\n", s.AgentReturn)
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
