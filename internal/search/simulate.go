package search

import (
	"math"

	"github.com/gry/gry/env"
)

// untriedPenalty is how much worse than its parent an untried action is taken to be.
const untriedPenalty = 0.1

// descend begins a simulation with one of the root's edges, and grows the tree where it leaves it.
func (s *Searcher) descend(t *Tree, e int32) {
	state := s.scratch(0)
	state.CopyFrom(t.state)
	t.path, t.grown = t.path[:0], int32(len(t.nodes))
	for n := int32(0); ; {
		t.path = append(t.path, hop{n, e})
		state.Apply(t.edges[e].action)
		child := t.edges[e].child
		if child == 0 {
			if t.nodes[n].turn == env.Chance {
				t.nodes[n].pending--
			}
			t.leaf = s.attach(t, e, 0, mostLeaves, mostForced)
			return
		}
		switch n = child; t.nodes[n].turn {
		case env.Nobody:
			t.leaf = n
			return
		case env.Chance:
			e = t.nodes[n].first + t.pickOutcome(n)
		default:
			e = t.nodes[n].first + s.pickAction(t, n)
		}
	}
}

// pickAction is PUCT.
func (s *Searcher) pickAction(t *Tree, n int32) (best int32) {
	at, edges := &t.nodes[n], t.edgesOf(n)
	if len(edges) == 1 {
		return 0
	}
	untried := t.numbers[int(n)*2*s.players+int(at.turn)]/at.visits - untriedPenalty
	curiosity := s.Exploration * float32(math.Sqrt(float64(at.visits)))
	top := float32(math.Inf(-1))
	for i := range edges {
		e := &edges[i]
		score := untried + curiosity*e.prior
		if e.child != 0 {
			score = e.q + curiosity*e.prior/(1+e.visits)
		}
		if score > top {
			best, top = int32(i), score
		}
	}
	return best
}

// pickOutcome draws until every outcome has been tried, and then keeps the visits in proportion.
func (t *Tree) pickOutcome(n int32) (best int32) {
	edges := t.edgesOf(n)
	if t.nodes[n].pending > 0 {
		return t.draw(edges)
	}
	for i := range edges {
		if edges[i].prior*edges[best].visits > edges[best].prior*edges[i].visits {
			best = int32(i)
		}
	}
	return best
}

// backUp adds the leaf's value to every node of the path.
func (s *Searcher) backUp(t *Tree) {
	var room, mean [env.MaxPlayers]float32
	sample, child := room[:s.players], t.leaf
	childSums, childRewards := t.numbersOf(child, s.players)
	copy(sample, childSums) // a new node has one sample, and a last one sums to zero
	for i := len(t.path) - 1; i >= 0; i-- {
		n := t.path[i].node
		at, e := &t.nodes[n], &t.edges[t.path[i].edge]
		sums, rewards := t.numbersOf(n, s.players)
		discount := s.discountAt(at)
		at.visits++
		e.visits++
		for seat := range sample {
			sample[seat] = childRewards[seat] + discount*sample[seat]
		}
		if at.turn >= 0 {
			e.q = childRewards[at.turn] + discount*childSums[at.turn]/t.nodes[child].visits
		} else if at.pending == 0 {
			// Pass on the sample that makes this node's mean its exact expectation.
			s.expectation(t, n, mean[:s.players])
			for seat := range sample {
				sample[seat] = at.visits*mean[seat] - sums[seat]
			}
		}
		for seat := range sample {
			sums[seat] += sample[seat]
		}
		child, childSums, childRewards = n, sums, rewards
	}
}

func (s *Searcher) discountAt(at *node) float32 {
	if at.turn == env.Chance {
		return 1
	}
	return s.Discount
}

// worth sets dst to what going from a node to its child brings each seat.
func (s *Searcher) worth(t *Tree, from *node, child int32, dst []float32) {
	sums, rewards := t.numbersOf(child, s.players)
	scale := s.discountAt(from) / t.nodes[child].visits
	for seat := range dst {
		dst[seat] = rewards[seat] + scale*sums[seat]
	}
}

// expectation sets dst to the mean over a chance node's outcomes, which have all been tried.
func (s *Searcher) expectation(t *Tree, n int32, dst []float32) {
	var one [env.MaxPlayers]float32
	clear(dst)
	for _, e := range t.edgesOf(n) {
		s.worth(t, &t.nodes[n], e.child, one[:s.players])
		for seat := range dst {
			dst[seat] += e.prior * one[seat]
		}
	}
}
