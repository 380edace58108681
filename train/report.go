package train

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gry/gry/internal/chart"
	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/train/internal/report"
)

// writeReport draws the learning curve and writes the page, and notes both in result.
func (r *run) writeReport(result *Result) error {
	page := report.Page{
		Game: result.Game, Baselines: r.Now.Baselines, Config: r.ConfigText,
		Summary: fmt.Sprintf("%s for %s: %s in %s, with a network of %d parameters.",
			r.Config.Algorithm, decimal.Count(int(math.Round(r.Now.Seconds)), "second"), decimal.Count(r.Now.Steps, "step"), decimal.Count(r.Now.Episodes, "game"), r.net.Parameters()),
	}
	if r.exact != nil {
		result.Value, result.IgnoredMaxSteps = r.exact.Value, r.Game.Spec().MaxSteps
		page.Exact = append(page.Exact, decimal.Sprintf("Under perfect play the seats' returns are %.4f. Exact figures are for the game without its step limit, max_steps=%d.",
			result.Value, result.IgnoredMaxSteps))
	}
	if r.Now.Exploitability != nil {
		page.Exact = append(page.Exact, fmt.Sprintf("The network's exact exploitability is %.4f, where perfect play has 0.", *r.Now.Exploitability))
	}
	if r.Now.Endgames != nil {
		page.Exact = append(page.Exact, r.Now.Endgames.String())
	}
	page.Strength, page.Diagnostics = r.strengthCharts(), r.diagnosticCharts()
	if len(page.Strength) > 0 {
		if err := safefile.Write(r.dir.Curve(), page.Strength[0].WritePNG); err != nil {
			return err
		}
		result.Curve = r.dir.Curve()
	}
	if err := safefile.Write(r.dir.Report(), page.Write); err != nil {
		return err
	}
	result.Report = r.dir.Report()
	return nil
}

// strengthCharts puts the most telling first.
func (r *run) strengthCharts() (charts []chart.Chart) {
	for _, c := range []chart.Chart{r.exactChart(), r.endgameChart(), r.scoreChart()} {
		if len(c.Lines) > 0 {
			charts = append(charts, c)
		}
	}
	return charts
}

// scoreChart has a line for each opponent that any evaluation met.
func (r *run) scoreChart() chart.Chart {
	c := chart.Chart{Title: r.Game.Spec().Name, YLabel: "score, with its 95% interval", Scores: true}
	for _, at := range r.Evaluations {
		for _, pair := range at.Baselines {
			addPoint(&c, "vs "+pair.B, chart.Point{X: at.Seconds, Value: pair.Score, Low: pair.ScoreLow, High: pair.ScoreHigh})
		}
	}
	return c
}

// addPoint extends the named line, or begins it.
func addPoint(c *chart.Chart, name string, point chart.Point) {
	i := slices.IndexFunc(c.Lines, func(line chart.Line) bool { return line.Name == name })
	if i < 0 {
		i = len(c.Lines)
		c.Lines = append(c.Lines, chart.Line{Name: name})
	}
	c.Lines[i].Points = append(c.Lines[i].Points, point)
}

// exactChart shows exploitability or, for a solo game, the return that follows from it.
func (r *run) exactChart() chart.Chart {
	c := chart.Chart{Title: r.Game.Spec().Name, YLabel: "exact exploitability"}
	if r.exact == nil {
		return c
	}
	plotted := func(exploitability float64) float64 { return exploitability }
	if r.Game.Spec().Players == 1 {
		// The first networks may be endlessly bad, which would flatten all else.
		floor := 2 * r.Game.Spec().ReturnScale
		c.YLabel = fmt.Sprintf("exact return, cut off at %.1f", r.exact.Value[0]-floor)
		plotted = func(lost float64) float64 { return r.exact.Value[0] - min(lost, floor) }
	}
	var points []chart.Point
	for _, at := range r.Evaluations {
		if at.Exploitability != nil {
			points = append(points, chart.Exact(at.Seconds, plotted(*at.Exploitability)))
		}
	}
	if points != nil {
		c.Lines = []chart.Line{{Name: "network", Points: points}}
	}
	for _, level := range r.exact.levels {
		c.Levels = append(c.Levels, chart.Level{Name: level.Name, Value: plotted(level.Value)})
	}
	return c
}

// isEvaluated tells the metrics of evaluations from those of training.
func isEvaluated(key string) bool {
	return key == "exploitability" || strings.HasPrefix(key, "score/") || strings.HasPrefix(key, "return/") || strings.HasPrefix(key, "kept/")
}

// diagnosticCharts draws every metric but the count of episodes and the results of evaluations.
func (r *run) diagnosticCharts() (charts []chart.Chart) {
	points := map[string][]chart.Point{}
	for _, record := range r.Records {
		for key, value := range record.Values {
			if !isEvaluated(key) && key != "episodes" {
				points[key] = append(points[key], chart.Exact(record.Seconds, value))
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(points)) {
		charts = append(charts, chart.Chart{Title: strings.ReplaceAll(key, "_", " "), Lines: []chart.Line{{Points: points[key]}}})
	}
	return charts
}
