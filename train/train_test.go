package train_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/models"
	"github.com/gry/gry/train"
)

func short(game env.Game, steps int) train.Config {
	cfg := train.DefaultConfig(game)
	cfg.Steps, cfg.Hidden, cfg.FinalGames, cfg.SampleGames = steps, []int{32}, 600, 2
	cfg.PPO.Games, cfg.PPO.Horizon, cfg.PPO.Minibatch = 128, 16, 256
	return cfg
}

func TestPPOLearns(t *testing.T) {
	for game, least := range map[env.Game]float64{toy.Nim(20): 0.97, toy.Race(3, 100): 0.53, toy.Race(1, 100): 0.55} {
		result, err := train.Run(t.Context(), game, short(game, 60_000), t.TempDir(), nil)
		require.NoError(t, err)
		assert.Greater(t, result.Baselines[0].Score, least, game.Spec().Name)
	}
}

func TestPPOLearnsCheckers(t *testing.T) {
	game, err := catalog.Open("checkers")
	require.NoError(t, err)
	result, err := train.Run(t.Context(), game, short(game, 150_000), t.TempDir(), nil)
	require.NoError(t, err)
	assert.Greater(t, result.Baselines[0].ScoreLow, 0.7)
}

func weights(t *testing.T, run string) []byte {
	checkpoint, _, err := rundir.Load(run)
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "weights")
	require.NoError(t, (&models.Checkpoint{Network: checkpoint.Network}).Save(path))
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func TestAFixedNumberOfStepsRepeatsExactly(t *testing.T) {
	game := toy.Race(2, 100)
	var runs [][]byte
	for _, seed := range []uint64{1, 1, 2} {
		cfg, out := short(game, 8000), t.TempDir()
		cfg.Seed = seed
		_, err := train.Run(t.Context(), game, cfg, out, nil)
		require.NoError(t, err)
		runs = append(runs, weights(t, out))
	}
	assert.Equal(t, runs[0], runs[1])
	assert.NotEqual(t, runs[0], runs[2])
}

func TestAnInterruptedRunSavesWhatItLearnt(t *testing.T) {
	game, out := toy.Nim(20), t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	result, err := train.Run(ctx, game, short(game, 1e9), out, func(train.Progress) { cancel() })
	require.ErrorIs(t, err, context.Canceled)
	_, meta, err := rundir.Load(result.Checkpoint)
	require.NoError(t, err)
	assert.Equal(t, 128*16, meta.Steps)
}
