package subset

import (
	"fmt"
	"slices"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/datasets/internal/position"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
)

// Position is what an [env.PositionWriter] says of a state.
type Position struct {
	FEN     string
	MidMove bool
}

// AddFEN gives every pick its positions, by replaying it in the game that rebuild
// makes of the header. Parquet, JSON Lines and Minari then export them.
func (s *Subset) AddFEN(rebuild func(env.Identity) (env.Game, error)) error {
	game, err := rebuild(s.Header().Game)
	if err == nil {
		game = env.Continued(game, s.Header().Game)
		err = s.Header().CheckGame(game)
	}
	if err != nil {
		return fmt.Errorf("cannot write the positions of %s: %w", s.Sources[0].Dir, err)
	}
	if _, ok := game.NewState().(env.PositionWriter); !ok {
		return input.Errorf("%s has no written positions, so its steps have no FEN", game.Spec().Name)
	}
	s.game = game
	return nil
}

// HasFEN reports whether AddFEN has succeeded.
func (s *Subset) HasFEN() bool { return s.game != nil }

// Position returns the one before a step or, for len(Steps), the last. It is empty without [Subset.AddFEN].
func (p *Pick) Position(step int) Position {
	if p.replay == nil {
		return Position{}
	}
	return p.replay.positions[step]
}

// replayer holds the positions of one episode after another.
type replayer struct {
	game      env.Game
	env       *env.Env
	start     string
	positions []Position
}

func (r *replayer) run(e *datasets.Episode) (err error) {
	if r.env == nil || e.Start != r.start {
		if r.env, err = position.Env(r.game, e.Start); err != nil {
			return err
		}
		r.start = e.Start
	}
	r.env.Reset(e.Seed)
	state := r.env.State().(env.PositionWriter)
	r.positions = append(r.positions[:0], Position{state.FEN(), state.MidMove()})
	for i := range e.Steps {
		if !slices.Equal(e.Steps[i].Legal, r.env.Legal()) {
			return fmt.Errorf("step %d does not follow the rules; gry verify says more", i)
		}
		if _, err := r.env.Step(e.Steps[i].Action); err != nil {
			return err
		}
		r.positions = append(r.positions, Position{state.FEN(), state.MidMove()})
	}
	return nil
}
