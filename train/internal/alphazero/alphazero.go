// Package alphazero learns from self-play with tree search.
//
// In each iteration the games play on for a fixed number of steps with a frozen
// copy of the network, while the network itself learns from the replay buffer.
// Neither sees the other's work until both are done, so a run does not depend
// on how they are scheduled, or on whether a cluster plays the games.
package alphazero

import (
	"context"
	"errors"
	"math"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/gry/gry/internal/remote"
	"github.com/gry/gry/internal/search"
	"github.com/gry/gry/internal/searchplay"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/train/internal/learn"
)

// grace is how long an iteration may go on after an interruption, so that the run can be saved as it stands.
const grace = 2 * time.Second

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

// Folders says where a run keeps the replay buffer and the recorded games.
type Folders struct{ Replay, Games string }

// Learner is a learn.Learner and a learn.Keeper.
type Learner struct {
	learn.Setup
	cfg     Config
	games   []*playing
	tables  []*searchplay.Table
	run     remote.Run
	buffer  buffer
	archive archive
	batch   learn.Examples

	iterations uint64
}

// TrainerThreads returns how many of a run's workers should share a gradient step.
func TrainerThreads(workers int) int { return max(1, workers/2) }

// New returns a learner at the start of its games. It touches no file yet.
func New(setup learn.Setup, cfg Config, folders Folders) (*Learner, error) {
	spec := setup.Game.Spec()
	if err := search.Check(spec, "alphazero"); err != nil {
		return nil, err
	}
	l := &Learner{Setup: setup, cfg: cfg, archive: newArchive(setup, cfg, folders.Games)}
	l.buffer = buffer{dir: folders.Replay, spec: spec, room: max(1, cfg.Buffer/(cfg.Games*cfg.Horizon))}
	for episode := range cfg.Games {
		g := &playing{Course: searchplay.NewCourse(l.Game, l.playSettings()), learner: l}
		g.Record = cfg.Record
		if err := g.Start(episode); err != nil {
			return nil, err
		}
		l.games = append(l.games, g)
	}
	return l, nil
}

// Close lets go of the dataset and the cluster.
func (l *Learner) Close() {
	l.archive.close()
	if l.run != nil {
		l.run.End()
	}
}

func (l *Learner) iterationSeed() uint64 { return seed.Derive(^l.Seed, l.iterations) }

// Iterate plays one stretch of every game, and meanwhile learns from the earlier ones.
func (l *Learner) Iterate(ctx context.Context, _ float64, learningRate float32) (learn.Report, error) {
	l.iterations++
	report := learn.Report{Steps: l.cfg.Games * l.cfg.Horizon, Metrics: map[string]float64{}}
	frozen, began, idleBefore := l.Net.Clone(), time.Now(), l.idle()
	patient, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, abandon) })()
	group, ctx := errgroup.WithContext(patient)
	cores, teachers := semaphore.NewWeighted(int64(l.Workers)), int64(TrainerThreads(l.Workers))
	cores.TryAcquire(teachers) // first, since this is the one task that cannot be shared out
	group.Go(func() error {
		defer cores.Release(teachers)
		return l.teach(ctx, learningRate, &report)
	})
	group.Go(func() error {
		if l.Cluster != nil {
			return l.playOnCluster(ctx, frozen)
		}
		return l.playHere(ctx, frozen, cores)
	})
	if err := group.Wait(); errors.Is(err, context.Canceled) {
		return report, learn.ErrAbandoned
	} else if err != nil {
		return report, err
	}
	report.Idle, report.Metrics["weights_age"] = min(l.idle()-idleBefore, time.Since(began)), float64(report.WeightsAge)
	return report, l.gather(&report)
}

func (l *Learner) idle() time.Duration {
	if l.run == nil {
		return 0
	}
	return l.run.Idle()
}

// teach makes the iteration's gradient steps, on rows drawn from the buffer.
func (l *Learner) teach(ctx context.Context, learningRate float32, report *learn.Report) error {
	if len(l.buffer.segments) == 0 {
		return nil
	}
	random := seed.Rand(l.iterationSeed(), 0)
	steps := int(math.Ceil(l.cfg.Reuse * float64(l.cfg.Games*l.cfg.Horizon) / float64(l.cfg.Minibatch)))
	for range steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		l.buffer.sample(&l.batch, l.cfg.Minibatch, random)
		if err := l.batch.Teach(l.Trainer, learningRate, float32(l.cfg.ValueWeight), report.Metrics, 1/float64(steps*l.cfg.Minibatch)); err != nil {
			return err
		}
		report.WeightsAge++
	}
	return nil
}

// gather moves the stretches to the buffer, and the finished episodes to the dataset.
func (l *Learner) gather(report *learn.Report) error {
	rows, lengths := l.buffer.add(l.iterations), 0
	for _, g := range l.games {
		g.stretch.appendTo(rows, l.cfg)
		report.Episodes, lengths = report.Episodes+g.finished, lengths+g.finishedSteps
		if err := l.archive.write(g.episodes); err != nil {
			return err
		}
	}
	if report.Episodes > 0 {
		report.Metrics["episode_length"] = float64(lengths) / float64(report.Episodes)
	}
	return nil
}
