package league

import (
	"context"
	"slices"

	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/league/internal/store"
)

func (cfg Config) measuresEndgames() bool { return cfg.Tablebase != nil && cfg.Endgames > 0 }

func (cfg Config) lacksEndgames(e store.Entrant) bool {
	return cfg.measuresEndgames() && e.Endgames == nil
}

// resizeEndgames drops the figures of a sample of another size, so that all compare.
func (cfg Config) resizeEndgames(settings *store.Settings) {
	if cfg.measuresEndgames() && cfg.Endgames != settings.EndgameSize {
		settings.EndgameSize = cfg.Endgames
		for i := range settings.Entrants {
			settings.Entrants[i].Endgames = nil
		}
	}
}

// measureEndgames fills in, and stores, the figure of each available agent that lacks one.
func (t *tournament) measureEndgames(ctx context.Context) error {
	entrant := func(p selfplay.Player) *store.Entrant {
		return &t.folder.Entrants[slices.IndexFunc(t.folder.Entrants, func(e store.Entrant) bool { return e.ID == p.ID })]
	}
	players := slices.DeleteFunc(slices.Clone(t.players), func(p selfplay.Player) bool { return !t.lacksEndgames(*entrant(p)) })
	if len(players) == 0 {
		return nil
	}
	sample, err := SampleEndgames(ctx, t.Tablebase, t.Endgames)
	if err != nil {
		return err
	}
	if sample.Len() == 0 {
		t.warn("no endgames are measured: the tablebase has too few in which a move loses the result")
		return nil
	}
	test, played := endgameTest{game: t.Game, margin: t.folder.Margin(), workers: t.Workers}, 0
	if t.EndgameProgress != nil {
		test.progress = func(more int) {
			played += more
			t.EndgameProgress(played, len(players)*sample.Len())
		}
	}
	for _, player := range players {
		e := entrant(player)
		test.player, test.control = player, controlOf(*e)
		if e.Endgames, err = sample.count(ctx, test); err != nil {
			return err
		}
		if err := t.folder.Save(); err != nil {
			return err
		}
	}
	return nil
}
