package report

import (
	"bytes"
	_ "embed" // for the page's template
	"encoding/base64"
	"html/template"
	"io"

	"github.com/gry/gry/selfplay/league"
)

// Page is a run's report. It loads nothing from elsewhere.
type Page struct {
	Game, Summary string
	// Exact holds sentences on the distance from perfect play.
	Exact     []string
	Baselines []league.Pair
	Charts    []Chart
	Config    string
}

//go:embed page.html
var pageText string

var page = template.Must(template.New("report").Funcs(template.FuncMap{"picture": picture}).Parse(pageText))

// Write writes the page as HTML.
func (p Page) Write(w io.Writer) error { return page.Execute(w, p) }

func picture(c Chart) (template.URL, error) {
	var svg bytes.Buffer
	err := c.Write(&svg, "svg")
	return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg.Bytes())), err
}
