// Package rundir knows the layout of a training run's folder, and what a run
// notes in its checkpoints.
package rundir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/netio"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/models"
)

// Dir is the path of a run's folder.
type Dir string

// Checkpoint is the file that holds the run's latest network and optimiser.
func (d Dir) Checkpoint() string { return d.join("checkpoint.gry") }

// Snapshot is the file that holds the network as it was after some steps.
func (d Dir) Snapshot(steps int) string {
	return filepath.Join(d.join("snapshots"), fmt.Sprintf("step-%012d.gry", steps))
}

// Config is the TOML file that repeats the run.
func (d Dir) Config() string { return d.join("config.toml") }

// Metrics is the file of measurements in JSON Lines.
func (d Dir) Metrics() string { return d.join("metrics.jsonl") }

// Events holds the same for TensorBoard, which finds it by "tfevents" in its name.
func (d Dir) Events() string { return d.join("events.out.tfevents.gry") }

// Report is the HTML page about the run.
func (d Dir) Report() string { return d.join("report.html") }

// Curve is the picture of the learning curve.
func (d Dir) Curve() string { return d.join("curve.png") }

// Games is the dataset of games that the final network played.
func (d Dir) Games() string { return d.join("games") }

// IsRun reports whether the folder holds a checkpoint.
func (d Dir) IsRun() bool {
	_, err := os.Stat(d.Checkpoint())
	return err == nil
}

func (d Dir) join(name string) string { return filepath.Join(string(d), name) }

// Meta is what a run notes in a checkpoint.
type Meta struct {
	Game      env.Identity `json:"game"`
	Algorithm string       `json:"algorithm"`
	Steps     int          `json:"steps"`
	Episodes  int          `json:"episodes"`
	Seconds   float64      `json:"seconds"`
	// Done is the share of the training that is done, from 0 to 1.
	Done float64 `json:"done"`
	// Run is what resuming needs. Snapshots leave it out.
	Run json.RawMessage `json:"run,omitempty"`
}

// Save writes a checkpoint with its notes.
func Save(path string, net *models.Network, optimizer *models.Optimizer, meta Meta) error {
	notes, err := json.Marshal(meta)
	if err != nil {
		return err
	}
	return (&models.Checkpoint{Network: net, Optimizer: optimizer, Meta: notes}).Save(path)
}

// SaveSnapshot writes a snapshot for the steps in meta.
func (d Dir) SaveSnapshot(net *models.Network, meta Meta) error {
	path := d.Snapshot(meta.Steps)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, safefile.Cause(err))
	}
	return Save(path, net, nil, meta)
}

// CheckRun returns an error if the folder holds no checkpoint.
func (d Dir) CheckRun() error {
	if _, err := os.Stat(d.Checkpoint()); errors.Is(err, fs.ErrNotExist) {
		return input.Errorf("%s is not a training run: it holds no %s", d, filepath.Base(d.Checkpoint()))
	}
	return nil
}

// Load reads a checkpoint file, or the latest checkpoint of a run's folder.
// Meta is empty for a checkpoint that no run wrote.
func Load(path string) (*models.Checkpoint, Meta, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		if err := Dir(path).CheckRun(); err != nil {
			return nil, Meta{}, err
		}
		path = Dir(path).Checkpoint()
	}
	checkpoint, err := models.Load(path)
	if err != nil {
		return nil, Meta{}, err
	}
	var meta Meta
	if json.Unmarshal(checkpoint.Meta, &meta) != nil {
		meta = Meta{} // the notes are another program's
	}
	return checkpoint, meta, nil
}

// LoadFor reads a network that must fit a game, and warns if it was trained on other rules.
func LoadFor(path string, spec *env.Spec, warn func(message string)) (*models.Network, error) {
	checkpoint, meta, err := Load(path)
	if err != nil {
		return nil, err
	}
	origin := path
	if meta.Game.Name != "" {
		origin += " was trained on " + meta.Game.Name
	}
	if err := netio.Fit(spec, checkpoint.Network.Config()); err != nil {
		return nil, fmt.Errorf("%s: %w", origin, err)
	}
	switch {
	case warn == nil || meta.Game.Name == "":
	case meta.Game.Name != spec.Name:
		warn(fmt.Sprintf("%s, and is to play %s", origin, spec.Name))
	case meta.Game.Version != spec.Version:
		warn(fmt.Sprintf("%s under version %d of its rules, and is to play version %d", origin, meta.Game.Version, spec.Version))
	}
	return checkpoint.Network, nil
}
