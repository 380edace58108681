// Package train learns to play a game, and measures the result against the
// game's baselines and, where the solver reaches, against perfect play.
package train

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/agents/engine"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/models"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/league"
	"github.com/gry/gry/selfplay/rollout"
	"github.com/gry/gry/train/learn"
)

// Job describes a training.
type Job struct {
	Game   env.Game
	Config Config
	// Out is the run's folder: new or empty, unless Resume is set.
	Out string
	// Resume continues the run in Out from its checkpoint. Config must be the
	// run's own (see [SavedConfig]), apart from its length and threads.
	Resume bool
	// Agents holds agents of the caller's that Config.Opponents may name.
	Agents map[string]env.Agent
	// Algorithm, if set, builds one of the caller's own, which Config.Algorithm
	// then only names. Its settings go in Config.Params.
	Algorithm func(learn.Setup) (learn.Algorithm, error)
	// Cluster, if set, plays the games of alphazero or of Algorithm, and all of Config.Workers train.
	Cluster selfplay.Cluster
	// Progress, if set, is called after each iteration, and every second of a long one.
	Progress func(Progress)
	// Warn, if set, hears of what is odd but works.
	Warn func(message string)
}

// Progress describes a run so far.
type Progress struct {
	Steps    int     `json:"steps"`
	Episodes int     `json:"episodes"`
	Seconds  float64 `json:"seconds"`
	// Done runs from 0 to 1.
	Done float64 `json:"done"`
	// WeightsAge is the most gradient steps by which the weights behind a step of
	// alphazero's self-play lagged, when that step joined the replay buffer.
	WeightsAge int `json:"weights_age,omitempty"`
	// Forfeits counts the episodes that an agent gave up.
	Forfeits int `json:"forfeits,omitempty"`
	// Baselines holds the latest evaluation, with the opponents last; the network is A in each pair.
	Baselines []league.Pair `json:"baselines"`
	// Exploitability is the exact distance from perfect play at the latest
	// evaluation, or nil if the solver does not reach or it is unbounded.
	Exploitability *float64 `json:"exploitability"`
	// Endgames is that of the latest evaluation, or nil without Config.Tablebase.
	Endgames *league.Endgames `json:"endgames,omitempty"`
}

// Result describes a run that has ended.
type Result struct {
	Game string `json:"game"`
	Progress
	// Value holds each seat's return under perfect play, if the solver reaches.
	Value []float64 `json:"value"`
	// IgnoredMaxSteps, with Value, is the step limit that Value and Exploitability ignore.
	IgnoredMaxSteps int `json:"ignored_max_steps,omitempty"`
	// Sharpness is the factor on the final policy's logits; see Config.Sharpen.
	Sharpness float64 `json:"sharpness"`
	// Opponents has one for each of Config.Opponents.
	Opponents []Opponent `json:"opponents,omitempty"`
	// Out is the run's folder. The other paths lie in it, and are empty for what was not written.
	Out        string `json:"out"`
	Checkpoint string `json:"checkpoint"`
	Report     string `json:"report,omitempty"`
	Curve      string `json:"curve,omitempty"`
	Games      string `json:"games,omitempty"`
}

const (
	// saveEvery bounds the work that a kill can lose.
	saveEvery = 10 * time.Second
	// metricPoints is the number of times in a run that the algorithm's metrics are kept.
	metricPoints = 200
)

// run is a training in progress.
type run struct {
	Job
	state
	typed     Config // as it was given, whose paths a resumed run's own may replace
	dir       rundir.Dir
	net       *models.Network
	features  *engine.Features // nil unless the network is the engine's
	trainer   *models.Trainer
	algorithm learn.Algorithm
	plan      learn.Plan
	snapshots []models.Evaluator // those that the plan asks for

	actors      *rollout.Actors // nil for an offline algorithm
	pending     pending
	spare       rollout.Rollout // the memory for the next one
	recording   recording
	forfeitLead int // of forfeits over other episodes, lately

	opener    *catalog.Opener
	opponents []selfplay.Player
	baselines []selfplay.Player
	exact     *exact
	resumedAt uint64 // in iterations

	metrics        learn.Metrics // since the last record
	lastRecord     Progress
	started, saved time.Time
	evaluating     time.Duration
}

// Run trains a network and leaves its files in job.Out. If ctx ends the run
// early, Run saves a checkpoint and returns the result so far with ctx's error;
// if the iteration takes another second, it keeps the last checkpoint, and has no result.
func Run(ctx context.Context, job Job) (*Result, error) {
	r := newRun(job)
	release, err := r.open(ctx)
	defer release()
	if err != nil {
		return nil, err
	}
	return r.complete(ctx)
}

func newRun(job Job) *run {
	if job.Warn == nil {
		job.Warn = func(string) {}
	}
	return &run{Job: job, typed: job.Config, dir: rundir.Dir(job.Out), metrics: learn.Metrics{}}
}

