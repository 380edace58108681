package ppo

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/models"
	"github.com/gry/gry/selfplay/rollout"
	"github.com/gry/gry/train/learn"
)

type values = rollout.Values

func estimated(players int, discount, lambda float32, steps ...rollout.Step) (advantages []float32, samples []sample) {
	samples = make([]sample, len(steps))
	for i := range steps {
		samples[i] = sample{step: &steps[i], values: steps[i].Values}
	}
	estimateAdvantages(samples, players, discount, lambda)
	for _, s := range samples {
		advantages = append(advantages, s.advantage)
	}
	return advantages, samples
}

func TestASeatThatActsTwiceKeepsItsSign(t *testing.T) {
	advantages, _ := estimated(2, 1, 1, rollout.Step{Seat: 1}, rollout.Step{}, rollout.Step{Rewards: values{1, -1}, Last: true})
	assert.Equal(t, []float32{-1, 1, 1}, advantages)
}

func TestASeatThatIsOutGetsItsLastReward(t *testing.T) {
	advantages, _ := estimated(3, 0.5, 1, rollout.Step{Seat: 2}, rollout.Step{}, rollout.Step{Seat: 1, Rewards: values{1, 0, -1}, Last: true})
	assert.Equal(t, []float32{-0.25, 0.5, 0}, advantages)
}

func TestTruncationBootstrapsAndStopsAtTheEpisodesEnd(t *testing.T) {
	advantages, samples := estimated(1, 1, 0.5,
		rollout.Step{Values: values{1}, Next: values{2}},
		rollout.Step{Values: values{2}, Next: values{4}, Last: true},
		rollout.Step{Values: values{8}, Next: values{16}, Rewards: values{100}}) // the next episode
	assert.Equal(t, []float32{1 + 0.5*2, 2, 108}, advantages)
	assert.InDelta(t, 4, samples[1].targets[0], 0)
}

// constant gives two actions equal probabilities, and every state the value 8.
type constant struct{}

func (constant) Evaluate(b *models.Batch, out *models.Output) error {
	out.LogProbs, out.Probs = slices.Repeat([]float32{-math.Ln2}, len(b.Legal)), slices.Repeat([]float32{0.5}, len(b.Legal))
	out.Values = slices.Repeat([]float32{8}, b.Len())
	return nil
}

func TestSegmentsDoNotMixAndTakeThePresentNetworksAnswers(t *testing.T) {
	segment := func(reward, probability float32) rollout.Segment {
		first := rollout.Step{Legal: []int32{0, 1}, Probability: probability, Values: values{-99}, Next: values{-99}}
		second := first
		second.Rewards, second.Next = values{reward}, values{10}
		return rollout.Segment{Steps: []rollout.Step{first, second}}
	}
	p := &PPO{players: 1, cfg: Config{Horizon: 64, Discount: 1, Lambda: 0.5}}
	played := &rollout.Rollout{Segments: []rollout.Segment{segment(2, 0.25), segment(4, 0.01), {}, segment(6, 1)}}
	require.NoError(t, p.estimate(&learn.Iteration{Rollout: played, Evaluator: constant{}, Threads: func() int { return 2 }}))
	var targets, weights []float32
	for _, s := range p.samples {
		targets, weights = append(targets, s.target), append(weights, s.weight)
	}
	assert.Equal(t, []float32{10, 12, 11, 14, 12, 16}, targets)
	assert.Equal(t, []float32{2, 2, maxWeight, maxWeight, 0.5, 0.5}, weights)
}

func TestTheLossHasTheGradientThatItReports(t *testing.T) {
	var m minibatch
	m.reset(objective{clip: 0.2, entropy: 0.1, anchor: 0.3, valueWeight: 0.5}, 2)
	out := &models.Output{}
	// The old log-probabilities put the ratio below, inside and above the clip.
	for _, old := range []float32{-0.3, -1.05, -2} {
		for _, advantage := range []float32{-1.5, 0.7} {
			step := &rollout.Step{Seat: 1, Legal: []int32{0, 1, 2}, Choice: 1}
			m.add(&sample{step: step, logProb: old, weight: 1.25, advantage: advantage, targets: values{0.3, -0.6}, anchored: []float32{-2, -0.5, -1.3}})
			out.LogProbs, out.Values = append(out.LogProbs, -0.7, -1, -2), append(out.Values, 0.1, 0.4)
		}
	}
	loss := func() (float64, *models.Output) {
		out.Probs = nil
		for _, logProb := range out.LogProbs {
			out.Probs = append(out.Probs, float32(math.Exp(float64(logProb))))
		}
		grad := &models.Output{LogProbs: make([]float32, len(out.LogProbs)), Values: make([]float32, len(out.Values))}
		return m.loss(0, len(m.rows), out, grad), grad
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
