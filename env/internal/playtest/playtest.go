// Package playtest holds the checks that the tests of the basketball games share.
package playtest

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/seed"
)

// Play applies actions and outcomes, each of which must be possible, and
// returns the sum of the rewards.
func Play(t testing.TB, game env.Game, state env.State, moves ...env.Action) []float64 {
	t.Helper()
	rewards := make([]float64, game.Spec().Players)
	for i, move := range moves {
		require.Contains(t, choices(state), move, "move %d", i)
		state.Apply(move)
		state.AddRewards(rewards)
	}
	return rewards
}

func choices(state env.State) []env.Action {
	all := state.Legal(nil)
	for _, outcome := range state.Outcomes(nil) {
		all = append(all, outcome.Action)
	}
	return all
}

// Keys checks in random play that a state set from a key looks and plays like
// the key's source. It does nothing for a game that does not fit a key.
func Keys(t testing.TB, game env.Game) {
	t.Helper()
	if states, _ := game.(env.Sizer).Size(); math.IsInf(states, 1) {
		return
	}
	random, state, twin := seed.Rand(1, 0), game.NewState(), game.NewState()
	for range 500 {
		if state.Turn() == env.Nobody {
			state = game.NewState()
		}
		if state.Turn() >= 0 {
			twin.(env.Keyer).SetKey(state.(env.Keyer).Key())
			require.Equal(t, state.(env.Keyer).Key(), twin.(env.Keyer).Key())
			require.Equal(t, view(game, state), view(game, twin))
		}
		moves := choices(state)
		move := moves[random.IntN(len(moves))]
		require.Equal(t, Play(t, game, state, move), Play(t, game, twin, move))
		require.Equal(t, view(game, state), view(game, twin))
	}
}

func view(game env.Game, state env.State) []any {
	observation := make([]byte, game.Spec().ObservationSize())
	state.Observe(0, observation)
	return []any{state.Turn(), observation, state.Outcomes(nil), state.(env.Renderer).Render(env.Spectator)}
}

// Returns plays episodes with an agent for each seat, and returns the mean
// return of seat 0 and its standard error. No episode may be truncated.
func Returns(t testing.TB, game env.Game, episodes int, seats ...env.Agent) (mean, standardError float64) {
	t.Helper()
	e, batch := env.New(game), make([]*env.Decision, 1)
	var sum, squares float64
	for episode := range episodes {
		for e.Reset(env.EpisodeSeed(1, episode)); !e.Done(); {
			batch[0] = e.Decision()
			err := seats[e.Seat()].Act(batch)
			if err == nil {
				_, err = e.Step(batch[0].Action)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		require.False(t, e.Truncated(), "episode %d", episode)
		sum, squares = sum+e.Returns()[0], squares+e.Returns()[0]*e.Returns()[0]
	}
	n := float64(episodes)
	return sum / n, math.Sqrt(max(squares/n-sum*sum/n/n, 0) / n)
}

// Bench times random play in a batch, as gry bench does. An iteration is a step.
func Bench(b *testing.B, game env.Game) {
	const size = 64
	batch, err := env.NewBatch(game, size)
	require.NoError(b, err)
	buffers, actions, source := batch.NewBuffers(), make([]env.Action, size), seed.Stream(1, seed.Seats)
	require.NoError(b, batch.Reset(1, buffers))
	b.ReportAllocs()
	b.ResetTimer()
	for steps := 0; steps < b.N; steps += size {
		for i := range actions {
			legal := batch.Legal(i)
			actions[i] = legal[source.Uint64()>>32*uint64(len(legal))>>32]
		}
		if err := batch.Step(actions, buffers); err != nil {
			b.Fatal(err)
		}
	}
}
