package web

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/league"
	"github.com/gry/gry/train"
)

// site is a server on a folder of its own.
type site struct {
	*httptest.Server
	t   *testing.T
	dir string
	// down makes it drop every request, as if it had stopped.
	down atomic.Bool
}

func newSite(t *testing.T) *site { return newSiteWith(t, Config{Think: time.Hour}) }

func newSiteWith(t *testing.T, cfg Config) *site {
	cfg.Dir = t.TempDir()
	handler, err := New(cfg)
	require.NoError(t, err)
	s := &site{t: t, dir: cfg.Dir}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.down.Load() {
			panic(http.ErrAbortHandler)
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

// markup would put an error on the console, if it were ever taken for HTML.
const markup = `<img src=x> & "b"#?%`

func (s *site) write(name, text string) {
	require.NoError(s.t, os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o600))
}

type object = map[string]any

// call sends a GET, or a POST if there is a body. Headers come as names and values.
func (s *site) call(path string, body any, headers ...string) (status int, text string) {
	method, data := http.MethodGet, []byte{}
	if body != nil {
		var err error
		method, headers = http.MethodPost, append([]string{"Content-Type", "application/json"}, headers...)
		data, err = json.Marshal(body)
		require.NoError(s.t, err)
	}
	request, err := http.NewRequest(method, s.URL+path, bytes.NewReader(data))
	require.NoError(s.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := s.Client().Do(request)
	require.NoError(s.t, err)
	data, err = io.ReadAll(response.Body)
	require.NoError(s.t, err)
	require.NoError(s.t, response.Body.Close())
	return response.StatusCode, string(data)
}

func ask[T any](s *site, path string, body any) (answer T) {
	s.t.Helper()
	status, text := s.call(path, body)
	require.Equal(s.t, http.StatusOK, status, text)
	require.NoError(s.t, json.Unmarshal([]byte(text), &answer))
	return answer
}

func (s *site) refuses(path string, body any, cause string) {
	s.t.Helper()
	status, text := s.call(path, body)
	require.Equal(s.t, 4, status/100, "%s %v: %s", path, body, text)
	require.Contains(s.t, text, cause)
}

func (s *site) newSession(game string, seats ...string) sessionView {
	s.t.Helper()
	return ask[sessionView](s, "/api/tables", object{"game": game, "seats": seats, "seed": "7"})
}

func open(t *testing.T, name string) env.Game {
	game, err := catalog.Open(name)
	require.NoError(t, err)
	return game
}

func players(names ...string) (all []selfplay.Player) {
	for _, name := range names {
		all = append(all, selfplay.Player{Name: name, Agent: agents.Random()})
	}
	return all
}

func record(t *testing.T, out string, game env.Game, agent string) {
	_, err := selfplay.Record(t.Context(), selfplay.Config{Game: game, Players: players(agent), Episodes: 3, Out: out})
	require.NoError(t, err)
}

func holdLeague(t *testing.T, out string, names ...string) {
	_, err := league.Run(t.Context(), league.Config{Game: open(t, "troniki"), Players: players(names...), Games: 4, Out: out})
	require.NoError(t, err)
}

// learn trains a tiny network, or trains it further.
func learn(t *testing.T, out string, game env.Game, steps int) { learnWith(t, out, game, steps, "") }

func learnWith(t *testing.T, out string, game env.Game, steps int, tables string) {
	cfg := train.DefaultConfig(game, "ppo")
	cfg.Tablebase = tables
	cfg.Steps, cfg.Workers, cfg.Network.Hidden, cfg.PPO.Games, cfg.PPO.Horizon, cfg.PPO.Minibatch = steps, 1, []int{8}, 8, 8, 32
	cfg.Evaluation = train.EvaluationConfig{Snapshots: 1, Games: 2, FinalGames: 2}
	saved, _ := filepath.Glob(filepath.Join(out, "*.gry"))
	_, err := train.Run(t.Context(), train.Job{Game: game, Config: cfg, Out: out, Resume: len(saved) > 0})
	require.NoError(t, err)
}
