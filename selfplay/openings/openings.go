// Package openings makes sets of distinct, roughly balanced draughts openings.
//
// A candidate is a position after a few random moves, with no capture on offer.
// An agent plays on from it for both sides, several times. The candidate is kept
// if the mean lead that results is less than half a man.
package openings

import (
	"context"
	"errors"
	"slices"

	"github.com/gry/gry/datasets/pdn"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/internal/threads"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/internal/actor"
)

// DefaultAgent names a judge that serves under any rules.
const DefaultAgent = "alphabeta:depth=4"

const (
	// The random moves of a candidate, counting each side's.
	minMoves, maxMoves = 3, 40
	// jobSize is the number of candidates that are judged side by side.
	jobSize = 8
)

// Config describes a set.
type Config struct {
	// Game is a game of draughts with fixed rules.
	Game  env.Game
	Judge selfplay.Player
	Count int
	Seed  uint64
	// Workers is the number of threads, or 0 for all cores. It changes no opening.
	Workers int
	// Progress, if set, is called with the openings found, and Count.
	Progress func(found, total int)
}

// Result is a set of openings.
type Result struct {
	// Positions holds each as FEN.
	Positions []string
	// Judged counts the candidates, kept or not.
	Judged int
}

// Generate returns Count openings, or an error if the game has too few.
func Generate(ctx context.Context, cfg Config) (Result, error) {
	if err := cfg.check(); err != nil {
		return Result{}, err
	}
	g := &generator{Config: cfg, judged: map[string]bool{}}
	next := g.candidates(ctx, minMoves)
	for moves := minMoves; moves <= maxMoves && !g.done() && ctx.Err() == nil; moves++ {
		candidates := next
		next = g.candidates(ctx, moves+1)
		// A set of one length is best: none of its openings then leads to another.
		if len(candidates) < 3*(cfg.Count-len(g.Positions)) && len(next) > len(candidates) {
			continue
		}
		if err := g.keepBalanced(ctx, candidates); err != nil {
			return Result{}, err
		}
	}
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	if len(g.Positions) < cfg.Count {
		return Result{}, input.Errorf("only %d of %d positions of %s were judged balanced, which is fewer than the %d asked for", len(g.Positions), g.Judged, cfg.Game.Spec().Name, cfg.Count)
	}
	return g.Result, nil
}

func (cfg Config) check() error {
	switch _, ok := cfg.Game.(*draughts.Game); {
	case !ok || cfg.Game.Spec().Chance:
		return input.Errorf("openings need a game of draughts with fixed rules")
	case cfg.Count < 1 || cfg.Count > pdn.MaxOpenings:
		return input.Errorf("a set has from 1 to %d openings, not %d", pdn.MaxOpenings, cfg.Count)
	case cfg.Judge.Agent == nil:
		return input.Errorf("openings need an agent to judge them")
	}
	return threads.Check(cfg.Workers)
}

type generator struct {
	Config
	Result
	judged map[string]bool
}

// done reports whether the set is full, or so few candidates pass that it never will be.
func (g *generator) done() bool { return len(g.Positions) == g.Count || g.Judged >= 500+20*g.Count }

// candidates returns distinct quiet positions after so many random moves.
func (g *generator) candidates(ctx context.Context, moves int) (positions []string) {
	e, r, seen := env.New(g.Game), seed.Rand(g.Seed, uint64(moves)), map[string]bool{}
	for draws := 500 + 10*g.Count; draws > 0 && ctx.Err() == nil; draws-- {
		e.Reset(0)
		state := e.State().(*draughts.State)
		for played := 0; played < moves && !e.Done(); {
			_, _ = e.Step(e.Legal()[r.IntN(len(e.Legal()))]) // a legal action cannot fail
			if !state.MidMove() {
				played++
			}
		}
		if e.Done() || !quiet(e) {
			continue
		}
		if fen := state.FEN(); !seen[fen] {
			seen[fen], positions = true, append(positions, fen)
		}
	}
	return positions
}

var errDone = errors.New("no more candidates are wanted")

func (g *generator) keepBalanced(ctx context.Context, candidates []string) error {
	candidates = slices.DeleteFunc(candidates, func(fen string) bool { return g.judged[fen] })
	newWorker := func() func(context.Context, []string) ([]bool, error) { return newJudge(g.Config).balanced }
	err := actor.Stream(ctx, slices.Chunk(candidates, jobSize), g.Workers, newWorker, func(job []string, balanced []bool) error {
		for i, fen := range job {
			g.judged[fen] = true
			g.Judged++
			if balanced[i] {
				g.Positions = append(g.Positions, fen)
			}
			if g.Progress != nil {
				g.Progress(len(g.Positions), g.Count)
			}
			if g.done() {
				return errDone
			}
		}
		return nil
	})
	if errors.Is(err, errDone) {
		return nil
	}
	return err
}
