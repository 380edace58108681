package league

import (
	"context"
	"os"
	"slices"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/models"
	"github.com/gry/gry/selfplay"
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
	folder, options, found := option.CutPath(run, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.IsDir()
	})
	if !found {
		return nil, nil, input.Errorf("there is no run's folder at %s", input.Quote(run))
	}
	dir := rundir.Dir(folder)
	if err := dir.CheckRun(); err != nil {
		return nil, nil, err
	}
	paths, err := dir.Snapshots()
	if err != nil {
		return nil, nil, err
	}
	// The checkpoint is read first. It replaces a snapshot of the same step, which it equals or refines.
	places = map[string]Checkpoint{}
	last := dir.Checkpoint() + options
	for _, path := range append([]string{dir.Checkpoint()}, paths...) {
		checkpoint, err := models.Load(path)
		if err != nil {
			return nil, nil, err
		}
		name, meta := path+options, rundir.ParseMeta(checkpoint.Meta)
		if name == last || meta.Steps < places[last].Steps {
			names, places[name] = append(names, name), Checkpoint{run, meta.Steps, meta.Seconds}
		}
	}
	return append(names[1:], last), places, nil
}

// AddCheckpoints enters the networks of [Checkpoints], each built by open. One
// that is among Players already keeps its name there, and gets its place in the run.
func (c *Config) AddCheckpoints(ctx context.Context, run string, open func(ctx context.Context, name string) (selfplay.Player, error)) error {
	names, places, err := Checkpoints(run)
	if err != nil {
		return err
	}
	if c.Checkpoints == nil {
		c.Checkpoints = map[string]Checkpoint{}
	}
	for _, name := range names {
		player, err := open(ctx, name)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(c.Players, func(p selfplay.Player) bool { return p.ID != "" && p.ID == player.ID })
		if at < 0 {
			at, c.Players = len(c.Players), append(c.Players, player)
		}
		c.Checkpoints[c.Players[at].Name] = places[name]
	}
	return nil
}
