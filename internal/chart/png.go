package chart

import (
	"image/color"
	"io"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// WritePNG draws the chart as a picture.
func (c Chart) WritePNG(w io.Writer) error {
	const plotWidth, height, margin = 7 * vg.Inch, 3.85 * vg.Inch, 8
	l, p := c.layout(), plot.New()
	p.X.Label.Text, p.Y.Label.Text = l.XLabel, l.YLabel
	for _, f := range []*font.Font{&p.Title.TextStyle.Font, &p.X.Label.TextStyle.Font, &p.Y.Label.TextStyle.Font, &p.X.Tick.Label.Font, &p.Y.Tick.Label.Font, &p.Legend.TextStyle.Font} {
		f.Variant = "Sans"
	}
	p.Title.Text, p.Title.Padding = wrap(l.Title, p.Title.TextStyle, plotWidth-2*margin), margin
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{215}, color.Gray{215}
	p.Add(grid)
	for _, s := range l.Series {
		s.addTo(p)
	}
	l.X.applyTo(&p.X)
	l.Y.applyTo(&p.Y)

	// The legend stands beside the curves, where it hides none, and the picture grows to hold it.
	key := newLegend(l.Series, p.Legend.TextStyle)
	plotHeight := height + p.Title.TextStyle.Height(p.Title.Text)
	canvas := vgimg.PngCanvas{Canvas: vgimg.New(plotWidth+key.width+2*margin, max(plotHeight, key.height+4*margin))}
	area := draw.Crop(draw.New(canvas), margin, -margin, margin, -margin)
	p.Draw(draw.Crop(area, 0, -key.width-margin, area.Size().Y+2*margin-plotHeight, 0))
	key.draw(draw.Crop(area, plotWidth, 0, 0, -2*margin))
	_, err := canvas.WriteTo(w)
	return err
}

func (a Axis) applyTo(axis *plot.Axis) {
	var ticks plot.ConstantTicks
	for _, tick := range a.Ticks {
		ticks = append(ticks, plot.Tick{Value: tick.At, Label: tick.Label})
	}
	axis.Min, axis.Max, axis.Padding, axis.Tick.Marker = 0, 100, 0, ticks
}

func (s series) addTo(p *plot.Plot) {
	if len(s.Curve) == 0 {
		return
	}
	if s.Band != nil {
		shade := s.Colour
		shade.A = 40
		p.Add(&plotter.Polygon{XYs: []plotter.XYs{xys(s.Band)}, Color: shade})
	}
	line := &plotter.Line{XYs: xys(s.Curve), LineStyle: s.lineStyle()}
	p.Add(line)
	if s.Marked {
		p.Add(&plotter.Scatter{XYs: line.XYs, GlyphStyle: draw.GlyphStyle{Color: s.Colour, Radius: 2, Shape: draw.CircleGlyph{}}})
	}
}

func (s series) lineStyle() draw.LineStyle {
	style := draw.LineStyle{Color: s.Colour, Width: 1.5}
	if s.Dashed {
		style.Dashes = []vg.Length{5, 3}
	}
	return style
}

func xys(positions []position) plotter.XYs {
	out := make(plotter.XYs, len(positions))
	for i, at := range positions {
		out[i] = plotter.XY(at)
	}
	return out
}
