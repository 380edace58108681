package train

import (
	"context"
	"errors"
	"time"

	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/chart"
	"github.com/gry/gry/selfplay"
)

// exact measures agents against perfect play. It is nil where the solver does
// not reach. Nothing of it ever feeds back into the training.
type exact struct {
	*solve.Solution
	// levels holds the exploitability of perfect play and of the baselines.
	levels []chart.Level
}

func newExact(ctx context.Context, game env.Game, mostStates int, baselines []selfplay.Player) (*exact, error) {
	if mostStates == 0 || game.Spec().Players > 2 {
		return nil, nil
	}
	options := solve.Options{MaxStates: mostStates, MaxTime: time.Minute}
	if _, sized := game.(env.Sizer); !sized {
		options.MaxTime = time.Second / 4 // only trying tells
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
