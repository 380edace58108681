package selfplay_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/selfplay"
)

func TestAResumedRunEqualsAnUnbrokenOne(t *testing.T) {
	player := selfplay.Player{Name: "old/place", ID: "content", Agent: random.Agent}
	whole := config(t, 3000, 2, player)
	want, err := selfplay.Record(t.Context(), whole)
	require.NoError(t, err)

	cfg := config(t, 2000, 1, player)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	cfg.Resume, cfg.Progress = true, func(int, int) { interrupt() }
	got, err := selfplay.Record(ctx, cfg)
	require.ErrorIs(t, err, context.Canceled)
	require.Less(t, got.Episodes, 2000)

	moved := player
	moved.Name = "new/place"
	cfg.Players, cfg.Workers, cfg.Progress = []selfplay.Player{moved}, 3, nil
	for _, cfg.Episodes = range []int{2000, 3000, 3000} {
		before := got.Episodes
		got, err = selfplay.Record(t.Context(), cfg)
		require.NoError(t, err)
		assert.Equal(t, []int{before, cfg.Episodes}, []int{got.Resumed, got.Episodes})
	}
	cfg.Players, got.Resumed = whole.Players, 0
	summary := verify(t, cfg, got)
	assert.Equal(t, verify(t, whole, want).Digest, summary.Digest)
	assert.False(t, summary.Unfinished)
}

func TestResumeRefusesAnotherRun(t *testing.T) {
	cfg := config(t, 5, 1, selfplay.Player{Name: "net", ID: "weights 1", Agent: random.Agent})
	result, err := selfplay.Record(t.Context(), cfg)
	require.NoError(t, err)
	for want, change := range map[string]func(*selfplay.Config){
		"already in use":       func(c *selfplay.Config) { c.Resume = false },
		"its seed is 7, not 8": func(c *selfplay.Config) { c.Seed = 8 },
		"cannot add to":        func(c *selfplay.Config) { c.Game = toy.Race(2, 10) },
		`not "random"`:         func(c *selfplay.Config) { c.Players = []selfplay.Player{random} },
		`"net" has changed`: func(c *selfplay.Config) {
			c.Players = []selfplay.Player{{Name: "net", ID: "weights 2", Agent: random.Agent}}
		},
		"already holds 5": func(c *selfplay.Config) { c.Episodes = 4 },
	} {
		other := cfg
		other.Resume, other.Episodes = true, 9
		change(&other)
		_, err := selfplay.Record(t.Context(), other)
		require.ErrorContains(t, err, want)
		assert.True(t, input.Caused(err))
		assert.False(t, verify(t, cfg, result).Unfinished)
	}

	reader, err := datasets.Open(cfg.Out)
	require.NoError(t, err)
	w, err := datasets.Append(cfg.Out, reader.Header())
	require.NoError(t, err)
	for e, err := range reader.Episodes() {
		require.NoError(t, err)
		require.NoError(t, w.Write(e))
	}
	require.NoError(t, w.Finish())
	cfg.Resume, cfg.Episodes = true, 20
	_, err = selfplay.Record(t.Context(), cfg)
	assert.ErrorContains(t, err, "episode 5 does not come from self-play")
}
