// Package ppo is masked proximal policy optimisation by self-play.
//
// One network plays every seat, bar those of past selves and fixed opponents,
// and estimates every seat's value. Advantages are worked out for each seat
// along the whole episode, so that a seat may act twice running, or be paid
// after it has left the game.
package ppo

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/internal/threads"
	"github.com/gry/gry/train/internal/learn"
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

// Learner is a learn.Learner.
type Learner struct {
	learn.Setup
	cfg    Config
	rivals Rivals
	tables []*table
	rows   []rowRef
	batch  minibatch

	iterations uint64
}

// rowRef locates a row of the rollout.
type rowRef struct{ table, row int32 }

// New returns a learner at the start of its games.
func New(setup learn.Setup, cfg Config, rivals Rivals) (*Learner, error) {
	l := &Learner{Setup: setup, cfg: cfg, rivals: rivals}
	for first := 0; first < cfg.Games; first += tableSize {
		t := newTable(l, first)
		l.tables = append(l.tables, t)
		if err := t.advance(); err != nil {
			return nil, err
		}
	}
	return l, nil
}

// Close has nothing to release.
func (l *Learner) Close() {}

// Iterate plays one rollout and learns from it.
func (l *Learner) Iterate(_ context.Context, progress float64, learningRate float32) (learn.Report, error) {
	l.iterations++
	iterationSeed := seed.Derive(^l.Seed, l.iterations)
	var group errgroup.Group
	group.SetLimit(l.Workers)
	for i, t := range l.tables {
		group.Go(func() error {
			return threads.Catch(func() error { return t.rollOut(seed.Rand(iterationSeed, uint64(i)+1)) })
		})
	}
	if err := group.Wait(); err != nil {
		return learn.Report{}, err
	}
	report, advantages := l.survey()

	l.batch.objective = objective{
		clip:        float32(l.cfg.Clip),
		entropy:     float32(l.cfg.Entropy + progress*(l.cfg.FinalEntropy-l.cfg.Entropy)),
		anchor:      float32(l.cfg.Anchor),
		valueWeight: float32(l.cfg.ValueWeight),
	}
	shuffler := seed.Rand(iterationSeed, 0)
	for range l.cfg.Epochs {
		shuffler.Shuffle(len(l.rows), func(i, j int) { l.rows[i], l.rows[j] = l.rows[j], l.rows[i] })
		for from := 0; from < len(l.rows); from += l.cfg.Minibatch {
			l.gather(l.rows[from:min(from+l.cfg.Minibatch, len(l.rows))], advantages)
			if _, err := l.Trainer.Step(&l.batch.inputs, l.batch.loss, learningRate); err != nil {
				return learn.Report{}, err
			}
			l.batch.report(report.Metrics, 1/float64(l.cfg.Epochs*len(l.rows)))
		}
	}
	return report, nil
}

// survey lists the rollout's rows, and measures the advantages of those that held a choice.
func (l *Learner) survey() (report learn.Report, advantages spread) {
	var targets, errors spread
	l.rows = l.rows[:0]
	for i, t := range l.tables {
		report.Steps += t.played
		report.Episodes += t.finished
		for row := range t.steps {
			s := &t.steps[row]
			l.rows = append(l.rows, rowRef{int32(i), int32(row)})
			targets.add(s.targets[s.seat])
			errors.add(s.advantage)
			if from, to := t.inputs.Span(row); to-from > 1 {
				advantages.add(s.advantage)
			}
		}
	}
	report.Metrics = map[string]float64{}
	if targets.variance() > 0 {
		report.Metrics["explained_variance"] = 1 - errors.variance()/targets.variance()
	}
	return report, advantages
}

func (l *Learner) gather(rows []rowRef, advantages spread) {
	l.batch.reset(l.Game.Spec().Players)
	mean, scale := advantages.standardiser()
	for _, ref := range rows {
		t := l.tables[ref.table]
		s := &t.steps[ref.row]
		from, to := t.inputs.Span(int(ref.row))
		l.batch.inputs.Append(t.observation(int(ref.row)), t.inputs.Legal[from:to])
		if l.cfg.Anchor > 0 {
			l.batch.anchored = append(l.batch.anchored, t.anchored.LogProbs[from:to]...)
		}
		l.batch.add(s, (s.advantage-mean)*scale)
	}
}
