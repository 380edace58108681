package league

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/gry/gry/internal/decimal"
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
			mean, meanInterval = decimal.Sprintf("%.3f", e.Value), decimal.Sprintf("%.3f to %.3f", e.Low, e.High)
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
	return withoutEmptyColumns(rows)
}

func withoutEmptyColumns(rows [][]string) [][]string {
	for column := len(rows[0]) - 1; column > 0; column-- {
		if !slices.ContainsFunc(rows[1:], func(row []string) bool { return row[column] != "" }) {
			for i := range rows {
				rows[i] = slices.Delete(rows[i], column, column+1)
			}
		}
	}
	return rows
}

// PentanomialTable returns, for two seats, each pair's lead in Elo and in
// normalised Elo and its counts of game pairs as text, with a row of headings.
func (r *Result) PentanomialTable() (rows [][]string) {
	for _, p := range r.Pairs {
		if n := p.Pentanomial; n != nil {
			counts := fmt.Sprintf("[%d, %d, %d, %d, %d]", n[0], n[1], n[2], n[3], n[4])
			rows = append(rows, []string{p.A, p.B, withError(p.Elo, p.EloError), withError(p.NElo, p.NEloError), counts})
		}
	}
	if rows == nil {
		return nil
	}
	return slices.Insert(rows, 0, []string{"Agent", "Against", "Elo", "Normalised Elo", "Pentanomial (0 to 2 points)"})
}

func withError(value, margin *float64) string {
	return cmp.Or(optional("%+.2f", 1, value), "n/a") + optional(" ± %.2f", 1, margin)
}

func signed(elo float64) string { return fmt.Sprintf("%+d", int(math.Round(elo))) }

func optional(format string, factor float64, value *float64) string {
	if value == nil {
		return ""
	}
	return decimal.Sprintf(format, factor**value)
}

// brief writes a time to three digits.
func brief(seconds float64) string {
	nanoseconds := seconds * float64(time.Second)
	unit := math.Pow(10, max(0, math.Floor(math.Log10(nanoseconds))-2))
	return time.Duration(math.Round(nanoseconds/unit) * unit).String()
}
