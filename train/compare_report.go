package train

import (
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gry/gry/internal/chart"
	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/train/internal/report"
)

// write leaves the picture, the report and the JSON in a new folder, and notes their paths.
func (c *Comparison) write(dir string) error {
	folder, err := safefile.Claim(dir)
	if err != nil {
		return err
	}
	defer folder.Release()
	c.Out, c.Report = dir, rundir.Dir(dir).Report()
	page := report.Comparison{Title: c.title(), Warnings: c.Warnings, Groups: c.GroupTable()}
	for _, key := range c.Metrics {
		metric := report.Metric{Name: key, Table: c.Table(key)}
		if figure := c.chart(key); figure != nil {
			metric.Chart, figure.YLabel = figure, "mean, with its 95% interval"
			if c.Curve == "" {
				c.Curve = rundir.Dir(dir).Curve()
				picture := *figure
				picture.Title = c.title() + ": " + key
				if err := safefile.Write(c.Curve, picture.WritePNG); err != nil {
					return err
				}
			}
		}
		page.Metrics = append(page.Metrics, metric)
	}
	for _, key := range c.allMetrics() {
		if figure := c.chart(key); figure != nil && !slices.Contains(c.Metrics, key) {
			page.Others = append(page.Others, *figure)
		}
	}
	for _, g := range c.Groups {
		page.Runs = append(page.Runs, report.Runs{Group: g.Name, Folders: g.Runs})
	}
	if err := safefile.Write(c.Report, page.Write); err != nil {
		return err
	}
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return safefile.WriteBytes(filepath.Join(dir, "comparison.json"), append(data, '\n'))
}

func (c *Comparison) title() string {
	if slices.Contains(c.Differing, "game") {
		return "several games"
	}
	return c.Groups[0].Game
}

// chart is nil if no group has a curve of the metric. Each group keeps its colour in every chart.
func (c *Comparison) chart(key string) *chart.Chart {
	_, ceiling := metricRange(key)
	figure := &chart.Chart{Title: key, Scores: ceiling == 1, BySteps: c.By == "steps"}
	for _, g := range c.Groups {
		var line chart.Line
		for _, p := range g.Curves[key] {
			point := chart.Exact(p.At, p.Mean)
			if p.Low != nil {
				point.Low, point.High = *p.Low, *p.High
			}
			line.Name, line.Points = fmt.Sprintf("%s (n = %d)", g.Name, len(g.Final[key].Values)), append(line.Points, point)
		}
		figure.Lines = append(figure.Lines, line)
	}
	if !slices.ContainsFunc(figure.Lines, func(line chart.Line) bool { return line.Points != nil }) {
		return nil
	}
	return figure
}

// GroupTable returns a heading and a row for each group, with its seeds and the settings that differ.
func (c *Comparison) GroupTable() [][]string {
	rows := [][]string{append([]string{"Group", "Seeds"}, c.Differing...)}
	for _, g := range c.Groups {
		row := []string{g.Name, strings.ReplaceAll(strings.Trim(fmt.Sprint(g.Seeds), "[]"), " ", ", ")}
		for _, key := range c.Differing {
			row = append(row, g.Settings[key])
		}
		rows = append(rows, row)
	}
	return rows
}

// Table returns the final figures of a metric as text: a heading, and a row for
// each group that has the metric. It leaves out the columns that would be empty.
func (c *Comparison) Table(metric string) [][]string {
	rows := [][]string{{"Group", "Runs", "Mean", "95% interval", "IQM", "Difference", "95% interval", "P(higher)"}}
	largest := 0.0
	for _, g := range c.Groups {
		largest = max(largest, math.Abs(g.Final[metric].Mean))
	}
	decimals := 3
	if _, ceiling := metricRange(metric); ceiling != 1 && largest > 0 {
		decimals = min(max(3-int(math.Ceil(math.Log10(largest))), 0), 9)
	}
	number := func(x float64) string { return decimal.Sprintf("%.*f", decimals, x) }
	interval := func(e Estimate) string {
		if e.Low == nil {
			return ""
		}
		if *e.High-*e.Low <= 1e-12*largest { // which would claim certainty
			return "runs all alike"
		}
		return number(*e.Low) + " to " + number(*e.High)
	}
	for _, g := range c.Groups {
		final, ok := g.Final[metric]
		if !ok {
			continue
		}
		row := []string{g.Name, strconv.Itoa(len(final.Values)), number(final.Mean), interval(final.Estimate), "", "", "", ""}
		if g.Unfinished {
			row[1] += ", unfinished"
		}
		if final.IQM != nil {
			row[4] = number(*final.IQM)
		}
		if d := final.Difference; d != nil {
			row[5], row[6], row[7] = decimal.Sprintf("%+.*f", decimals, d.Mean), interval(d.Estimate), decimal.Sprintf("%.2f", d.ProbabilityHigher)
		}
		rows = append(rows, row)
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
