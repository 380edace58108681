package chart

import (
	"bytes"
	"html"
	"image/png"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/plot"
)

// render draws a chart both ways, and returns its HTML.
func render(t *testing.T, c Chart) string {
	t.Helper()
	var file bytes.Buffer
	require.NoError(t, c.WritePNG(&file))
	_, err := png.Decode(&file)
	require.NoError(t, err)
	figure, err := c.HTML()
	require.NoError(t, err)
	assert.NotRegexp(t, "NaN|Inf|ZgotmplZ", string(figure))
	return string(figure)
}

func TestLabelsStayText(t *testing.T) {
	const name = `"></svg><script>alert('x')</script>`
	figure := render(t, Chart{Title: name, YLabel: name, Lines: []Line{{name, []Point{Exact(1, 2)}}}, Levels: []Level{{name, 1}}})
	assert.Equal(t, 6, strings.Count(figure, html.EscapeString(name)), "the caption and the SVG's label have two each, and so has the legend")
	assert.NotContains(t, figure, "<script")
}

func TestDegenerateChartsAreDrawn(t *testing.T) {
	render(t, Chart{})
	render(t, Chart{Lines: []Line{{Name: "empty"}, {Points: []Point{Exact(0, 1e18)}}}})
	c := Chart{Lines: []Line{{Points: []Point{Exact(0, 1), Exact(1, math.NaN()), Exact(2, 3)}}}, Levels: []Level{{"unbounded", math.Inf(1)}}}
	assert.NotContains(t, render(t, c), "unbounded")
	assert.Len(t, c.layout().Series[0].Curve, 2)
}

func TestABandOutlinesTheIntervals(t *testing.T) {
	l := Chart{Scores: true, Lines: []Line{{Points: []Point{{0, 0.5, 0.25, 0.75}, {8, 0.5, 0, 1}}}, {Points: []Point{Exact(0, 1)}}}}.layout()
	at := func(seconds, score float64) position { return position{l.X.At(seconds), l.Y.At(score)} }
	assert.Equal(t, []position{at(0, 0.75), at(8, 1), at(8, 0), at(0, 0.25)}, l.Series[0].Band)
	assert.Empty(t, l.Series[1].Band)
	assert.NotEqual(t, l.Series[0].Colour, l.Series[1].Colour)
}

func TestTicksStandWhereTheirLabelsSay(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		scale := math.Pow(10, 14*rng.Float64()-7)
		low := scale * rng.NormFloat64()
		axis := NewAxis(low, low+scale)
		require.True(t, len(axis.Ticks) >= 2 && len(axis.Ticks) <= 6, "%+v", axis)
		for _, tick := range axis.Ticks {
			value, err := strconv.ParseFloat(tick.Label, 64)
			require.NoError(t, err)
			require.InDelta(t, axis.At(value), tick.At, 0.011, "%+v", axis)
		}
	}
}

func TestAHeatmapLeavesMissingCellsBlank(t *testing.T) {
	cells := Heatmap{Size: 2, Scores: []Score{{0, 1, 1}, {1, 0, 0.5}}}.Cells()
	assert.Equal(t, [][]Cell{{{}, {"100", "#08589e", true}}, {{"50", "#f7f7f7", false}, {}}}, cells)
}

func TestALongNameWidensThePicture(t *testing.T) {
	width := func(name string) int {
		var file bytes.Buffer
		require.NoError(t, Chart{Lines: []Line{{Name: name, Points: []Point{Exact(0, 0), Exact(1, 1)}}}}.WritePNG(&file))
		config, err := png.DecodeConfig(&file)
		require.NoError(t, err)
		return config.Width
	}
	assert.Greater(t, width("vs engine:nodes=1000,net=none"), width("vs scripted")+50)
}

func TestAPictureHoldsItsWholeLegendAndTitle(t *testing.T) {
	long := strings.Repeat("runs/a very long name:depth=12,", 8) + strings.Repeat("W", 90)
	many := Chart{Title: "many"}
	for i := range 40 {
		many.Lines = append(many.Lines, Line{strconv.Itoa(i) + " is a line", []Point{Exact(0, 0), Exact(1, float64(i))}})
	}
	for name, c := range map[string]Chart{"many": many, "long": {Title: long, Lines: []Line{{long, many.Lines[1].Points}, {"short", many.Lines[2].Points}}}} {
		var file bytes.Buffer
		require.NoError(t, c.WritePNG(&file))
		picture, err := png.Decode(&file)
		require.NoError(t, err)
		size, inked := picture.Bounds().Size(), 0
		for y := range size.Y {
			for x := range size.X {
				onMargin := min(x, y, size.X-1-x, size.Y-1-y) < 6
				if red, _, _, _ := picture.At(x, y).RGBA(); onMargin && red != math.MaxUint16 {
					inked++
				}
			}
		}
		assert.Zero(t, inked, "%s: something reaches the edge", name)
	}
	style := plot.NewLegend().TextStyle
	assert.Equal(t, long, strings.ReplaceAll(wrap(long, style, maxNameWidth), "\n", ""))
}
