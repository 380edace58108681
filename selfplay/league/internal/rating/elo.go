package rating

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// priorGames is what each player starts with, half won and half lost, shared
// evenly among all other players and all seats.
const priorGames = 1.0

// Table is the evidence of a league.
type Table struct {
	Players int
	// RoundSize is the number of games in a round. Games 2k and 2k+1 have A and
	// then B alone in seat k. Rounds of one game have no seats.
	RoundSize int
	Series    []Series
}

// Series holds the whole rounds of two players, where A < B. Rounds at one
// place in different series share their deal.
type Series struct {
	A, B int
	// Scores holds the lone player's score in each game, or NaN throughout a round that is no evidence.
	Scores []float64
}

// RoundScore returns A's score over a round's games.
func RoundScore(scores []float64) float64 {
	sum := 0.0
	for i, score := range scores {
		if i%2 == 1 {
			score = 1 - score
		}
		sum += score
	}
	return sum / float64(len(scores))
}

// Fit is the most likely strength of each player and worth of each seat.
type Fit struct {
	table Table
	cells []cell
	// logits holds the players, whose mean is 0, and then the seats.
	logits []float64
	// drawLogit is that of the draw rate between equals; -Inf without draws.
	drawLogit float64
	doubt
}

// Elo fits the model by Fisher scoring.
func Elo(table Table) (*Fit, error) {
	f := &Fit{table: table, logits: make([]float64, table.Players+table.RoundSize/2)}
	f.count()
	likelihood := f.evaluate()
	var information mat.Cholesky
	const mostSteps, settled = 300, 1e-12
	for range mostSteps {
		gradient, curvature := f.derivatives()
		if !information.Factorize(curvature) {
			return nil, errors.New("the games do not determine the ratings")
		}
		var step mat.VecDense
		_ = information.SolveVecTo(&step, gradient) // a poor step is only shortened
		drawGradient, drawStep := f.drawStep()
		if mat.Dot(&step, gradient)+drawGradient*drawStep < settled {
			break
		}
		before := likelihood
		likelihood = f.climb(step.RawVector().Data, drawStep, before)
		if likelihood <= before {
			break
		}
	}
	return f, f.measureDoubt(&information)
}

// count fills the cells with the prior and the games.
func (f *Fit) count() {
	players, size := f.table.Players, f.table.RoundSize
	prior := f.priorShare()
	f.cells = make([]cell, 0, players*(players-1)/2*size)
	for b := range players {
		for a := range b {
			for game := range size {
				c := cell{lone: a, field: b, seat: players + game/2, wins: prior, losses: prior}
				if game%2 == 1 {
					c.lone, c.field = b, a
				}
				if size == 1 {
					c.seat = -1
				}
				f.cells = append(f.cells, c)
			}
		}
	}
	draws, decisive := 0.0, priorGames
	for _, series := range f.table.Series {
		cells := f.cellsOf(series)
		for i, score := range series.Scores {
			switch c := &cells[i%size]; {
			case math.IsNaN(score):
			case score == 0.5 && size <= 2: // with more seats it is only a middle place
				c.draws++
				draws++
			default:
				c.wins += score
				c.losses += 1 - score
				decisive++
			}
		}
	}
	f.drawLogit = math.Log(draws / decisive)
}

// priorShare returns the wins, and the losses, that each cell starts with.
func (f *Fit) priorShare() float64 {
	return priorGames / 2 / float64((f.table.Players-1)*f.table.RoundSize)
}

func (f *Fit) cellsOf(s Series) []cell {
	return f.cells[(s.B*(s.B-1)/2+s.A)*f.table.RoundSize:][:f.table.RoundSize]
}

// evaluate renews every forecast, and returns the log-likelihood.
func (f *Fit) evaluate() (sum float64) {
	decisive := math.Exp(-f.drawLogit)
	for i := range f.cells {
		c := &f.cells[i]
		lead := f.logits[c.lone] - f.logits[c.field]
		if c.seat >= 0 {
			lead += f.logits[c.seat]
		}
		c.forecast = predict(lead, decisive)
		sum += c.logLikelihood()
	}
	return sum
}

// derivatives returns the gradient and the Fisher information. A constant in
// the players' block holds their mean at 0, and changes no difference.
func (f *Fit) derivatives() (*mat.VecDense, *mat.SymDense) {
	size := len(f.logits)
	gradient, information := make([]float64, size), make([]float64, size*size)
	for row := range f.table.Players {
		floats.AddConst(1, information[row*size:][:f.table.Players])
	}
	for i := range f.cells {
		c := &f.cells[i]
		c.spread(gradient, c.games()*c.pull(c.meanScore()))
		c.spreadSquare(information, size, c.games()*c.slope*c.slope/c.variance)
	}
	return mat.NewVecDense(size, gradient), mat.NewSymDense(size, information)
}

func (f *Fit) drawStep() (gradient, step float64) {
	if math.IsInf(f.drawLogit, -1) {
		return 0, 0
	}
	information := 0.0
	for i := range f.cells {
		g, h := f.cells[i].drawTerms()
		gradient, information = gradient+g, information+h
	}
	return gradient, gradient / information
}

// climb takes as much of a step as raises the likelihood, and returns the new one.
func (f *Fit) climb(step []float64, drawStep, likelihood float64) float64 {
	const longest, halvings = 2, 30
	from, drawFrom := slices.Clone(f.logits), f.drawLogit
	length := min(1, longest/max(floats.Norm(step, math.Inf(1)), math.Abs(drawStep)))
	for range halvings {
		floats.AddScaledTo(f.logits, from, length, step)
		f.drawLogit = drawFrom + length*drawStep
		if reached := f.evaluate(); reached > likelihood {
			return reached
		}
		length /= 2
	}
	f.logits, f.drawLogit = from, drawFrom
	return f.evaluate()
}

// DrawRate returns the share of draws between equal players in equal seats.
func (f *Fit) DrawRate() float64 { return logistic(f.drawLogit) }
