package alphazero

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/search"
	"github.com/gry/gry/train/internal/learn"
)

func TestValueTargetsTakeLaterSurprisesBySeatAndStopAtAnEpisodesEnd(t *testing.T) {
	var s stretch
	for _, step := range []struct {
		seat                 int
		before, value, faith float32 // the values are seat 0's
	}{
		{0, 0, 0.1, 1},
		{0, 0.1, 0.2, 0.5}, // acts again, and not with its best action
		{1, 0.2, 1, 0},     // ends the episode
		{0, 0, -0.4, 1},    // the stretch ends here
	} {
		d := &env.Decision{Seat: step.seat, Observation: []byte{0}, Legal: []env.Action{0}, Policy: []float32{1}, Values: make([]float32, 2)}
		found := &search.Result{Before: [env.MaxPlayers]float32{step.before, -step.before}, Value: [env.MaxPlayers]float32{step.value, -step.value}}
		s.add(d, found).faith = step.faith
	}
	var rows learn.Examples
	s.appendTo(&rows, Config{Lambda: 0.5, Discount: 1})
	// Each row starts with the value of the seat that acts.
	assert.InDeltaSlice(t, []float32{0.25, -0.25, 0.4, -0.4, -1, 1, -0.4, 0.4}, rows.Values, 1e-6)
}
