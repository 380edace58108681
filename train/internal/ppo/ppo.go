// Package ppo is masked proximal policy optimisation by self-play.
//
// One network plays every seat, bar those of past selves and fixed opponents,
// and estimates every seat's value. Advantages are estimated for each seat along
// the episode, so that a seat may act twice running, or be paid after it has
// left the game. The rollout is one iteration old, so the objective is decoupled
// (Hilton and others, "Batch size-invariance for policy optimization", 2021): it
// clips around the present policy, and corrects for the one that played. docs/training.md has the formulas.
package ppo

import (
	"context"

	"github.com/gry/gry/selfplay/rollout"
	"github.com/gry/gry/train/learn"
)

// Config mirrors train.PPOConfig, which documents and validates it.
type Config struct {
	Games, Horizon        int
	Epochs, Minibatch     int
	Discount, Lambda      float64
	Clip                  float64
	Entropy, FinalEntropy float64
	Anchor                float64
	ValueWeight           float64
	PastShare             float64
	PastSelves            int
	OpponentShare         float64
}

// PPO is a learn.Algorithm. It keeps nothing between iterations.
type PPO struct {
	setup   learn.Setup
	cfg     Config
	players int

	parts   []part
	samples []sample
	order   []int32
	batches [16]minibatch
}

// New returns the algorithm.
func New(setup learn.Setup, cfg Config) *PPO {
	return &PPO{setup: setup, cfg: cfg, players: setup.Game.Spec().Players}
}

// Plan is part of learn.Algorithm.
func (p *PPO) Plan() learn.Plan {
	cfg := &p.cfg
	plan := learn.Plan{
		Rollouts: &rollout.Config{
			Games: cfg.Games, Horizon: cfg.Horizon, DropPolicies: true,
			Opponents: p.setup.Opponents, OpponentShare: cfg.OpponentShare, PastShare: cfg.PastShare,
		},
		Discount: cfg.Discount, HeldSteps: min(cfg.Games*cfg.Horizon, len(p.batches)*cfg.Minibatch),
	}
	switch {
	case cfg.PastShare > 0:
		plan.Snapshots = cfg.PastSelves
	case cfg.Anchor > 0:
		plan.Snapshots = 1
	}
	return plan
}

// Learn makes some shuffled passes over the rollout.
func (p *PPO) Learn(ctx context.Context, it *learn.Iteration) error {
	cfg := &p.cfg
	if err := p.estimate(it); err != nil {
		return err
	}
	p.standardise(it.Metrics)
	weights := objective{
		clip:        float32(cfg.Clip),
		entropy:     float32(cfg.Entropy + it.Progress*(cfg.FinalEntropy-cfg.Entropy)),
		anchor:      float32(cfg.Anchor),
		valueWeight: float32(cfg.ValueWeight),
	}
	p.order = p.order[:0]
	for i := range p.samples {
		p.order = append(p.order, int32(i))
	}
	fill := func(i int, m *minibatch) {
		m.reset(weights, p.players)
		for _, at := range p.order[i*cfg.Minibatch : min((i+1)*cfg.Minibatch, len(p.order))] {
			m.add(&p.samples[at])
		}
	}
	step := func(m *minibatch) error {
		if err := it.Step(ctx, &m.inputs, m.loss); err != nil {
			return err
		}
		m.report(it.Metrics)
		return nil
	}
	for range cfg.Epochs {
		it.Rand.Shuffle(len(p.order), func(i, j int) { p.order[i], p.order[j] = p.order[j], p.order[i] })
		if err := learn.Minibatches(it, p.batches[:], (len(p.order)+cfg.Minibatch-1)/cfg.Minibatch, fill, step); err != nil {
			return err
		}
	}
	return nil
}
