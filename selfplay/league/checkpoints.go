package league

import (
	"os"
	"strings"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/models"
)

// Checkpoint places an agent in a training run.
type Checkpoint struct {
	Run     string  `json:"run"`
	Steps   int     `json:"steps"`
	Seconds float64 `json:"seconds"`
}

// Checkpoints returns an agent's name for each network that a training run has
// kept, earliest first, and the place of each for Config.Checkpoints. run is
// the run's folder, with any options of the agents after a colon.
func Checkpoints(run string) (names []string, places map[string]Checkpoint, err error) {
	end := len(run)
	for ; end > 0; end = strings.LastIndex(run[:end], ":") {
		if info, err := os.Stat(run[:end]); err == nil && info.IsDir() {
			break
		}
	}
	if end <= 0 {
		return nil, nil, input.Errorf("there is no run's folder at %s", input.Quote(run))
	}
	dir := rundir.Dir(run[:end])
	if err := dir.CheckRun(); err != nil {
		return nil, nil, err
	}
	paths, err := dir.Snapshots()
	if err != nil {
		return nil, nil, err
	}
	// The checkpoint is read first. It replaces a snapshot of the same step, which it equals or refines.
	places = map[string]Checkpoint{}
	last := dir.Checkpoint() + run[end:]
	for _, path := range append([]string{dir.Checkpoint()}, paths...) {
		checkpoint, err := models.Load(path)
		if err != nil {
			return nil, nil, err
		}
		name, meta := path+run[end:], rundir.ParseMeta(checkpoint.Meta)
		if name == last || meta.Steps < places[last].Steps {
			names, places[name] = append(names, name), Checkpoint{run, meta.Steps, meta.Seconds}
		}
	}
	return append(names[1:], last), places, nil
}
