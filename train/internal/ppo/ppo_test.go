package ppo

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gry/gry/models"
	"github.com/gry/gry/selfplay/rollout"
	"github.com/gry/gry/train/learn"
)

type values = rollout.Values

func estimated(players int, discount, lambda float32, steps ...rollout.Step) (advantages []float32, samples []sample) {
	samples = make([]sample, len(steps))
	estimateAdvantages(samples, steps, players, discount, lambda)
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

func TestSegmentsDoNotMix(t *testing.T) {
	segment := func(reward float32) rollout.Segment {
		return rollout.Segment{Steps: []rollout.Step{{}, {Rewards: values{reward}}}}
	}
	p := &PPO{players: 1, cfg: Config{Discount: 1, Lambda: 1}}
	played := &rollout.Rollout{Segments: []rollout.Segment{segment(1), {}, segment(2)}}
	p.estimate(&learn.Iteration{Rollout: played, Threads: func() int { return 2 }, Metrics: learn.Metrics{}})
	var targets []float32
	for _, s := range p.samples {
		targets = append(targets, s.target)
	}
	assert.Equal(t, []float32{1, 1, 2, 2}, targets)
}

func TestTheLossHasTheGradientThatItReports(t *testing.T) {
	var m minibatch
	m.reset(objective{clip: 0.2, entropy: 0.1, anchor: 0.3, valueWeight: 0.5}, 2)
	out := &models.Output{}
	// The old log-probabilities put the ratio below, inside and above the clip.
	for _, old := range []float32{-0.3, -1.05, -2} {
		for _, advantage := range []float32{-1.5, 0.7} {
			step := &rollout.Step{Seat: 1, Legal: []int32{0, 1, 2}, Choice: 1}
			m.add(&sample{step: step, logProb: old, advantage: advantage, targets: values{0.3, -0.6}, anchored: []float32{-2, -0.5, -1.3}})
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
