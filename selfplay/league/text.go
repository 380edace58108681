package league

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"
)

// RatingTable returns the ratings as text: a row of headings, and one for each
// agent. Columns that no agent has are left out.
func (r *Result) RatingTable() [][]string {
	if len(r.Ratings) == 0 {
		return nil
	}
	rows := [][]string{{"Agent", "Return", "95% interval", "Elo", "95% interval", "Above next", "Nash weight", "Nash score", "Exploitability", "Rated games", "Per move"}}
	for i, rating := range r.Ratings {
		var mean, meanInterval, elo, eloInterval string
		if e := rating.Return; e != nil {
			mean, meanInterval = fmt.Sprintf("%.3f", e.Value), fmt.Sprintf("%.3f to %.3f", e.Low, e.High)
		}
		if len(r.Pairs) > 0 {
			elo, eloInterval = signed(rating.Elo), signed(rating.Low)+" to "+signed(rating.High)
		}
		rows = append(rows, []string{
			rating.Agent, mean, meanInterval, elo, eloInterval, optional("%.1f%%", 100, rating.Superiority),
			optional("%.3f", 1, rating.NashWeight), optional("%.3f", 1, rating.NashAverage), optional("%.4f", 1, rating.Exploitability),
			strconv.Itoa(rating.Games), brief(r.Timings[i].SecondsPerMove),
		})
	}
	for column := len(rows[0]) - 1; column > 0; column-- {
		if !slices.ContainsFunc(rows[1:], func(row []string) bool { return row[column] != "" }) {
			for i := range rows {
				rows[i] = slices.Delete(rows[i], column, column+1)
			}
		}
	}
	return rows
}

func signed(elo float64) string { return fmt.Sprintf("%+d", int(math.Round(elo))) }

func optional(format string, factor float64, value *float64) string {
	if value == nil {
		return ""
	}
	return fmt.Sprintf(format, factor**value)
}

// brief writes a time to three digits.
func brief(seconds float64) string {
	nanoseconds := seconds * float64(time.Second)
	unit := math.Pow(10, max(0, math.Floor(math.Log10(nanoseconds))-2))
	return time.Duration(math.Round(nanoseconds/unit) * unit).String()
}
