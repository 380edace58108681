package web

import (
	"crypto/rand"
	"net/http"
	"slices"
	"sync"

	"github.com/gry/gry/cmd/gry/internal/session"
	"github.com/gry/gry/env"
)

// liveSession is a session that the server keeps.
type liveSession struct {
	*session.Session
	id       string
	game     env.Game
	warnings []string
	// solved says that an agent plays the game's solution, and so keeps it in memory.
	solved bool
	// lock holds a token while a request uses the game.
	lock chan struct{}
}

func (live *liveSession) warn(message string) {
	if !slices.Contains(live.warnings, message) {
		live.warnings = append(live.warnings, message)
	}
}

// sessions keeps the games that were used last.
type sessions struct {
	mutex sync.Mutex
	games []*liveSession // the least recently used first
}

func (s *sessions) add(live *liveSession) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.games) == maxSessions {
		s.games = slices.Delete(s.games, 0, 1)
	}
	live.id, live.lock = rand.Text(), make(chan struct{}, 1)
	s.games = append(s.games, live)
}

func (s *sessions) find(id string) (*liveSession, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	at := slices.IndexFunc(s.games, func(live *liveSession) bool { return live.id == id })
	if at < 0 {
		return nil, statusError{http.StatusNotFound, "this game is no longer held: the server has restarted, or has made room for newer games"}
	}
	live := s.games[at]
	s.games = append(slices.Delete(s.games, at, at+1), live)
	return live, nil
}

func keepsSolution(game string) func(*liveSession) bool {
	return func(live *liveSession) bool { return live.solved && live.game.Spec().Name == game }
}

// holdsSolved reports whether any game keeps the solution of the named one.
func (s *sessions) holdsSolved(game string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.ContainsFunc(s.games, keepsSolution(game))
}

// dropSolved forgets those games.
func (s *sessions) dropSolved(game string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.games = slices.DeleteFunc(s.games, keepsSolution(game))
}
