package rundir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
)

// Network is a file that holds a run's network at some point of its training.
type Network struct {
	Path    string
	Steps   int
	Seconds float64
}

// Networks returns the run's snapshots in order, and then its checkpoint. That
// replaces a snapshot of the same step, which it equals or refines.
func (d Dir) Networks() (networks []Network, err error) {
	if err := d.CheckRun(); err != nil {
		return nil, err
	}
	_, last, err := Load(d.Checkpoint())
	if err != nil {
		return nil, err
	}
	folder := filepath.Dir(d.Snapshot(0))
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, input.Errorf("cannot read %s: %w", folder, safefile.Cause(err))
	}
	for _, entry := range entries {
		if isSnapshot, _ := filepath.Match("step-*.gry", entry.Name()); !isSnapshot {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		_, meta, err := Load(path)
		if err != nil {
			return nil, err
		}
		if meta.Steps < last.Steps {
			networks = append(networks, Network{path, meta.Steps, meta.Seconds})
		}
	}
	return append(networks, Network{d.Checkpoint(), last.Steps, last.Seconds}), nil
}
