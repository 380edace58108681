package selfplay

import (
	"cmp"
	"context"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/selfplay/internal/actor"
)

// recorded sums up what the dataset already holds, and adds it to distinct. It refuses
// the games of a league, a trainer or an import, whose header may well be the same.
func (cfg Config) recorded(ctx context.Context, writer *datasets.Writer, distinct *datasets.DistinctCounter) (t totals, err error) {
	held, names := writer.Summary().Episodes, writer.Header().Agents
	if held > cfg.Episodes {
		return t, input.Errorf("%s already holds %d episodes, which is more than %d; ask for the total that it is to hold", cfg.Out, held, cfg.Episodes)
	}
	if held == 0 {
		return t, nil
	}
	reader, err := datasets.Open(cfg.Out)
	if err != nil {
		return t, err
	}
	starts := cfg.openings().Starts
	for e, err := range reader.Episodes() {
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return t, err
		}
		ours := e.Seed == env.EpisodeSeed(cfg.Seed, e.Index)
		for seat := range e.Returns {
			ours = ours && e.Agent(seat) == names[seat%len(names)]
		}
		switch {
		case !ours:
			return t, input.Errorf("cannot add to %s: its episode %d does not come from self-play with these agents and seed", cfg.Out, e.Index)
		case e.Start != starts.At(e.Index):
			return t, input.Errorf("cannot add to %s: its episode %d starts at another position; give the openings that began the dataset, if any", cfg.Out, e.Index)
		case e.Opening != min(cfg.Opening, len(e.Steps)):
			return t, input.Errorf("cannot add to %s: its episode %d has an opening of %s, not %d", cfg.Out, e.Index, decimal.Count(e.Opening, "random step"), cfg.Opening)
		}
		distinct.Add(e.Fingerprint())
		t = t.plus([]actor.Outcome{{Returns: e.Returns, Steps: len(e.Steps), Truncated: e.End == datasets.Truncated}})
	}
	return t, nil
}
