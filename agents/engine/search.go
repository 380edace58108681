package engine

import "github.com/gry/gry/env/draughts"

const noMove = -1

// search is fail-soft principal-variation search.
func (s *searcher) search(alpha, beta, depth, ply int) int {
	if depth <= 0 {
		return s.quiesce(alpha, beta, ply, 0)
	}
	if value, over := s.enter(ply); over {
		return value
	}
	pv, key := beta-alpha > 1, s.cursor.Key()
	known := s.table.lookUp(key)
	if !pv {
		if value, settled := known.settle(alpha, beta, depth, ply); settled && s.uses(tableCutoffs) {
			return value
		}
		if value, pruned := s.reverseFutility(beta, depth, ply); pruned {
			return value
		}
		if s.worthProbCut(known, beta, depth, ply) {
			if value, pruned := s.probCut(beta, depth, ply); pruned {
				return value
			}
			known = s.table.lookUp(key)
		}
	}
	first := known.move()
	if ply == 0 {
		first = s.best.line[0]
	}
	value, move := s.searchMoves(alpha, beta, depth, ply, first)
	if !s.halted {
		s.table.store(key, value, depth, ply, boundOf(value, alpha, beta), move)
	}
	return value
}

// enter counts a node, and gives its value if that needs no search.
func (s *searcher) enter(ply int) (value int, over bool) {
	c, f := &s.cursor, &s.frames[ply]
	f.line = f.line[:0]
	switch {
	case s.visit():
		return 0, true
	case ply > 0 && c.Drawn():
		return s.valueOfEnd(ply), true
	case ply == maxPly:
		return s.evaluate(ply), true
	case ply > 0 && s.tablebase != nil:
		return s.probe(ply)
	}
	return 0, false
}

// valueOfEnd is that of a node where the game stops. A blocked side's result comes
// before any draw rule's. Past the work limit an episode is truncated, which counts as a draw.
func (s *searcher) valueOfEnd(ply int) int {
	if s.cursor.Blocked() {
		return s.cursor.Result() * (win - ply)
	}
	return 0
}

// searchMoves returns the best value, and the index of the move that raised alpha last, or else first.
func (s *searcher) searchMoves(alpha, beta, depth, ply, first int) (best, bestMove int) {
	c, f := &s.cursor, &s.frames[ply]
	moves := c.Moves()
	if len(moves) == 0 {
		return s.valueOfEnd(ply), noMove
	}
	f.rank(moves, first, &s.history[ply&1])
	pv, forced := beta-alpha > 1, c.MustCapture()
	best, bestMove = -infinity, first
	for n := range moves {
		index := f.pick(n)
		move, next := &moves[index], depth-1
		if move.KeepsTurn() || len(moves) == 1 && s.uses(singleReplyExtension) {
			next++
		}
		c.Push(move)
		value := infinity
		if n > 0 && !forced && s.uses(lateMoveReductions) {
			if r := s.reduction(move, depth, ply, n, pv); r > 0 {
				value = s.searchAfter(move, alpha, alpha+1, next-r, ply)
			}
		}
		if value > alpha && pv && n > 0 && s.uses(nullWindows) {
			value = s.searchAfter(move, alpha, alpha+1, next, ply)
		}
		if value > alpha {
			value = s.searchAfter(move, alpha, beta, next, ply)
		}
		c.Pop()
		if s.halted {
			break
		}
		best = max(best, value)
		if value > alpha {
			alpha, bestMove = value, index
			if pv {
				s.extendLine(index, value, depth, ply)
			}
		}
		if value >= beta {
			if len(moves) > 1 && s.uses(historyOrdering) {
				s.history[ply&1].reward(moves, f.ranked[:n+1], depth)
			}
			break
		}
	}
	return best, bestMove
}

// searchAfter searches the node that move has led to from ply, for the side that played it.
func (s *searcher) searchAfter(move *draughts.Ply, alpha, beta, depth, ply int) int {
	if move.KeepsTurn() {
		return s.search(alpha, beta, depth, ply+1)
	}
	return -s.search(-beta, -alpha, depth, ply+1)
}

// extendLine puts a move before the line that followed it. At the root that is
// the result so far, even of an iteration that does not end.
func (s *searcher) extendLine(index, value, depth, ply int) {
	f := &s.frames[ply]
	f.line = append(append(f.line[:0], index), s.frames[ply+1].line...)
	if ply == 0 {
		s.best = iteration{depth, value, append(s.best.line[:0], f.line...)}
	}
}
