package search

import (
	"math"
	"slices"

	"github.com/gry/gry/agents/internal/matrix"
	"github.com/gry/gry/env"
	"github.com/gry/gry/models"
)

const (
	// firstRound is the node of the root's round. The root holds only the seat's own actions.
	firstRound = 1
	// minRoundPrior lets the values overrule any prior.
	minRoundPrior = 1e-4
)

// growRounds begins a simulation that expands one more round, and reports
// whether there is to be one. The root's round is expanded whatever the limits.
func (s *Searcher) growRounds(t *Tree, elapsed float32) (bool, error) {
	state := s.scratch(0)
	state.CopyFrom(t.state)
	t.path = t.path[:0]
	if len(t.nodes) == firstRound {
		t.rounds, t.cells = map[int32]*round{}, 0
		t.addNode(state.Turn(), s.rewards[:s.players], 0)
		t.nodes[firstRound].visits = 1
	} else if spent := s.limits.Simulations > 0 && t.Simulations >= s.limits.Simulations; spent || t.shared || elapsed >= 1 ||
		t.nodes[firstRound].solved || t.cells > maxCells || len(t.nodes) > maxEdges/4 {
		return false, nil
	}
	t.firstNew, t.waiting = int32(len(t.nodes)), true
	for t.leaf = firstRound; ; {
		at := &t.nodes[t.leaf]
		var e int32
		switch {
		case at.solved || at.turn == env.Nobody:
			t.Simulations++
			return true, nil
		case at.turn == env.Chance:
			e = at.first + t.selectOutcome(t.leaf)
			state.Apply(t.edges[e].action)
		case at.count == 0:
			return true, s.expandRound(t, t.leaf)
		default:
			e = at.first + t.selectSuccessor(t.leaf)
			t.rounds[t.leaf].play(state, t.edges[e].action, s.round.earned[:])
		}
		t.path = append(t.path, hop{t.leaf, e})
		if t.edges[e].child == 0 {
			at.pending--
			t.Simulations++
			t.leaf = s.expandChild(t, e, 0, maxLeaves, 0)
			return true, nil
		}
		t.leaf = t.edges[e].child
	}
}

// selectSuccessor keeps the visits in proportion to the weights that solveRound has set.
func (t *Tree) selectSuccessor(n int32) (best int32) {
	var top float32
	for i, e := range t.edgesOf(n) {
		if score := e.prior / (1 + e.visits); score > top && !t.nodes[e.child].solved {
			best, top = int32(i), score
		}
	}
	return best
}

// payoffsOf returns what each successor is worth to the seat that picks the row. The two seats' values are averaged.
func (s *Searcher) payoffsOf(t *Tree, n int32) []float64 {
	at, payoffs := &t.nodes[n], s.round.payoffs[:0]
	var values [2]float32
	for _, e := range t.edgesOf(n) {
		s.actionValue(t, at, e.child, values[:])
		payoffs = append(payoffs, float64(values[at.turn]-values[1-at.turn])/2)
	}
	s.round.payoffs = payoffs
	return payoffs
}

// solveRound sets dst to the value of a node's matrix game. It weighs each
// successor by how nearly best the action is with which either seat can steer
// there alone, and marks the node solved once none that has weight is open.
func (s *Searcher) solveRound(t *Tree, n int32, dst []float32) {
	const halfWeight = 0.05 // the regret that halves it
	at, r, edges, payoffs := &t.nodes[n], t.rounds[n], t.edgesOf(n), s.payoffsOf(t, n)
	value := s.round.solver.Solve(r.Game, payoffs, &r.mixes[matrix.Row], &r.mixes[matrix.Column])
	dst[at.turn], dst[1-at.turn] = float32(value), float32(-value)
	for i := range edges {
		edges[i].prior = 0
	}
	for side := range matrix.Side(2) {
		other := &r.mixes[1-side]
		s.round.worth = r.Against(s.round.worth, side, payoffs, other)
		best := slices.Max(s.round.worth)
		for own, worth := range s.round.worth {
			regret := (best - worth) / halfWeight
			for k, action := range other.Actions {
				e := &edges[r.Cell(side, own, action)]
				e.prior = max(e.prior, float32(other.P[k]/(1+regret*regret)))
			}
		}
	}
	at.solved = !slices.ContainsFunc(edges, func(e edge) bool { return e.prior > 0 && !t.nodes[e.child].solved })
}

// backUpRounds solves the round that has just been expanded, and those above it.
func (s *Searcher) backUpRounds(t *Tree, out *models.Output) {
	if t.leaf == 0 {
		s.initialiseNode(t, 0, out)
		return
	}
	s.initialise(t, out)
	if at := &t.nodes[t.leaf]; at.turn >= 0 && at.count > 0 {
		sums, _ := t.numbersOf(t.leaf)
		s.solveRound(t, t.leaf, sums)
		at.visits = 1
	}
	s.backUp(t)
}

// solvedForOther reports whether the tree has solved the round at state for the other seat.
func (s *Searcher) solvedForOther(t *Tree, state env.State, seat int) bool {
	var none [2]float64
	return s.method == byMatrix && len(t.nodes) > firstRound && t.seat != seat && s.successorKey(t.state, none[:], 0) == s.successorKey(state, none[:], 0)
}

// concludeRounds fills the tree's Result with its seat's side of the root's round.
func (s *Searcher) concludeRounds(t *Tree) {
	at, r, edges, payoffs := &t.nodes[firstRound], t.rounds[firstRound], t.edgesOf(0), s.payoffsOf(t, firstRound)
	side := matrix.Row
	if t.seat != int(at.turn) {
		side = matrix.Column
	}
	logits := s.round.worth[:0]
	for _, e := range edges {
		logits = append(logits, float64(s.config.PriorWeight)*math.Log(float64(max(e.prior, minRoundPrior))))
	}
	t.InitialValues, t.Values = t.appendMeans(t.InitialValues[:0], 0), t.appendMeans(t.Values[:0], firstRound)
	weight := float64(s.config.SearchWeight)
	if s.config.Playouts && !at.solved {
		// After a few random games an action's worst payoff is mostly noise, and its mean says more.
		const perGame, maxMeanWeight, meanPerGame = 0.5, 40, 6
		games := float64(t.Simulations) / float64(at.count)
		logits, weight = r.meanLogits(logits, side, payoffs, min(maxMeanWeight, meanPerGame*games)), min(weight, perGame*games)
	}
	mix := r.Purify(side, payoffs, r.mixes[side], float64(t.Values[at.turn]), weight)
	policy := r.Spread(side, payoffs, &mix, logits, weight)
	s.round.worth = r.Against(logits, side, payoffs, &r.mixes[1-side])
	t.Policy, t.Proof, t.Distance = t.Policy[:0], Unproven, 0
	top := math.Inf(-1)
	for i, p := range policy {
		t.Policy, edges[i].q, edges[i].visits = append(t.Policy, float32(p)), float32(s.round.worth[i]), 1
		if p == 0 {
			continue
		}
		if score := math.Log(p) + float64(s.gumbel(t)); score > top {
			t.Action, top = edges[i].action, score
		}
	}
}

// meanLogits sets each action's logit to weight times its mean payoff over all replies.
func (r *round) meanLogits(logits []float64, side matrix.Side, payoffs []float64, weight float64) []float64 {
	var all matrix.Mix
	for reply := range r.Actions(1 - side) {
		all.Actions, all.P = append(all.Actions, reply), append(all.P, weight/float64(r.Actions(1-side)))
	}
	return r.Against(logits, side, payoffs, &all)
}
