package workspace

import (
	"context"
	"fmt"

	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/env/draughts"
)

// Tablebase opens the game's tablebase of the most pieces, if there is any.
// It also says why others of the same play cannot be used.
func (w *Workspace) Tablebase(ctx context.Context, game *draughts.Game) (best *tablebase.Tablebase, path string, warnings []string) {
	contents, _ := w.Scan(ctx) // the caller looks at ctx
	for _, name := range contents.tablebases {
		t, err := w.openTablebase(name, game)
		if err != nil {
			warnings = append(warnings, w.Relative(fmt.Sprintf("the tablebase %s is not used: %v", name, err)))
		} else if t != nil && (best == nil || t.Pieces() > best.Pieces()) {
			best, path = t, name
		}
	}
	return best, path, warnings
}

// openTablebase returns nil for the tables of another game.
func (w *Workspace) openTablebase(name string, game *draughts.Game) (*tablebase.Tablebase, error) {
	dir, err := w.Resolve(name)
	if err != nil {
		return nil, err
	}
	built, err := tablebase.GameOf(dir)
	if err != nil || !built.SamePlay(game) {
		return nil, err
	}
	return tablebase.Open(dir, game)
}
