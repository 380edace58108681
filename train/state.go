package train

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/models"
	"github.com/gry/gry/train/internal/learn"
	"github.com/gry/gry/train/internal/metrics"
)

const stateVersion = 1

// state is what a checkpoint keeps of its run. Every other file of the run,
// snapshots and sample games aside, is written from it.
type state struct {
	Version    int             `json:"version"`
	ConfigText string          `json:"config"`
	Learner    json.RawMessage `json:"learner"`
	Now        Progress        `json:"now"`
	// OwnDone is the progress by the algorithm's own measure.
	OwnDone float64 `json:"own_done"`
	// Sharpness is what sharpen has scaled the policy by, or 0 before that.
	Sharpness float64 `json:"sharpness"`
	// Snapshots holds the steps of each, and LastPoint the snapshotPoint of the latest.
	Snapshots   []int            `json:"snapshots"`
	LastPoint   int              `json:"last_point"`
	Evaluations []Progress       `json:"evaluations"`
	Records     []metrics.Record `json:"records"`
}

func (r *run) meta() rundir.Meta {
	return rundir.Meta{
		Game: r.Game.Spec().Identity, Algorithm: r.Config.Algorithm,
		Steps: r.Now.Steps, Episodes: r.Now.Episodes, Seconds: r.Now.Seconds, Done: r.Now.Done,
	}
}

func (r *run) save() (err error) {
	if err := r.checkFinite(); err != nil {
		return err
	}
	r.saved, r.Version = time.Now(), stateVersion
	if r.ConfigText, err = r.Config.encode(); err != nil {
		return err
	}
	if r.Learner, err = r.learner.State(); err != nil {
		return err
	}
	meta := r.meta()
	if meta.Run, err = json.Marshal(r.state); err != nil {
		return err
	}
	if err := saveCheckpoint(r.dir.Checkpoint(), r.net, r.trainer.Optimizer(), meta); err != nil {
		return err
	}
	if keeper, ok := r.learner.(learn.Keeper); ok {
		if err := keeper.Tidy(r.Now.Done >= 1); err != nil {
			return err
		}
	}
	var lines, events bytes.Buffer
	return errors.Join(
		metrics.WriteLines(&lines, r.Records), metrics.WriteEvents(&events, r.Records),
		safefile.WriteBytes(r.dir.Config(), fmt.Appendf(nil, "# The settings of a run on %q. gry train takes them with --config.\n\n%s", r.Game.Spec().Name, r.ConfigText)),
		safefile.Grow(r.dir.Metrics(), lines.Bytes()),
		safefile.Grow(r.dir.Events(), events.Bytes()),
	)
}

// checkFinite keeps a network that has just blown up from replacing a good
// one: its weights may still be finite where its answers are not.
func (r *run) checkFinite() error {
	var in models.Batch
	var out models.Output
	observation := make([]byte, r.Game.Spec().ObservationSize())
	env.New(r.Game).Observe(0, observation)
	in.Append(observation, []env.Action{0})
	if err := r.net.Evaluate(&in, &out); err != nil {
		return err
	}
	for _, x := range slices.Concat(out.LogProbs, out.Values) {
		if square := float64(x * x); math.IsNaN(square) || math.IsInf(square, 0) {
			return r.stopped(models.ErrNotFinite)
		}
	}
	return nil
}

// record keeps the finite ones of some measurements.
func (r *run) record(values map[string]float64) {
	kept := map[string]float64{"episodes": float64(r.Now.Episodes)}
	for key, value := range values {
		if !math.IsNaN(value) && !math.IsInf(value, 0) {
			kept[key] = value
		}
	}
	r.Records = append(r.Records, metrics.Record{Steps: r.Now.Steps, Seconds: r.Now.Seconds, Time: float64(time.Now().UnixMilli()) / 1000, Values: kept})
}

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

func (r *run) restore(ctx context.Context) error {
	saved, err := loadRun(r.dir)
	if err != nil {
		return err
	}
	if spec := r.Game.Spec(); saved.game.Name != spec.Name || saved.game.Version != spec.Version {
		return input.Errorf("%s trains %s (rules version %d), not %s (version %d); start a new run from it with --init",
			r.dir, saved.game.Name, saved.game.Version, spec.Name, spec.Version)
	}
	if err := r.Config.checkResumable(saved.config); err != nil {
		return err
	}
	r.net, r.state, r.Config.Network = saved.Network, saved.state, saved.config.Network
	if r.Config.Steps != saved.config.Steps && r.Config.Steps > 0 && r.Config.Steps < r.Now.Steps {
		return input.Errorf("%s has already trained for %d steps, which is more than %d", r.dir, r.Now.Steps, r.Config.Steps)
	}
	if r.Now.Done = r.done(); r.Now.Done < 1 {
		r.blunt()
	} else {
		r.Warn(fmt.Sprintf("%s has nothing left to train: its steps, time or clone.epochs are used up", r.dir))
	}
	r.LastPoint = min(r.LastPoint, r.snapshotPoint()) // less, if the run has been made longer
	if err := r.build(ctx); err != nil {
		return err
	}
	if err := errors.Join(r.trainer.Restore(saved.Optimizer), r.learner.Restore(r.Learner)); err != nil {
		return input.Errorf("cannot resume %s: %w", r.dir, err)
	}
	return nil
}
