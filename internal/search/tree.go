package search

import (
	"bytes"
	"math/rand/v2"
	"slices"

	"github.com/gry/gry/env"
)

// Tree is the search of one episode. It holds only its root's state, and
// replays actions to reach the others. The zero value is ready for Reset.
type Tree struct {
	// Rand is the only randomness that the search of this tree uses.
	Rand *rand.Rand
	Result

	store
	state   env.State
	contest contest

	// These belong to the simulation under way.
	path  []hop
	leaf  int32 // the node where the path ends
	grown int32 // the first node that it added
}

// Result is what a search found. Values are by seat.
type Result struct {
	Action env.Action
	// Policy is the improved policy over the legal actions.
	Policy []float32
	// Value is that of its likeliest action, and Before the root's as the search began.
	Value, Before [env.MaxPlayers]float32
}

// Expendable tells the solver that an agent plays on without this memory.
func (t *Tree) Expendable() {}

// Edges measures the tree by its actions and outcomes, tried or not.
func (t *Tree) Edges() int { return len(t.edges) }

// store holds the nodes. The root is node 0, and a child comes after its parent.
type store struct {
	nodes []node
	edges []edge
	// numbers has, for each node, the sum of its samples by seat, and then the rewards for reaching it.
	numbers []float32
}

type node struct {
	first, count int32 // its edges
	visits       float32
	// pending is the evaluator's row for a new leaf, or -1. For a chance node it counts the outcomes not yet tried.
	pending int32
	turn    int8
}

type edge struct {
	action env.Action
	child  int32   // 0 until it is tried
	prior  float32 // or the outcome's probability
	visits float32
	q      float32 // for the seat that acts
}

type hop struct{ node, edge int32 }

func (st *store) clear() { st.nodes, st.edges, st.numbers = st.nodes[:0], st.edges[:0], st.numbers[:0] }

func (st *store) edgesOf(n int32) []edge {
	at := &st.nodes[n]
	return st.edges[at.first : at.first+at.count]
}

func (st *store) numbersOf(n int32, players int) (sums, rewards []float32) {
	both := st.numbers[int(n)*2*players:][:2*players]
	return both[:players], both[players:]
}

// Reset empties the tree, for a search from a copy of state.
func (t *Tree) Reset(state env.State) {
	if t.clear(); t.state == nil {
		t.state = state.Clone()
	} else {
		t.state.CopyFrom(state)
	}
}

// Follow moves the root to the state that action and the chance outcomes after
// it have led to, and keeps what the tree knows below it.
func (s *Searcher) Follow(t *Tree, action env.Action, drawn []env.Action, state env.State) {
	at := t.childOf(0, action)
	for _, outcome := range drawn {
		if at != 0 {
			at = t.childOf(at, outcome)
		}
	}
	if at == 0 {
		t.Reset(state)
		return
	}
	t.state.CopyFrom(state)
	s.reroot(t, at)
}

func (t *Tree) childOf(n int32, action env.Action) int32 {
	for _, e := range t.edgesOf(n) {
		if e.action == action {
			return e.child
		}
	}
	return 0
}

// Find is Follow for an agent, which is not told what has happened since its
// last decision. It looks for d among that seat's next turns in the tree.
func (s *Searcher) Find(t *Tree, d *env.Decision) {
	if len(t.nodes) == 0 || !s.findBelow(t, 0, t.state, 0, d) {
		t.Reset(d.State)
	}
}

func (s *Searcher) findBelow(t *Tree, n int32, from env.State, level int, d *env.Decision) bool {
	state := s.scratch(level)
	for _, e := range t.edgesOf(n) {
		// Epsilon may have replaced the action, but only the chosen one has a history that is sure to match.
		if e.child == 0 || n == 0 && e.action != t.Action {
			continue
		}
		state.CopyFrom(from)
		if state.Apply(e.action); state.Turn() != d.Seat {
			if s.findBelow(t, e.child, state, level+1, d) {
				return true
			}
			continue
		}
		state.Observe(d.Seat, s.seen)
		if s.legal = state.Legal(s.legal[:0]); bytes.Equal(s.seen, d.Observation) && slices.Equal(s.legal, d.Legal) {
			t.state.CopyFrom(state)
			s.reroot(t, e.child)
			return true
		}
	}
	return false
}

// reroot copies a subtree to the front of a fresh store.
func (s *Searcher) reroot(t *Tree, root int32) {
	to, stride := &s.spare, 2*s.players
	to.clear()
	adopt := func(n int32) int32 {
		to.nodes = append(to.nodes, t.nodes[n])
		to.numbers = append(to.numbers, t.numbers[int(n)*stride:][:stride]...)
		return int32(len(to.nodes) - 1)
	}
	for n := adopt(root); int(n) < len(to.nodes); n++ {
		old, first := to.nodes[n], len(to.edges)
		to.nodes[n].first = int32(first)
		to.edges = append(to.edges, t.edges[old.first:old.first+old.count]...)
		for i := first; i < len(to.edges); i++ {
			if e := &to.edges[i]; e.child != 0 {
				e.child = adopt(e.child)
			}
		}
	}
	t.store, s.spare = s.spare, t.store
}
