package web

import (
	"context"
	"slices"
	"strings"

	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/cmd/gry/internal/table"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/models"
)

const optimal = "optimal"

// solutions keeps the openers that have solved a game, the stalest first.
type solutions struct {
	// turn holds a token while they are used, so that one game is solved at a time.
	turn    chan struct{}
	openers []*catalog.Opener
}

// seat opens a player for a held game.
func (s *server) seat(ctx context.Context, h *held, name string) (seat table.Seat, err error) {
	if option.Fold(name) == table.Human {
		return table.Seat{Name: table.Human}, nil
	}
	seat.Name = name
	base, _, _ := strings.Cut(name, ":")
	switch base = option.Fold(base); {
	case base == optimal:
		h.solved = true
		seat.Agent, err = s.openOptimal(ctx, h.game, name)
		return seat, err
	case !slices.ContainsFunc(catalog.Kinds(), func(k catalog.Kind) bool { return k.Name == base }):
		name = s.asNetwork(name)
	}
	opener := catalog.Opener{Game: h.game, Confined: true, Networks: func(path string) (*models.Network, error) {
		return s.shelf.Network(path, h.game.Spec(), func(message string) {
			if !slices.Contains(h.warnings, message) {
				h.warnings = append(h.warnings, message)
			}
		})
	}}
	seat.Agent, err = opener.Open(ctx, name)
	return seat, err
}

// asNetwork turns a path on the shelf, with any options after it, into net:path=….
func (s *server) asNetwork(name string) string {
	asPath := func(end int) string {
		text := option.Name{Base: "net", Pairs: []option.Pair{{Key: "path", Value: name[:end]}}}.String()
		return text + strings.Replace(name[end:], ":", ",", 1)
	}
	for end := len(name); end > 0; end = strings.LastIndex(name[:end], ":") {
		if _, err := s.shelf.Resolve(name[:end]); err == nil {
			return asPath(end)
		}
	}
	if base, _, _ := strings.Cut(name, ":"); strings.ContainsAny(base, `/\.`) {
		return asPath(len(base)) // for the shelf to say what is wrong
	}
	return name
}

func (s *server) openOptimal(ctx context.Context, game env.Game, name string) (agent env.Agent, err error) {
	kept := &s.solutions.openers
	err = withToken(ctx, s.solutions.turn, func() (err error) {
		opener := &catalog.Opener{Game: game, Confined: true, Solving: solve.Options{MaxStates: mostSolvedStates, MaxTime: mostSolvingTime}}
		at := slices.IndexFunc(*kept, func(o *catalog.Opener) bool { return o.Game.Spec().Name == game.Spec().Name })
		if at >= 0 {
			opener = (*kept)[at]
		}
		if agent, err = opener.Open(ctx, name); err != nil {
			return err
		}
		if at < 0 && len(*kept) == mostSolutions {
			at = 0
			s.tables.dropSolved((*kept)[0].Game.Spec().Name)
		}
		if at >= 0 {
			*kept = slices.Delete(*kept, at, at+1)
		}
		*kept = append(*kept, opener)
		return nil
	})
	return agent, err
}
