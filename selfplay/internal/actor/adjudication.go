package actor

import (
	"math"

	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/env"
)

// The reasons of an adjudication.
const (
	WinByScores     = "a win by both sides' scores"
	DrawByScores    = "a draw by both sides' scores"
	WinByTablebase  = "a win by the tablebase"
	DrawByTablebase = "a draw by the tablebase"
)

// Adjudication holds the thresholds at which both sides' scores end a game of
// two seats. Moves are whole moves of each side, and 0 turns a rule off.
type Adjudication struct {
	WinScore  float64 `json:"win_score"`
	WinMoves  int     `json:"win_moves"`
	DrawScore float64 `json:"draw_score"`
	DrawMoves int     `json:"draw_moves"`
	DrawAfter int     `json:"draw_after"`
}

// ruling is the result of an adjudication, for the first seat: 1, 0 or −1.
type ruling struct {
	result float64
	reason string
}

// streaks counts one seat's moves in a game, and its latest scores running that were of each kind.
type streaks struct{ moves, winning, losing, level int }

// note takes a whole move of a seat. A forced move needs no score.
func (a *Adjudication) note(s *streaks, m *move) {
	s.moves++
	if !m.scored && !m.chosen {
		return
	}
	extend := func(streak *int, holds bool) {
		if *streak++; !holds || !m.scored {
			*streak = 0
		}
	}
	extend(&s.winning, m.score >= a.WinScore)
	extend(&s.losing, m.score <= -a.WinScore)
	extend(&s.level, math.Abs(m.score) <= a.DrawScore)
}

// rule returns a ruling without a reason while the game is to go on.
func (a *Adjudication) rule(first, second streaks) ruling {
	switch {
	case a.WinMoves > 0 && min(first.winning, second.losing) >= a.WinMoves:
		return ruling{1, WinByScores}
	case a.WinMoves > 0 && min(first.losing, second.winning) >= a.WinMoves:
		return ruling{-1, WinByScores}
	case a.DrawMoves > 0 && min(first.level, second.level) >= a.DrawMoves && min(first.moves, second.moves) >= a.DrawAfter:
		return ruling{0, DrawByScores}
	}
	return ruling{}
}

// probe returns a ruling without a reason unless the tables prove the result.
func probe(tables *tablebase.Tablebase, state env.State) (ruling, error) {
	value, found, err := tables.Probe(state)
	switch {
	case !found || value.Cursed:
		return ruling{}, err
	case value.Result == tablebase.Draw:
		return ruling{0, DrawByTablebase}, nil
	}
	return ruling{value.Return() * float64(1-2*state.Turn()), WinByTablebase}, nil
}

func (r ruling) declare(returns []float64, scale float64) {
	returns[0], returns[1] = r.result*scale, 0-r.result*scale // a draw has no −0
}
