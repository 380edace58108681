package search

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

const (
	// visitOffset is Gumbel search's c_visit.
	visitOffset = 50
	// minValueRange keeps the rescaling of the root's values from blowing up mere noise.
	minValueRange = 0.05
	// minPrior keeps a logit finite.
	minPrior = 1e-20
	// minLogit, below the best, keeps a probability from becoming denormal.
	minLogit = -40
	// excluded is the logit of an action that is proven worse than another.
	excluded = -math.MaxFloat32 / 2
	// plannedEdges bounds the simulations times the root's actions. A tree that
	// grows to maxEdges all the same, some 200 MiB, ends its search early.
	plannedEdges, maxEdges = 1 << 21, 1 << 23
	// maxTimedSimulations keeps counts of visits exact in a float32.
	maxTimedSimulations = 1 << 23
)

// halving is sequential halving among the root's actions. The root's edges come first in the tree.
type halving struct {
	open       bool
	candidates []int32
	// These are by action: the prior's logit, the Gumbel noise, and the logit of the improved policy.
	logits, noise, improved []float32

	left     int     // simulations in all
	round    int     // simulations until the next halving
	spent    int     // in this round
	roundEnd float32 // as a share of the time limit
}

func (s *Searcher) openHalving(t *Tree) {
	h, edges := &t.halving, t.edgesOf(0)
	t.InitialValues = t.appendMeans(t.InitialValues[:0], 0)
	h.open, h.logits, h.noise = true, h.logits[:0], h.noise[:0]
	for i := range edges {
		var noise float32
		if len(edges) > 1 {
			noise = s.gumbel(t)
		}
		h.noise = append(h.noise, noise)
		h.logits = append(h.logits, s.config.PriorWeight*float32(math.Log(float64(max(edges[i].prior, minPrior)))))
	}
	h.left = min(s.limits.Simulations, plannedEdges/len(edges))
	if h.left == 0 {
		h.left = maxTimedSimulations
	}
	if len(edges) == 1 {
		h.left = 1 - min(1, int(edges[0].visits))
	}
	s.consider(t)
	h.openRound(0)
}

// gumbel returns the noise of one action, and draws nothing if the config has none.
func (s *Searcher) gumbel(t *Tree) float32 {
	if s.config.Noise == 0 {
		return 0
	}
	return -s.config.Noise * float32(math.Log(t.Rand.ExpFloat64()+math.SmallestNonzeroFloat64))
}

// consider makes candidates of the likeliest actions that are not proven to lose.
func (s *Searcher) consider(t *Tree) {
	h := &t.halving
	h.candidates = h.candidates[:0]
	for e := range t.nodes[0].count {
		if !t.loses(e) {
			h.candidates = append(h.candidates, e)
		}
	}
	h.keepBest(h.logits, max(1, min(s.config.Considered, h.left)))
}

// loses reports whether an edge of the root is proven to.
func (t *Tree) loses(e int32) bool { return t.proofOf(&t.edges[e], t.nodes[0].turn) == Loss }

// keepBest orders the candidates by their noisy logits, and drops all but the first few.
func (h *halving) keepBest(logits []float32, count int) {
	slices.SortFunc(h.candidates, func(a, b int32) int {
		return cmp.Or(cmp.Compare(logits[b]+h.noise[b], logits[a]+h.noise[a]), cmp.Compare(a, b))
	})
	h.candidates = h.candidates[:min(count, len(h.candidates))]
}

// openRound shares the simulations and the time that are left equally among the halvings to come.
func (h *halving) openRound(elapsed float32) {
	count := len(h.candidates)
	h.round, h.spent, h.roundEnd = h.left, 0, 1
	if count > 2 {
		halvings := bits.Len(uint(count - 1))
		h.round = count * max(1, h.left/(halvings*count))
		h.roundEnd = elapsed + (1-elapsed)/float32(halvings)
	}
}

