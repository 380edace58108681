package league_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/datasets/pdn"
	"github.com/gry/gry/datasets/subset"
	"github.com/gry/gry/selfplay/league"
)

func TestExportedGamesNameEachColoursTimeControl(t *testing.T) {
	// White moves first, and so has seat 0, which in checkers is usually Black's.
	exported := func(controls ...league.TimeControl) []string {
		result, _ := playTimed(t, league.Config{
			Game: draughtsGame(t, "checkers:max_steps=4"), Players: pairOf(sleeper(time.Second), sleeper(0)), Games: 2,
			Openings: []string{"W:W30:B3"}, TimeControls: controls, Out: t.TempDir(), Record: true,
		})
		games, err := subset.Open(t.Context(), subset.Config{Dirs: []string{result.Dataset}})
		require.NoError(t, err)
		out := filepath.Join(t.TempDir(), "games.pdn")
		_, err = pdn.Export(t.Context(), games, out)
		require.NoError(t, err)
		text, err := os.ReadFile(out)
		require.NoError(t, err)
		texts := strings.Split(string(text), "[Event ")[1:]
		require.Len(t, texts, 2)
		return texts
	}
	for i, game := range exported(league.TimeControl{Base: 100 * ms}, league.TimeControl{Base: time.Minute, Increment: time.Second}) {
		a, b := []string{"White", "Black"}[i], []string{"Black", "White"}[i]
		for _, tag := range []string{a + ` "a"`, "TimeControl" + a + ` "0.1+0"`, "TimeControl" + b + ` "60+1"`, `Termination "time forfeit"`} {
			assert.Contains(t, game, "["+tag+"]\n")
		}
	}
	for _, game := range exported(league.TimeControl{MoveTime: 2 * time.Second}) {
		assert.Contains(t, game, `[TimeControl "2/move"]`)
		assert.NotContains(t, game, "Termination")
	}
}
