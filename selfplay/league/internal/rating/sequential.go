package rating

import (
	"cmp"
	"math"
	"slices"
)

// resolution is the number of steps to which scores are rounded, so that a round
// costs the same however many came before. Shares of up to eight places fall on them.
const resolution = 1680

// Sequential is the generalised sequential probability ratio test of the mean
// of scores from 0 to 1. It assumes nothing else of their distribution:
// LLR = max log L(mean = μ₁) − max log L(mean = μ₀), each over all distributions
// with that mean.
type Sequential struct {
	// LLR is the log-likelihood ratio so far. The test ends at Lower or Upper.
	LLR, Lower, Upper float64

	means [2]float64
	bins  []bin
}

type bin struct{ score, count float64 }

// NewSequential returns a test of elo1 against elo0. Its bounds are a little
// wider than Wald's, whose error rates may exceed alpha and beta.
func NewSequential(elo0, elo1, alpha, beta float64) *Sequential {
	return &Sequential{
		Lower: math.Log(beta), Upper: -math.Log(alpha),
		means: [2]float64{logistic(elo0 / eloPerLogit), logistic(elo1 / eloPerLogit)},
	}
}

// Decided reports whether the LLR has reached a bound.
func (s *Sequential) Decided() bool { return s.LLR <= s.Lower || s.LLR >= s.Upper }

// Add takes a round's score.
func (s *Sequential) Add(score float64) {
	score = math.Round(score*resolution) / resolution
	at, found := slices.BinarySearchFunc(s.bins, score, func(b bin, x float64) int { return cmp.Compare(b.score, x) })
	if !found {
		s.bins = slices.Insert(s.bins, at, bin{score: score})
	}
	s.bins[at].count++
	s.LLR = s.logLikelihoodLoss(s.means[0]) - s.logLikelihoodLoss(s.means[1])
}

// logLikelihoodLoss returns how far the best distribution with this mean falls
// below the empirical one: max over t of Σ count × log(1 + t×(score − mean)).
// At the ends of t's range, that distribution gives weight to an unseen 0 or 1.
func (s *Sequential) logLikelihoodLoss(mean float64) (lost float64) {
	low, high := -1/(1-mean), 1/mean
	for range 40 {
		tilt, slope := (low+high)/2, 0.0
		for _, b := range s.bins {
			slope += b.count * (b.score - mean) / (1 + tilt*(b.score-mean))
		}
		if slope > 0 {
			low = tilt
		} else {
			high = tilt
		}
	}
	for _, b := range s.bins {
		lost += b.count * math.Log1p((low+high)/2*(b.score-mean))
	}
	return lost
}
