package search

import (
	"math/rand/v2"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/seed"
)

// Tree is the search of one game. It holds only its root's state, and replays
// actions to reach the others.
type Tree struct {
	// Rand is the only randomness that the search of this tree uses.
	Rand *rand.Rand
	Result

	store
	state   env.State
	halving halving

	// These belong to the simulation under way.
	waiting  bool // it has yet to be backed up
	path     []hop
	leaf     int32 // the node where the path ends
	firstNew int32 // the first node that it added
}

// NewTree returns an empty tree for a copy of state, with a random stream from a seed.
func NewTree(state env.State, randomSeed uint64) *Tree {
	return &Tree{Rand: seed.Rand(randomSeed, 0), state: state.Clone()}
}

// store holds the nodes. The root is node 0, and a child comes after its parent.
type store struct {
	players int
	nodes   []node
	edges   []edge
	// numbers has, for each node, the sum of its samples by seat, and then the rewards for reaching it.
	numbers []float32
}

type node struct {
	first, count int32 // its edges
	visits       float32
	// pending is the evaluator's row for a new leaf, or -1. For a chance node it counts the outcomes not yet visited.
	pending int32
	turn    int8
	solution
}

type edge struct {
	action env.Action
	child  int32   // 0 until it is visited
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

func (st *store) numbersOf(n int32) (sums, rewards []float32) {
	both := st.numbers[int(n)*2*st.players:][:2*st.players]
	return both[:st.players], both[st.players:]
}

// Reset empties the tree, for a search from a copy of state.
func (t *Tree) Reset(state env.State) {
	t.clear()
	if t.state == nil {
		t.state = state.Clone()
	} else {
		t.state.CopyFrom(state)
	}
}
