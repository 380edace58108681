package shelf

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

// silence is how long after its last checkpoint an unfinished run counts as going on.
const silence = time.Minute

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

	note
}

// note is what is kept of a checkpoint, so that it is read only when it changes.
type note struct {
	saved time.Time
	size  int64
	meta  rundir.Meta
	shape models.Config
	err   error
}

// Run describes the run at a name.
func (s *Shelf) Run(name string) Run {
	r := Run{Path: name, Agent: name}
	if !strings.Contains(name, "/") {
		r.Agent = "./" + name
	}
	if r.note = s.read(name); r.err != nil {
		r.Problem = s.Shorten(r.err.Error())
		return r
	}
	r.Game, r.Algorithm, r.Steps, r.Seconds, r.Done = r.meta.Game.Name, r.meta.Algorithm, r.meta.Steps, r.meta.Seconds, r.meta.Done
	r.Players, r.Live = r.shape.Values, r.Done < 1 && time.Since(r.saved) < silence
	return r
}

// Fits reports whether the run's network can play a game.
func (r Run) Fits(spec *env.Spec) bool {
	return r.err == nil && agents.CheckNetwork(spec, r.shape) == nil
}

func (s *Shelf) read(name string) note {
	dir, err := s.Resolve(name)
	if err != nil {
		return note{err: err}
	}
	if err := rundir.Dir(dir).CheckRun(); err != nil {
		return note{err: err}
	}
	path := rundir.Dir(dir).Checkpoint()
	info, err := os.Stat(path)
	if err != nil {
		return note{err: err}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	n := s.notes[path]
	if n.saved.Equal(info.ModTime()) && n.size == info.Size() {
		return n
	}
	n = note{saved: info.ModTime(), size: info.Size()}
	var checkpoint *models.Checkpoint
	if checkpoint, n.err = models.Load(path); n.err == nil {
		n.meta = rundir.ParseMeta(checkpoint.Meta)
		n.shape, n.meta.Run = checkpoint.Network.Config(), nil
	}
	if len(s.notes) > 2*mostEntries {
		clear(s.notes)
	}
	s.notes[path] = n
	return n
}

// Network loads that of a run or checkpoint, for a game that it must fit.
func (s *Shelf) Network(name string, spec *env.Spec, warn func(message string)) (*models.Network, error) {
	path, err := s.Resolve(name)
	if err != nil {
		return nil, err
	}
	return catalog.LoadNetwork(path, spec, func(message string) { warn(s.Shorten(message)) })
}
