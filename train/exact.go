package train

import (
	"context"
	"errors"

	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/chart"
	"github.com/gry/gry/selfplay"
)

// The solver is limited by work, not by time, so that whether a run is measured
// and sharpened depends on the game alone. A billion operations take about a second.
const (
	maxSolverWork = 50e9
	// Without an env.Sizer only trying tells, and every run of a large game pays
	// for that. The example in docs/pig needs about 500 million.
	maxUnsizedSolverWork = 700e6
)

// exact measures agents against perfect play. It is nil where the solver does
// not reach. Only sharpening feeds it back into the network.
type exact struct {
	*solve.Solution
	// levels holds the exploitability of perfect play and of the baselines.
	levels []chart.Level
}

func newExact(ctx context.Context, game env.Game, maxStates int, baselines []selfplay.Player) (*exact, error) {
	if maxStates == 0 || game.Spec().Players > 2 {
		return nil, nil
	}
	options := solve.Options{MaxStates: maxStates, MaxWork: maxSolverWork}
	if _, sized := game.(env.Sizer); !sized {
		options.MaxWork = maxUnsizedSolverWork
	}
	solution, err := solve.Solve(ctx, game, options)
	if errors.Is(err, solve.ErrTooLarge) || errors.Is(err, solve.ErrUnsolvable) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	e := &exact{solution, []chart.Level{{Name: "perfect play"}}}
	for _, baseline := range baselines {
		// A baseline that states no probabilities just has no level.
		if level, err := e.exploitability(ctx, baseline.Agent); err == nil && level != nil {
			e.levels = append(e.levels, chart.Level{Name: baseline.Name, Value: *level})
		}
	}
	return e, ctx.Err()
}

// exploitability returns nil where it is unknown or unbounded.
func (e *exact) exploitability(ctx context.Context, agent env.Agent) (*float64, error) {
	if e == nil {
		return nil, nil
	}
	result, err := e.Exploitability(ctx, agent)
	if err != nil || result.Unbounded != "" {
		return nil, err
	}
	return &result.Exploitability, nil
}
