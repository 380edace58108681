package engine

import (
	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
)

const (
	// tableWin is the value of a tablebase's win at the root, whose distance is unknown or long.
	tableWin = win - maxPly
	// cursedWin is that of a win that a draw rule may cut short: log-odds of 3 to 1.
	cursedWin = 110
)

// probe gives the value of a node below the root, if the tablebase settles it.
func (s *searcher) probe(ply int) (value int, settled bool) {
	if s.drawnRoot && ply > 1 || !s.tablebase.Holds(s.cursor.Pieces()) {
		return 0, false
	}
	v, err := s.tablebase.ProbeNode(&s.cursor)
	switch {
	case err != nil:
		s.err, s.halted, s.nextPoll = err, true, 0
		return 0, true
	case s.cursor.Blocked():
		return s.valueOfEnd(ply), true
	case s.drawnRoot:
		// The search picks among the draws, and no value that it gives one is as bad.
		return int(v.Result) * (win - ply), v.Result != tablebase.Draw
	case v.Cursed:
		return int(v.Result) * cursedWin, true
	}
	return int(v.Result) * (tableWin - ply), true
}

// probeRoot returns the best move of a root that the tablebase knows to be won or lost, and its value.
func (s *searcher) probeRoot(state *draughts.State) (actions []env.Action, value int, err error) {
	if s.tablebase == nil {
		return nil, 0, nil
	}
	moves, err := s.tablebase.Moves(state)
	s.drawnRoot = len(moves) > 0 && moves[0].Value.Result == tablebase.Draw
	if len(moves) == 0 || s.drawnRoot {
		return nil, 0, err
	}
	best := moves[0].Value
	if best.Cursed {
		return moves[0].Actions, int(best.Result) * cursedWin, nil
	}
	return moves[0].Actions, int(best.Result) * max(win-best.Distance, tableWin), nil
}
