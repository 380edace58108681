package openings_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/datasets/pdn"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/openings"
)

func config(t *testing.T, name string, count int) openings.Config {
	game, err := draughts.New(name)
	require.NoError(t, err)
	judge, err := agents.AlphaBeta(game, 2)
	require.NoError(t, err)
	return openings.Config{Game: game, Judge: selfplay.Player{Name: "judge", Agent: judge}, Count: count, Workers: 1}
}

func generate(t *testing.T, cfg openings.Config) []string {
	set, err := openings.Generate(t.Context(), cfg)
	require.NoError(t, err)
	return set.Positions
}

func TestASetIsDistinctAndReadsBackUnderAnyRules(t *testing.T) {
	for _, preset := range draughts.Family().Presets {
		cfg := config(t, preset.Name, 10)
		positions := generate(t, cfg)
		assert.Len(t, slices.Compact(slices.Sorted(slices.Values(positions))), 10, preset.Name)
		for _, name := range []string{"set.fen", "set.pdn"} {
			path := filepath.Join(t.TempDir(), name)
			require.NoError(t, pdn.WriteOpenings(path, positions))
			read, err := pdn.ReadOpenings(t.Context(), cfg.Game, path)
			require.NoError(t, err)
			assert.Equal(t, positions, read, preset.Name)
		}
	}
}

func TestASetFollowsFromTheSeedAlone(t *testing.T) {
	cfg := config(t, "checkers", 30)
	one := generate(t, cfg)
	cfg.Workers = 5
	assert.Equal(t, one, generate(t, cfg))
	cfg.Seed++
	assert.NotEqual(t, one, generate(t, cfg))
}

func TestLopsidedRulesHaveNoBalancedOpening(t *testing.T) {
	_, err := openings.Generate(t.Context(), config(t, `checkers:fen="B:W29-32:B1-12"`, 5))
	assert.ErrorContains(t, err, "only 0 of")
}
