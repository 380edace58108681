package alphazero_test

import (
	"flag"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	agentcatalog "github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/models"
	"github.com/gry/gry/train"
	"github.com/gry/gry/train/internal/alphazero"
	"github.com/gry/gry/train/internal/learn"
)

var trained = flag.String("network", "", "a run on checkers, whose deeper searches make the benchmark realistic")

// BenchmarkSelfPlay runs iterations of checkers with no gradient steps.
func BenchmarkSelfPlay(b *testing.B) {
	game, err := catalog.Open("checkers")
	require.NoError(b, err)
	cfg, shape := train.DefaultConfig(game, "alphazero"), agents.NetworkConfig(game.Spec())
	cfg.AlphaZero.Reuse, shape.Hidden = 0, cfg.Network.Hidden
	net, err := models.New(shape, 0)
	if *trained != "" {
		net, err = agentcatalog.LoadNetwork(*trained, game.Spec(), nil)
	}
	require.NoError(b, err)
	setup := learn.Setup{Game: game, Net: net, Workers: runtime.GOMAXPROCS(0)}
	learner, err := alphazero.New(setup, alphazero.Config(cfg.AlphaZero), alphazero.Folders{})
	require.NoError(b, err)
	steps := 0
	for b.Loop() {
		report, err := learner.Iterate(b.Context(), 0, 0)
		require.NoError(b, err)
		steps += report.Steps
	}
	b.ReportMetric(float64(steps)/b.Elapsed().Seconds(), "steps/s")
}
