// Package rundir knows the layout of a training run's folder, and what a run
// notes in its checkpoints.
package rundir

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/models"
)

// Dir is the path of a run's folder.
type Dir string

// Checkpoint is the file that holds the run's latest network and optimiser.
func (d Dir) Checkpoint() string { return d.join("checkpoint.gry") }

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
	Seconds   float64      `json:"seconds"`
}

// Save writes a checkpoint with its notes.
func Save(path string, net *models.Network, optimizer *models.Optimizer, meta Meta) error {
	notes, err := json.Marshal(meta)
	if err != nil {
		return err
	}
	return (&models.Checkpoint{Network: net, Optimizer: optimizer, Meta: notes}).Save(path)
}

// Load reads a checkpoint file, or the latest checkpoint of a run's folder.
// Meta is empty for a checkpoint that no run wrote.
func Load(path string) (*models.Checkpoint, Meta, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		folder := path
		path = Dir(folder).Checkpoint()
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return nil, Meta{}, input.Errorf("%s is not a training run: it holds no %s", folder, filepath.Base(path))
		}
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
