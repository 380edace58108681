package train

import (
	"context"
	"slices"

	"github.com/gry/gry/datasets/pdn"
	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/internal/input"
)

func (r *run) readOpenings(ctx context.Context) ([]string, error) {
	if r.Config.Openings == "" {
		return nil, nil
	}
	return pdn.ReadOpenings(ctx, r.Game, r.Config.Openings)
}

// checkSameOpenings reads no file if the path is the run's own: the checkpoint has the positions.
func (r *run) checkSameOpenings(ctx context.Context, saved savedRun) error {
	if r.Config.Openings == saved.config.Openings {
		return nil
	}
	given, err := r.readOpenings(ctx)
	if err == nil && !slices.Equal(given, saved.state.Openings) {
		return input.Errorf("the run has %s, and cannot resume with a different set of %d; start a new run from it with --init", decimal.Count(len(saved.state.Openings), "opening"), len(given))
	}
	return err
}
