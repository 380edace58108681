package rating

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Mean stands for the mean of all players, as the zero of Elo.
const Mean = -1

// fewRounds is the least number whose scatter is trusted alone.
const fewRounds = 10

// Interval is an estimate with its 95% interval.
type Interval struct{ Value, Low, High float64 }

// doubt holds covariances of the parameters.
type doubt struct {
	// scatter follows from how whole deals differ, over all the pairings that
	// played them (the cluster sandwich). prior is the same for the prior's games.
	scatter, prior mat.Dense
	// model would hold if games were independent.
	model mat.SymDense
	// rounds counts, by parameter, the deals that bear on it.
	rounds []int
}

func (f *Fit) measureDoubt(information *mat.Cholesky) error {
	if err := information.InverseTo(&f.model); err != nil && !errors.As(err, new(mat.Condition)) {
		return err
	}
	size, share := len(f.logits), f.priorShare()
	prior := make([]float64, size*size)
	for i := range f.cells {
		c := &f.cells[i]
		c.spreadSquare(prior, size, share*(c.pull(0)*c.pull(0)+c.pull(1)*c.pull(1)))
	}
	f.prior.Product(&f.model, mat.NewDense(size, size, prior), &f.model)
	f.scatter.Product(&f.model, mat.NewDense(size, size, f.sumDeals()), &f.model)
	return nil
}

// sumDeals returns the sum over deals of the outer product of each deal's gradient.
func (f *Fit) sumDeals() []float64 {
	size, games := len(f.logits), f.table.RoundSize
	f.rounds = make([]int, size)
	sum, gradient, lastSeen := make([]float64, size*size), make([]float64, size), make([]int, size)
	longestFirst := slices.Clone(f.table.Series)
	slices.SortStableFunc(longestFirst, func(x, y Series) int { return cmp.Compare(len(y.Scores), len(x.Scores)) })
	var touched []int
	for end := games; len(longestFirst) > 0 && end <= len(longestFirst[0].Scores); end += games {
		for _, series := range longestFirst {
			if len(series.Scores) < end {
				break
			}
			cells := f.cellsOf(series)
			for i, score := range series.Scores[end-games : end] {
				if math.IsNaN(score) {
					break
				}
				c := &cells[i]
				c.spread(gradient, c.pull(score))
				for _, at := range [...]int{c.lone, c.field, c.seat} {
					if at >= 0 && lastSeen[at] != end {
						lastSeen[at], touched = end, append(touched, at)
					}
				}
			}
		}
		for _, row := range touched {
			f.rounds[row]++
			for _, column := range touched {
				sum[row*size+column] += gradient[row] * gradient[column]
			}
		}
		clear(gradient)
		touched = touched[:0]
	}
	return sum
}

// estimate returns the distribution, in Elo, of one parameter less another or less Mean.
func (f *Fit) estimate(at, zero int) distuv.StudentsT {
	value, rounds := f.logits[at], f.rounds[at]
	if zero != Mean {
		value, rounds = value-f.logits[zero], min(rounds, f.rounds[zero])
	}
	variance := func(m mat.Matrix) float64 {
		if zero == Mean {
			return m.At(at, at)
		}
		return m.At(at, at) + m.At(zero, zero) - 2*m.At(at, zero)
	}
	total := variance(&f.prior) + variance(&f.scatter)*float64(rounds)/float64(max(rounds-1, 1))
	if rounds < fewRounds {
		independent := variance(&f.model)
		if zero == Mean && at < f.table.Players {
			independent -= 1 / float64(f.table.Players*f.table.Players) // the constant that holds the mean
		}
		total = max(total, independent)
	}
	return distuv.StudentsT{Mu: eloPerLogit * value, Sigma: eloPerLogit * math.Sqrt(max(total, 0)), Nu: float64(max(rounds, fewRounds) - 1)}
}

func interval(t distuv.StudentsT) Interval {
	margin := t.Sigma * distuv.StudentsT{Sigma: 1, Nu: t.Nu}.Quantile(0.975)
	return Interval{t.Mu, t.Mu - margin, t.Mu + margin}
}

// Player returns a player's Elo above another's, or above Mean.
func (f *Fit) Player(player, zero int) Interval { return interval(f.estimate(player, zero)) }

// Seat returns what a seat is worth, in Elo, to the player who is alone in it.
func (f *Fit) Seat(seat int) Interval { return interval(f.estimate(f.table.Players+seat, Mean)) }

// Superiority returns the confidence that one player is stronger than another.
func (f *Fit) Superiority(player, other int) float64 { return f.estimate(player, other).Survival(0) }
