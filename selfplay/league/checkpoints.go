package league

import (
	"os"
	"strings"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/rundir"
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
	networks, err := rundir.Dir(run[:end]).Networks()
	if err != nil {
		return nil, nil, err
	}
	places = map[string]Checkpoint{}
	for _, network := range networks {
		name := network.Path + run[end:]
		names, places[name] = append(names, name), Checkpoint{run, network.Steps, network.Seconds}
	}
	return names, places, nil
}
