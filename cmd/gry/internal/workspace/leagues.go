package workspace

import (
	"context"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"time"

	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/selfplay/league"
)

// leaguesTime is how long one call of Leagues goes on reading those that have changed.
const leaguesTime = time.Second

// League is a league's folder.
type League struct {
	Path string `json:"path"`
	league.Status
	// State is "playing" while a command holds it, and else "finished" or "stopped".
	// It is empty if it has not been read yet, or cannot be.
	State string `json:"state"`
	// Problem says why it cannot be read.
	Problem string `json:"problem,omitempty"`
}

// knownLeague is kept, so that a league is read only when its files change.
type knownLeague struct {
	League
	stamp string
}

// League describes the league at a name.
func (w *Workspace) League(name string) League { return w.league(name, true) }

// Leagues describes some leagues. Those for which no time is left are as they
// were last read, if ever, and a later call reads on.
func (w *Workspace) Leagues(ctx context.Context, names []string) []League {
	ctx, cancel := context.WithTimeout(ctx, leaguesTime)
	defer cancel()
	leagues := make([]League, len(names))
	for i, name := range names {
		leagues[i] = w.league(name, ctx.Err() == nil)
	}
	return leagues
}

func (w *Workspace) league(name string, mayRead bool) League {
	dir, err := w.Resolve(name)
	if err != nil {
		return League{Path: name, Problem: err.Error()}
	}
	w.mutex.Lock()
	known := w.leagues[name]
	w.mutex.Unlock()
	// The lock is looked at first, or a league that has just ended could seem to have stopped short.
	playing := safefile.InUse(dir)
	if stamp := fmt.Sprint(playing, stampOf(dir)); stamp != known.stamp && mayRead {
		known = knownLeague{w.readLeague(name, dir, playing), stamp}
		w.mutex.Lock()
		defer w.mutex.Unlock()
		if len(w.leagues) > 2*maxEntries {
			clear(w.leagues)
		}
		w.leagues[name] = known
	}
	known.Path = name
	return known.League
}

func (w *Workspace) readLeague(name, dir string, playing bool) League {
	read, err := league.LoadStatus(dir)
	if err != nil {
		return League{Problem: w.Relative(err.Error())}
	}
	if read.Dataset != "" {
		read.Dataset = w.present(filepath.Join(name, filepath.Base(read.Dataset)))
	}
	switch {
	case playing:
		return League{Status: read, State: "playing"}
	case read.MissingGames > 0:
		return League{Status: read, State: "stopped"}
	}
	return League{Status: read, State: "finished"}
}

// stampOf changes whenever an entry of a folder does.
func stampOf(dir string) uint64 {
	entries, _ := os.ReadDir(dir)
	sum := fnv.New64a()
	for _, entry := range entries {
		// Not entry.Info: on Windows, a listing lags behind a file that is still open.
		if info, err := os.Lstat(filepath.Join(dir, entry.Name())); err == nil {
			fmt.Fprintln(sum, entry.Name(), info.Size(), info.ModTime().UnixNano())
		}
	}
	return sum.Sum64()
}
