package ppo

import (
	"math"
	"slices"

	"github.com/gry/gry/selfplay/rollout"
)

// sample is a step with what the loss needs of it.
type sample struct {
	step    *rollout.Step
	choices int32   // legal actions
	logProb float32 // of the action, as it was played
	// advantage and target are the acting seat's.
	advantage, target float32
	targets           rollout.Values
	// anchored holds the latest snapshot's log-probabilities, if anchor is above 0.
	anchored []float32
}

// estimateAdvantages fills a sample for each step of a segment, by generalised
// advantage estimation for each seat:
//
//	δ = r + γ·V(s′) − V(s)      A = δ + γ·λ·A′      target = V(s) + A
func estimateAdvantages(samples []sample, steps []rollout.Step, players int, discount, lambda float32) {
	var advantage rollout.Values
	for i := range slices.Backward(samples[:len(steps)]) {
		step, s := &steps[i], &samples[i]
		if step.Last {
			advantage = rollout.Values{}
		}
		for seat := range players {
			tdError := step.Rewards[seat] + discount*step.Next[seat] - step.Values[seat]
			advantage[seat] = tdError + discount*lambda*advantage[seat]
			s.targets[seat] = step.Values[seat] + advantage[seat]
		}
		s.step, s.choices, s.logProb = step, int32(len(step.Legal)), float32(math.Log(float64(step.Probability)))
		s.advantage, s.target = advantage[step.Seat], s.targets[step.Seat]
	}
}

// moments gathers a mean and a variance.
type moments struct{ count, sum, squares float64 }

func (m *moments) add(x float32) {
	m.count++
	m.sum += float64(x)
	m.squares += float64(x) * float64(x)
}

func (m moments) mean() float64 { return m.sum / max(m.count, 1) }

func (m moments) variance() float64 { return max(0, m.squares/max(m.count, 1)-m.mean()*m.mean()) }

// standardiser returns what to subtract, and then multiply by, for mean 0 and variance 1.
func (m moments) standardiser() (mean, scale float32) {
	return float32(m.mean()), float32(1 / (math.Sqrt(m.variance()) + 1e-4))
}
