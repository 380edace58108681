package search

import "github.com/gry/gry/env"

// Result is what a search found. Its slices last until the tree's next search.
type Result struct {
	Action env.Action
	// Policy is the improved policy over the legal actions.
	Policy []float32
	// Values are those of the policy's likeliest visited action, and
	// InitialValues the root's as the search began.
	Values, InitialValues []float32
	// Simulations counts those of this search alone.
	Simulations int
	Proof       Proof
	// Distance is the steps to the end of the proof, if there is one. A quicker win may exist.
	Distance int
}

// Edge is what a tree knows of one of the root's actions.
type Edge struct {
	Action env.Action
	Prior  float32
	// Visits includes those of earlier searches whose subtree was kept.
	Visits int
	// Value, Proof and Distance are for the seat that acts, and zero without Visits.
	Value    float32
	Proof    Proof
	Distance int
}

// Edges describes the legal actions, in order. There are none before a search.
func (t *Tree) Edges() (edges []Edge) {
	if len(t.nodes) == 0 {
		return nil
	}
	for _, e := range t.edgesOf(0) {
		described := Edge{Action: e.action, Prior: e.prior, Visits: int(e.visits), Value: e.q, Proof: t.proofOf(&e, t.nodes[0].turn)}
		if described.Proof != Unproven {
			described.Distance = int(t.nodes[e.child].distance) + 1
		}
		edges = append(edges, described)
	}
	return edges
}

// Line returns the principal variation that begins with a legal action, such as
// Result.Action: the proven best or else the most visited reply at each turn,
// and the likeliest outcome of chance. State.Apply takes each in order.
func (t *Tree) Line(action env.Action) []env.Action { return t.appendLine(nil, action) }

func (t *Tree) appendLine(line []env.Action, action env.Action) []env.Action {
	line = append(line, action)
	for n := t.childOf(0, action); n != 0; {
		best := t.principal(n)
		if best == nil {
			break
		}
		line, n = append(line, best.action), best.child
	}
	return line
}

func (t *Tree) principal(n int32) (best *edge) {
	at, edges := &t.nodes[n], t.edgesOf(n)
	if at.solved && at.turn >= 0 {
		return t.solveDecision(n)
	}
	for i := range edges {
		switch e := &edges[i]; {
		case e.child == 0:
		case at.turn == env.Chance:
			if best == nil || e.prior > best.prior {
				best = e
			}
		case t.proofOf(e, at.turn) != Loss && (best == nil || e.visits > best.visits):
			best = e
		}
	}
	return best
}
