// Package alphazero learns from self-play with tree search.
//
// The actors search with the network. Each rollout joins a replay buffer with
// the search's policies and values as targets, and the network learns from
// random rows of the buffer. docs/alphazero.md has the formulas.
package alphazero

import (
	"context"
	"encoding/json"
	"fmt"
	"math"

	"github.com/gry/gry/agents/search"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/selfplay/rollout"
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
	ValueWeight               float64
	Record                    bool
}

// AlphaZero is a learn.Algorithm.
type AlphaZero struct {
	cfg     Config
	buffer  buffer
	batches [16]learn.Examples
}

// New returns the algorithm with an empty buffer. It touches no file yet.
func New(setup learn.Setup, cfg Config) *AlphaZero {
	capacity := max(1, cfg.Buffer/(cfg.Games*cfg.Horizon))
	return &AlphaZero{cfg: cfg, buffer: buffer{dir: rundir.Dir(setup.Dir).Replay(), spec: setup.Game.Spec(), capacity: capacity}}
}

// Plan is part of learn.Algorithm.
func (z *AlphaZero) Plan() learn.Plan {
	cfg, s := &z.cfg, search.DefaultConfig(z.buffer.spec)
	s.Considered, s.Noise, s.Discount = cfg.Considered, 1, float32(cfg.Discount)
	s.PriorWeight, s.ValueWeight = float32(cfg.PriorWeight), float32(cfg.SearchWeight)
	return learn.Plan{
		Rollouts: &rollout.Config{
			Games: cfg.Games, Horizon: cfg.Horizon, Simulations: cfg.Simulations, Search: s, Opening: cfg.Opening, Epsilon: cfg.Epsilon,
			Record: cfg.Record, Name: fmt.Sprintf("alphazero:sims=%d", cfg.Simulations),
		},
		Discount: cfg.Discount, HeldSteps: z.buffer.capacity*cfg.Games*cfg.Horizon + len(z.batches)*cfg.Minibatch,
	}
}

// Learn adds the rollout to the buffer, and makes gradient steps in proportion to its length.
func (z *AlphaZero) Learn(ctx context.Context, it *learn.Iteration) error {
	cfg, rows := &z.cfg, z.buffer.add(it.Number)
	for _, segment := range it.Rollout.Segments {
		addExamples(rows, &segment, z.buffer.spec.Players, float32(cfg.Discount*cfg.Lambda))
	}
	updates, samplingSeed := int(math.Ceil(cfg.Reuse*float64(rows.Len())/float64(cfg.Minibatch))), it.Rand.Uint64()
	return learn.Minibatches(it, z.batches[:], updates,
		func(i int, batch *learn.Examples) {
			z.buffer.sample(batch, cfg.Minibatch, seed.Rand(samplingSeed, uint64(i)))
		},
		func(batch *learn.Examples) error { return batch.Step(ctx, it, float32(cfg.ValueWeight)) })
}

type state struct {
	Files []*replayFile `json:"segments"`
}

// State is part of learn.Stateful.
func (z *AlphaZero) State() (json.RawMessage, error) {
	if err := z.buffer.save(); err != nil {
		return nil, err
	}
	return json.Marshal(state{z.buffer.files})
}

// Restore is part of learn.Stateful.
func (z *AlphaZero) Restore(data json.RawMessage) error {
	var saved state
	if err := json.Unmarshal(data, &saved); err != nil {
		return err
	}
	return z.buffer.load(saved.Files)
}

// Prune is part of learn.Pruner.
func (z *AlphaZero) Prune() error { return z.buffer.prune() }
