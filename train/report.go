package train

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/train/internal/report"
)

// writeReport draws the learning curve and writes the page, and notes both in result.
func (r *run) writeReport(result *Result) error {
	page := report.Page{
		Game: result.Game, Baselines: r.Now.Baselines, Config: r.ConfigText,
		Summary: fmt.Sprintf("%s for %.0f seconds: %d steps in %d games, with a network of %d parameters.",
			r.Config.Algorithm, r.Now.Seconds, r.Now.Steps, r.Now.Episodes, r.net.Parameters()),
	}
	if r.exact != nil {
		result.Value = r.exact.Value
		page.Exact = append(page.Exact, fmt.Sprintf("Under perfect play the seats' returns are %.4f.", r.exact.Value))
	}
	if r.Now.Exploitability != nil {
		page.Exact = append(page.Exact, fmt.Sprintf("The network's exact exploitability is %.4f, where perfect play has 0.", *r.Now.Exploitability))
	}
	if page.Charts = r.strengthCharts(); len(page.Charts) > 0 {
		if err := safefile.Write(r.dir.Curve(), func(w io.Writer) error { return page.Charts[0].Write(w, "png") }); err != nil {
			return err
		}
		result.Curve = r.dir.Curve()
	}
	page.Charts = append(page.Charts, r.diagnosticCharts()...)
	if err := safefile.Write(r.dir.Report(), page.Write); err != nil {
		return err
	}
	result.Report = r.dir.Report()
	return nil
}

// strengthCharts puts the most telling first.
func (r *run) strengthCharts() (charts []report.Chart) {
	if len(r.Evaluations) == 0 {
		return nil
	}
	if chart := r.exactChart(); len(chart.Lines[0].Points) > 0 {
		charts = append(charts, chart)
	}
	scores := report.Chart{Title: r.Game.Spec().Name, YLabel: "score, with its 95% interval", Scores: true}
	for i, baseline := range r.Evaluations[0].Baselines {
		line := report.Line{Name: "vs " + baseline.B}
		for _, at := range r.Evaluations {
			pair := at.Baselines[i]
			line.Points = append(line.Points, report.Point{Seconds: at.Seconds, Value: pair.Score, Low: pair.ScoreLow, High: pair.ScoreHigh})
		}
		scores.Lines = append(scores.Lines, line)
	}
	return append(charts, scores)
}

// exactChart shows exploitability or, for a solo game, the return that follows from it.
func (r *run) exactChart() report.Chart {
	chart := report.Chart{Title: r.Game.Spec().Name, YLabel: "exact exploitability", Lines: []report.Line{{Name: "network"}}}
	if r.exact == nil {
		return chart
	}
	plotted := func(exploitability float64) float64 { return exploitability }
	if r.Game.Spec().Players == 1 {
		// The first networks may be endlessly bad, which would flatten all else.
		floor := 2 * r.Game.Spec().ReturnScale
		chart.YLabel = fmt.Sprintf("exact return, cut off at %.1f", r.exact.Value[0]-floor)
		plotted = func(lost float64) float64 { return r.exact.Value[0] - min(lost, floor) }
	}
	for _, at := range r.Evaluations {
		if at.Exploitability != nil {
			chart.Lines[0].Points = append(chart.Lines[0].Points, exactPoint(at.Seconds, plotted(*at.Exploitability)))
		}
	}
	for _, level := range r.exact.levels {
		chart.Levels = append(chart.Levels, report.Level{Name: level.Name, Value: plotted(level.Value)})
	}
	return chart
}

func (r *run) diagnosticCharts() (charts []report.Chart) {
	points := map[string][]report.Point{}
	for _, record := range r.Records {
		for key, value := range record.Values {
			if !strings.Contains(key, "/") && key != "episodes" && key != "exploitability" {
				points[key] = append(points[key], exactPoint(record.Seconds, value))
			}
		}
	}
	for key := range points {
		charts = append(charts, report.Chart{Title: strings.ReplaceAll(key, "_", " "), Small: true, Lines: []report.Line{{Points: points[key]}}})
	}
	slices.SortFunc(charts, func(a, b report.Chart) int { return strings.Compare(a.Title, b.Title) })
	return charts
}

func exactPoint(seconds, value float64) report.Point {
	return report.Point{Seconds: seconds, Value: value, Low: value, High: value}
}
