package league

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/gry/gry/internal/chart"
	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/selfplay/league/internal/report"
)

// maxPairsListed is the number of pairs of 20 agents. Beyond it, the page has only their cross-table.
const maxPairsListed = 190

const reportName = "report.html"

// refreshReport rewrites an earlier run's report before games are added, so that
// a kill leaves none that looks final.
func (t *tournament) refreshReport() error {
	if _, err := os.Stat(filepath.Join(t.Out, reportName)); t.Out == "" || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	result, err := summarise(t.folder.ResultLog, t.Out)
	if err != nil {
		return err
	}
	return result.save()
}

// save writes what people and other programs read. Nothing here reads it back.
func (r *Result) save() error {
	page := filepath.Join(r.Out, reportName)
	if err := safefile.Write(page, r.WriteHTML); err != nil {
		return err
	}
	r.Report = page
	return safefile.Write(filepath.Join(r.Out, "result.json"), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(r)
	})
}

// WriteHTML writes a result of Run or Load as one page that loads nothing from elsewhere.
func (r *Result) WriteHTML(w io.Writer) error {
	page := report.Page{
		Game: r.Game, Notes: r.Notes(), Measure: "Elo", Details: r.RatingTable(), Endgames: r.EndgameTable(), Timings: r.TimingTable(), MissingGames: r.MissingGames,
		Summary: fmt.Sprintf("Agents: %d. Games: %d. Seed: %d. Random opening steps: %d.", len(r.Ratings), r.Games, r.Seed, r.Opening),
	}
	if r.MaxOpening > 0 {
		page.Summary += fmt.Sprintf(" Up to %d where those repeat.", r.MaxOpening)
	}
	if r.Openings > 0 {
		page.Summary += fmt.Sprintf(" Openings in the set: %d.", r.Openings)
	}
	if r.Seats == 1 {
		page.Measure = "Mean return"
	}
	for _, rating := range r.Ratings {
		e := rating.strength()
		text := fmt.Sprintf("%s ± %.0f", signed(e.Value), e.High-e.Value)
		if r.Seats == 1 {
			text = decimal.Sprintf("%.3f ± %.3f", e.Value, e.High-e.Value)
		}
		page.Agents = append(page.Agents, report.Agent{Name: rating.Agent, Text: text, Value: e.Value, Low: e.Low, High: e.High})
	}
	for i, at := range r.places {
		p := r.Pairs[i]
		page.Pairs = append(page.Pairs, report.Pair{
			A: at.a, B: at.b, Wins: p.Wins, Draws: p.Draws, Losses: p.Losses, Truncated: p.Truncated,
			RatedGames: p.RatedGames, Scores: [2]float64{p.Score, at.scoreB},
		})
	}
	if len(r.Pairs) <= max(maxPairsListed, len(r.Ratings)) {
		page.Pentanomial = r.PentanomialTable()
	}
	if len(r.Forfeits) > 0 {
		page.Forfeits = [][]string{{"Agent", "Games", "Reason"}}
	}
	for _, forfeit := range r.Forfeits {
		page.Forfeits = append(page.Forfeits, []string{forfeit.Agent, strconv.Itoa(forfeit.Games), forfeit.Reason})
	}
	page.Charts = slices.Concat(r.chart(page.Measure, Rating.strength), r.chart("Exploitability", Rating.exploitability), r.endgameCharts())
	return page.Write(w)
}

func (r Rating) strength() *Estimate { return cmp.Or(r.Return, &Estimate{r.Elo, r.Low, r.High}) }

func (r Rating) exploitability() *Estimate {
	if e := r.Exploitability; e != nil {
		return &Estimate{*e, *e, *e}
	}
	return nil
}

// chart draws a measure for each run, with the strongest other agents as
// levels. There is none if no network of a run has that measure.
func (r *Result) chart(title string, measure func(Rating) *Estimate) []chart.Chart {
	const maxLevels = 6
	c, points := chart.Chart{Title: title}, map[string][]chart.Point{}
	for _, rating := range r.Ratings {
		switch e, at := measure(rating), rating.Checkpoint; {
		case e == nil:
		case at != nil:
			points[at.Run] = append(points[at.Run], chart.Point{X: at.Seconds, Value: e.Value, Low: e.Low, High: e.High})
		case len(c.Levels) < maxLevels:
			c.Levels = append(c.Levels, chart.Level{Name: rating.Agent, Value: e.Value})
		}
	}
	if len(points) == 0 {
		return nil
	}
	for run, line := range points {
		slices.SortStableFunc(line, func(a, b chart.Point) int { return cmp.Compare(a.X, b.X) })
		c.Lines = append(c.Lines, chart.Line{Name: run, Points: line})
	}
	slices.SortFunc(c.Lines, func(a, b chart.Line) int { return cmp.Compare(a.Name, b.Name) })
	return []chart.Chart{c}
}