// complete is [Run] for one that is open.
func (r *run) complete(ctx context.Context) (*Result, error) {
	// An iteration gets one grace after an interruption, however many parts it has.
	patient, abandon := context.WithCancelCause(context.WithoutCancel(ctx))
	defer abandon(nil)
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, func() { abandon(errAbandoned) }) })()
	err := r.train(ctx, patient)
	if errors.Is(err, errAbandoned) {
		r.Warn(fmt.Sprintf("stopped in the middle of an iteration; %s holds the run as it was %.0f s ago, and --resume goes on from there", r.dir.Checkpoint(), time.Since(r.saved).Seconds()))
		return nil, ctx.Err()
	} else if err != nil && !errors.Is(err, ctx.Err()) {
		return nil, err
	}
	if err := r.save(); err != nil {
		return nil, err
	}
	result := &Result{Game: r.Game.Spec().Name, Opponents: r.describeOpponents(), Out: r.Out, Checkpoint: r.dir.Checkpoint()}
	if err == nil {
		err = r.finish(ctx, result)
	}
	if !r.Final {
		r.Now.Baselines, r.Now.Exploitability, r.Now.Endgames = []league.Pair{}, nil, nil
	}
	result.Progress, result.Sharpness = r.Now, max(r.Sharpness, 1)
	return result, errors.Join(err, r.writeReport(result))
}

// train iterates under patient, which outlasts ctx by the grace.
func (r *run) train(ctx, patient context.Context) (err error) {
	if err := r.save(); err != nil {
		return err
	}
	if r.exact, err = newExact(ctx, r.Game, r.Config.Evaluation.ExactStates, r.baselines); err != nil {
		return err
	}
	r.resumedAt = r.Iterations
	r.started, r.lastRecord = time.Now().Add(-r.elapsed()), r.Now
	for r.Now.Done < 1 {
		if err := r.checkIn(ctx); err != nil {
			return err
		}
		switch err := r.iterate(patient); {
		case err == nil:
		case errors.Is(err, errAbandoned), errors.Is(err, ctx.Err()): // an agent of the caller's may stop with ctx, without the grace
			return errAbandoned
		default:
			return r.stopped(err)
		}
		r.Now.Done = r.done()
		if int(r.Now.Done*metricPoints) > int(r.lastRecord.Done*metricPoints) {
			r.recordMetrics()
		}
		if r.Progress != nil {
			r.Progress(r.Now)
		}
	}
	return nil
}

func (r *run) stopped(cause error) error {
	// The error may come from a cluster's worker, as text.
	if errors.Is(cause, models.ErrNotFinite) || strings.Contains(cause.Error(), "answer is not finite") {
		cause = fmt.Errorf("%w; try a lower learning_rate", cause)
	}
	return fmt.Errorf("training stopped after %d steps, and %s holds the last good network: %w", r.Now.Steps, r.dir.Checkpoint(), cause)
}

// checkIn takes a snapshot, evaluates and saves, when each is due. Snapshots
// follow progress alone, because past selves shape the training.
func (r *run) checkIn(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if point := r.snapshotPoint(); point > r.LastPoint {
		if err := r.snapshot(); err != nil {
			return err
		}
		if err := r.evaluateInPassing(ctx); err != nil {
			return err
		}
		r.LastPoint = point // only now, so that a resumed run makes up an interrupted evaluation
	} else if time.Since(r.saved) < saveEvery {
		return nil
	}
	return r.save()
}

func (r *run) snapshotPoint() int { return int(r.Now.Done * float64(r.Config.Evaluation.Snapshots)) }

// finish measures the final network and records a sample of its games.
func (r *run) finish(ctx context.Context, result *Result) error {
	if r.timed() && r.actors != nil && r.Iterations == r.resumedAt+1 {
		r.Warn("the time ran out in the first iteration, so little was learned: train for longer, or with fewer games, fewer sims or a faster opponent")
	}
	if err := r.snapshot(); err != nil {
		return err
	}
	if err := r.sharpen(ctx); err != nil {
		return err
	}
	var err error
	if !r.Final {
		err = r.evaluateFinally(ctx)
	}
	// An interrupted evaluation still leaves the sharpened network.
	if err := errors.Join(err, r.save()); err != nil || r.Config.Evaluation.SampleGames == 0 {
		return err
	}
	sample, err := r.sampleConfig()
	if err != nil {
		return err
	}
	// A resumed run replaces the sample of its earlier network.
	if err := safefile.RemoveAll(r.dir.Games()); err != nil {
		return err
	}
	sample.Episodes, sample.Seed, sample.Workers, sample.Out = r.Config.Evaluation.SampleGames, r.Config.Seed, r.Config.Workers, r.dir.Games()
	_, err = selfplay.Record(ctx, sample)
	if err == nil {
		result.Games = r.dir.Games()
	}
	return err
}
