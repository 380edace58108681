package rating

import (
	"cmp"
	"math"
	"slices"
)

// grain is the number of steps to which scores are rounded, so that a round
// costs the same however many came before. Shares of up to eight places fall on them.
const grain = 1680

// Sequential is the generalised sequential probability ratio test of the mean
// of scores from 0 to 1. It assumes nothing else of their distribution.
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

// Settled reports whether the test has ended.
func (s *Sequential) Settled() bool { return s.LLR <= s.Lower || s.LLR >= s.Upper }

// Add takes a round's score.
func (s *Sequential) Add(score float64) {
	score = math.Round(score*grain) / grain
	at, found := slices.BinarySearchFunc(s.bins, score, func(b bin, x float64) int { return cmp.Compare(b.score, x) })
	if !found {
		s.bins = slices.Insert(s.bins, at, bin{score: score})
	}
	s.bins[at].count++
	s.LLR = s.misfit(s.means[0]) - s.misfit(s.means[1])
}

// misfit returns the log-likelihood lost by the best distribution with this
// mean. That tilts each frequency by 1/(1 + t×(score − mean)), for the t that
// loses most; at the ends of t's range, it also gives weight to an unseen 0 or 1.
func (s *Sequential) misfit(mean float64) (lost float64) {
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
