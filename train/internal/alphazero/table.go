package alphazero

import (
	"context"
	"slices"

	"github.com/gry/gry/internal/search"
)

// The games of one table are one batch of the network: enough to fill its
// kernels, and few enough for their trees to stay in the cache.
const smallestTable, largestTable = 12, 96

// table is a group of games that are searched side by side. How the games are
// grouped changes none of them.
type table struct {
	searcher  *search.Searcher
	evaluator *search.Network
	games     []*playing
	trees     []*search.Tree
}

func (l *Learner) seatGames() {
	settings := search.Defaults(l.Game.Spec(), l.cfg.Simulations)
	settings.Considered, settings.Noise, settings.Discount = l.cfg.Considered, 1, float32(l.cfg.Discount)
	settings.PriorWeight, settings.ValueWeight = float32(l.cfg.PriorWeight), float32(l.cfg.SearchWeight)
	size := min(max(len(l.games)/(2*l.Workers), smallestTable), largestTable)
	for games := range slices.Chunk(l.games, size) {
		t := &table{games: games, evaluator: search.NewNetwork(l.Game.Spec(), l.Net)}
		t.searcher = search.New(l.Game, t.evaluator, settings)
		for _, g := range games {
			t.trees = append(t.trees, &g.tree)
		}
		l.tables = append(l.tables, t)
	}
}

// step searches and plays one action in every game.
func (t *table) step(ctx context.Context) error {
	if err := t.searcher.Search(ctx, t.trees); err != nil {
		return err
	}
	for _, g := range t.games {
		if err := g.step(t.searcher); err != nil {
			return err
		}
	}
	return nil
}
