package task

import (
	"context"
	"fmt"
	"time"

	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/selfplay"
)

// Solved is a game's exact value, and an agent's exploitability.
type Solved struct {
	Game     string    `json:"game"`
	Value    []float64 `json:"value"`
	Accuracy float64   `json:"accuracy"`
	// IgnoredMaxSteps is the step limit of Game. Every figure is for play without it.
	IgnoredMaxSteps int     `json:"ignored_max_steps"`
	States          int     `json:"states"`
	Seconds         float64 `json:"seconds"`
	Agent           string  `json:"agent,omitempty"`
	// Exploitability is null without an agent, and when Reason says why.
	Exploitability *float64  `json:"exploitability"`
	Reason         string    `json:"reason,omitempty"`
	AgentReturn    []float64 `json:"agent_return,omitempty"`
	AgentAccuracy  float64   `json:"agent_accuracy,omitempty"`
}

// Solve solves the opener's game, and measures player unless that is nil. start
// is from before the player was opened, because opening optimal solves the game.
func Solve(ctx context.Context, opener *catalog.Opener, player *selfplay.Player, start time.Time) (*Solved, error) {
	spec := opener.Game.Spec()
	if err := solve.CheckExploitability(spec); player != nil && err != nil {
		return nil, err
	}
	solution, err := opener.Solution(ctx)
	if err != nil {
		return nil, err
	}
	result := &Solved{Game: spec.Name, Value: solution.Value, Accuracy: solution.Accuracy, IgnoredMaxSteps: spec.MaxSteps, States: solution.States}
	if player != nil {
		e, err := solution.Exploitability(ctx, player.Agent)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", player.Name, err)
		}
		result.Agent, result.Reason, result.AgentReturn, result.AgentAccuracy = player.Name, e.Unbounded, e.Returns, e.Accuracy
		if e.Unbounded == "" {
			result.Exploitability = &e.Exploitability
		}
	}
	result.Seconds = time.Since(start).Seconds()
	return result, nil
}
