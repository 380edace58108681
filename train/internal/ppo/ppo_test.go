package ppo

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/models"
	"github.com/gry/gry/train/internal/learn"
)

func advantages(steps []step) (all []float32) {
	for _, s := range steps {
		all = append(all, s.advantage)
	}
	return all
}

func TestASeatThatActsTwiceKeepsItsSign(t *testing.T) {
	steps := []step{{seat: 1}, {seat: 0}, {seat: 0, rewards: bySeat{1, -1}, last: true}}
	estimateAdvantages(steps, 0, 1, bySeat{9, 9}, 2, 1, 1)
	assert.Equal(t, []float32{-1, 1, 1}, advantages(steps))
}

func TestASeatThatIsOutGetsItsLastReward(t *testing.T) {
	steps := []step{{seat: 2}, {seat: 0}, {seat: 1, rewards: bySeat{1, 0, -1}, last: true}}
	estimateAdvantages(steps, 0, 1, bySeat{}, 3, 0.5, 1)
	assert.Equal(t, []float32{-0.25, 0.5, 0}, advantages(steps))
}

func TestTruncationBootstrapsAndStopsAtTheEpisodesEnd(t *testing.T) {
	steps := []step{
		{values: bySeat{1}}, {values: bySeat{2}, last: true, beyond: bySeat{4}},
		{values: bySeat{8}, rewards: bySeat{100}}, // the next episode
	}
	estimateAdvantages(steps, 0, 1, bySeat{16}, 1, 1, 0.5)
	assert.Equal(t, []float32{1 + 0.5*2, 2, 108}, advantages(steps))
	assert.InDelta(t, 4, steps[1].targets[0], 0)
}

func TestGamesOfATableDoNotMix(t *testing.T) {
	steps := []step{{}, {}, {rewards: bySeat{1}}, {rewards: bySeat{2}}}
	estimateAdvantages(steps, 0, 2, bySeat{}, 1, 1, 1)
	estimateAdvantages(steps, 1, 2, bySeat{}, 1, 1, 1)
	assert.Equal(t, []float32{1, 2, 1, 2}, advantages(steps))
}

func TestARolloutValuesTruncatedEndsAndNoOthers(t *testing.T) {
	game := toy.Race(2, 7)
	shape := agents.NetworkConfig(game.Spec())
	shape.Hidden = []int{16}
	net, err := models.New(shape, 1)
	require.NoError(t, err)
	rivals := Rivals{Past: func() []env.Agent { return []env.Agent{agents.Random()} }}
	learner, err := New(learn.Setup{Game: game, Net: net}, Config{Games: 8, Horizon: 40, PastShare: 0.5}, rivals)
	require.NoError(t, err)
	table := learner.tables[0]
	require.NoError(t, table.rollOut(rand.New(rand.NewPCG(1, 1))))
	ends := map[bool]int{}
	for _, s := range table.steps {
		if terminated := s.rewards != (bySeat{}); s.last {
			ends[terminated]++
			assert.Equal(t, terminated, s.beyond == bySeat{})
		}
	}
	assert.Len(t, ends, 2)
}

func TestTheLossHasTheGradientThatItReports(t *testing.T) {
	m := minibatch{objective: objective{clip: 0.2, entropy: 0.1, anchor: 0.3, valueWeight: 0.5}}
	m.reset(2)
	out := &models.Output{}
	// The old log-probabilities put the ratio below, inside and above the clip.
	for _, old := range []float32{-0.3, -1.05, -2} {
		for _, advantage := range []float32{-1.5, 0.7} {
			m.inputs.Append(nil, []int32{0, 1, 2})
			m.anchored = append(m.anchored, -2, -0.5, -1.3)
			m.add(&step{seat: 1, choice: 1, logProb: old, targets: bySeat{0.3, -0.6}}, advantage)
			out.LogProbs, out.Values = append(out.LogProbs, -0.7, -1, -2), append(out.Values, 0.1, 0.4)
		}
	}
	loss := func() (float64, *models.Output) {
		out.Probs = nil
		for _, logProb := range out.LogProbs {
			out.Probs = append(out.Probs, float32(math.Exp(float64(logProb))))
		}
		grad := &models.Output{LogProbs: make([]float32, len(out.LogProbs)), Values: make([]float32, len(out.Values))}
		return m.loss(0, len(m.samples), out, grad), grad
	}
	_, grad := loss()
	assert.Equal(t, []float32{-0.6, 0.3}, m.targets[:2], "targets start at the acting seat")
	for _, part := range [][2][]float32{{out.LogProbs, grad.LogProbs}, {out.Values, grad.Values}} {
		for i, x := range part[0] {
			const h = 0.01
			part[0][i] = x + h
			above, _ := loss()
			part[0][i] = x - h
			below, _ := loss()
			part[0][i] = x
			assert.InDelta(t, (above-below)/(2*h), part[1][i], 1e-4)
		}
	}
}
