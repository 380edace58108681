// Package nnue trains the draughts engine's network by self-play.
//
// The actors search with the network. The quiet positions of each rollout join
// a replay buffer, with TD(λ) returns over the searches' values and the games'
// results as targets. docs/engine.md has the formulas.
package nnue

import (
	"context"
	"math"

	"github.com/gry/gry/agents/engine"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/selfplay/rollout"
	"github.com/gry/gry/train/internal/replay"
	"github.com/gry/gry/train/learn"
)

// LaterRate is the models.TrainerConfig's. At 1, most units of the second layer die.
const LaterRate = 0.15

// Config mirrors train.NNUEConfig, which documents and validates it.
type Config struct {
	Nodes            int
	NodeGrowth       float64
	Discount, Lambda float64
	Opening          int
	Epsilon          float64
	QuietLimit       int
	Games, Horizon   int
	Buffer           int
	Reuse            float64
	Minibatch        int
	Record           bool
}

// NNUE is a learn.Algorithm.
type NNUE struct {
	replay.Buffer[*positions]
	cfg      Config
	features *engine.Features
	mirror   []int
	fresh    positions
	batches  [8]minibatch
}

// New returns the algorithm with an empty buffer.
func New(setup learn.Setup, features *engine.Features, cfg Config) *NNUE {
	stride := (features.Size() + 7) / 8
	return &NNUE{cfg: cfg, features: features, mirror: features.Mirror(), fresh: positions{stride: stride}, Buffer: replay.Buffer[*positions]{
		Dir: rundir.Dir(setup.Dir).Replay(), Capacity: max(1, cfg.Buffer/(cfg.Games*cfg.Horizon)), Window: 0.4,
		NewRows: func() *positions { return &positions{stride: stride} },
	}}
}

// Plan is part of learn.Algorithm.
func (n *NNUE) Plan() learn.Plan {
	cfg := &n.cfg
	return learn.Plan{
		Rollouts: &rollout.Config{
			Games: cfg.Games, Horizon: cfg.Horizon, Opening: cfg.Opening, Epsilon: cfg.Epsilon, DropPolicies: true, Record: cfg.Record, Name: "nnue",
			Engine: &rollout.EngineConfig{Nodes: cfg.Nodes, NodeGrowth: cfg.NodeGrowth * float64(cfg.Games*cfg.Horizon) / 1e6, QuietLimit: cfg.QuietLimit},
		},
		Discount: cfg.Discount, HeldBytes: n.Capacity*cfg.Games*cfg.Horizon*(targetBytes+n.fresh.stride) + len(n.batches)*cfg.Minibatch*2*n.features.Size(),
	}
}

// Learn adds the rollout's quiet positions to the buffer, and makes gradient steps in proportion to their number.
func (n *NNUE) Learn(ctx context.Context, it *learn.Iteration) error {
	cfg, inputs := &n.cfg, make([]byte, n.features.Size())
	n.fresh.Reset()
	for _, segment := range it.Rollout.Segments {
		for step, target := range targets(segment.Steps, float32(cfg.Discount), float32(cfg.Lambda)) {
			observation, _ := segment.Input(step)
			n.features.Encode(inputs, observation)
			n.fresh.add(inputs, target)
		}
	}
	count := n.fresh.Len()
	it.Metrics.Add("quiet_share", float64(count), it.Rollout.Len())
	if count == 0 {
		return nil
	}
	rows := n.Add(it.Number)
	rows.records = append(rows.records, n.fresh.records...)
	updates, samplingSeed := int(math.Ceil(cfg.Reuse*float64(count)/float64(cfg.Minibatch))), it.Rand.Uint64()
	return learn.Minibatches(it, n.batches[:], updates,
		func(i int, batch *minibatch) { n.fill(batch, seed.Rand(samplingSeed, uint64(i))) },
		func(batch *minibatch) error { return batch.step(ctx, it) })
}
