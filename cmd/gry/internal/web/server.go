// Package web is the server behind gry serve: an embedded page, and the JSON
// from which it draws. Games are held here, and the browser gets only views.
package web

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"runtime"
	"time"

	"github.com/gry/gry/cmd/gry/internal/workspace"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/threads"
)

//go:embed page
var pageFiles embed.FS

// Limits on what requests can make the server do.
const (
	// MaxRequestBytes bounds a request's body, and again its address and headers.
	MaxRequestBytes = 32 << 10
	maxWaiting      = 32 // requests that wait for a core
	maxSessions     = 32
	maxSolvingTime  = time.Minute
	maxSolutions    = 2
)

// Config describes a server.
type Config struct {
	// Dir is the folder whose runs, datasets and leagues are offered.
	Dir string
	// Think bounds an agent's time for one action.
	Think time.Duration
	// Remote says that other machines can reach the server, by any IP address or by one of Names.
	Remote bool
	Names  []string
	// Log, if set, gets each panic with its stack, which the browser is not shown.
	Log func(message string)
}

type server struct {
	Config
	workspace *workspace.Workspace
	sessions  sessions
	solutions solutions
	// admitted and working hold a token for each request of the API that is let in, and that runs.
	admitted, working chan struct{}
}

func newServer(cfg Config) (*server, error) {
	folder, err := workspace.Open(cfg.Dir)
	if err != nil {
		return nil, err
	}
	cores := runtime.GOMAXPROCS(0) + 2 // so that two agents that think leave the page alive
	s := &server{Config: cfg, workspace: folder, admitted: make(chan struct{}, cores+maxWaiting), working: make(chan struct{}, cores)}
	s.solutions.lock = make(chan struct{}, 1)
	return s, nil
}

// New returns the handler of every route.
func New(cfg Config) (http.Handler, error) {
	s, err := newServer(cfg)
	if err != nil {
		return nil, err
	}
	page, err := fs.Sub(pageFiles, "page")
	if err != nil {
		return nil, err
	}
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServerFS(page))
	routes.Handle("GET /league", s.report(leaguePolicy, s.leagueReport))
	routes.Handle("GET /run", s.report(storedPolicy, s.workspace.RunReport))
	for pattern, answer := range map[string]func(*http.Request) (any, error){
		"GET /api/catalog":              s.catalog,
		"GET /api/rules":                s.rules,
		"GET /api/shelf":                s.contents,
		"GET /api/run":                  s.run,
		"GET /api/league":               s.league,
		"GET /api/episodes":             s.episodes,
		"GET /api/episode":              s.episode,
		"POST /api/tables":              s.newSession,
		"GET /api/tables/{id}":          s.withSession(nil),
		"POST /api/tables/{id}/play":    s.withSession(play),
		"POST /api/tables/{id}/advance": s.withSession(advance),
		"POST /api/tables/{id}/undo":    s.withSession(undo),
		"POST /api/tables/{id}/advise":  s.withSession(s.hint),
		"POST /api/tables/{id}/skip":    s.withSession(skip),
		"POST /api/position":            withBody(s.position),
		"POST /api/analysis":            withBody(s.analysis),
		"POST /api/review":              withBody(s.review),
		"POST /api/pdn/parse":           withBody(s.parsePDN),
		"POST /api/pdn/format":          withBody(s.formatPDN),
	} {
		routes.Handle(pattern, s.bounded(func(w http.ResponseWriter, r *http.Request) error {
			result, err := answer(r)
			if err != nil {
				return err
			}
			return writeJSON(w, http.StatusOK, result)
		}))
	}
	return s.guard(routes), nil
}

func withBody[In, Out any](f func(*http.Request, In) (Out, error)) func(*http.Request) (any, error) {
	return func(r *http.Request) (any, error) {
		var in In
		if err := readJSON(r, &in); err != nil {
			return nil, err
		}
		return f(r, in)
	}
}

// bounded runs few requests at once, and turns their errors into answers.
func (s *server) bounded(handle func(http.ResponseWriter, *http.Request) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case s.admitted <- struct{}{}:
			defer func() { <-s.admitted }()
		default:
			s.fail(w, statusError{http.StatusServiceUnavailable, "the server is busy; try again in a moment"})
			return
		}
		err := withToken(r.Context(), s.working, func() error {
			return threads.Catch(func() error { return handle(w, r) })
		})
		if err != nil {
			s.fail(w, err)
		}
	})
}

// withToken waits for room among tokens, unless ctx ends first.
func withToken(ctx context.Context, tokens chan struct{}, do func() error) error {
	select {
	case tokens <- struct{}{}:
		defer func() { <-tokens }()
		return do()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// statusError is an error with a status of its own.
type statusError struct {
	status int
	reason string
}

func (r statusError) Error() string { return r.reason }

type errorView struct {
	Error string `json:"error"`
}

func (s *server) fail(w http.ResponseWriter, err error) {
	status := http.StatusInternalServerError
	if refused, ok := errors.AsType[statusError](err); ok {
		status = refused.status
	} else if input.Caused(err) {
		status = http.StatusBadRequest
	}
	message, stack := threads.SplitStack(err)
	if stack != "" && s.Log != nil {
		s.Log(err.Error())
	}
	_ = writeJSON(w, status, errorView{s.workspace.Relative(message)})
}

func writeJSON(w http.ResponseWriter, status int, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(text) // the browser may have left
	return nil
}
