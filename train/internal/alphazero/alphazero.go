// Package alphazero learns from self-play with tree search.
//
// The actors search with the network. Each rollout joins a replay buffer with
// the search's policies and values as targets, and the network learns from
// random rows of the buffer. docs/alphazero.md has the formulas.
package alphazero

import (
	"context"
	"fmt"
	"math"

	"github.com/gry/gry/agents/search"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/selfplay/rollout"
	"github.com/gry/gry/train/internal/replay"
	"github.com/gry/gry/train/learn"
)

// Config mirrors train.AlphaZeroConfig, which documents and validates it.
type Config struct {
	Simulations, Considered   int
	PriorWeight, SearchWeight float64
	Discount, Lambda          float64
	Opening                   int
	Epsilon                   float64
	Games, Horizon            int
	Buffer                    int
	Reuse                     float64
	Minibatch                 int
	ValueWeight, ReverseKL    float64
	Record                    bool
}

// AlphaZero is a learn.Algorithm.
type AlphaZero struct {
	replay.Buffer[*Rows]
	cfg     Config
	spec    *env.Spec
	batches [16]learn.Examples
}

// New returns the algorithm with an empty buffer. It touches no file yet.
func New(setup learn.Setup, cfg Config) *AlphaZero {
	spec := setup.Game.Spec()
	return &AlphaZero{cfg: cfg, spec: spec, Buffer: replay.Buffer[*Rows]{
		Dir: rundir.Dir(setup.Dir).Replay(), Capacity: max(1, cfg.Buffer/(cfg.Games*cfg.Horizon)), Window: 0.2,
		NewRows: func() *Rows { return &Rows{Spec: spec} },
	}}
}

// Plan is part of learn.Algorithm.
func (z *AlphaZero) Plan() learn.Plan {
	cfg, s := &z.cfg, search.DefaultConfig(z.spec)
	s.Considered, s.Noise, s.Discount = cfg.Considered, 1, float32(cfg.Discount)
	s.PriorWeight, s.SearchWeight = float32(cfg.PriorWeight), float32(cfg.SearchWeight)
	return learn.Plan{
		Rollouts: &rollout.Config{
			Games: cfg.Games, Horizon: cfg.Horizon, Simulations: cfg.Simulations, Search: s, Opening: cfg.Opening, Epsilon: cfg.Epsilon,
			Record: cfg.Record, Name: fmt.Sprintf("alphazero:sims=%d", cfg.Simulations),
		},
		Discount: cfg.Discount, HeldSteps: z.Capacity*cfg.Games*cfg.Horizon + len(z.batches)*cfg.Minibatch,
	}
}

// Learn adds the rollout to the buffer, and makes gradient steps in proportion to its length.
func (z *AlphaZero) Learn(ctx context.Context, it *learn.Iteration) error {
	cfg, rows := &z.cfg, z.Add(it.Number)
	for _, segment := range it.Rollout.Segments {
		rows.AddSearched(z.spec, &segment, float32(cfg.Discount*cfg.Lambda))
	}
	updates, samplingSeed := int(math.Ceil(cfg.Reuse*float64(rows.Len())/float64(cfg.Minibatch))), it.Rand.Uint64()
	return learn.Minibatches(it, z.batches[:], updates,
		func(i int, batch *learn.Examples) {
			batch.Reset()
			batch.ReverseKL = float32(cfg.ReverseKL)
			random := seed.Rand(samplingSeed, uint64(i))
			for range cfg.Minibatch {
				from, row := z.Sample(random)
				batch.CopyRow(&from.Examples, row)
			}
		},
		func(batch *learn.Examples) error { return batch.Step(ctx, it, float32(cfg.ValueWeight)) })
}
