package report

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html/template"
	"image"
	"image/color"
	"image/png"
	"math"
)

// mostNumbered is the most agents whose cross-table has a number in each cell.
// A larger one is a picture, with a pixel for each.
const mostNumbered = 20

// Cell is the row's agent against the column's. Its Text is empty if they have not met.
type Cell struct {
	Text, Colour string
	Dark         bool
}

// shade runs from orange through near white to blue, which colour-blind readers tell apart.
func shade(score float64) color.RGBA {
	middle, end := [3]float64{247, 247, 247}, [3]float64{8, 88, 158}
	if score < 0.5 {
		end = [3]float64{179, 72, 6}
	}
	share := math.Abs(2*score - 1)
	mix := func(i int) uint8 { return uint8(math.Round(middle[i] + share*(end[i]-middle[i]))) }
	return color.RGBA{mix(0), mix(1), mix(2), 255}
}

func (p Page) eachCell(visit func(row, column int, score float64)) {
	for _, pair := range p.Pairs {
		visit(pair.A, pair.B, pair.Scores[0])
		visit(pair.B, pair.A, pair.Scores[1])
	}
}

// Cells returns the cross-table, or nil if it is to be a picture.
func (p Page) Cells() [][]Cell {
	if len(p.Agents) > mostNumbered {
		return nil
	}
	rows := make([][]Cell, len(p.Agents))
	for i := range rows {
		rows[i] = make([]Cell, len(p.Agents))
	}
	p.eachCell(func(row, column int, score float64) {
		c := shade(score)
		rows[row][column] = Cell{fmt.Sprintf("%.0f", 100*score), fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B), math.Abs(score-0.5) > 0.4}
	})
	return rows
}

// Picture returns the cross-table as a PNG.
func (p Page) Picture() (template.URL, error) {
	picture := image.NewRGBA(image.Rect(0, 0, len(p.Agents), len(p.Agents)))
	p.eachCell(func(row, column int, score float64) { picture.SetRGBA(column, row, shade(score)) })
	var file bytes.Buffer
	err := png.Encode(&file, picture)
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes())), err
}

// Ranks returns the axis of the picture.
func (p Page) Ranks() (ticks []Tick) {
	agents := len(p.Agents)
	step := 5 * ((agents + 39) / 40)
	for rank := step; rank <= agents; rank += step {
		ticks = append(ticks, Tick{100 * (float64(rank) - 0.5) / float64(agents), fmt.Sprint(rank)})
	}
	return ticks
}

// Records returns the pairs for the page's script, with scores in thousandths.
func (p Page) Records() (records [][8]int) {
	for _, r := range p.Pairs {
		records = append(records, [...]int{
			r.A, r.B, int(math.Round(1000 * r.Scores[0])), int(math.Round(1000 * r.Scores[1])), r.Wins, r.Draws, r.Losses, r.Truncated,
		})
	}
	return records
}
