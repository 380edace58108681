package league

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gry/gry/selfplay"
)

const (
	eloPerLogit = 400 / math.Ln10
	// priorWeight is the share of a won and of a lost round that each pairing starts with.
	priorWeight = 0.25
)

// rate fits the Bradley-Terry model to the rounds' scores by Newton's method.
// Intervals come from the sandwich estimator, so they follow the real scatter
// of rounds, however many games are drawn.
func rate(players []selfplay.Player, pairings []pairing, tallies []tally) ([]Rating, error) {
	n := len(players)
	strengths := make([]float64, n)
	var inverse mat.Dense
	for range 200 {
		gradient, curvature, scatter := likelihood(strengths, pairings, tallies)
		if err := inverse.Inverse(curvature); err != nil {
			return nil, err
		}
		step := mat.NewVecDense(n, nil)
		step.MulVec(&inverse, gradient)
		size := mat.Norm(step, math.Inf(1))
		if size < 1e-9 {
			var covariance mat.Dense
			covariance.Product(&inverse, scatter, &inverse)
			return ratings(players, strengths, &covariance), nil
		}
		floats.AddScaled(strengths, 1/max(1, size), step.RawVector().Data)
	}
	return nil, errors.New("the fit did not converge")
}

// likelihood returns the log-likelihood's gradient, its negated Hessian, and the
// gradient's covariance. A constant in the Hessian holds the mean strength at 0.
func likelihood(strengths []float64, pairings []pairing, tallies []tally) (gradient *mat.VecDense, curvature, scatter *mat.Dense) {
	n := len(strengths)
	gradient, scatter = mat.NewVecDense(n, nil), mat.NewDense(n, n, nil)
	curvature = mat.NewDense(n, n, slices.Repeat([]float64{1}, n*n))
	for i, p := range pairings {
		rounds := tallies[i].fresh.withPrior(priorWeight)
		expected := 1 / (1 + math.Exp(strengths[p.b]-strengths[p.a]))
		surprise := rounds.sum - rounds.count*expected
		gradient.SetVec(p.a, gradient.AtVec(p.a)+surprise)
		gradient.SetVec(p.b, gradient.AtVec(p.b)-surprise)
		p.addContrast(curvature, rounds.count*expected*(1-expected))
		p.addContrast(scatter, rounds.scatter(expected))
	}
	return gradient, curvature, scatter
}

// addContrast adds weight times the outer product of (a − b) with itself.
func (p pairing) addContrast(m *mat.Dense, weight float64) {
	m.Set(p.a, p.a, m.At(p.a, p.a)+weight)
	m.Set(p.b, p.b, m.At(p.b, p.b)+weight)
	m.Set(p.a, p.b, m.At(p.a, p.b)-weight)
	m.Set(p.b, p.a, m.At(p.b, p.a)-weight)
}

func ratings(players []selfplay.Player, strengths []float64, covariance *mat.Dense) []Rating {
	var all []Rating
	for i, player := range players {
		elo, margin := eloPerLogit*strengths[i], eloPerLogit*z95*math.Sqrt(covariance.At(i, i))
		all = append(all, Rating{player.Name, elo, elo - margin, elo + margin})
	}
	slices.SortStableFunc(all, func(a, b Rating) int { return cmp.Compare(b.Elo, a.Elo) })
	return all
}
