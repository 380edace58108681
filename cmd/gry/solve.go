package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/spf13/cobra"

	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
)

type solved struct {
	Game     string    `json:"game"`
	Value    []float64 `json:"value"`
	Accuracy float64   `json:"accuracy"`
	States   int       `json:"states"`
	Seconds  float64   `json:"seconds"`
	Agent    string    `json:"agent,omitempty"`
	// Exploitability is null without an agent, and when Reason says why.
	Exploitability *float64  `json:"exploitability"`
	Reason         string    `json:"reason,omitempty"`
	AgentReturn    []float64 `json:"agent_return,omitempty"`
	AgentAccuracy  float64   `json:"agent_accuracy,omitempty"`
}

func (a *app) solveCommand() *cobra.Command {
	var agent string
	c := a.gameCommand("solve", "Compute a game's exact value, and an agent's distance from best play",
		"  gry solve troniki --agent scripted", func(ctx context.Context, game env.Game) error {
			bar := a.newProgress()
			result, err := a.solve(ctx, game, agent, bar)
			bar.close()
			if err != nil {
				return err
			}
			return a.print(result, result.write)
		})
	c.Flags().StringVar(&agent, "agent", "", "an agent whose exploitability to compute")
	return c
}

func (a *app) solve(ctx context.Context, game env.Game, agentName string, bar *progress) (*solved, error) {
	start, spec, opener := time.Now(), game.Spec(), a.opener(game, bar)
	var agent env.Agent
	var err error
	// What is wrong with the agent is told before the long work.
	if agentName != "" {
		if spec.Players > 2 {
			return nil, input.Errorf("exploitability needs one or two seats, and %s has %d", spec.Name, spec.Players)
		}
		if agent, err = opener.Open(ctx, agentName); err != nil {
			return nil, err
		}
	}
	solution, err := opener.Solution(ctx)
	if err != nil {
		return nil, err
	}
	result := &solved{Game: spec.Name, Value: solution.Value, Accuracy: solution.Accuracy, States: solution.States, Agent: agentName}
	if agent != nil {
		var e solve.Exploitation
		if e, err = solution.Exploitability(ctx, agent); err != nil {
			return nil, fmt.Errorf("%s: %w", agentName, err)
		}
		result.Reason, result.AgentReturn, result.AgentAccuracy = e.Unbounded, e.Returns, e.Accuracy
		if e.Unbounded == "" {
			result.Exploitability = &e.Exploitability
		}
	}
	result.Seconds = time.Since(start).Seconds()
	return result, nil
}

func (s *solved) write(w io.Writer) {
	fmt.Fprintf(w, "Solved %s: %s states in %.1f s.\n", plain(s.Game), grouped(s.States), s.Seconds)
	fmt.Fprintf(w, "Value by seat:\t%.6f, %s\n", s.Value, within(s.Accuracy))
	switch {
	case s.Reason != "":
		fmt.Fprintf(w, "Exploitability of %s:\tunbounded: %s\n", plain(s.Agent), s.Reason)
	case s.Exploitability != nil:
		fmt.Fprintf(w, "Exploitability of %s:\t%.6f, %s\n", plain(s.Agent), *s.Exploitability, within(s.AgentAccuracy))
		if len(s.AgentReturn) == 1 {
			fmt.Fprintf(w, "Its expected return:\t%.6f\n", s.AgentReturn[0])
		} else {
			fmt.Fprintf(w, "Its return against a best reply:\t%.6f\n", s.AgentReturn)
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
