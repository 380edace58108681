// Package report draws a run's learning curves, and the page that shows them.
package report

import (
	"image/color"
	"io"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Chart is a set of measurements over the time of a training.
type Chart struct {
	Title, YLabel string
	// Scores fixes the vertical axis at 0 to 1.
	Scores bool
	// Small halves the size, for a diagnostic.
	Small  bool
	Lines  []Line
	Levels []Level
}

// Line is one measure.
type Line struct {
	Name   string
	Points []Point
}

// Point is a measurement with its interval.
type Point struct{ Seconds, Value, Low, High float64 }

// Level is a fixed figure to compare with.
type Level struct {
	Name  string
	Value float64
}

// palette stays distinct for colour-blind readers (Okabe and Ito).
var palette = []color.NRGBA{{0, 114, 178, 255}, {230, 159, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {213, 94, 0, 255}, {86, 180, 233, 255}}

// Write draws the chart in a format, "png" or "svg".
func (c Chart) Write(w io.Writer, format string) error {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = c.Title, "seconds of training", c.YLabel
	for _, f := range []*font.Font{&p.Title.TextStyle.Font, &p.X.Label.TextStyle.Font, &p.Y.Label.TextStyle.Font, &p.X.Tick.Label.Font, &p.Y.Tick.Label.Font, &p.Legend.TextStyle.Font} {
		f.Variant = "Sans"
	}
	p.Title.Padding = 8
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{215}, color.Gray{215}
	p.Add(grid)
	if err := c.addTo(p); err != nil {
		return err
	}
	if c.Scores {
		p.Y.Min, p.Y.Max = 0, 1
	}
	width, height, legendWidth := 9*vg.Inch, 4*vg.Inch, 2*vg.Inch
	if c.Small {
		width, height, legendWidth = width/2, 2.5*vg.Inch, 0
	}
	canvas, err := draw.NewFormattedCanvas(width, height, format)
	if err != nil {
		return err
	}
	// The legend stands beside the curves, where it hides none.
	const margin = 8
	area := draw.Crop(draw.New(canvas), margin, -margin, margin, -margin)
	legend := p.Legend
	legend.Top, legend.Left, legend.Padding, p.Legend = true, true, 4, plot.NewLegend()
	p.Draw(draw.Crop(area, 0, -legendWidth, 0, 0))
	legend.Draw(draw.Crop(area, width-legendWidth-margin, 0, 0, -2*margin))
	_, err = canvas.WriteTo(w)
	return err
}

func (c Chart) addTo(p *plot.Plot) error {
	for i, line := range c.Lines {
		if err := line.addTo(p, palette[i%len(palette)]); err != nil {
			return err
		}
	}
	for i, level := range c.Levels {
		line, err := plotter.NewLine(plotter.XYs{{X: 0, Y: level.Value}, {X: max(p.X.Max, 0), Y: level.Value}})
		if err != nil {
			return err
		}
		line.Color, line.Width, line.Dashes = palette[(len(c.Lines)+i)%len(palette)], 1.5, []vg.Length{5, 3}
		p.Add(line)
		p.Legend.Add(level.Name, line)
	}
	return nil
}

func (l Line) addTo(p *plot.Plot, ink color.NRGBA) error {
	var values, outline plotter.XYs
	for _, point := range l.Points {
		values = append(values, plotter.XY{X: point.Seconds, Y: point.Value})
		outline = append(outline, plotter.XY{X: point.Seconds, Y: point.High})
	}
	for _, point := range slices.Backward(l.Points) {
		outline = append(outline, plotter.XY{X: point.Seconds, Y: point.Low})
	}
	band, err := plotter.NewPolygon(outline)
	if err != nil {
		return err
	}
	line, marks, err := plotter.NewLinePoints(values)
	if err != nil {
		return err
	}
	band.Color, band.Width = color.NRGBA{ink.R, ink.G, ink.B, 40}, 0
	line.Color, line.Width = ink, 1.5
	marks.Color, marks.Shape, marks.Radius = ink, draw.CircleGlyph{}, 2
	p.Add(band, line)
	if l.Name != "" {
		p.Add(marks)
		p.Legend.Add(l.Name, line)
	}
	return nil
}
