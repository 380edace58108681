// Package ppo is masked proximal policy optimisation by self-play.
//
// One network plays every seat, and estimates every seat's value. Advantages
// are worked out for each seat along the whole episode, so that a seat may act
// twice running, or be paid after it has left the game.
package ppo

import (
	"golang.org/x/sync/errgroup"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/internal/threads"
	"github.com/gry/gry/models"
)

// Config holds the settings. Package train documents and validates them.
type Config struct {
	Games, Horizon    int
	Epochs, Minibatch int
	LearningRate      float64
	Discount, Lambda  float64
	Clip              float64
	Entropy           float64
	FinalEntropy      float64
	ValueWeight       float64
	MaxGradNorm       float64
	Seed              uint64
	Workers           int
}

// Learner improves a network, one rollout at a time.
type Learner struct {
	cfg     Config
	players int
	trainer *models.Trainer
	tables  []*table
	rows    []rowRef
	batch   minibatch

	iterations uint64
}

// rowRef locates a row of the rollout.
type rowRef struct{ table, row int32 }

// Stats describes one iteration.
type Stats struct {
	Steps, Episodes int
	// The rest are means over the iteration's rows.
	ValueLoss, Entropy, KL, ClipFraction, ExplainedVariance float64
}

// New returns a learner that trains net in place. Close it when done.
func New(game env.Game, net *models.Network, cfg Config) (*Learner, error) {
	l := &Learner{cfg: cfg, players: game.Spec().Players}
	for first := 0; first < cfg.Games; first += tableSize {
		t, err := newTable(game, net, &l.cfg, first)
		if err != nil {
			return nil, err
		}
		l.tables = append(l.tables, t)
	}
	var err error
	l.trainer, err = models.NewTrainer(net, models.TrainerConfig{Threads: cfg.Workers, MaxGradNorm: float32(cfg.MaxGradNorm)})
	return l, err
}

// Close stops the learner's threads.
func (l *Learner) Close() { l.trainer.Close() }

// Optimizer returns a snapshot of Adam's state.
func (l *Learner) Optimizer() *models.Optimizer { return l.trainer.Optimizer() }

// Iterate plays one rollout and learns from it. progress runs from 0 to 1 over
// the training, and anneals the learning rate and the entropy bonus.
func (l *Learner) Iterate(progress float64) (Stats, error) {
	l.iterations++
	iterationSeed := seed.Derive(^l.cfg.Seed, l.iterations)
	var group errgroup.Group
	group.SetLimit(l.cfg.Workers)
	for i, t := range l.tables {
		group.Go(func() error {
			return threads.Catch(func() error { return t.rollOut(seed.Rand(iterationSeed, uint64(i)+1)) })
		})
	}
	if err := group.Wait(); err != nil {
		return Stats{}, err
	}
	stats, advantages := l.survey()

	l.batch.objective = objective{
		clip:        float32(l.cfg.Clip),
		entropy:     float32(l.cfg.Entropy + progress*(l.cfg.FinalEntropy-l.cfg.Entropy)),
		valueWeight: float32(l.cfg.ValueWeight),
	}
	learningRate := float32(l.cfg.LearningRate * (1 - progress))
	shuffler := seed.Rand(iterationSeed, 0)
	for range l.cfg.Epochs {
		shuffler.Shuffle(len(l.rows), func(i, j int) { l.rows[i], l.rows[j] = l.rows[j], l.rows[i] })
		for from := 0; from < len(l.rows); from += l.cfg.Minibatch {
			l.gather(l.rows[from:min(from+l.cfg.Minibatch, len(l.rows))], advantages)
			if _, err := l.trainer.Step(&l.batch.inputs, l.batch.loss, learningRate); err != nil {
				return Stats{}, err
			}
			l.batch.report(&stats, 1/float64(l.cfg.Epochs*len(l.rows)))
		}
	}
	return stats, nil
}

// survey lists the rollout's rows, and measures the advantages of those that held a choice.
func (l *Learner) survey() (stats Stats, advantages spread) {
	var targets, errors spread
	l.rows = l.rows[:0]
	for i, t := range l.tables {
		stats.Steps += t.played
		stats.Episodes += t.finished
		for row := range t.steps {
			l.rows = append(l.rows, rowRef{int32(i), int32(row)})
			s := &t.steps[row]
			targets.add(s.targets[s.seat])
			errors.add(s.advantage)
			if from, to := t.inputs.Span(row); to-from > 1 {
				advantages.add(s.advantage)
			}
		}
	}
	if targets.variance() > 0 {
		stats.ExplainedVariance = 1 - errors.variance()/targets.variance()
	}
	return stats, advantages
}

func (l *Learner) gather(rows []rowRef, advantages spread) {
	l.batch.reset(l.players)
	mean, scale := advantages.standardiser()
	for _, ref := range rows {
		t := l.tables[ref.table]
		s := &t.steps[ref.row]
		from, to := t.inputs.Span(int(ref.row))
		l.batch.inputs.Append(t.observation(int(ref.row)), t.inputs.Legal[from:to])
		l.batch.add(s, (s.advantage-mean)*scale)
	}
}
