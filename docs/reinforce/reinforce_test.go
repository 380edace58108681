package main

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agentcatalog "github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/train"
)

func TestItLearnsAndResumesExactly(t *testing.T) {
	game, err := catalog.Open("checkers")
	require.NoError(t, err)
	var digests []string
	for _, interrupted := range []bool{false, true} {
		out := t.TempDir()
		run := func(ctx context.Context, progress func(train.Progress)) (*train.Result, error) {
			job := newJob(game, out)
			job.Config.Steps, job.Config.Network.Hidden, job.Progress = 150_000, []int{32}, progress
			job.Config.Evaluation = train.EvaluationConfig{Snapshots: 2, FinalGames: 100}
			return train.Run(ctx, job)
		}
		if interrupted {
			ctx, cancel := context.WithCancel(t.Context())
			_, err := run(ctx, func(train.Progress) { cancel() })
			require.ErrorIs(t, err, context.Canceled)
		}
		result, err := run(t.Context(), nil)
		require.NoError(t, err)
		assert.Greater(t, result.Baselines[0].ScoreLow, 0.6)
		metrics, err := os.ReadFile(filepath.Join(out, "metrics.jsonl"))
		require.NoError(t, err)
		assert.Contains(t, string(metrics), `"advantage"`)
		net, err := agentcatalog.LoadNetwork(out, game, nil)
		require.NoError(t, err)
		digests = append(digests, net.Digest())
	}
	assert.Equal(t, digests[0], digests[1])
}
