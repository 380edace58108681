package search

import "github.com/gry/gry/env"

const (
	// mostLeaves bounds the leaves of one simulation. Within it, a new chance
	// node gets every outcome, and so an exact mean.
	mostLeaves = 12
	// mostForced bounds the forced actions that one simulation plays through without judging them.
	mostForced = 32
)

// plant makes the root of an empty tree.
func (s *Searcher) plant(t *Tree) {
	s.scratch(0).CopyFrom(t.state)
	t.path, t.grown = t.path[:0], 0
	t.leaf = s.grow(t, 0, mostLeaves, 0)
}

// grow adds a node for the scratch state at level, with the chance nodes and
// forced actions that follow it, and queues the leaves. It changes that state.
func (s *Searcher) grow(t *Tree, level, leaves, forced int) int32 {
	state, n := s.states[level], int32(len(t.nodes))
	turn := state.Turn()
	t.nodes = append(t.nodes, node{first: int32(len(t.edges)), pending: -1, turn: int8(turn)})
	rewards := s.rewards[:s.players]
	clear(rewards)
	state.AddRewards(rewards)
	for range rewards {
		t.numbers = append(t.numbers, 0)
	}
	for _, reward := range rewards {
		t.numbers = append(t.numbers, float32(reward*s.perReward))
	}
	switch turn {
	case env.Nobody:
	case env.Chance:
		s.growChance(t, n, level, leaves)
	default:
		s.legal = state.Legal(s.legal[:0])
		t.nodes[n].count = int32(len(s.legal))
		equal := 1 / float32(len(s.legal))
		for _, action := range s.legal {
			t.edges = append(t.edges, edge{action: action, prior: equal})
		}
		if len(s.legal) == 1 && forced > 0 {
			state.Apply(s.legal[0])
			s.attach(t, t.nodes[n].first, level, leaves, forced-1)
		} else {
			t.nodes[n].pending = int32(s.rows)
			s.rows++
			s.evaluator.Add(state, s.legal, t)
		}
	}
	return n
}

func (s *Searcher) growChance(t *Tree, n int32, level, leaves int) {
	state := s.states[level]
	s.outcomes = state.Outcomes(s.outcomes[:0])
	for _, o := range s.outcomes {
		t.edges = append(t.edges, edge{action: o.Action, prior: float32(o.Probability)})
	}
	first, count := t.nodes[n].first, int32(len(s.outcomes))
	t.nodes[n].count, t.nodes[n].pending = count, 0
	if int(count) > leaves {
		t.nodes[n].pending = count - 1
		drawn := first + t.draw(t.edgesOf(n))
		state.Apply(t.edges[drawn].action)
		s.attach(t, drawn, level, leaves, 0)
		return
	}
	for e := first; e < first+count; e++ {
		next := s.scratch(level + 1)
		next.CopyFrom(state)
		next.Apply(t.edges[e].action)
		s.attach(t, e, level+1, leaves/int(count), 0)
	}
}

// attach grows the child of an edge.
func (s *Searcher) attach(t *Tree, e int32, level, leaves, forced int) int32 {
	child := s.grow(t, level, leaves, forced) // first, since it moves the edges
	t.edges[e].child = child
	return child
}

func (t *Tree) draw(outcomes []edge) int32 {
	left := t.Rand.Float32()
	for i := range outcomes {
		if left -= outcomes[i].prior; left < 0 {
			return int32(i)
		}
	}
	return int32(len(outcomes) - 1)
}

// settleGrowth gives each new node its first sample, children first.
func (s *Searcher) settleGrowth(t *Tree) {
	for n := int32(len(t.nodes)) - 1; n >= t.grown; n-- {
		at, edges := &t.nodes[n], t.edgesOf(n)
		sums, _ := t.numbersOf(n, s.players)
		at.visits = 1
		if at.turn >= 0 && at.pending >= 0 {
			for i, prior := range s.evaluator.Answer(int(at.pending), sums) {
				edges[i].prior = prior
			}
			at.pending = -1
			continue
		}
		for i := range edges {
			if e := &edges[i]; e.child != 0 {
				s.worth(t, at, e.child, sums)
				if e.visits = 1; at.turn >= 0 {
					e.q = sums[at.turn]
				}
			}
		}
		if at.turn == env.Chance && at.pending == 0 {
			s.expectation(t, n, sums)
		}
	}
}
