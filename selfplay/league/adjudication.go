package league

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
)

// Adjudication ends a game of two seats once both sides' scores agree on its
// result. Scores are those of an [env.Report], and moves are whole moves of each side.
type Adjudication struct {
	// A side wins after WinMoves moves running in which it scores at least WinScore,
	// and the other at most −WinScore. With 0 moves, no win is adjudicated.
	WinScore float64 `json:"win_score"`
	WinMoves int     `json:"win_moves"`
	// From move DrawAfter on, a game is drawn after DrawMoves moves running in which
	// both score within ±DrawScore. In draughts, a capture or a man's advance starts
	// that count again. With 0 moves, no draw is adjudicated.
	DrawScore float64 `json:"draw_score"`
	DrawMoves int     `json:"draw_moves"`
	DrawAfter int     `json:"draw_after"`
}

// DefaultAdjudication returns the thresholds to start from.
func DefaultAdjudication() Adjudication {
	return Adjudication{WinScore: 3, WinMoves: 4, DrawScore: 0.1, DrawMoves: 10, DrawAfter: 30}
}

// Adjudicated counts the games that were adjudicated for one reason.
type Adjudicated struct {
	Reason string `json:"reason"`
	Games  int    `json:"games"`
}

func (a *Adjudication) validate(seats int) error {
	switch {
	case a == nil:
	case seats != 2:
		return input.Errorf("adjudication needs a game of two seats, not %d", seats)
	case min(a.WinMoves, a.DrawMoves, a.DrawAfter) < 0:
		return input.Errorf("adjudication's numbers of moves cannot be negative")
	case a.WinMoves == 0 && a.DrawMoves == 0:
		return input.Errorf("adjudication with 0 moves for both a win and a draw would end no game")
	case !(0 <= a.WinScore && a.WinScore < env.WinScore), a.WinScore == 0 && a.WinMoves > 0:
		return input.Errorf("adjudication needs 0 < win score < %d, not %v", env.WinScore, a.WinScore)
	case !(0 <= a.DrawScore && a.DrawScore < env.WinScore):
		return input.Errorf("adjudication needs 0 ≤ draw score < %d, not %v", env.WinScore, a.DrawScore)
	case a.WinMoves > 0 && a.DrawMoves > 0 && a.DrawScore >= a.WinScore:
		return input.Errorf("adjudication needs draw score < win score, not %v and %v", a.DrawScore, a.WinScore)
	}
	return nil
}

func (a *Adjudication) describe() string {
	if a == nil {
		return "none"
	}
	win, draw := "no wins", "no draws"
	if a.WinMoves > 0 {
		win = fmt.Sprintf("wins at %g for %d moves", a.WinScore, a.WinMoves)
	}
	if a.DrawMoves > 0 {
		draw = fmt.Sprintf("draws within ±%g for %d moves from move %d", a.DrawScore, a.DrawMoves, a.DrawAfter)
	}
	return win + " and " + draw
}

// listAdjudicated puts the commonest first.
func (s *summary) listAdjudicated() {
	counts := map[string]int{}
	for _, outcomes := range s.results.Outcomes {
		for _, outcome := range outcomes {
			if outcome.Adjudicated != "" {
				counts[outcome.Adjudicated]++
			}
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		s.Adjudicated = append(s.Adjudicated, Adjudicated{reason, counts[reason]})
	}
	slices.SortStableFunc(s.Adjudicated, func(a, b Adjudicated) int { return cmp.Compare(b.Games, a.Games) })
}

func (r *Result) adjudicationNotes() (notes []string) {
	if r.Adjudication == nil {
		return nil
	}
	notes = append(notes, "Adjudication: "+r.Adjudication.describe()+".")
	for _, a := range r.Adjudicated {
		notes = append(notes, fmt.Sprintf("Games adjudicated as %s: %d.", a.Reason, a.Games))
	}
	for _, timing := range r.Timings {
		if timing.WholeMoves > 0 && timing.ScoredMoves == 0 {
			notes = append(notes, timing.Agent+" gave no scores, so none of its games could be adjudicated.")
		}
	}
	return notes
}
