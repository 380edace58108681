package canvas

import (
	"sort"
	"strings"

	"github.com/gry/gry/internal/input"
)

// Font is one of the three typefaces.
type Font uint8

// The fonts.
const (
	Regular Font = iota
	Bold
	Mono
)

// Style is how a text looks.
type Style struct {
	Font  Font
	Size  float64
	Color Color
	// Anchor is the share of the text's width that lies left of its point: 0, ½ or 1.
	Anchor float64
}

// Of returns a style that starts a text at its point.
func (f Font) Of(size float64, color Color) Style { return Style{Font: f, Size: size, Color: color} }

// Centered returns the style that centres a text on its point.
func (s Style) Centered() Style {
	s.Anchor = 0.5
	return s
}

// Right returns the style that ends a text at its point.
func (s Style) Right() Style {
	s.Anchor = 1
	return s
}

// maxRunes is more than any line of a picture holds.
const maxRunes = 256

// Label draws a text on one line, cut short if it is wider than width, and returns the width that it took.
func Label(c Canvas, at Point, text string, style Style, width float64) float64 {
	var runes []rune
	for _, r := range text {
		if input.IsControl(r) {
			r = ' '
		}
		runes = append(runes, r)
		if len(runes) == maxRunes {
			break
		}
	}
	text = string(runes)
	taken := c.Measure(text, style)
	if taken > width {
		cut := func(n int) string { return strings.TrimRight(string(runes[:n]), " ") + "…" }
		text = cut(sort.Search(len(runes), func(n int) bool { return c.Measure(cut(n+1), style) > width }))
		taken = c.Measure(text, style)
	}
	c.Text(at, text, style)
	return taken
}

// Paragraph draws a text on at most maxLines lines, from at down, and returns the point below them.
func Paragraph(c Canvas, at Point, text string, style Style, width float64, maxLines int) Point {
	for words := strings.Fields(text); len(words) > 0; maxLines-- {
		n := 1
		for n < len(words) && (maxLines == 1 || c.Measure(strings.Join(words[:n+1], " "), style) <= width) {
			n++
		}
		Label(c, at, strings.Join(words[:n], " "), style, width)
		words, at = words[n:], at.Add(0, 1.2*style.Size)
	}
	return at
}
