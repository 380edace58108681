package train

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/resume"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/models"
	"github.com/gry/gry/train/learn"
)

// SavedConfig returns the config of the run in dir, for resuming it.
func SavedConfig(dir string) (Config, error) {
	saved, err := loadRun(rundir.Dir(dir))
	return saved.config, err
}

type savedRun struct {
	*models.Checkpoint
	game   env.Identity
	state  state
	config Config
}

func loadRun(dir rundir.Dir) (s savedRun, err error) {
	if err := dir.CheckRun(); err != nil {
		return s, err
	}
	if s.Checkpoint, err = models.Load(dir.Checkpoint()); err != nil {
		return s, err
	}
	meta := rundir.ParseMeta(s.Meta)
	s.game, err = meta.Game, json.Unmarshal(meta.Run, &s.state)
	if s.state.Version > stateVersion {
		return s, input.Errorf("%s holds a run of format version %d, which needs a newer gry", dir, s.state.Version)
	}
	if err != nil || s.Optimizer == nil || s.config.decode(s.state.ConfigText) != nil {
		return s, input.Errorf("%s holds a network but no run to resume; start a new run from it with --init", dir.Checkpoint())
	}
	return s, nil
}

// keepRulesVersion has a resumed run go on under the version of the rules that it began with.
func (r *run) keepRulesVersion() {
	if _, versioned := r.Game.(env.Versioned); !versioned || !r.Resume {
		return
	}
	saved, _ := loadRun(r.dir) // restore reports the error
	r.Game = resume.Game(r.Game, saved.game, r.Out, r.Warn)
}

func (r *run) restore(ctx context.Context) error {
	saved, err := loadRun(r.dir)
	if err != nil {
		return err
	}
	if spec := r.Game.Spec(); saved.game.Name != spec.Name || saved.game.Version != spec.Version {
		return input.Errorf("%s trains %s (rules version %d), not %s (version %d); start a new run from it with --init",
			r.dir, saved.game.Name, saved.game.Version, spec.Name, spec.Version)
	}
	if err := r.acceptRetyped(saved); err != nil {
		return err
	}
	if err := r.Config.checkResumable(saved.config); err != nil {
		return err
	}
	if err := r.checkSameOpenings(ctx, saved); err != nil {
		return err
	}
	if err := r.checkSameEndgames(ctx, saved); err != nil {
		return err
	}
	r.net, r.state, r.Config.Network = saved.Network, saved.state, saved.config.Network
	if r.Config.Steps != saved.config.Steps && r.Config.Steps > 0 && r.Config.Steps < r.Now.Steps {
		return input.Errorf("%s has already trained for %d steps, which is more than %d", r.dir, r.Now.Steps, r.Config.Steps)
	}
	r.Now.Done = r.done()
	if r.Now.Done < 1 {
		r.unsharpen()
	} else {
		r.Warn(fmt.Sprintf("%s has nothing left to train: its steps, time or clone.epochs are used up", r.dir))
	}
	r.LastPoint = min(r.LastPoint, r.snapshotPoint()) // less, if the run has been made longer
	if err := r.build(ctx); err != nil {
		return err
	}
	if err := r.loadSnapshots(); err != nil {
		return err
	}
	if err := r.restoreLearning(saved.Optimizer); err != nil {
		return input.Errorf("cannot resume %s: %w", r.dir, err)
	}
	return nil
}

func (r *run) restoreLearning(optimizer *models.Optimizer) error {
	if err := r.trainer.Restore(optimizer); err != nil {
		return err
	}
	if stateful, ok := r.algorithm.(learn.Stateful); ok {
		if err := stateful.Restore(r.AlgorithmState); err != nil {
			return err
		}
	}
	return r.restoreActors()
}
