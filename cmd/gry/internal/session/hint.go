package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gry/gry/agents/engine"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/internal/seed"
)

const (
	// MaxSolvedStates bounds the games that are solved while a person waits: seconds, and a few hundred MiB.
	MaxSolvedStates = 5_000_000
	// hintOpening is the time that an agent gets to be ready for a hint, as by solving the game.
	hintOpening = 6 * time.Second
)

// MayBeSolved reports whether a game seems small enough to solve while a person waits.
func MayBeSolved(game env.Game) bool {
	sizer, ok := game.(env.Sizer)
	if !ok || game.Spec().Players > 2 {
		return false
	}
	states, _ := sizer.Size()
	return states <= MaxSolvedStates
}

// Run is a training run, with the name of its agent.
type Run struct {
	Agent string
	Dir   rundir.Dir
}

// Opener builds the named agent for a session's game.
type Opener func(ctx context.Context, name string) (env.Agent, error)

// Hint returns what the best agent at hand would do in the place of the person
// to act. It is shown only what that person may know, and the game does not change.
func (s *Session) Hint(ctx context.Context, open Opener, runs []Run) (*Analysis, error) {
	if err := s.checkWaiting(); err != nil {
		return nil, err
	}
	best, err := s.bestAgent(ctx, open, runs)
	if err != nil {
		return nil, err
	}
	d := s.env.Clone().Decision()
	d.Rand = seed.Rand(^s.seed, uint64(s.Steps())) // the seat's own stream never moves on
	analysis, err := ask(ctx, best.Agent, d, s.env.State())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", best.Name, err)
	}
	analysis.Agent = best.Name
	return analysis, nil
}

// bestAgent tries perfect play, then the run that scored most against the game's baseline if it beat that, then the baseline.
func (s *Session) bestAgent(ctx context.Context, open Opener, runs []Run) (player, error) {
	for _, seat := range s.seats {
		if name, err := option.Parse(seat.Name); err == nil && option.Fold(name.Base) == "optimal" && !name.Has("epsilon") {
			return seat, nil
		}
	}
	baseline, isScore := baselineOf(s.game)
	var better []string
	if MayBeSolved(s.game) {
		better = append(better, "optimal")
	}
	if name := bestRun(runs, isScore); name != "" {
		better = append(better, name)
	}
	for _, name := range better {
		if slices.Contains(s.unfit, name) {
			continue
		}
		limited, cancel := context.WithTimeout(ctx, hintOpening)
		agent, err := open(limited, name)
		cancel()
		if err == nil {
			return player{name, agent}, nil
		}
		if !errors.Is(ctx.Err(), context.Canceled) {
			s.unfit = append(s.unfit, name)
		}
	}
	agent, err := open(ctx, baseline)
	return player{baseline, agent}, err
}

// baselineOf names the best agent that needs neither training nor solving, and tells which metric holds a run's score against it.
func baselineOf(game env.Game) (name string, isScore func(key string) bool) {
	if _, ok := game.(*draughts.Game); !ok {
		return "scripted", func(key string) bool { return key == "score/scripted" }
	}
	shipped, _ := engine.ShippedNetwork(game)
	return "engine", func(key string) bool {
		return strings.HasPrefix(key, "score/engine:") && strings.HasSuffix(key, "net=none") == (shipped == nil)
	}
}

func bestRun(runs []Run, isScore func(key string) bool) (agent string) {
	best := 0.5
	for _, run := range runs {
		for key, points := range run.Dir.Curves() {
			if score := points[len(points)-1].Value; isScore(key) && score > best {
				agent, best = run.Agent, score
			}
		}
	}
	return agent
}
