//go:build unix

package web

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestNoRequestWaitsOnAPipe(t *testing.T) {
	s := newSite(t)
	for _, pipe := range []string{"pipe", "map.toml", "run/checkpoint.gry", "data/shard-00000.gry", "league/league.json"} {
		path := filepath.Join(s.dir, pipe)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, syscall.Mkfifo(path, 0o600))
	}
	for route, name := range map[string]string{"/api/run": "run", "/api/episode": "data", "/league": "league", "/run": "run", "/api/episodes": "data", "/api/league": "league"} {
		s.refuses(route+"?path="+name, nil, "not a plain file")
		s.refuses(route+"?path=pipe", nil, "pipe")
		s.refuses(route+"?path=pipe/below", nil, "served folder")
	}
	for _, agent := range []string{"run", "pipe", "net:path=run/checkpoint.gry"} {
		s.refuses("/api/tables", object{"game": "troniki", "seats": []string{"human", agent}}, "file")
	}
	s.refuses("/api/tables", object{"game": "skarbunek:players=1,scenario=map.toml", "seats": []string{"human"}}, "not a plain file")
	ask[object](s, "/api/shelf", nil)
}
