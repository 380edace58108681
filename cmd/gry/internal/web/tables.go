package web

import (
	"crypto/rand"
	"net/http"
	"slices"
	"sync"

	"github.com/gry/gry/cmd/gry/internal/table"
	"github.com/gry/gry/env"
)

// held is a game that the server keeps.
type held struct {
	*table.Table
	id       string
	game     env.Game
	warnings []string
	// solved says that an agent plays the game's solution, and so keeps it in memory.
	solved bool
	// turn holds a token while a request uses the game.
	turn chan struct{}
}

// tables keeps the games that were used last.
type tables struct {
	mutex sync.Mutex
	games []*held // the stalest first
}

func (t *tables) add(h *held) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if len(t.games) == mostTables {
		t.games = slices.Delete(t.games, 0, 1)
	}
	h.id, h.turn = rand.Text(), make(chan struct{}, 1)
	t.games = append(t.games, h)
}

func (t *tables) find(id string) (*held, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	at := slices.IndexFunc(t.games, func(h *held) bool { return h.id == id })
	if at < 0 {
		return nil, refusal{http.StatusNotFound, "this game is no longer held: the server has restarted, or has made room for newer games"}
	}
	h := t.games[at]
	t.games = append(slices.Delete(t.games, at, at+1), h)
	return h, nil
}

// dropSolved forgets the games that keep the solution of the named game.
func (t *tables) dropSolved(game string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.games = slices.DeleteFunc(t.games, func(h *held) bool { return h.solved && h.game.Spec().Name == game })
}
