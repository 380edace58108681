package search

import (
	"cmp"
	"math"
	"slices"
)

// Proof says what a search has proven for the seat that acts.
type Proof int8

// A win or a loss needs several seats. It is a last reward of the game's whole
// ReturnScale, up or down, with no reward on the way, whatever chance does.
const (
	Unproven Proof = iota
	Loss
	Exact // the value is exact, and neither a win nor a loss: a draw, for one
	Win
)

func (p Proof) String() string {
	switch p {
	case Loss:
		return "loss"
	case Exact:
		return "exact"
	case Win:
		return "win"
	}
	return "unproven"
}

// solution is what is proven of a node, whose mean is then its exact value.
type solution struct {
	solved       bool
	wins, losses uint8  // a bit for each seat
	distance     uint16 // steps to the end
}

func (s solution) proof(seat int8) Proof {
	switch {
	case !s.solved:
		return Unproven
	case s.wins>>seat&1 != 0:
		return Win
	case s.losses>>seat&1 != 0:
		return Loss
	}
	return Exact
}

func (st *store) proofOf(e *edge, seat int8) Proof {
	if e.child == 0 {
		return Unproven
	}
	return st.nodes[e.child].proof(seat)
}

func (t *Tree) solveTerminal(n int32) {
	const whole = 1 - 1e-6
	at := &t.nodes[n]
	at.solved = true
	if t.players == 1 {
		return // a solo game's ReturnScale bounds nothing
	}
	_, rewards := t.numbersOf(n)
	for seat, reward := range rewards {
		if reward >= whole {
			at.wins |= 1 << seat
		} else if reward <= -whole {
			at.losses |= 1 << seat
		}
	}
}

// solveDecision returns the best edge if it wins or all are solved, and otherwise nil.
func (t *Tree) solveDecision(n int32) (best *edge) {
	seat, edges, all := t.nodes[n].turn, t.edgesOf(n), true
	for i := range edges {
		switch e := &edges[i]; {
		case t.proofOf(e, seat) == Unproven:
			all = false
		case best == nil || t.compareSolved(e, best, seat) > 0:
			best = e
		}
	}
	if best == nil || !all && t.proofOf(best, seat) != Win {
		return nil
	}
	found := t.nodes[best.child].solution
	found.distance = min(found.distance, math.MaxUint16-1) + 1
	t.markSolved(n, found)
	return best
}

// compareSolved prefers a quick win, then the greatest value, then a slow loss.
func (t *Tree) compareSolved(a, b *edge, seat int8) int {
	first, second := t.nodes[a.child].solution, t.nodes[b.child].solution
	switch proof := first.proof(seat); {
	case proof != second.proof(seat):
		return cmp.Compare(proof, second.proof(seat))
	case proof == Win:
		return cmp.Compare(second.distance, first.distance)
	case proof == Loss:
		return cmp.Compare(first.distance, second.distance)
	}
	return cmp.Compare(a.q, b.q)
}

// solveChance takes a node whose outcomes have all been visited.
func (t *Tree) solveChance(n int32) {
	found := solution{solved: true, wins: math.MaxUint8, losses: math.MaxUint8}
	for _, e := range t.edgesOf(n) {
		child := &t.nodes[e.child]
		if !child.solved {
			return
		}
		found.wins &= child.wins
		found.losses &= child.losses
		found.distance = max(found.distance, child.distance)
	}
	t.markSolved(n, found)
}

func (t *Tree) markSolved(n int32, found solution) {
	_, rewards := t.numbersOf(n)
	if n > 0 && slices.ContainsFunc(rewards, func(reward float32) bool { return reward != 0 }) {
		found.wins, found.losses = 0, 0
	}
	t.nodes[n].solution = found
}
