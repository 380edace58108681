package league

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/selfplay/internal/actor"
	"github.com/gry/gry/selfplay/league/internal/store"
)

// Timing is how long an agent took, on one thread, and what its searches reported.
type Timing struct {
	Agent string `json:"agent"`
	// Moves counts actions, of which a multiple jump has several.
	Moves          int     `json:"moves"`
	SecondsPerMove float64 `json:"seconds_per_move"`
	// TimeControl is the league's for this agent, or else its own time, as [TimeControl.String] writes it.
	TimeControl string `json:"time_control,omitempty"`
	// WholeMoves counts the moves that all below rests on, forced ones too. A
	// league that is stored in version 1 keeps none.
	WholeMoves          int     `json:"whole_moves"`
	SecondsPerWholeMove float64 `json:"seconds_per_whole_move"`
	// MaxSeconds is the longest whole move in a game with a time limit, or 0 if it played none.
	MaxSeconds float64 `json:"max_seconds,omitempty"`
	// Overruns counts the moves that were later than [Config.TimeMargin] allows.
	Overruns int `json:"overruns"`
	// Fallbacks counts the moves that `gry hub` had scripted choose, as its agent was late.
	Fallbacks int `json:"fallbacks"`
	// ScoredMoves counts those that came with a score.
	ScoredMoves int `json:"scored_moves"`
	// MeanDepth and NodesPerSecond are over the moves that reported them, or 0.
	MeanDepth      float64 `json:"mean_depth,omitempty"`
	NodesPerSecond float64 `json:"nodes_per_second,omitempty"`

	moveTime float64 // in seconds, or 0
}

func timingOf(e store.Entrant, effort actor.Effort) Timing {
	m, control := effort.Moves, controlOf(e)
	t := Timing{
		Agent: e.Label(), Moves: effort.Steps, SecondsPerMove: effort.Time.Seconds() / float64(max(effort.Steps, 1)),
		TimeControl: control.String(), WholeMoves: int(m.Count), SecondsPerWholeMove: m.Time.Seconds() / float64(max(m.Count, 1)),
		MaxSeconds: m.Longest.Seconds(), Overruns: int(m.Overruns), Fallbacks: int(m.Fallbacks), ScoredMoves: int(m.Scored),
		MeanDepth: float64(m.DepthSum) / float64(max(m.WithDepth, 1)), moveTime: control.MoveTime.Seconds(),
	}
	if m.NodeTime > 0 {
		t.NodesPerSecond = m.Nodes / m.NodeTime.Seconds()
	}
	return t
}

// TimingTable returns the whole moves' times and overruns as text, with a row of
// headings. It is nil unless some agent's moves are limited in seconds.
func (r *Result) TimingTable() [][]string {
	if !slices.ContainsFunc(r.Timings, func(t Timing) bool { return t.TimeControl != "" }) {
		return nil
	}
	ifReported := func(value float64, text string) string {
		if value == 0 {
			return ""
		}
		return text
	}
	rows := [][]string{{"Agent", "Time control", "Whole moves", "Mean time", "Longest", "Overruns", "Mean depth", "Nodes a second"}}
	for _, t := range r.Timings {
		rows = append(rows, []string{
			t.Agent, t.TimeControl, strconv.Itoa(t.WholeMoves), brief(t.SecondsPerWholeMove), ifReported(t.MaxSeconds, brief(t.MaxSeconds)), strconv.Itoa(t.Overruns),
			ifReported(t.MeanDepth, fmt.Sprintf("%.1f", t.MeanDepth)), ifReported(t.NodesPerSecond, fmt.Sprintf("%.0f", t.NodesPerSecond)),
		})
	}
	return withoutEmptyColumns(rows)
}

func (r *Result) timingNotes() (notes []string) {
	for _, t := range r.Timings {
		if t.Overruns > 0 {
			notes = append(notes, fmt.Sprintf("%s overran its time, %s, in %d of its %s; its longest took %s.",
				t.Agent, t.TimeControl, t.Overruns, decimal.Count(t.WholeMoves, "move"), brief(t.MaxSeconds)))
		}
		// The margin can hide every overrun of a short move time.
		if t.moveTime > 0 && t.SecondsPerWholeMove > 1.1*t.moveTime {
			notes = append(notes, fmt.Sprintf("%s took %s a move on average, so its results are not at its time, %s.",
				t.Agent, brief(t.SecondsPerWholeMove), t.TimeControl))
		}
		if t.Fallbacks > 0 {
			notes = append(notes, fmt.Sprintf("%s did not finish %d of its %s in time, and had scripted choose them, so its results are not its agent's alone.",
				t.Agent, t.Fallbacks, decimal.Count(t.WholeMoves, "move")))
		}
	}
	if r.TimeMargin > 0 {
		notes = append(notes, fmt.Sprintf("An overrun is a move that takes over %s more than its move time and a tenth, or than its clock has.", brief(r.TimeMargin)))
	}
	return notes
}
