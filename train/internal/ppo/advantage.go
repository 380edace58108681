package ppo

import (
	"math"

	"github.com/gry/gry/env"
)

// bySeat holds a number for each seat, in units of the game's ReturnScale.
type bySeat [env.MaxPlayers]float32

// step is one decision of the learner.
type step struct {
	seat    int32
	choice  int32 // index into the legal actions
	logProb float32
	values  bySeat
	// rewards is what each seat earned until the game's next step.
	rewards bySeat
	// last says that the episode ended there. If it was truncated, beyond holds
	// the values of the state where it stopped; if it terminated, zeros.
	last   bool
	beyond bySeat

	advantage float32 // the acting seat's
	targets   bySeat
}

// estimateAdvantages fills in the advantages and value targets of one game's
// steps, which are steps[first], steps[first+stride] and so on, by generalised
// advantage estimation for each seat. next holds the values after the last.
func estimateAdvantages(steps []step, first, stride int, next bySeat, players int, discount, lambda float32) {
	var running bySeat
	for i := len(steps) - stride + first; i >= 0; i -= stride {
		s := &steps[i]
		if s.last {
			next, running = s.beyond, bySeat{}
		}
		for seat := range players {
			surprise := s.rewards[seat] + discount*next[seat] - s.values[seat]
			running[seat] = surprise + discount*lambda*running[seat]
			s.targets[seat] = s.values[seat] + running[seat]
		}
		s.advantage, next = running[s.seat], s.values
	}
}

// spread gathers a mean and a variance.
type spread struct{ count, sum, squares float64 }

func (s *spread) add(x float32) {
	s.count++
	s.sum += float64(x)
	s.squares += float64(x) * float64(x)
}

func (s spread) mean() float64 { return s.sum / max(s.count, 1) }

func (s spread) variance() float64 { return max(0, s.squares/max(s.count, 1)-s.mean()*s.mean()) }

// standardiser returns what to subtract, and then multiply by, for mean 0 and variance 1.
func (s spread) standardiser() (mean, scale float32) {
	return float32(s.mean()), float32(1 / (math.Sqrt(s.variance()) + 1e-4))
}
