package main

import (
	"go/build"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/env/envtest"
)

func TestPigKeepsTheContracts(t *testing.T) { envtest.Run(t, newPig(50)) }

// At a target of 2, any roll but a one wins: the first seat does so 6 times in 7.
func TestTheSmallestPigHasItsKnownValue(t *testing.T) {
	solution, err := solve.Solve(t.Context(), newPig(2), solve.Options{})
	require.NoError(t, err)
	assert.InDelta(t, 5.0/7, solution.Value[0], 1e-6)
}

func TestTheNetworkComesNearerToPerfectPlayThanTheBaselines(t *testing.T) {
	result, err := study(t.Context(), newPig(20), 200_000, t.TempDir(), io.Discard)
	require.NoError(t, err)
	distance := map[string]float64{}
	for _, rating := range result.Ratings {
		distance[rating.Agent] = *rating.Exploitability
	}
	assert.InDelta(t, 0, distance["optimal"], 1e-5)
	assert.IsIncreasing(t, []float64{distance["network"], distance["scripted"], distance["random"]})
}

func TestOnlyThePublicAPIIsUsed(t *testing.T) {
	example, err := build.ImportDir(".", 0)
	require.NoError(t, err)
	for _, path := range example.Imports {
		assert.NotContains(t, path, "/internal")
	}
}
