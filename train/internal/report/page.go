// Package report writes a run's page, with its learning curves.
package report

import (
	_ "embed" // for the page's template
	"html/template"
	"io"

	"github.com/gry/gry/internal/chart"
	"github.com/gry/gry/selfplay/league"
)

// Page is a run's report. It loads nothing from elsewhere.
type Page struct {
	Game, Summary string
	// Exact holds sentences on the distance from perfect play.
	Exact     []string
	Baselines []league.Pair
	// Strength is drawn at full width, and Diagnostics smaller.
	Strength, Diagnostics []chart.Chart
	Config                string
}

//go:embed page.html
var pageText string

var page = template.Must(template.New("report").Funcs(template.FuncMap{"chartCSS": chart.CSS}).Parse(pageText))

// Write writes the page as HTML.
func (p Page) Write(w io.Writer) error { return page.Execute(w, p) }
