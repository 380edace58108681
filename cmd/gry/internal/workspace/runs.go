package workspace

import (
	"os"
	"strings"
	"time"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/models"
)

// liveFor is how long after its last checkpoint an unfinished run counts as going on.
const liveFor = time.Minute

// Run is a training run, as its checkpoint tells.
type Run struct {
	Path string `json:"path"`
	// Agent names its network, so that no built-in agent can be meant.
	Agent     string  `json:"agent"`
	Players   int     `json:"players"`
	Game      string  `json:"game"`
	Algorithm string  `json:"algorithm"`
	Steps     int     `json:"steps"`
	Seconds   float64 `json:"seconds"`
	Done      float64 `json:"done"`
	// Live says that it is unfinished, and was saved within the last minute.
	Live bool `json:"live"`
	// Problem says why it cannot be read.
	Problem string `json:"problem,omitempty"`

	summary
}

// summary is what is kept of a checkpoint, so that it is read only when it changes.
type summary struct {
	saved time.Time
	size  int64
	meta  rundir.Meta
	shape models.Config
	err   error
}

// Run describes the run at a name.
func (w *Workspace) Run(name string) Run {
	r := Run{Path: name, Agent: name}
	if !strings.Contains(name, "/") {
		r.Agent = "./" + name
	}
	if r.summary = w.read(name); r.err != nil {
		r.Problem = w.Relative(r.err.Error())
		return r
	}
	r.Game, r.Algorithm, r.Steps, r.Seconds, r.Done = r.meta.Game.Name, r.meta.Algorithm, r.meta.Steps, r.meta.Seconds, r.meta.Done
	r.Players, r.Live = r.shape.Values, r.Done < 1 && time.Since(r.saved) < liveFor
	return r
}

// Fits reports whether the run's network can play a game.
func (r Run) Fits(spec *env.Spec) bool {
	return r.err == nil && agents.CheckNetwork(spec, r.shape) == nil
}

func (w *Workspace) read(name string) summary {
	dir, err := w.Resolve(name)
	if err != nil {
		return summary{err: err}
	}
	if err := rundir.Dir(dir).CheckRun(); err != nil {
		return summary{err: err}
	}
	path := rundir.Dir(dir).Checkpoint()
	info, err := os.Stat(path)
	if err != nil {
		return summary{err: err}
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	n := w.summaries[path]
	if n.saved.Equal(info.ModTime()) && n.size == info.Size() {
		return n
	}
	n = summary{saved: info.ModTime(), size: info.Size()}
	var checkpoint *models.Checkpoint
	if checkpoint, n.err = models.Load(path); n.err == nil {
		n.meta = rundir.ParseMeta(checkpoint.Meta)
		n.shape, n.meta.Run = checkpoint.Network.Config(), nil
	}
	if len(w.summaries) > 2*maxEntries {
		clear(w.summaries)
	}
	w.summaries[path] = n
	return n
}

// Network loads that of a run or checkpoint, for a game that it must fit.
func (w *Workspace) Network(name string, spec *env.Spec, warn func(message string)) (*models.Network, error) {
	path, err := w.Resolve(name)
	if err != nil {
		return nil, err
	}
	return catalog.LoadNetwork(path, spec, func(message string) { warn(w.Relative(message)) })
}
