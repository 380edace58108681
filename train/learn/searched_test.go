package learn_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gry/gry/env"
	"github.com/gry/gry/selfplay/rollout"
	"github.com/gry/gry/train/learn"
)

func TestValueTargetsTakeLaterTDErrorsBySeatAndStopAtAnEpisodesEnd(t *testing.T) {
	var segment rollout.Segment
	for _, step := range []struct {
		seat                        int
		initial, value, probability float32 // the values are seat 0's
		last                        bool
	}{
		{0, 0, 0.1, 0.5, false},
		{0, 0.1, 0.2, 0.25, false}, // acts again, and not with its best action
		{1, 0.2, 1, 0.5, true},
		{0, 0, -0.4, 0.5, false}, // the segment ends here
	} {
		segment.Inputs.Append([]byte{0}, []env.Action{0, 1, 2})
		segment.Steps = append(segment.Steps, rollout.Step{
			Seat: step.seat, Policy: []float32{0.5, 0.25, 0.25}, Probability: step.probability,
			Values: rollout.Values{step.value, -step.value}, Extras: []float32{step.initial, -step.initial}, Last: step.last,
		})
	}
	var rows learn.Examples
	rows.AddSearched(&env.Spec{Players: 2}, &segment, 0.5)
	// Each row starts with the value of the seat that acts.
	assert.InDeltaSlice(t, []float32{0.25, -0.25, 0.4, -0.4, -1, 1, -0.4, 0.4}, rows.Values, 1e-6)

	// With hidden information only a seat's own later steps count.
	rows.Reset()
	rows.AddSearched(&env.Spec{Players: 2, Hidden: env.HiddenMore}, &segment, 0.5)
	assert.InDeltaSlice(t, []float32{0.15, -0.15, 0.2, -0.2, -1, 1, -0.4, 0.4}, rows.Values, 1e-6)
}
