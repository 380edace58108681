package agents_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/models"
)

func untrained(t *testing.T, game env.Game) *models.Network {
	config := agents.NetworkConfig(game.Spec())
	config.Hidden = []int{16}
	net, err := models.New(config, 1)
	require.NoError(t, err)
	return net
}

func TestTheNetworkAgentTurnsOutputsIntoPolicyAndValuesBySeat(t *testing.T) {
	game := toy.Race(3, 100)
	net, e := untrained(t, game), env.New(game)
	for seed := uint64(0); e.Seat() != 1; seed++ {
		e.Reset(seed)
	}
	var in models.Batch
	var out models.Output
	in.Append(e.Decision().Observation, e.Legal())
	require.NoError(t, net.Evaluate(&in, &out))

	sampling, err := agents.Network(game, net, 1)
	require.NoError(t, err)
	d := act(t, sampling, e)
	assert.InDelta(t, math.Exp(float64(out.LogProbs[0])), d.Policy[0], 1e-6)
	assert.Equal(t, []float32{out.Values[2], out.Values[0], out.Values[1]}, d.Values)

	greedy, err := agents.Network(game, net, 0)
	require.NoError(t, err)
	d = act(t, greedy, e)
	assert.EqualValues(t, slices.Index(out.LogProbs, slices.Max(out.LogProbs)), d.Action)
	assert.EqualValues(t, 1, d.Policy[d.Action])
}

func TestAgentsActAsTheirPoliciesSay(t *testing.T) {
	game := toy.Nim(9)
	greedy, err := agents.Network(game, untrained(t, game), 0)
	require.NoError(t, err)
	sharp, err := agents.Network(game, untrained(t, game), 0.01)
	require.NoError(t, err)
	for _, agent := range []env.Agent{agents.Random(), agents.Epsilon(greedy, 0.3), sharp} {
		const episodes = 5000
		e, shares := env.New(game), make([]float32, 3)
		for seed := range uint64(episodes) {
			e.Reset(seed)
			shares[act(t, agent, e).Action] += 1.0 / episodes
		}
		assert.InDeltaSlice(t, act(t, agent, e).Policy, shares, 0.02)
	}
}

func TestANetworkMustFitItsGame(t *testing.T) {
	net := untrained(t, toy.Nim(9))
	_, err := agents.Network(toy.Nim(5), net, 0)
	assert.ErrorContains(t, err, "takes observations of 11 bytes (10, 1), but nim:stones=5 gives 7 bytes")
	_, err = agents.Network(toy.Race(2, 9), net, 0)
	assert.ErrorContains(t, err, "has 3 actions")
}
