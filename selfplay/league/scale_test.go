package league_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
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
