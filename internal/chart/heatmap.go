package chart

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html/template"
	"image"
	"image/color"
	"image/png"
	"math"
	"strconv"
)

// Heatmap is a square matrix of scores from 0 to 1, some of which may be missing.
type Heatmap struct {
	Size   int
	Scores []Score
}

// Score is an entry of a heat map.
type Score struct {
	Row, Column int
	Value       float64
}

// Cell is an entry as a table shows it. A missing one has no Text.
type Cell struct {
	Text, Colour string
	// Dark asks for light text.
	Dark bool
}

// Cells returns the rows of a table, with scores as percentages.
func (h Heatmap) Cells() [][]Cell {
	rows := make([][]Cell, h.Size)
	for i := range rows {
		rows[i] = make([]Cell, h.Size)
	}
	for _, s := range h.Scores {
		rows[s.Row][s.Column] = Cell{fmt.Sprintf("%.0f", 100*s.Value), hex(diverging(s.Value)), math.Abs(s.Value-0.5) > 0.4}
	}
	return rows
}

// Picture returns a PNG with a pixel for each entry, transparent where one is missing.
func (h Heatmap) Picture() (template.URL, error) {
	picture := image.NewNRGBA(image.Rect(0, 0, h.Size, h.Size))
	for _, s := range h.Scores {
		picture.SetNRGBA(s.Column, s.Row, diverging(s.Value))
	}
	var file bytes.Buffer
	err := png.Encode(&file, picture)
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes())), err
}

// Ticks numbers some of the picture's rows or columns, from 1.
func (h Heatmap) Ticks() (ticks []Tick) {
	step := 5 * max(1, (h.Size+39)/40)
	for n := step; n <= h.Size; n += step {
		ticks = append(ticks, Tick{100 * (float64(n) - 0.5) / float64(h.Size), strconv.Itoa(n)})
	}
	return ticks
}

// diverging runs from orange through near white to blue, which colour-blind readers tell apart.
func diverging(score float64) color.NRGBA {
	middle, end := [3]float64{247, 247, 247}, [3]float64{8, 88, 158}
	if score < 0.5 {
		end = [3]float64{179, 72, 6}
	}
	share := math.Abs(2*score - 1)
	mix := func(i int) uint8 { return uint8(math.Round(middle[i] + share*(end[i]-middle[i]))) }
	return color.NRGBA{mix(0), mix(1), mix(2), 255}
}
