package web

import (
	"bytes"
	"html/template"
	"net/http"
	"strings"

	"github.com/gry/gry/internal/chart"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/selfplay/league"
)

// A report is kept apart from the page and its API, and can load and send nothing.
const (
	reportPolicy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
	// leaguePolicy lets the script run that this program has just written.
	leaguePolicy = "sandbox allow-scripts; script-src 'unsafe-inline'; " + reportPolicy
	// storedPolicy is for what may be anyone's HTML: it runs no script, and cannot redirect.
	storedPolicy = "sandbox; " + reportPolicy
)

var noReport = template.Must(template.New("").Funcs(template.FuncMap{"sharedCSS": chart.CSS}).Parse(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>No report</title>
<style>{{sharedCSS}}</style>
<h1>No report</h1>
<p role="alert">It cannot be shown: {{.}}.</p>
</html>
`))

// report serves the HTML that read gives for the query's path. A browser gets a refusal as a page too.
func (s *server) report(policy string, read func(name string) ([]byte, error)) http.Handler {
	return s.bounded(func(w http.ResponseWriter, r *http.Request) error {
		w.Header().Set("Content-Security-Policy", policy)
		page, err := read(r.URL.Query().Get("path"))
		if err != nil && (!input.Caused(err) || !strings.Contains(r.Header.Get("Accept"), "text/html")) {
			return err
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if err != nil {
			w.WriteHeader(http.StatusBadRequest)
			_ = noReport.Execute(w, s.workspace.Relative(err.Error()))
			return nil
		}
		_, _ = w.Write(page) // the browser may have left
		return nil
	})
}

// leagueReport writes the report anew, since a stored one may be out of date, or anyone's HTML.
func (s *server) leagueReport(name string) ([]byte, error) {
	dir, err := s.workspace.Resolve(name)
	if err != nil {
		return nil, err
	}
	result, err := league.Load(dir)
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	err = result.WriteHTML(&page)
	return page.Bytes(), err
}
