package web

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/cmd/gry/internal/session"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/option"
)

const optimal = "optimal"

// solutions keeps the openers that have solved a game, the least recently used first.
type solutions struct {
	// lock holds a token while they are used, so that one game is solved at a time.
	lock    chan struct{}
	openers []*catalog.Opener
}

// openAgent builds an agent for a session, from nothing but the workspace.
func (s *server) openAgent(ctx context.Context, live *liveSession, name string) (env.Agent, error) {
	base, _, _ := strings.Cut(name, ":")
	switch base = option.Fold(base); {
	case base == optimal:
		live.solved = true
		return s.openOptimal(ctx, live.game, name, false)
	case !slices.ContainsFunc(catalog.Kinds(), func(k catalog.Kind) bool { return k.Name == base }):
		name = s.asNetwork(name)
	}
	opener := catalog.Opener{Game: live.game, Confined: true, Checkpoints: s.workspace.Checkpoint, Models: s.workspace.Model, Warn: live.warn}
	return opener.Open(ctx, name)
}

// asNetwork turns a path in the workspace, with any options after it, into net:path=… or onnx:path=….
func (s *server) asNetwork(name string) string {
	path, options, found := option.CutPath(name, func(path string) bool {
		// The last try, with no colon, is taken if it looks like a path, for the workspace to say what is wrong.
		return s.workspace.Has(path) || !strings.Contains(path, ":") && strings.ContainsAny(path, `/\.`)
	})
	if !found {
		return name
	}
	kind := "net"
	if s.workspace.IsModel(path) {
		kind = "onnx"
	}
	return option.Name{Base: kind, Pairs: []option.Pair{{Key: "path", Value: path}}}.String() + strings.Replace(options, ":", ",", 1)
}

var errNoRoom = errors.New("there is no room for another solution")

// openOptimal makes room by dropping the oldest solution with its games, but drops no game for a hint.
func (s *server) openOptimal(ctx context.Context, game env.Game, name string, forHint bool) (agent env.Agent, err error) {
	kept := &s.solutions.openers
	err = withToken(ctx, s.solutions.lock, func() (err error) {
		opener := &catalog.Opener{Game: game, Confined: true, Solving: solve.Options{MaxStates: session.MaxSolvedStates, MaxTime: maxSolvingTime}}
		at := slices.IndexFunc(*kept, func(o *catalog.Opener) bool { return o.Game.Spec().Name == game.Spec().Name })
		if at >= 0 {
			opener = (*kept)[at]
		} else if forHint && len(*kept) == maxSolutions && s.sessions.holdsSolved((*kept)[0].Game.Spec().Name) {
			return errNoRoom
		}
		if agent, err = opener.Open(ctx, name); err != nil {
			return err
		}
		if at < 0 && len(*kept) == maxSolutions {
			at = 0
			s.sessions.dropSolved((*kept)[0].Game.Spec().Name)
		}
		if at >= 0 {
			*kept = slices.Delete(*kept, at, at+1)
		}
		*kept = append(*kept, opener)
		return nil
	})
	return agent, err
}
