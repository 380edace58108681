// Package envtest checks a game against the contracts of package env, by
// seeded random play. Every game of the catalogue runs it, and so should yours.
package envtest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/seed"
)

// Run fails the test if game breaks a contract within about 2,000 steps.
func Run(t testing.TB, game env.Game) {
	t.Helper()
	if err := Check(game, 1, 2000); err != nil {
		t.Fatal(err)
	}
}

// Check plays whole random episodes until it has seen about steps steps, and
// returns the first broken contract. It checks the declared facts, determinism,
// copies, masks, observation bounds, chance, returns, truncation, and that no
// view shows a seat what it may not know.
func Check(game env.Game, runSeed uint64, steps int) (err error) {
	spec := game.Spec()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the game panicked: %v", cause)
		}
		if err != nil {
			err = fmt.Errorf("%s: %w", spec.Name, err)
		}
	}()
	if err := checkSpec(game); err != nil {
		return err
	}
	c := &checker{game: game, spec: spec, rand: seed.Rand(runSeed, 0), spare: game.NewState()}
	for episode := 0; c.steps < steps; episode++ {
		c.steps++
		if err := c.walkState(); err != nil {
			return fmt.Errorf("episode %d: %w", episode, err)
		}
		if err := c.walkEnv(env.EpisodeSeed(runSeed, episode)); err != nil {
			return fmt.Errorf("episode %d: %w", episode, err)
		}
	}
	if spec.Hidden == env.HiddenMore && !c.resampled {
		return errors.New("Resample never changed what another seat sees, so it cannot show that secrets are kept")
	}
	return c.checkTruncation(runSeed)
}

type checker struct {
	game      env.Game
	spec      *env.Spec
	rand      *rand.Rand
	spare     env.State // a used state, for CopyFrom to overwrite
	steps     int
	resampled bool
}

func (c *checker) pick(actions []env.Action) env.Action {
	return actions[c.rand.IntN(len(actions))]
}

func checkSpec(game env.Game) error {
	spec := game.Spec()
	_, conceals := game.NewState().(env.Concealer)
	_, resamples := game.NewState().(env.Resampler)
	switch {
	case spec.Name == "" || spec.Version < 1:
		return errors.New("the spec needs a name, and a version of 1 or more")
	case spec.Players < 1 || spec.Players > env.MaxPlayers:
		return fmt.Errorf("the spec has %d players; it may have 1 to %d", spec.Players, env.MaxPlayers)
	case spec.Actions < 1 || spec.MaxSteps < 1 || !(spec.ReturnScale > 0) || len(spec.Planes) == 0:
		return errors.New("the spec needs actions, planes, a MaxSteps and a ReturnScale")
	case spec.Hidden == env.HiddenSimultaneous && !conceals:
		return errors.New("a state with simultaneous plays must be an env.Concealer")
	case spec.Hidden == env.HiddenMore && !resamples:
		return errors.New("a state with hidden information must be an env.Resampler")
	}
	names := map[string]bool{"": true}
	for _, plane := range spec.Planes {
		if names[plane.Name] || len(plane.Shape) == 0 || plane.Size() < 1 || plane.Max == 0 {
			return fmt.Errorf("plane %q needs a name of its own, a shape and a Max", plane.Name)
		}
		names[plane.Name] = true
	}
	return nil
}
