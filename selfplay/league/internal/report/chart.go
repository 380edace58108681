package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Axis maps values to percentages of a figure's size.
type Axis struct {
	low, high float64
	Ticks     []Tick
}

// Tick is a round value on an axis.
type Tick struct {
	At    float64
	Label string
}

func newAxis(low, high float64) Axis {
	const margin, mostSteps = 0.03, 5
	if !(high-low > 1e-9) {
		low, high = low-1, high+1
	}
	span := high - low
	a := Axis{low: low - margin*span, high: high + margin*span}
	power := math.Floor(math.Log10(span / mostSteps))
	step := math.Pow(10, power)
	for _, factor := range [...]float64{2, 2.5, 2} {
		if span/step > mostSteps {
			step *= factor
		}
	}
	decimals := max(0, -int(math.Floor(math.Log10(step)+1e-9)))
	for n := int(math.Ceil(a.low / step)); float64(n)*step <= a.high; n++ {
		a.Ticks = append(a.Ticks, Tick{a.At(float64(n) * step), strconv.FormatFloat(float64(n)*step, 'f', decimals, 64)})
	}
	return a
}

// At returns where a value lies, from 0 to 100.
func (a Axis) At(value float64) float64 { return math.Round(1e4*(value-a.low)/(a.high-a.low)) / 100 }

// Chart is a measure against the seconds of training.
type Chart struct {
	Title string
	// Lines holds a line for each run, and Levels the agents to compare with.
	Lines  []Line
	Levels []Agent
}

// Line is a run's networks, earliest first.
type Line struct {
	Name   string
	Points []Point
}

// Point is a measurement with its interval.
type Point struct{ Seconds, Value, Low, High float64 }

// Plot is a chart with its axes.
type Plot struct {
	Chart
	X, Y Axis
}

// Plot scales the chart.
func (c Chart) Plot() Plot {
	low, high, end := math.Inf(1), math.Inf(-1), 0.0
	for _, line := range c.Lines {
		for _, point := range line.Points {
			low, high, end = min(low, point.Low), max(high, point.High), max(end, point.Seconds)
		}
	}
	for _, level := range c.Levels {
		low, high = min(low, level.Value), max(high, level.Value)
	}
	return Plot{c, newAxis(0, end), newAxis(low, high)}
}

// Curve returns a line's SVG points, and Band those of the outline of its intervals.
func (p Plot) Curve(line Line) string {
	return p.trace(line.Points, func(at Point) float64 { return at.Value })
}

func (p Plot) Band(line Line) string {
	back := slices.Clone(line.Points)
	slices.Reverse(back)
	return p.trace(line.Points, func(at Point) float64 { return at.High }) + p.trace(back, func(at Point) float64 { return at.Low })
}

func (p Plot) trace(points []Point, height func(Point) float64) string {
	var text strings.Builder
	for _, point := range points {
		fmt.Fprintf(&text, "%g,%g ", p.X.At(point.Seconds), p.Y.At(height(point)))
	}
	return text.String()
}

// Ink returns the CSS class of the nth line, or of the nth level, which come after the lines.
func (p Plot) Ink(n int, level bool) string {
	const inks = 7
	if level {
		n += len(p.Lines)
	}
	return "ink" + strconv.Itoa(n%inks)
}
