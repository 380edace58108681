// Package train learns to play a game, and measures the result against the
// game's baselines.
package train

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/netio"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/models"
	"github.com/gry/gry/selfplay/league"
	"github.com/gry/gry/train/internal/ppo"
)

// Progress describes a run so far.
type Progress struct {
	Steps    int
	Episodes int
	Seconds  float64
	// Done runs from 0 to 1.
	Done float64
	// Baselines holds the latest evaluation; the network is A in each pair.
	Baselines []league.Pair
}

// Result describes a run that has ended.
type Result struct {
	Game     string  `json:"game"`
	Steps    int     `json:"steps"`
	Episodes int     `json:"episodes"`
	Seconds  float64 `json:"seconds"`
	// Baselines holds the final games; the network is A in each pair.
	Baselines []league.Pair `json:"baselines"`
	// Out is the run's folder. The other paths lie in it, and are empty for what was not written.
	Out        string `json:"out"`
	Checkpoint string `json:"checkpoint"`
	Curve      string `json:"curve,omitempty"`
	Games      string `json:"games,omitempty"`
}

const (
	// curvePoints is the number of evaluations in a run, after the one at its start.
	curvePoints = 12
	// saveEvery bounds the work that a kill can lose.
	saveEvery = 30 * time.Second
)

// run is a training in progress.
type run struct {
	game    env.Game
	cfg     Config
	dir     rundir.Dir
	net     *models.Network
	learner *ppo.Learner
	now     Progress
	history []Progress // one for each evaluation
	saved   time.Time
}

// Run trains a network on game and leaves its files in out, a new or empty
// folder. progress, if not nil, is called after each rollout. If ctx ends the
// run early, Run saves a checkpoint and returns the result so far with ctx's error.
func Run(ctx context.Context, game env.Game, cfg Config, out string, progress func(Progress)) (*Result, error) {
	r := &run{game: game, cfg: cfg, dir: rundir.Dir(out)}
	if err := r.prepare(); err != nil {
		return nil, err
	}
	defer r.learner.Close()
	folder, err := safefile.Claim(out)
	if err != nil {
		return nil, err
	}
	defer folder.Release()

	err = r.learn(ctx, progress)
	if err != nil && !errors.Is(err, ctx.Err()) {
		return nil, err
	}
	if err := r.save(); err != nil {
		return nil, err
	}
	result := &Result{
		Game: game.Spec().Name, Steps: r.now.Steps, Episodes: r.now.Episodes, Seconds: r.now.Seconds,
		Baselines: []league.Pair{}, Out: out, Checkpoint: r.dir.Checkpoint(),
	}
	if err == nil {
		err = r.finish(ctx, result)
	}
	return result, err
}

func (r *run) prepare() (err error) {
	if err := r.cfg.validate(); err != nil {
		return err
	}
	if lottery, ok := r.game.(env.Lottery); ok {
		if pure, advice := lottery.PureChance(); pure {
			return input.Errorf("%s holds no decision, so there is nothing to learn; %s", r.game.Spec().Name, advice)
		}
	}
	shape := netio.Config(r.game.Spec())
	shape.Hidden = r.cfg.Hidden
	if r.net, err = models.New(shape, r.cfg.Seed); err != nil {
		return err
	}
	r.learner, err = ppo.New(r.game, r.net, r.cfg.ppo())
	return err
}

func (r *run) learn(ctx context.Context, progress func(Progress)) error {
	start := time.Now()
	for r.now.Done < 1 {
		if err := errors.Join(ctx.Err(), r.checkIn(ctx)); err != nil {
			return err
		}
		stats, err := r.learner.Iterate(r.now.Done)
		if err != nil {
			return fmt.Errorf("training stopped after %d steps, and %s holds the last good network: %w", r.now.Steps, r.dir.Checkpoint(), err)
		}
		r.now.Steps += stats.Steps
		r.now.Episodes += stats.Episodes
		r.now.Seconds = time.Since(start).Seconds()
		if r.cfg.Steps > 0 {
			r.now.Done = min(1, float64(r.now.Steps)/float64(r.cfg.Steps))
		} else {
			r.now.Done = min(1, r.now.Seconds/r.cfg.Duration.Seconds())
		}
		if progress != nil {
			progress(r.now)
		}
	}
	return nil
}

// checkIn saves and evaluates the network when either is due.
func (r *run) checkIn(ctx context.Context) error {
	evaluate := len(r.history) == 0 || int(r.now.Done*curvePoints) > int(r.history[len(r.history)-1].Done*curvePoints)
	if evaluate || time.Since(r.saved) >= saveEvery {
		if err := r.save(); err != nil {
			return err
		}
	}
	if evaluate {
		return r.evaluate(ctx, curveGames)
	}
	return nil
}

func (r *run) save() error {
	r.saved = time.Now()
	meta := rundir.Meta{Game: r.game.Spec().Identity, Algorithm: r.cfg.Algorithm, Steps: r.now.Steps, Seconds: r.now.Seconds}
	return rundir.Save(r.dir.Checkpoint(), r.net, r.learner.Optimizer(), meta)
}
