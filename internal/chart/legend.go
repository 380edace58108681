package chart

import (
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	sampleWidth, sampleGap vg.Length = 20, 5
	lineHeight, entryGap   vg.Length = 13, 2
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
	style.XAlign, style.YAlign = draw.XLeft, draw.YCenter
	l := legend{style: style, width: minLegendWidth}
	for _, s := range all {
		if s.Name == "" || len(s.Curve) == 0 {
			continue
		}
		s.Name = wrap(s.Name, style, maxNameWidth)
		l.entries = append(l.entries, s)
		l.width = max(l.width, sampleWidth+sampleGap+style.Width(s.Name))
		l.height += lineHeight*vg.Length(1+strings.Count(s.Name, "\n")) + entryGap
	}
	return l
}

func (l legend) draw(c draw.Canvas) {
	middle := c.Max.Y - lineHeight/2
	for _, s := range l.entries {
		c.StrokeLine2(s.lineStyle(), c.Min.X, middle, c.Min.X+sampleWidth, middle)
		for line := range strings.SplitSeq(s.Name, "\n") {
			c.FillText(l.style, vg.Point{X: c.Min.X + sampleWidth + sampleGap, Y: middle + l.style.FontExtents().Descent}, line)
			middle -= lineHeight
		}
		middle -= entryGap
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
