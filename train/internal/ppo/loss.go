package ppo

import (
	"math"

	"github.com/gry/gry/internal/netio"
	"github.com/gry/gry/models"
	"github.com/gry/gry/train/internal/learn"
)

// objective weighs the terms of the loss.
type objective struct{ clip, entropy, anchor, valueWeight float32 }

// minibatch is what one gradient step learns from.
type minibatch struct {
	objective
	players int
	inputs  models.Batch
	samples []sample
	// anchored holds the latest snapshot's log-probabilities, if anchor is above 0.
	anchored []float32
	targets  []float32 // parallel to the network's values
}

type sample struct {
	choice             int32
	logProb, advantage float32
	// The loss notes these for the statistics.
	valueLoss, entropy, kl, clipped float32
}

func (m *minibatch) reset(players int) {
	m.inputs.Reset()
	m.players, m.samples, m.anchored, m.targets = players, m.samples[:0], m.anchored[:0], m.targets[:0]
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
			rowLoss = m.policyLoss(s, out.Probs[first:end], out.LogProbs[first:end], grad.LogProbs[first:end], share)
			if m.anchor > 0 {
				rowLoss += m.anchor * divergence(out.Probs[first:end], out.LogProbs[first:end], m.anchored[first:end], grad.LogProbs[first:end], share*m.anchor)
			}
		}
		at := row * m.players
		s.valueLoss = learn.ValueLoss(out.Values[at:][:m.players], m.targets[at:], grad.Values[at:], share*m.valueWeight)
		total += float64(share * (rowLoss + m.valueWeight*s.valueLoss))
	}
	return total
}

func (o objective) policyLoss(s *sample, probs, logProbs, grad []float32, share float32) float32 {
	s.entropy = 0
	for i, logProb := range logProbs {
		p := probs[i]
		s.entropy -= p * logProb
		grad[i] = share * o.entropy * p * (logProb + 1)
	}
	logRatio := logProbs[s.choice] - s.logProb
	ratio := float32(math.Exp(float64(max(logRatio, -30)))) // a denormal would be slow
	s.kl = ratio - 1 - logRatio
	gain := ratio * s.advantage
	if bounded := min(max(ratio, 1-o.clip), 1+o.clip) * s.advantage; bounded < gain {
		gain, s.clipped = bounded, 1
	} else {
		grad[s.choice] -= share * gain
	}
	return -gain - o.entropy*s.entropy
}

// divergence returns the KL divergence of a policy from the anchor's, and adds weight times its gradient to grad.
func divergence(probs, logProbs, anchor, grad []float32, weight float32) (kl float32) {
	for i, p := range probs {
		gap := logProbs[i] - anchor[i]
		kl += p * gap
		grad[i] += weight * p * (gap + 1)
	}
	return kl
}

func (m *minibatch) report(metrics map[string]float64, weight float64) {
	var sum sample
	for _, s := range m.samples {
		sum.valueLoss += s.valueLoss
		sum.entropy += s.entropy
		sum.kl += s.kl
		sum.clipped += s.clipped
	}
	metrics["value_loss"] += weight * float64(sum.valueLoss)
	metrics["entropy"] += weight * float64(sum.entropy)
	metrics["kl"] += weight * float64(sum.kl)
	metrics["clip_fraction"] += weight * float64(sum.clipped)
}
