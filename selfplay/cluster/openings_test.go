package cluster_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/datasets/pdn"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/cluster"
	"github.com/gry/gry/selfplay/league"
	"github.com/gry/gry/train"
)

func TestOpeningsGiveTheLocalResultsOnACluster(t *testing.T) {
	t.Parallel()
	url, g := startServer(t, &server.Options{JetStream: true, MaxPayload: 2048}).ClientURL(), game(t, "checkers")
	c := open(t, cluster.Config{URL: url})
	work(t, cluster.WorkerConfig{URL: url, Workers: 2})
	var set []string // larger than a message
	for i := range 12 * 12 * 8 {
		set = append(set, fmt.Sprintf("W:W%d:B%d,K%d", 21+i%12, 1+i/12%12, 13+i/144))
	}
	file := filepath.Join(t.TempDir(), "set.fen")
	require.NoError(t, pdn.WriteOpenings(file, set))
	seated := players(t, g, "scripted", "random")
	digest := func(dir string) string {
		summary, err := datasets.Verify(t.Context(), dir, only(g))
		require.NoError(t, err)
		return summary.Digest
	}
	playLeague := func(on selfplay.Cluster, openings []string, steps int) string {
		result, err := league.Run(t.Context(), league.Config{
			Game: g, Players: seated, Games: 60, Openings: openings, Opening: steps, LengthenOpening: true, Out: t.TempDir(), Record: true, Cluster: on,
		})
		require.NoError(t, err)
		return digest(result.Dataset)
	}
	for name, run := range map[string]func(selfplay.Cluster) string{
		"league":            func(on selfplay.Cluster) string { return playLeague(on, set, 0) },
		"lengthened league": func(on selfplay.Cluster) string { return playLeague(on, nil, 1) },
		"selfplay": func(on selfplay.Cluster) string {
			cfg := selfplay.Config{Game: g, Players: seated, Episodes: 30, Openings: set, Opening: 2, Out: t.TempDir(), Cluster: on}
			_, err := selfplay.Record(t.Context(), cfg)
			require.NoError(t, err)
			return digest(cfg.Out)
		},
		"train": func(on selfplay.Cluster) string {
			job := train.Job{Game: g, Config: train.DefaultConfig(g, "alphazero"), Out: t.TempDir(), Cluster: on}
			cfg := &job.Config
			cfg.Steps, cfg.Openings, cfg.Network.Hidden, cfg.Evaluation = 1000, file, []int{16}, train.EvaluationConfig{Snapshots: 1}
			cfg.AlphaZero.Games, cfg.AlphaZero.Simulations, cfg.AlphaZero.Minibatch, cfg.AlphaZero.Reuse = 24, 2, 128, 1
			_, err := train.Run(t.Context(), job)
			require.NoError(t, err)
			checkpoint, err := catalog.LoadCheckpoint(job.Out)
			require.NoError(t, err)
			return checkpoint.Network.Digest()
		},
	} {
		assert.Equal(t, run(nil), run(c), name)
	}
}
