// Package report writes a league's page. It loads nothing from elsewhere, and
// its figures are laid out in shares of the width, with text that stays text.
package report

import (
	_ "embed" // for the page's template
	"html/template"
	"io"
	"math"
)

// Page is what the report shows.
type Page struct {
	Game, Summary string
	Notes         []string
	// Measure names what Agents' intervals are of.
	Measure string
	// Agents is in the order of rank, which Pairs refer to.
	Agents []Agent
	Pairs  []Pair
	// Details and Forfeits are tables, with their headings first.
	Details, Forfeits [][]string
	Charts            []Chart
}

// Agent is a line of the ranking.
type Agent struct {
	Name, Text       string
	Value, Low, High float64
}

// Pair is A's record against B.
type Pair struct {
	A, B                           int
	Wins, Draws, Losses, Truncated int
	// Scores holds A's and B's.
	Scores [2]float64
}

// Axis returns the scale that holds every agent's interval.
func (p Page) Axis() Axis {
	low, high := math.Inf(1), math.Inf(-1)
	for _, agent := range p.Agents {
		low, high = min(low, agent.Low), max(high, agent.High)
	}
	return newAxis(low, high)
}

//go:embed page.html
var pageText string

var page = template.Must(template.New("league").Funcs(template.FuncMap{
	"rank": func(index int) int { return index + 1 },
	"less": func(x, y float64) float64 { return x - y },
}).Parse(pageText))

// Write writes the page as HTML.
func (p Page) Write(w io.Writer) error { return page.Execute(w, p) }
