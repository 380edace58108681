package cluster_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/cluster"
	"github.com/gry/gry/train"
)

func TestTheEngineTrainsAndPlaysOnAClusterAsHere(t *testing.T) {
	t.Parallel()
	c, g := listen(t), game(t, "checkers")
	work(t, cluster.WorkerConfig{URL: c.URL(), Workers: 2})
	trainOn := func(on selfplay.Cluster) (run, digest string) {
		job := train.Job{Game: g, Config: train.DefaultConfig(g, "nnue"), Out: t.TempDir(), Cluster: on}
		cfg := &job.Config
		cfg.Steps, cfg.Network.Hidden, cfg.Evaluation = 4000, []int{16}, train.EvaluationConfig{Snapshots: 1}
		cfg.NNUE.Games, cfg.NNUE.Horizon, cfg.NNUE.Nodes, cfg.NNUE.QuietLimit, cfg.NNUE.Minibatch = 24, 32, 20, 4, 128
		_, err := train.Run(t.Context(), job)
		require.NoError(t, err)
		checkpoint, err := catalog.LoadCheckpoint(job.Out)
		require.NoError(t, err)
		return job.Out, checkpoint.Network.Digest()
	}
	run, here := trainOn(nil)
	_, there := trainOn(c)
	assert.Equal(t, here, there)

	for _, other := range []string{"engine:depth=2", "engine:net=none,nodes=50"} {
		assertRecordsAsHere(t, c, g, 4, players(t, g, run+":nodes=50,epsilon=0.1", other))
	}
}
