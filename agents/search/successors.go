package search

import (
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/gry/gry/agents/internal/matrix"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
)

const (
	// maxCells bounds the pairs of plays in a round, and those of a tree that is to grow on.
	maxCells = 1 << 24
	// maxPlayouts bounds the games of random play that value one leaf.
	maxPlayouts = 16
)

// round is the matrix game of a node. The seat to act picks the row, and the
// other the column, of which there is one if it has no turn. The node has an edge
// for each distinct successor, whose action is the first cell that leads there.
type round struct {
	matrix.Game    // of edges
	plays, replies []env.Action
	mixes          [2]matrix.Mix
}

// roundScratch is a searcher's working space for rounds.
type roundScratch struct {
	solver         matrix.Solver
	earned         [2]float64
	faceDown, next env.State
	successors     map[uint64]int32
	payoffs, worth []float64
}

// play applies the plays of a cell, and sets earned to the rewards of the first if it is not also the last.
func (r *round) play(state env.State, cell int32, earned []float64) {
	clear(earned)
	state.Apply(r.plays[int(cell)/r.Columns])
	if len(r.replies) > 0 {
		state.AddRewards(earned)
		state.Apply(r.replies[int(cell)%r.Columns])
	}
}

// expandRound gives a leaf, whose state is the first scratch one, its matrix and a child for each successor.
func (s *Searcher) expandRound(t *Tree, n int32) error {
	r, first := new(round), int32(len(t.edges))
	if err := s.fillRound(t, r, s.states[0]); err != nil {
		return err
	}
	count := int32(len(t.edges)) - first
	t.nodes[n].first, t.nodes[n].count, t.rounds[n], t.cells = first, count, r, t.cells+len(r.Cells)
	if n == firstRound {
		t.playouts = 1
		if s.config.Playouts {
			t.playouts = maxPlayouts
			if s.limits.Simulations > 0 {
				t.playouts = min(max(s.limits.Simulations/int(count), 1), maxPlayouts)
			}
		}
	}
	t.Simulations += int(count) * t.playouts
	for e := first; e < first+count; e++ {
		next := s.scratch(1)
		next.CopyFrom(s.states[0])
		r.play(next, t.edges[e].action, s.round.earned[:])
		_, rewards := t.numbersOf(s.expandChild(t, e, 1, maxLeaves, 0))
		for seat := range rewards {
			rewards[seat] += float32(s.round.earned[seat] * s.perReward)
		}
	}
	return nil
}

// valueRound values a new leaf, which has no edges until expandRound.
func (s *Searcher) valueRound(t *Tree, n int32, level int) {
	if !s.config.Playouts {
		t.nodes[n].pending = s.queueValues(s.states[level])
		return
	}
	var one [2]float32
	sums, _ := t.numbersOf(n)
	for range t.playouts {
		state := s.scratch(level + 1)
		state.CopyFrom(s.states[level])
		s.playOut(state, t.Rand, one[:])
		for seat := range sums {
			sums[seat] += one[seat] / float32(t.playouts)
		}
	}
}

// fillRound tries every pair of plays, and adds an edge for each new successor.
func (s *Searcher) fillRound(t *Tree, r *round, state env.State) error {
	x, first := &s.round, int32(len(t.edges))
	if x.successors == nil {
		x.successors, x.faceDown, x.next = map[uint64]int32{}, s.game.NewState(), s.game.NewState()
	}
	clear(x.successors)
	r.plays = state.Legal(nil)
	for row, play := range r.plays {
		x.faceDown.CopyFrom(state)
		x.faceDown.Apply(play)
		answered := env.Concealed(x.faceDown)
		if answered && x.faceDown.Turn() != 1-state.Turn() {
			return s.irregular("a play that lies face down is not followed by the other seat's")
		}
		s.legal = s.legal[:0]
		if answered {
			s.legal = x.faceDown.Legal(s.legal)
		}
		if row == 0 {
			r.replies, r.Rows, r.Columns = slices.Clone(s.legal), len(r.plays), max(len(s.legal), 1)
			if r.Rows*r.Columns > maxCells {
				return s.irregular("a round has more than 16 million pairs of plays")
			}
			r.Cells = make([]int32, 0, r.Rows*r.Columns)
		} else if !slices.Equal(s.legal, r.replies) {
			return s.irregular("the second seat's actions depend on the play that lies face down")
		}
		clear(x.earned[:])
		x.faceDown.AddRewards(x.earned[:])
		for column := range r.Columns {
			next, rewards := x.faceDown, s.rewards[:2]
			rewards[0], rewards[1] = x.earned[0], x.earned[1]
			if answered {
				next = x.next
				next.CopyFrom(x.faceDown)
				next.Apply(r.replies[column])
				next.AddRewards(rewards)
			}
			key := s.successorKey(next, rewards, len(r.Cells))
			e, known := x.successors[key]
			if !known {
				if env.Concealed(next) {
					return s.irregular("the plays stay face down after both seats have played")
				}
				e = int32(len(t.edges)) - first
				x.successors[key], t.edges = e, append(t.edges, edge{action: int32(len(r.Cells))})
			}
			r.Cells = append(r.Cells, e)
		}
	}
	return nil
}

func (s *Searcher) irregular(why string) error {
	return input.Errorf("search cannot play %s: %s", s.spec.Name, why)
}

// successorKey hashes a state and the rewards on the way to it. A chance node
// may hold what no view shows yet, so it is equal to no other.
func (s *Searcher) successorKey(state env.State, rewards []float64, cell int) uint64 {
	var key uint64
	turn := state.Turn()
	if turn == env.Chance {
		key = uint64(cell)
	} else if keyer, ok := state.(env.Keyer); ok && turn >= 0 {
		key = keyer.Key()
	} else if turn >= 0 {
		state.Observe(turn, s.observation)
		key = xxh3.Hash(s.observation)
	}
	if turn == 0 && rewards[0] == 0 && rewards[1] == 0 {
		return key
	}
	return key ^ seed.Derive(seed.Derive(math.Float64bits(rewards[0]), uint64(turn)), math.Float64bits(rewards[1]))
}
