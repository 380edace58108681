package search

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

const (
	// visitOffset is the paper's c_visit: values weigh as this plus the most visits of an action.
	visitOffset = 50
	// leastSpread keeps the rescaling of the root's values from blowing up mere noise.
	leastSpread = 0.05
	// leastPrior keeps a logit finite.
	leastPrior = 1e-20
	// leastLogit, below the best, keeps a probability from becoming denormal.
	leastLogit = -40
	// plannedEdges bounds the simulations times the root's actions. A tree that
	// grows to mostEdges all the same, some 200 MiB, ends its search early.
	plannedEdges, mostEdges = 1 << 21, 1 << 23
)

// contest is sequential halving among the root's actions. The root's edges come first in the tree.
type contest struct {
	candidates []int32
	// These are by action: the prior's logit, the noise, and the logit of the improved policy.
	logits, noise, improved []float32

	left  int // simulations in all
	round int // simulations until the next halving
	spent int // in this round
}

func (s *Searcher) openContest(t *Tree) {
	c, edges := &t.contest, t.edgesOf(0)
	sums, _ := t.numbersOf(0, s.players)
	for seat, sum := range sums {
		t.Before[seat] = sum / t.nodes[0].visits
	}
	c.candidates, c.logits, c.noise = c.candidates[:0], c.logits[:0], c.noise[:0]
	for i := range edges {
		var noise float32
		if s.Noise > 0 && len(edges) > 1 {
			noise = -s.Noise * float32(math.Log(t.Rand.ExpFloat64()+math.SmallestNonzeroFloat64))
		}
		c.candidates, c.noise = append(c.candidates, int32(i)), append(c.noise, noise)
		c.logits = append(c.logits, s.PriorWeight*float32(math.Log(float64(max(edges[i].prior, leastPrior)))))
	}
	c.keepBest(c.logits, min(s.Considered, s.Simulations))
	if c.left = min(s.Simulations, plannedEdges/len(edges)); len(edges) == 1 {
		c.left = 1 - min(1, int(edges[0].visits))
	}
	c.openRound()
}

// keepBest orders the candidates by their noisy logits, and drops all but the first few.
func (c *contest) keepBest(logits []float32, count int) {
	slices.SortFunc(c.candidates, func(a, b int32) int {
		return cmp.Or(cmp.Compare(logits[b]+c.noise[b], logits[a]+c.noise[a]), cmp.Compare(a, b))
	})
	c.candidates = c.candidates[:min(count, len(c.candidates))]
}

// openRound shares what is left equally among the halvings to come.
func (c *contest) openRound() {
	count := len(c.candidates)
	c.round, c.spent = c.left, 0
	if count > 2 {
		halvings := bits.Len(uint(count - 1))
		c.round = count * max(1, c.left/(halvings*count))
	}
}

// nextCandidate returns the root's edge for the next simulation, if there is to be one.
func (s *Searcher) nextCandidate(t *Tree) (e int32, ok bool) {
	c := &t.contest
	if c.left == 0 || len(t.edges) > mostEdges && c.spent > 0 {
		return 0, false
	}
	if c.spent == c.round {
		s.improve(t)
		c.keepBest(c.improved, (len(c.candidates)+1)/2)
		c.openRound()
	}
	e = c.candidates[c.spent%len(c.candidates)]
	c.left--
	c.spent++
	return e, true
}

// improve adds the actions' values to their logits. An untried action gets the
// prior's mean of the tried ones, mixed with the value before the search.
func (s *Searcher) improve(t *Tree) {
	c, edges := &t.contest, t.edgesOf(0)
	var visits, mostVisits, priors, mean float32
	low, high := float32(math.Inf(1)), float32(math.Inf(-1))
	for i := range edges {
		if e := &edges[i]; e.child != 0 {
			prior := max(e.prior, leastPrior)
			visits, mostVisits = visits+e.visits, max(mostVisits, e.visits)
			priors, mean = priors+prior, mean+prior*e.q
			low, high = min(low, e.q), max(high, e.q)
		}
	}
	untried := (t.Before[t.nodes[0].turn] + visits*mean/priors) / (1 + visits)
	weight := s.ValueWeight * (visitOffset + mostVisits) / max(high-low, leastSpread)
	c.improved = c.improved[:0]
	for i := range edges {
		q := edges[i].q
		if edges[i].child == 0 {
			q = min(max(untried, low), high)
		}
		c.improved = append(c.improved, c.logits[i]+weight*(q-high))
	}
}

// conclude fills the tree's Result.
func (s *Searcher) conclude(t *Tree) {
	c, edges := &t.contest, t.edgesOf(0)
	s.improve(t)
	c.keepBest(c.improved, 1)
	t.Action = edges[c.candidates[0]].action

	best := c.candidates[0]
	top, total := slices.Max(c.improved), float32(0)
	t.Policy = t.Policy[:0]
	for i, logit := range c.improved {
		weight := float32(math.Exp(float64(max(logit-top, leastLogit))))
		t.Policy, total = append(t.Policy, weight), total+weight
		if edges[i].child != 0 && logit > c.improved[best] {
			best = int32(i)
		}
	}
	for i := range t.Policy {
		t.Policy[i] /= total
	}
	s.worth(t, &t.nodes[0], edges[best].child, t.Value[:s.players])
}
