package chart

import (
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	sampleWidth, sampleGap vg.Length = 20, 5
	entryGap               vg.Length = 3
	minLegendWidth                   = 1.75 * vg.Inch
	maxNameWidth                     = 4 * vg.Inch
)

// legend is that of a picture. Unlike plot's own, it wraps names and knows its size.
type legend struct {
	entries       []series
	style         text.Style
	width, height vg.Length
}

func newLegend(all []series, style text.Style) legend {
	style.XAlign, style.YAlign = draw.XLeft, draw.YTop
	l := legend{style: style, width: minLegendWidth}
	for _, s := range all {
		if s.Name == "" || len(s.Curve) == 0 {
			continue
		}
		s.Name = wrap(s.Name, style, maxNameWidth)
		l.entries = append(l.entries, s)
		l.width, l.height = max(l.width, sampleWidth+sampleGap+style.Width(s.Name)), l.height+style.Height(s.Name)+entryGap
	}
	return l
}

func (l legend) draw(c draw.Canvas) {
	top := c.Max.Y
	for _, s := range l.entries {
		middle := top - l.style.Height("x")/2
		c.StrokeLine2(s.lineStyle(), c.Min.X, middle, c.Min.X+sampleWidth, middle)
		c.FillText(l.style, vg.Point{X: c.Min.X + sampleWidth + sampleGap, Y: top}, s.Name)
		top -= l.style.Height(s.Name) + entryGap
	}
}

// wrap breaks a name into lines of a width, after a separator where there is one.
func wrap(name string, style text.Style, width vg.Length) string {
	var wrapped strings.Builder
	line := ""
	for _, r := range strings.ReplaceAll(name, "\n", " ") {
		if style.Width(line+string(r)) > width {
			cut := strings.LastIndexAny(line, ` ,:/\`) + 1
			if cut <= len(line)/2 {
				cut = len(line)
			}
			wrapped.WriteString(line[:cut] + "\n")
			line = line[cut:]
		}
		line += string(r)
	}
	return wrapped.String() + line
}
