package nnue

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gry/gry/selfplay/rollout"
)

func searched(seat int, value, quiet float32) rollout.Step {
	return rollout.Step{Seat: seat, Values: rollout.Values{value, -value}, Probability: 1, Extras: []float32{quiet}}
}

func TestTargetsAreLambdaReturnsForTheSideToMove(t *testing.T) {
	random := searched(0, 0.5, 1)
	random.Probability = 0
	steps := []rollout.Step{
		searched(1, 0, 1),
		random,
		searched(1, -1, 1),
		searched(0, 0.25, 0),
		{Seat: 0, Probability: 1, Last: true, Rewards: rollout.Values{1, -1}}, // a forced second jump
		searched(0, 0.5, 1),
	}
	assert.Equal(t, map[int]float32{
		5: 0.25,     // the horizon: γ·v
		2: 0.203125, // −γ·(−1 + γ·(0.25 + γ·1)/2)/2
		1: 0.25,     // what follows a random action is cut off
		0: -0.0625,  // −γ·(0 + 0.25)/2
	}, maps.Collect(targets(steps, 0.5, 0.5)))
}

func TestAPositionUnpacksAsItWasAdded(t *testing.T) {
	p, inputs, got := positions{stride: 2}, []byte{1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 1}, make([]byte, 16)
	p.add(make([]byte, len(inputs)), 1)
	p.add(inputs, -0.25)
	assert.Equal(t, 2, p.Len())
	assert.Equal(t, float32(-0.25), unpack(got, p.record(1)))
	assert.Equal(t, append(inputs, 0, 0, 0, 0, 0), got)
}
