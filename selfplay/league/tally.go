package league

import (
	"math"

	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/selfplay/internal/runner"
)

// z95 is the half-width of a 95% normal interval, in standard errors.
const z95 = 1.959964

// tally sums up the rounds of one pairing.
type tally struct {
	counts Pair // with sums in place of means
	games  int
	// fresh holds the scores of the rounds that are evidence.
	fresh moments
	// fixed holds the rounds in which nothing was drawn at random.
	fixed map[uint64]bool
}

type moments struct{ count, sum, squares float64 }

func (m *moments) add(x, weight float64) {
	m.count += weight
	m.sum += weight * x
	m.squares += weight * x * x
}

// withPrior adds a won and a lost round, each of the given weight, so that a
// perfect score has a finite rating and an interval of some width.
func (m moments) withPrior(weight float64) moments {
	m.add(0, weight)
	m.add(1, weight)
	return m
}

// scatter returns the sum of squared distances from centre.
func (m moments) scatter(centre float64) float64 {
	return max(0, m.squares-2*centre*m.sum+centre*centre*m.count)
}

func (t *tally) addRound(games []game, episodes []runner.Outcome, whole bool) {
	const even = 1e-9 // shares of places do not always sum to an exact zero
	score := 0.0
	for _, g := range games {
		switch {
		case g.truncated:
			t.counts.Truncated++
		case g.score > 0.5+even:
			t.counts.Wins++
		case g.score < 0.5-even:
			t.counts.Losses++
		default:
			t.counts.Draws++
		}
		score += g.score
		t.counts.ReturnA += g.returnA
		t.counts.ReturnB += g.returnB
	}
	t.counts.Score += score
	t.games += len(games)
	if t.repeats(episodes) {
		t.counts.Repeats += len(games)
	} else if whole { // in a partial round, the seats' advantages do not cancel
		t.fresh.add(score/float64(len(games)), 1)
	}
}

// repeats reports whether a round drew nothing at random and has been played before.
func (t *tally) repeats(episodes []runner.Outcome) bool {
	var key uint64
	for _, episode := range episodes {
		if episode.Drew {
			return false
		}
		key = seed.Derive(key, episode.Path)
	}
	if t.fixed == nil {
		t.fixed = map[uint64]bool{}
	}
	seen := t.fixed[key]
	t.fixed[key] = true
	return seen
}

func (t *tally) pair(a, b string) Pair {
	p, games := t.counts, float64(t.games)
	p.A, p.B = a, b
	p.Score, p.ReturnA, p.ReturnB = p.Score/games, p.ReturnA/games, p.ReturnB/games
	// Two won and two lost rounds, as in the Agresti-Coull interval.
	m := t.fresh.withPrior(2)
	centre := m.sum / m.count
	margin := z95 * math.Sqrt(m.scatter(centre)) / m.count
	p.ScoreLow, p.ScoreHigh = max(0, min(p.Score, centre-margin)), min(1, max(p.Score, centre+margin))
	return p
}
