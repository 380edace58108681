package agents_test

import (
	"context"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/toy"
)

func act(t *testing.T, agent env.Agent, e *env.Env) *env.Decision {
	d := e.Decision()
	require.NoError(t, agent.Act([]*env.Decision{d}))
	return d
}

// minimax is the search without pruning: the value for seat after action.
func minimax(parent env.State, action env.Action, seat, depth, ply int) float64 {
	state := parent.Clone().(agents.Searchable)
	state.Apply(action)
	if state.Turn() == env.Nobody {
		rewards := make([]float64, 2)
		state.AddRewards(rewards)
		return rewards[seat] * float64(1_000_000-ply)
	}
	if !state.MidMove() {
		depth--
	}
	var values []float64
	for _, next := range state.Legal(nil) {
		if depth > 0 || state.MidMove() || state.Captures(next) {
			values = append(values, minimax(state, next, seat, depth, ply+1))
		} else {
			values = append(values, float64(state.Estimate(seat)))
		}
	}
	if state.Turn() == seat {
		return slices.Max(values)
	}
	return slices.Min(values)
}

func TestAlphaBetaPicksExactlyTheBestActionsOfPlainMinimax(t *testing.T) {
	for name, depth := range map[string]int{"checkers": 3, "russian": 2, "checkers:capture=huff,huff=opponent-choice,rows=2": 2} {
		game, err := draughts.New(name)
		require.NoError(t, err)
		agent, err := agents.AlphaBeta(game, depth)
		require.NoError(t, err)
		e := env.New(game)
		for seed := range uint64(3) {
			for e.Reset(seed); !e.Done() && e.Steps() < 80; {
				d := act(t, agent, e)
				values, best := make([]float64, len(d.Legal)), math.Inf(-1)
				for i, action := range d.Legal {
					values[i] = minimax(e.State(), action, d.Seat, depth, 0)
					best = max(best, values[i])
				}
				for i := range d.Legal {
					require.Equal(t, values[i] == best, d.Policy[i] > 0, "%s at %s", name, e.State().(*draughts.State).FEN())
				}
				_, err := e.Step(act(t, agents.Random(), e).Action)
				require.NoError(t, err)
			}
		}
	}
}

func TestDepthOneSeesTheCaptureThatWouldFollow(t *testing.T) {
	// 14-18 loses the man to 23x14, and 14-17 does not.
	game, err := draughts.New(`checkers:fen="B:W23:B14"`)
	require.NoError(t, err)
	agent, err := agents.AlphaBeta(game, 1)
	require.NoError(t, err)
	e := env.New(game)
	safe, err := e.State().(*draughts.State).ParseMove("14-17")
	require.NoError(t, err)
	d := act(t, agent, e)
	assert.Equal(t, safe.Actions[0], d.Action)
	assert.ElementsMatch(t, []float32{0, 1}, d.Policy)
}

func TestAlphaBetaBreaksTiesAtRandom(t *testing.T) {
	game, err := draughts.New("checkers")
	require.NoError(t, err)
	agent, err := agents.Scripted(game)
	require.NoError(t, err)
	e, first := env.New(game), map[env.Action]bool{}
	for seed := range uint64(30) {
		e.Reset(seed)
		first[act(t, agent, e).Action] = true
	}
	assert.Greater(t, len(first), 1)
}

func TestSearchRefusesOtherGames(t *testing.T) {
	_, err := agents.AlphaBeta(toy.Nim(3), 2)
	assert.ErrorContains(t, err, "cannot play nim")
	_, err = agents.Scripted(toy.Nim(3))
	assert.ErrorContains(t, err, "no scripted player")
}

func TestADeepSearchStopsWhenItsAnswerIsNotWanted(t *testing.T) {
	game, err := draughts.New("international")
	require.NoError(t, err)
	agent, err := agents.AlphaBeta(game, agents.MaxDepth)
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	d := env.New(game).Decision()
	d.Context = ctx
	assert.ErrorIs(t, agent.Act([]*env.Decision{d}), context.DeadlineExceeded)
}
