package search_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents/search"
	"github.com/gry/gry/env"
)

func TestAProvenWinOverrulesTheEvaluatorAndEndsTheSearch(t *testing.T) {
	won := func() *node { return seat(0, end(-1, 1), end(1, -1)) }
	trap := seat(1, won(), won())
	trap.guess = []float32{1, -1}
	tree, _ := searched(t, 2, 1000, seat(0, endless(1, -0.875, 0.875), trap))
	assert.Equal(t, []any{env.Action(1), search.Win, 3}, []any{tree.Action, tree.Proof, tree.Distance})
	assert.Equal(t, []float32{1, -1}, tree.Values)
	assert.InDeltaSlice(t, []float32{0, 1}, tree.Policy, 1e-9)
	assert.Equal(t, []env.Action{1, 0, 1}, tree.Line(tree.Action))
	assert.Less(t, tree.Simulations, 1000)
	edges := tree.Edges()
	assert.Equal(t, []search.Proof{search.Unproven, search.Win}, []search.Proof{edges[0].Proof, edges[1].Proof})
	assert.Equal(t, tree.Simulations, edges[0].Visits+edges[1].Visits)
}

func TestALostGameIsDrawnOut(t *testing.T) {
	tree, _ := searched(t, 2, 100, seat(0, end(-1, 1), seat(1, seat(0, end(-1, 1))), seat(1, end(-1, 1))))
	assert.Equal(t, []any{env.Action(1), search.Loss, 3}, []any{tree.Action, tree.Proof, tree.Distance})
}

func TestAnActionThatWasNotConsideredReplacesProvenLosses(t *testing.T) {
	for _, simulations := range []int{1, 2, 50} {
		tree, _ := searched(t, 2, simulations, seat(0, end(-1, 1), endless(0, -0.5, 0.5)), func(c *search.Config) { c.Considered = 1 })
		assert.Equal(t, env.Action(1), tree.Action)
		assert.Zero(t, tree.Policy[0], "or a temperature would bring it back")
		assert.Greater(t, tree.Values[0], float32(-1))
	}
}

func TestLuckOrARewardOnTheWayIsNoProofOfAWin(t *testing.T) {
	tree, _ := searched(t, 2, 100, seat(0, chance([]float64{0.99, 0.01}, end(1, -1), end(-1, 1)), end(-1, 1)))
	assert.Equal(t, search.Exact, tree.Proof)

	toll := seat(0, end(1, -1))
	toll.rewards = []float64{-0.9, 0.9}
	tree, _ = searched(t, 2, 100, seat(0, toll, end(0.5, -0.5)))
	assert.Equal(t, []any{env.Action(1), search.Exact}, []any{tree.Action, tree.Proof})
}

// randomGame returns a tree of two seats with chance, and its value for seat 0 by expectimax.
func randomGame(r *rand.Rand, depth int) (*node, float64) {
	if depth == 0 || depth < 4 && r.IntN(5) == 0 {
		result := float64(r.IntN(3) - 1)
		return end(result, -result), result
	}
	n := seat(r.IntN(2))
	n.guess = []float32{float32(r.IntN(17)-8) / 8, float32(r.IntN(17)-8) / 8}
	if depth < 5 && r.IntN(6) == 0 {
		first, a := randomGame(r, depth-1)
		second, b := randomGame(r, depth-1)
		return chance([]float64{0.25, 0.75}, first, second), 0.25*a + 0.75*b
	}
	sign, best := float64(1-2*n.turn), -1.0
	for range 1 + r.IntN(3) {
		child, value := randomGame(r, depth-1)
		n.next, best = append(n.next, child), max(best, sign*value)
	}
	return n, sign * best
}

func TestEveryProofAgreesWithExpectimax(t *testing.T) {
	r, proofs := rand.New(rand.NewPCG(1, 2)), map[search.Proof]int{}
	for range 1500 {
		root := seat(0)
		var values []float64
		for range 3 {
			child, value := randomGame(r, 1+r.IntN(5))
			root.next, values = append(root.next, child), append(values, value)
		}
		tree, _ := searched(t, 2, 1+r.IntN(300), root, func(c *search.Config) { c.Considered = 1 + r.IntN(3) })
		proofs[tree.Proof]++
		if best := max(values[0], values[1], values[2]); tree.Proof != search.Unproven {
			require.InDelta(t, best, tree.Values[0], 1e-4)
			require.InDelta(t, best, values[tree.Action], 1e-4)
			require.Equal(t, best == 1, tree.Proof == search.Win)
		}
		for _, e := range tree.Edges() {
			if e.Proof != search.Unproven {
				require.InDelta(t, values[e.Action], e.Value, 1e-4)
			}
		}
	}
	assert.Len(t, proofs, 4)
}

func TestAdvancingToChanceLeavesAnEmptyTree(t *testing.T) {
	gamble := chance([]float64{0.5, 0.5}, end(1, -1), end(-1, 1))
	tree, _ := searched(t, 2, 10, seat(0, gamble, end(-1, 1)))
	newSearcher(t, newWritten(2, gamble)).Advance(tree, 0, nil, &state{gamble})
	assert.Empty(t, tree.Edges())
}
