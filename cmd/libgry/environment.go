package main

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/input"
)

// board is one game, or a batch of them, as a Python environment sees it.
type board interface {
	// prepare takes the arrays of a move, and returns the move.
	prepare(kind moveKind, seed uint64, a *arrays) func() error
	oppose(opponents []env.Agent) error
	clone() board
	// view returns a game's state, whose side to show, and the caller's legal actions.
	view(game int) (state env.State, seat int, legal []env.Action)
}

// environment guards a board against misuse, and lends it the opponents.
type environment struct {
	busy  sync.Mutex
	board board
	cast  *cast
	games int
	// ready is false until a reset, and again after a move that failed halfway.
	ready bool
}

type openRequest struct {
	Game env.Identity
	// Mode is single, turns, rounds or batch.
	Mode  string
	Games int `json:"num_envs"`
	// Seat is the caller's, or env.AnySeat. It is nil if the caller plays all.
	Seat   *int
	Agents []role
	// Lenient plays a random legal action in place of an illegal one.
	Lenient bool
}

func open(j *job, r openRequest) (any, error) {
	game, err := catalog.Rebuild(r.Game)
	if err != nil {
		return nil, err
	}
	e := &environment{games: r.Games}
	if r.Mode == "batch" {
		e.board, err = newBatch(game, r)
	} else {
		e.board, err = newTable(game, r)
	}
	if err != nil {
		return nil, err
	}
	if e.cast, err = openCast(j, game, r.Agents); err != nil {
		return nil, err
	}
	players := e.cast.players
	if !e.cast.instant() {
		players = e.cast.playersFor(j) // to be checked now; each move brings its own
	}
	if err := e.board.oppose(agentsOf(players)); err != nil {
		return nil, errors.Join(err, e.close())
	}
	return e, nil
}

// use refuses rather than waits: the holder may be waiting for the very policy that calls.
func (e *environment) use(do func() error) error {
	if !e.busy.TryLock() {
		return errors.New("the environment is in the middle of a step, so its opponent cannot use it")
	}
	defer e.busy.Unlock()
	return do()
}

func (e *environment) move(kind moveKind, seed uint64, a *arrays) (any, error) {
	play := e.board.prepare(kind, seed, a)
	if a.err != nil {
		return nil, a.err
	}
	if kind != moveReset && kind != moveStep || e.cast.instant() {
		return nil, e.use(func() error { return e.play(kind, play) })
	}
	return newJob(func(j *job) (any, error) {
		return nil, e.use(func() error {
			if err := e.board.oppose(agentsOf(e.cast.playersFor(j))); err != nil {
				return err
			}
			return e.play(kind, play)
		})
	}), nil
}

func (e *environment) play(kind moveKind, play func() error) error {
	if !e.ready && kind != moveReset {
		return errNeedsReset
	}
	e.ready = false // and so it stays after a panic
	err := play()
	e.ready = err == nil || errors.Is(err, env.ErrIllegalAction) || errors.Is(err, errNeedsReset)
	return err
}

func (e *environment) clone(struct{}) (handle any, err error) {
	err = e.use(func() error {
		c := &environment{board: e.board.clone(), cast: e.cast, games: e.games, ready: e.ready}
		e.cast.users.Add(1)
		handle = hold(c)
		return nil
	})
	return handle, err
}

func (e *environment) close() error { return e.cast.close() }

// show runs do on a game that can be shown.
func (e *environment) show(game int, do func(r env.Renderer, seat int, legal []env.Action) error) error {
	return e.use(func() error {
		if !e.ready {
			return errNeedsReset
		}
		state, seat, legal := e.board.view(game)
		renderer, ok := state.(env.Renderer)
		if !ok {
			return input.Errorf("the game cannot be shown as text")
		}
		return do(renderer, seat, legal)
	})
}

func (e *environment) render(struct{}) (any, error) {
	texts := make([]string, e.games)
	for game := range texts {
		err := e.show(game, func(r env.Renderer, seat int, _ []env.Action) error {
			texts[game] = r.Render(seat)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return texts, nil
}

func (e *environment) actionName(request struct{ Action env.Action }) (name any, err error) {
	err = e.show(0, func(r env.Renderer, _ int, legal []env.Action) error {
		if !slices.Contains(legal, request.Action) {
			return fmt.Errorf("%w %d: only what is legal now has a name", env.ErrIllegalAction, request.Action)
		}
		name = r.ActionName(request.Action)
		return nil
	})
	return name, err
}

func unknownMove(kind moveKind) error { return fmt.Errorf("the environment has no move %d", kind) }