// nextCandidate returns the root's edge for the next simulation, if there is to be one.
func (s *Searcher) nextCandidate(t *Tree, elapsed float32) (e int32, ok bool) {
	h := &t.halving
	if !h.open {
		s.openHalving(t)
	} else if t.loses(t.path[0].edge) {
		// The next round starts with the candidate that was due.
		due := h.spent % len(h.candidates)
		h.candidates = slices.DeleteFunc(slices.Concat(h.candidates[due:], h.candidates[:due]), t.loses)
		if len(h.candidates) == 0 {
			s.consider(t)
		}
		h.openRound(elapsed)
	}
	proof := t.nodes[0].proof(t.nodes[0].turn)
	if h.left == 0 || proof == Win || proof == Loss || t.Simulations > 0 && (elapsed >= 1 || len(t.edges) > maxEdges) {
		return 0, false
	}
	if h.spent == h.round || h.spent > 0 && h.spent%len(h.candidates) == 0 && elapsed >= h.roundEnd {
		s.improve(t)
		h.keepBest(h.improved, (len(h.candidates)+1)/2)
		h.openRound(elapsed)
	}
	e = h.candidates[h.spent%len(h.candidates)]
	h.left--
	h.spent++
	return e, true
}

// improve sets the improved policy's logits to
//
//	PriorWeight·log P(a) + SearchWeight·(c_visit + max N)·Q(a) / (max Q − min Q)
//
// With hidden information the second term is SearchWeight·Q(a), a step of mirror descent.
// An unvisited action's Q is the prior's mean of the visited ones, mixed with the root's initial value.
func (s *Searcher) improve(t *Tree) {
	h, edges := &t.halving, t.edgesOf(0)
	var visits, maxVisits, priors, mean float32
	low, high := float32(math.Inf(1)), float32(math.Inf(-1))
	for i := range edges {
		if e := &edges[i]; e.child != 0 {
			prior := max(e.prior, minPrior)
			visits, maxVisits = visits+e.visits, max(maxVisits, e.visits)
			priors, mean = priors+prior, mean+prior*e.q
			low, high = min(low, e.q), max(high, e.q)
		}
	}
	unvisited := (t.InitialValues[t.nodes[0].turn] + visits*mean/priors) / (1 + visits)
	weight := s.config.SearchWeight * (visitOffset + maxVisits) / max(high-low, minValueRange)
	if s.method == bySampling {
		weight = s.config.SearchWeight
	}
	h.improved = h.improved[:0]
	for i := range edges {
		q := edges[i].q
		if edges[i].child == 0 {
			q = min(max(unvisited, low), high)
		}
		h.improved = append(h.improved, h.logits[i]+weight*(q-high))
	}
}

// excludeProvenWorse takes actions out of the improved policy and the
// candidates. With noise, it leaves those that only have a lower exact value.
func (s *Searcher) excludeProvenWorse(t *Tree) {
	h, seat := &t.halving, t.nodes[0].turn
	worse := t.loses
	if best := t.solveDecision(0); best != nil && (s.config.Noise == 0 || t.proofOf(best, seat) != Exact) {
		worse = func(e int32) bool {
			return t.proofOf(&t.edges[e], seat) == Unproven || t.compareSolved(&t.edges[e], best, seat) < 0
		}
		h.candidates = h.candidates[:0]
		for e := range t.nodes[0].count {
			h.candidates = append(h.candidates, e)
		}
	}
	for e := range t.nodes[0].count {
		if worse(e) {
			h.improved[e] = excluded
		}
	}
}

// conclude fills the tree's Result.
func (s *Searcher) conclude(t *Tree) {
	h, root, edges := &t.halving, &t.nodes[0], t.edgesOf(0)
	s.improve(t)
	s.excludeProvenWorse(t)
	h.keepBest(h.improved, 1)
	best := h.candidates[0]
	t.Action, t.Proof, t.Distance = edges[best].action, root.proof(root.turn), int(root.distance)

	top, total := slices.Max(h.improved), float32(0)
	t.Policy = t.Policy[:0]
	for i, logit := range h.improved {
		weight := float32(math.Exp(float64(max(logit-top, minLogit))))
		if logit == excluded {
			weight = 0
		}
		t.Policy, total = append(t.Policy, weight), total+weight
		if edges[i].child != 0 && logit > excluded && (edges[best].child == 0 || logit > h.improved[best]) {
			best = int32(i)
		}
	}
	for i := range t.Policy {
		t.Policy[i] /= total
	}
	t.Values = append(t.Values[:0], t.InitialValues...)
	if edges[best].child != 0 {
		s.actionValue(t, root, edges[best].child, t.Values)
	}
	if s.method == bySampling {
		s.expectValues(t)
	}
}
