// Package curve draws learning curves.
package curve

import (
	"image/color"
	"io"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gry/gry/internal/safefile"
)

// Chart is a set of measurements over the time of a training.
type Chart struct {
	Title, YLabel string
	// Scores fixes the vertical axis at 0 to 1.
	Scores bool
	Lines  []Line
}

// Line is one measure.
type Line struct {
	Name   string
	Points []Point
}

// Point is a measurement with its interval.
type Point struct{ Seconds, Value, Low, High float64 }

// palette stays distinct for colour-blind readers (Okabe and Ito).
var palette = []color.NRGBA{{0, 114, 178, 255}, {230, 159, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}}

// Save writes the chart as a PNG file.
func (c Chart) Save(path string) error {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = c.Title, "seconds of training", c.YLabel
	p.Legend.XOffs, p.Legend.YOffs = -8, 8
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{225}, color.Gray{225}
	p.Add(grid)
	for i, line := range c.Lines {
		if err := line.addTo(p, palette[i%len(palette)]); err != nil {
			return err
		}
	}
	if c.Scores {
		p.Y.Min, p.Y.Max = 0, 1
	}
	picture, err := p.WriterTo(8*vg.Inch, 4.5*vg.Inch, "png")
	if err != nil {
		return err
	}
	return safefile.Write(path, func(w io.Writer) error {
		_, err := picture.WriteTo(w)
		return err
	})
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
	band.Color, band.LineStyle.Color = color.NRGBA{ink.R, ink.G, ink.B, 40}, color.Transparent
	line.Color, line.Width = ink, vg.Points(1.5)
	marks.Color, marks.Shape, marks.Radius = ink, draw.CircleGlyph{}, vg.Points(2)
	p.Add(band, line, marks)
	p.Legend.Add(l.Name, line)
	return nil
}
