package league

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gry/gry/internal/chart"
)

// String is a sentence about the agent, as "it".
func (e *Endgames) String() string {
	return e.sentence("it", func(results string, s *Share) string {
		return fmt.Sprintf("%.3f of %d %s (%.3f to %.3f; random keeps %.3f)", s.Value, s.Positions, results, s.Low, s.High, s.Random)
	})
}

func (e *Endgames) sentence(subject string, describe func(results string, s *Share) string) string {
	var shares []string
	for results, share := range e.All {
		shares = append(shares, describe(results, share))
	}
	return fmt.Sprintf("In endgames of up to %d pieces where some move loses the result, %s keeps %s. Perfect play keeps all.",
		e.Pieces, subject, strings.Join(shares, " and "))
}

// EndgameTable returns the shares of wins and draws that each measured agent
// keeps as text, with a row of headings. It is nil if none was measured.
func (r *Result) EndgameTable() [][]string {
	cells := func(s *Share) []string {
		if s == nil {
			return []string{"", ""}
		}
		return []string{fmt.Sprintf("%.3f", s.Value), fmt.Sprintf("%.3f to %.3f", s.Low, s.High)}
	}
	rows := [][]string{{"Agent", "Wins kept", "95% interval", "Draws kept", "95% interval"}}
	for _, rating := range r.Ratings {
		if e := rating.Endgames; e != nil {
			rows = append(rows, slices.Concat([]string{rating.Agent}, cells(e.Wins), cells(e.Draws)))
		}
	}
	if len(rows) == 1 {
		return nil
	}
	return withoutEmptyColumns(rows)
}

func (r *Result) endgameNotes() (notes []string) {
	for _, rating := range r.Ratings {
		e := rating.Endgames
		if e == nil {
			continue
		}
		if notes == nil { // all have the same sample
			notes = append(notes, e.sentence("random", func(results string, s *Share) string {
				return fmt.Sprintf("%.3f of the %d %s", s.Random, s.Positions, results)
			}))
		}
		if e.Forfeits > 0 {
			notes = append(notes, fmt.Sprintf("Endgames that %s forfeited, which count as not kept: %d.", rating.Agent, e.Forfeits))
		}
	}
	return notes
}

func (r *Result) endgameCharts() []chart.Chart {
	charts := slices.Concat(r.chart("Wins kept in endgames", keptOf("wins")), r.chart("Draws kept in endgames", keptOf("draws")))
	for i := range charts {
		charts[i].Scores, charts[i].Levels = true, append(charts[i].Levels, chart.Level{Name: "perfect play", Value: 1})
	}
	return charts
}

func keptOf(wanted string) func(Rating) *Estimate {
	return func(r Rating) *Estimate {
		for results, share := range r.Endgames.All {
			if results == wanted {
				return &share.Estimate
			}
		}
		return nil
	}
}
