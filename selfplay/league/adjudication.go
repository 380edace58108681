package league

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/decimal"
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
		win = fmt.Sprintf("wins at %g for %s", a.WinScore, decimal.Count(a.WinMoves, "move"))
	}
	if a.DrawMoves > 0 {
		draw = fmt.Sprintf("draws within ±%g for %s from move %d", a.DrawScore, decimal.Count(a.DrawMoves, "move"), a.DrawAfter)
	}
	return win + " and " + draw
}

func (cfg Config) validateTablebase() error {
	switch game, isDraughts := cfg.Game.(*draughts.Game); {
	case cfg.Tablebase == nil:
	case cfg.Tablebase.Game().Spec().Name != cfg.Game.Spec().Name:
		return input.Errorf("the league's tablebase was opened for %s, not for %s", cfg.Tablebase.Game().Spec().Name, cfg.Game.Spec().Name)
	case isDraughts && cfg.Tablebase.Game().DrawCounters() != game.DrawCounters(): // as under another version of the rules
		return input.Errorf("the league's tablebase has the draw counters of %s, not those of %s", cfg.Tablebase.Game().CurrentName(), game.CurrentName())
	case cfg.Cluster != nil:
		return input.Errorf("a league with a tablebase cannot play on a cluster: workers open no path")
	}
	return nil
}

func (cfg Config) tablebasePieces() int {
	if cfg.Tablebase == nil {
		return 0
	}
	return cfg.Tablebase.Pieces()
}

// limitTablebase keeps a league to the pieces that it began with. Nothing else
// is compared, since a game's sound tables all agree.
func (cfg *Config) limitTablebase(was int) error {
	switch now := cfg.tablebasePieces(); {
	case was == now:
		return nil
	case was == 0:
		return input.Errorf("the league in %s is not adjudicated by a tablebase; keep that, or choose a new folder", cfg.Out)
	case now == 0:
		return input.Errorf("the league in %s is adjudicated by a tablebase of %d pieces; give one with --tablebase, or choose a new folder", cfg.Out, was)
	case now < was:
		return input.Errorf("the league in %s is adjudicated by a tablebase of %d pieces, not %d; give one with at least as many, or choose a new folder", cfg.Out, was, now)
	}
	cfg.Tablebase = cfg.Tablebase.UpTo(was)
	return nil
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
	if r.Adjudication != nil {
		notes = append(notes, "Adjudication: "+r.Adjudication.describe()+".")
	}
	if r.TablebasePieces > 0 {
		notes = append(notes, fmt.Sprintf("A tablebase of %d pieces adjudicates the games that reach it. Any that start in it are played out.", r.TablebasePieces))
	}
	for _, a := range r.Adjudicated {
		notes = append(notes, fmt.Sprintf("Games adjudicated as %s: %d.", a.Reason, a.Games))
	}
	for _, timing := range r.Timings {
		if r.Adjudication != nil && timing.WholeMoves > 0 && timing.ScoredMoves == 0 {
			notes = append(notes, timing.Agent+" gave no scores, so none of its games could be adjudicated by scores.")
		}
	}
	return notes
}
