package engine

import (
	"math"

	"github.com/gry/gry/env/draughts"
)

// This file holds the steps that search a node less than fully. All but the
// reductions serve only nodes with the null window (beta − 1, beta).

// reverseFutility trusts the static value of a quiet node near the horizon, if it is far above beta.
func (s *searcher) reverseFutility(beta, depth, ply int) (value int, pruned bool) {
	const maxDepth = 3
	c := &s.cursor
	if depth > maxDepth || abs(beta) >= proven || !s.uses(reverseFutility) || c.MustCapture() || c.Threatened() {
		return 0, false
	}
	value = s.evaluate(ply) - 20 - 30*depth
	return value, value >= beta && !c.Blocked()
}

// probCutSearch returns the depth of ProbCut's shallow search, and the margin by which that must beat beta.
func probCutSearch(depth int) (shallow, margin int) { return depth * 45 / 100, 10 + 9*depth }

// worthProbCut is false also if the table knows that the shallow search would fail.
func (s *searcher) worthProbCut(known entry, beta, depth, ply int) bool {
	const minDepth = 4
	if depth < minDepth || abs(beta) >= proven || !s.uses(probCut) {
		return false
	}
	shallow, margin := probCutSearch(depth)
	value, settled := known.settle(beta+margin-1, beta+margin, shallow, ply)
	return !settled || value >= beta+margin
}

// probCut takes a shallow search that beats beta by a margin for a deep one that beats it.
func (s *searcher) probCut(beta, depth, ply int) (value int, pruned bool) {
	shallow, margin := probCutSearch(depth)
	value = s.search(beta+margin-1, beta+margin, shallow, ply)
	if value >= proven {
		return value, true
	}
	return value - margin, value-margin >= beta
}

// reductions holds ¾ + ln(depth)·ln(n + 1)/2 for the nth move, counting from 0.
var reductions = func() (table [32][32]int8) {
	for depth := 2; depth < len(table); depth++ {
		for n := 2; n < len(table[depth]); n++ {
			table[depth][n] = int8(0.75 + math.Log(float64(depth))*math.Log(float64(n+1))/2)
		}
	}
	return table
}()

// reduction returns the plies by which a late move is first searched less deeply.
func (s *searcher) reduction(move *draughts.Ply, depth, ply, n int, pv bool) int {
	r := int(reductions[min(depth, len(reductions)-1)][min(n, len(reductions[0])-1)])
	if r == 0 || move.Taken() > 0 {
		return 0
	}
	if pv {
		r--
	}
	return min(r-s.history[ply&1].of(move)/(maxHistory/2), depth-1)
}
