package league_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/league"
)

// BenchmarkRatingAMillionGames times a rerun that has nothing to play: it reads
// the games of 200 agents, rates them, and writes the result and the report.
func BenchmarkRatingAMillionGames(b *testing.B) {
	const players = 200
	cfg := league.Config{Game: toy.Race(2, 12), Games: 52, Out: b.TempDir()}
	for i := range players {
		agent := agents.Epsilon(always(i%2), math.Abs(1-2*float64(i)/players))
		cfg.Players = append(cfg.Players, selfplay.Player{Name: fmt.Sprint("racer-", i), Agent: agent})
	}
	_, err := league.Run(b.Context(), cfg)
	require.NoError(b, err)
	for b.Loop() {
		result, err := league.Run(b.Context(), cfg)
		require.NoError(b, err)
		require.Zero(b, result.Played)
		require.NotNil(b, result.Ratings[0].NashWeight)
		b.ReportMetric(float64(result.Games), "games")
	}
}

type thinker time.Duration

func (d thinker) Act(batch []*env.Decision) error {
	time.Sleep(time.Duration(d) * time.Duration(len(batch)))
	return agents.Random().Act(batch)
}

func TestOneSlowAgentLeavesNoWorkerIdle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // on a simulated clock
		took := func(workers int) float64 {
			players := append(slices.Repeat([]env.Agent{agents.Random()}, 57), thinker(time.Second))
			start := time.Now()
			play(t, league.Config{Game: toy.Nim(4), Games: 2, Workers: workers}, players...)
			return time.Since(start).Seconds()
		}
		assert.Greater(t, took(1)/took(2), 1.9)
	})
}
