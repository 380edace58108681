// Package ppo is masked proximal policy optimisation by self-play.
//
// One network plays every seat, bar those of past selves and fixed opponents,
// and estimates every seat's value. Advantages are estimated for each seat along
// the episode, so that a seat may act twice running, or be paid after it has
// left the game. docs/training.md has the formulas.
package ppo

import (
	"context"
	"errors"

	"github.com/gry/gry/internal/threads"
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
	p.estimate(it)
	if cfg.Anchor > 0 {
		if err := p.evaluateAnchor(it); err != nil {
			return err
		}
	}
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

// estimate makes a sample of each step, with its value targets and standardised advantage.
func (p *PPO) estimate(it *learn.Iteration) {
	segments := it.Rollout.Segments
	if count := it.Rollout.Len(); count <= cap(p.samples) {
		p.samples = p.samples[:count]
	} else {
		p.samples = make([]sample, count)
	}
	starts := make([]int, len(segments))
	for i := 1; i < len(segments); i++ {
		starts[i] = starts[i-1] + len(segments[i-1].Steps)
	}
	threads.For(it.Threads(), len(segments), func(i int) {
		estimateAdvantages(p.samples[starts[i]:], segments[i].Steps, p.players, float32(p.cfg.Discount), float32(p.cfg.Lambda))
	})

	var targets, residuals, advantages moments
	for i := range p.samples {
		s := &p.samples[i]
		targets.add(s.target)
		residuals.add(s.advantage)
		if s.choices > 1 {
			advantages.add(s.advantage)
		}
	}
	if targets.variance() > 0 {
		it.Metrics.Add("explained_variance", 1-residuals.variance()/targets.variance(), 1)
	}
	mean, scale := advantages.standardiser()
	for i := range p.samples {
		p.samples[i].advantage = (p.samples[i].advantage - mean) * scale
	}
}

// evaluateAnchor gives each sample the latest snapshot's log-probabilities.
func (p *PPO) evaluateAnchor(it *learn.Iteration) error {
	anchor := it.Snapshots[len(it.Snapshots)-1]
	var failures [len(p.batches)]error
	threads.For(it.Threads(), len(p.batches), func(i int) {
		m, samples := &p.batches[i], p.samples[i*len(p.samples)/len(p.batches):(i+1)*len(p.samples)/len(p.batches)]
		m.inputs.Reset()
		for _, s := range samples {
			m.inputs.Append(s.step.Observation, s.step.Legal)
		}
		failures[i] = anchor.Evaluate(&m.inputs, &m.anchorOutput)
		for row := 0; row < len(samples) && failures[i] == nil; row++ {
			from, to := m.inputs.Span(row)
			samples[row].anchored = m.anchorOutput.LogProbs[from:to]
		}
	})
	return errors.Join(failures[:]...)
}
