package web

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/cmd/gry/internal/workspace"
)

func TestOnlyTheServersOwnPageIsAnswered(t *testing.T) {
	local, remote := newSite(t), newSiteWith(t, Config{Remote: true, Names: []string{"Study.local"}})
	for _, c := range []struct {
		header, value string
		local, remote bool
	}{
		{"Host", "localhost:9000", true, true},
		{"Host", "[::1]:9000", true, true},
		{"Host", "192.0.2.7:9000", false, true},
		{"Host", "study.local", false, true},
		{"Host", "elsewhere.example", false, false},
		{"Host", "localhost.elsewhere.example", false, false},
		{"Origin", local.URL, true, false},
		{"Origin", "http://elsewhere.example", false, false},
		{"Origin", "http://127.0.0.1:1", false, false},
		{"Origin", "null", false, false},
		{"Sec-Fetch-Site", "same-origin", true, true},
		{"Sec-Fetch-Site", "same-site", false, false},
		{"Sec-Fetch-Site", "cross-site", false, false},
	} {
		for s, allowed := range map[*site]bool{local: c.local, remote: c.remote} {
			for path, body := range map[string]any{"/api/shelf": nil, "/api/tables": object{"game": "checkers", "seats": []string{"human", "human"}}} {
				status, _ := s.call(path, body, c.header, c.value)
				assert.Equal(t, map[bool]int{true: http.StatusOK, false: http.StatusForbidden}[allowed], status, "%v %s", c, path)
			}
		}
	}
	status, _ := local.call("/", nil, "Sec-Fetch-Site", "cross-site")
	assert.Equal(t, http.StatusOK, status, "a link from elsewhere opens the page")
	status, _ = local.call("/api/tables", object{}, "Content-Type", "text/plain")
	assert.Equal(t, http.StatusUnsupportedMediaType, status)
}

func TestNoRequestReadsOutsideTheFolderOrStartsAProgram(t *testing.T) {
	s, outside := newSite(t), t.TempDir()
	run, data, scenario := filepath.Join(outside, "run"), filepath.Join(outside, "data"), filepath.Join(outside, "map.toml")
	learn(t, run, open(t, "troniki"), 64)
	record(t, data, open(t, "troniki"), "random")
	holdLeague(t, filepath.Join(outside, "league"), "a", "b")
	require.NoError(t, os.WriteFile(scenario, []byte("[[stop]]\ntask = 1\n"), 0o600))
	require.NoError(t, os.Symlink(outside, filepath.Join(s.dir, "link")))
	for _, folder := range []string{"run", "data", "league"} { // real folders, of links to files outside
		require.NoError(t, os.Mkdir(filepath.Join(s.dir, folder), 0o700))
		files, _ := filepath.Glob(filepath.Join(outside, folder, "*.*"))
		for _, file := range files {
			require.NoError(t, os.Symlink(file, filepath.Join(s.dir, folder, filepath.Base(file))))
		}
	}
	require.NoError(t, os.Symlink(scenario, filepath.Join(s.dir, "map.toml")))
	up := "../" + filepath.Base(outside) + "/"
	require.NoError(t, os.Symlink(up, filepath.Join(s.dir, "relative")))

	for _, prefix := range []string{outside + "/", up, "run/../" + up, "link/", "relative/", "./"} {
		for route, name := range map[string]string{"/api/run": "run", "/api/episode": "data", "/league": "league", "/run": "run", "/api/episodes": "data", "/api/league": "league"} {
			s.refuses(route+"?path="+url.QueryEscape(prefix+name), nil, "served folder")
		}
		for _, agent := range []string{prefix + "run", "net:path=" + prefix + "run/checkpoint.gry"} {
			s.refuses("/api/tables", object{"game": "troniki", "seats": []string{"human", agent}}, "served folder")
		}
		s.refuses("/api/tables", object{"game": "skarbunek:players=1,scenario=" + prefix + "map.toml", "seats": []string{"human"}}, "served folder")
	}
	for _, agent := range []string{"hub:cmd=" + filepath.Join(outside, "engine"), " HUB : CMD = engine"} {
		s.refuses("/api/tables", object{"game": "international", "seats": []string{"human", agent}}, "not allowed here")
	}
	_, listing := s.call("/api/shelf", nil)
	assert.NotContains(t, listing, "troniki")
}

func TestALinkWithinTheFolderIsFollowed(t *testing.T) {
	s := newSite(t)
	require.NoError(t, os.Remove(s.dir), "the folder may be made anew while it is served")
	assert.Empty(t, ask[workspace.Contents](s, "/api/shelf", nil).Runs)
	learn(t, filepath.Join(s.dir, "runs", "first"), open(t, "troniki"), 64)
	for name, target := range map[string]string{
		"best": filepath.Join("runs", "first"), "absolute": filepath.Join(s.dir, "runs", "first"),
		"around": filepath.Join("..", filepath.Base(s.dir), "runs", "first"),
	} {
		require.NoError(t, os.Symlink(target, filepath.Join(s.dir, name)))
		assert.Equal(t, "troniki", ask[runView](s, "/api/run?path="+name, nil).Game)
		assert.Empty(t, s.newSession("troniki", "human", name).Warnings)
	}
}

func TestRequestsGamesAndThinkingAreBounded(t *testing.T) {
	s := newSiteWith(t, Config{Think: 20 * time.Millisecond})
	s.refuses("/api/tables", object{"game": strings.Repeat("k", MaxRequestBytes)}, "at most 32 KiB")
	s.refuses("/api/tables", object{"game": "krol 3", "seats": []string{"human", "optimal"}}, "too large to solve")

	slow := s.newSession("canadian", "alphabeta:depth=20", "human").ID
	s.refuses("/api/tables/"+slow+"/advance", object{}, "--think")
	stale := s.newSession("checkers", "human", "human").ID
	for range maxSessions {
		assert.Zero(t, ask[sessionView](s, "/api/tables/"+slow, nil).Steps, "a game in use stays")
		s.newSession("checkers", "human", "human")
	}
	s.refuses("/api/tables/"+stale, nil, "no longer held")

	first := s.newSession("krol 3:target=5", "human", "optimal").ID
	second := s.newSession("krol 3:target=6", "human", "optimal").ID
	s.newSession("krol 3:target=7", "human", "optimal")
	s.refuses("/api/tables/"+first, nil, "no longer held")
	ask[sessionView](s, "/api/tables/"+second, nil)
}
