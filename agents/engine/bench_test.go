package engine_test

import (
	"flag"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents/engine"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/league"
)

func shipped(b *testing.B, name string, limits env.Limits) (env.Game, *engine.Engine) {
	game, err := draughts.New(name)
	require.NoError(b, err)
	net, err := engine.ShippedNetwork(game)
	require.NoError(b, err)
	e, err := engine.New(game, engine.Config{Network: net, Limits: limits})
	require.NoError(b, err)
	return game, e
}

var (
	moveTime = flag.Duration("move-time", time.Millisecond, "for BenchmarkHeuristics")
	maxGames = flag.Int("games", 1200, "the most of each test of BenchmarkHeuristics")
	elo      = flag.Float64("elo", 20, "the gain that BenchmarkHeuristics tests against none")
)

// BenchmarkHeuristics is an SPRT of the whole search against the search without
// each heuristic. Run it with -benchtime 1x. An llr of 2.94 accepts a gain.
func BenchmarkHeuristics(b *testing.B) {
	for _, name := range []string{"international", "checkers"} {
		for i, heuristic := range engine.Heuristics {
			b.Run(name+"/"+heuristic.Name, func(b *testing.B) {
				game, with := shipped(b, name, env.Limits{})
				_, without := shipped(b, name, env.Limits{})
				without.Drop(i)
				result, err := league.Run(b.Context(), league.Config{
					Game: game, Players: []selfplay.Player{{Name: "with", Agent: with}, {Name: "without", Agent: without}},
					Games: *maxGames, SPRT: &league.SPRT{Elo1: *elo, Alpha: 0.05, Beta: 0.05}, Opening: 6,
					TimeControls: []league.TimeControl{{MoveTime: *moveTime}},
				})
				require.NoError(b, err)
				b.ReportMetric(result.SPRT.LLR, "llr")
				b.ReportMetric(float64(result.SPRT.Games), "games")
				b.ReportMetric(result.Pairs[0].Score, "score")
			})
		}
	}
}

// BenchmarkSearch plays the engine against itself at 10 ms a move.
func BenchmarkSearch(b *testing.B) {
	const limit, margin = 10 * time.Millisecond, 2 * time.Millisecond
	for _, name := range []string{"checkers", "international", "russian", "turkish", "canadian"} {
		b.Run(name, func(b *testing.B) {
			game, agent := shipped(b, name, env.Limits{Time: limit})
			e, nodes, late := env.New(game), 0, 0
			for b.Loop() {
				if e.Done() {
					e.Reset(0)
				}
				d, began := e.Decision(), time.Now()
				require.NoError(b, agent.Act([]*env.Decision{d}))
				if time.Since(began) > limit+margin {
					late++
				}
				nodes += d.Report.Nodes
				_, err := e.Step(d.Action)
				require.NoError(b, err)
			}
			b.ReportMetric(float64(nodes)/b.Elapsed().Seconds(), "nodes/s")
			b.ReportMetric(100*float64(b.N-late)/float64(b.N), "%in-time")
		})
	}
}
