package ppo

import (
	"math"

	"github.com/gry/gry/internal/netio"
	"github.com/gry/gry/models"
)

// objective weighs the terms of the loss.
type objective struct{ clip, entropy, valueWeight float32 }

// minibatch is what one gradient step learns from.
type minibatch struct {
	objective
	players int
	inputs  models.Batch
	samples []sample
	targets []float32 // parallel to the network's values
}

type sample struct {
	choice             int32
	logProb, advantage float32
	// The loss notes these for the statistics.
	valueLoss, entropy, kl, clipped float32
}

func (m *minibatch) reset(players int) {
	m.inputs.Reset()
	m.players, m.samples, m.targets = players, m.samples[:0], m.targets[:0]
}

func (m *minibatch) add(s *step, advantage float32) {
	m.samples = append(m.samples, sample{choice: s.choice, logProb: s.logProb, advantage: advantage})
	var relative bySeat
	for seat := range m.players {
		relative[netio.ValueIndex(seat, int(s.seat), m.players)] = s.targets[seat]
	}
	m.targets = append(m.targets, relative[:m.players]...)
}

// loss is a models.Loss: the clipped surrogate, less the entropy bonus, plus the value error.
func (m *minibatch) loss(from, to int, out, grad *models.Output) float64 {
	share := 1 / float32(len(m.samples))
	total := 0.0
	for row := from; row < to; row++ {
		s := &m.samples[row]
		var rowLoss float32
		if first, end := m.inputs.Span(row); end-first > 1 {
			rowLoss = m.policyLoss(s, out.LogProbs[first:end], grad.LogProbs[first:end], share)
		}
		s.valueLoss = 0
		for i := row * m.players; i < (row+1)*m.players; i++ {
			miss := out.Values[i] - m.targets[i]
			s.valueLoss += miss * miss / float32(2*m.players)
			grad.Values[i] = share * m.valueWeight * miss / float32(m.players)
		}
		total += float64(share * (rowLoss + m.valueWeight*s.valueLoss))
	}
	return total
}

func (o objective) policyLoss(s *sample, logProbs, grad []float32, share float32) float32 {
	s.entropy = 0
	for i, logProb := range logProbs {
		p := exp(logProb)
		s.entropy -= p * logProb
		grad[i] = share * o.entropy * p * (logProb + 1)
	}
	logRatio := logProbs[s.choice] - s.logProb
	ratio := exp(logRatio)
	s.kl = ratio - 1 - logRatio
	gain := ratio * s.advantage
	if bounded := min(max(ratio, 1-o.clip), 1+o.clip) * s.advantage; bounded < gain {
		gain, s.clipped = bounded, 1
	} else {
		grad[s.choice] -= share * gain
	}
	return -gain - o.entropy*s.entropy
}

func (m *minibatch) report(stats *Stats, weight float64) {
	for _, s := range m.samples {
		stats.ValueLoss += weight * float64(s.valueLoss)
		stats.Entropy += weight * float64(s.entropy)
		stats.KL += weight * float64(s.kl)
		stats.ClipFraction += weight * float64(s.clipped)
	}
}

func exp(x float32) float32 {
	if x < -30 { // too small to matter, and denormal products would be slow
		return 0
	}
	return float32(math.Exp(float64(x)))
}
