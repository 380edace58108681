// Package chart draws the figures of reports: line charts, as HTML or PNG, and heat maps.
package chart

import (
	"image/color"
	"math"
	"slices"
)

// Chart is a line chart of measurements against the seconds or steps of training.
// Points and levels that are not finite are left out.
type Chart struct {
	Title, YLabel string
	// Scores fixes the vertical axis at 0 to 1.
	Scores bool
	// BySteps says that the points' X are steps, not seconds.
	BySteps bool
	Lines   []Line
	Levels  []Level
}

// Line is one series, earliest point first. Without a name it stays out of the legend.
type Line struct {
	Name   string
	Points []Point
}

// Point is a measurement with its confidence interval.
type Point struct{ X, Value, Low, High float64 }

// Exact returns a point without an interval.
func Exact(x, value float64) Point { return Point{x, value, value, value} }

// Level is a horizontal reference line.
type Level struct {
	Name  string
	Value float64
}

// palette is Okabe and Ito's, which stays distinct for colour-blind readers.
var palette = []color.NRGBA{
	{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {230, 159, 0, 255}, {86, 180, 233, 255}, {51, 51, 51, 255},
}

// darkPalette stands in for it on a dark page, where its blue and black would be lost.
var darkPalette = []color.NRGBA{
	{64, 150, 235, 255}, {240, 120, 40, 255}, {20, 185, 140, 255}, {215, 135, 180, 255}, {235, 190, 60, 255}, {150, 215, 245, 255}, {221, 221, 221, 255},
}

// maxMarked is the most points of a line that each get a marker.
const maxMarked = 50

// layout is what both renderers draw: a chart's series, coloured and scaled.
type layout struct {
	Title, YLabel string
	// XLabel names the horizontal axis in a picture, and XUnit follows its ticks in a page.
	XLabel, XUnit string
	X, Y          Axis
	Series        []series
}

// series is a line, or a level as a dashed line across the chart.
type series struct {
	Name           string
	Tint           int // a place in the palette
	Colour         color.NRGBA
	Dashed, Marked bool
	// Curve and Band, the outline of the intervals, are in percentages of the axes.
	Curve, Band []position
}

type position struct{ X, Y float64 }

func (c Chart) layout() layout {
	l := layout{Title: c.Title, YLabel: c.YLabel, XLabel: "seconds of training", XUnit: " s"}
	l.X, l.Y = c.axes()
	if c.BySteps {
		l.XLabel, l.XUnit = "steps of training", ""
		l.X.abbreviate()
	}
	add := func(s series) {
		s.Tint = len(l.Series) % len(palette)
		s.Colour = palette[s.Tint]
		l.Series = append(l.Series, s)
	}
	for i, line := range c.Lines {
		var curve, upper, lower []position
		for _, p := range line.finite() {
			x := l.X.At(p.X)
			curve = append(curve, position{x, l.Y.At(p.Value)})
			upper = append(upper, position{x, l.Y.At(p.High)})
			lower = append(lower, position{x, l.Y.At(p.Low)})
		}
		s := series{Name: line.Name, Curve: curve, Marked: len(curve) <= maxMarked, Dashed: i/len(palette)%2 == 1}
		if !slices.Equal(upper, lower) {
			slices.Reverse(lower)
			s.Band = slices.Concat(upper, lower)
		}
		add(s)
	}
	for _, level := range c.Levels {
		if finite(level.Value) {
			y := l.Y.At(level.Value)
			add(series{Name: level.Name, Dashed: true, Curve: []position{{0, y}, {100, y}}})
		}
	}
	return l
}

func (c Chart) axes() (x, y Axis) {
	low, high, end := math.Inf(1), math.Inf(-1), 0.0
	for _, line := range c.Lines {
		for _, p := range line.finite() {
			low, high, end = min(low, p.Low), max(high, p.High), max(end, p.X)
		}
	}
	for _, level := range c.Levels {
		if finite(level.Value) {
			low, high = min(low, level.Value), max(high, level.Value)
		}
	}
	if c.Scores {
		low, high = 0, 1
	}
	if end == 0 {
		end = 1
	}
	return NewAxis(0, end), NewAxis(low, high)
}

func (l Line) finite() []Point {
	return slices.DeleteFunc(slices.Clone(l.Points), func(p Point) bool { return !finite(p.X + p.Value + p.Low + p.High) })
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
