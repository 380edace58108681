package engine

// maxOptionalCaptures is how many plies past the horizon a side may still choose to capture.
const maxOptionalCaptures = 6

// quiesce resolves captures, so many plies past the horizon. A side that need
// not capture may stand pat. One that would be huffed for that captures.
func (s *searcher) quiesce(alpha, beta, ply, past int) int {
	if value, over := s.enter(ply); over {
		return value
	}
	c, f, best := &s.cursor, &s.frames[ply], -infinity
	switch {
	case c.MustCapture():
	case c.Blocked():
		return s.valueOfEnd(ply)
	default:
		best = s.evaluate(ply)
		if best >= beta || past >= maxOptionalCaptures {
			return best
		}
	}
	moves := c.Captures()
	if len(moves) == 0 {
		if best == -infinity {
			return s.valueOfEnd(ply)
		}
		return best
	}
	f.rank(moves, noMove, &s.history[ply&1])
	for n := 0; n < len(moves) && best < beta && !s.halted; n++ {
		move := &moves[f.pick(n)]
		alpha = max(alpha, best)
		c.Push(move)
		if move.KeepsTurn() {
			best = max(best, s.quiesce(alpha, beta, ply+1, past+1))
		} else {
			best = max(best, -s.quiesce(-beta, -alpha, ply+1, past+1))
		}
		c.Pop()
	}
	if best <= -proven && best < beta && len(moves) < len(c.Moves()) { // a huff may avoid the loss
		best, _ = s.searchMoves(alpha, beta, 1, ply, noMove)
	}
	return best
}
