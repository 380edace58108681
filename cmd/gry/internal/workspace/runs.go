package workspace

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/engine"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/internal/twin"
	"github.com/gry/gry/models"
)

// maxCheckpointBytes is above the size of the largest network with its optimizer.
const maxCheckpointBytes = 1 << 30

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
	// Live says that a running command holds it.
	Live bool `json:"live"`
	// Report says that it has one, as it does once it has ended or been interrupted.
	Report bool `json:"report"`
	// SampleGames and TrainingGames are the paths of its datasets, if it has them.
	SampleGames   string `json:"sample_games,omitempty"`
	TrainingGames string `json:"training_games,omitempty"`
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
	r := Run{Path: name, Agent: agentAt(name)}
	r.summary, r.err = within(w, func(root *os.Root) (summary, error) { return w.summarize(root, name) })
	if r.err != nil {
		r.Problem = r.err.Error()
		return r
	}
	r.Game, r.Algorithm, r.Steps, r.Seconds, r.Done = r.meta.Game.Name, r.meta.Algorithm, r.meta.Steps, r.meta.Seconds, r.meta.Done
	dir := rundir.Dir(name)
	r.Players, r.Live, r.Report = r.shape.Values, w.inUse(name), w.Has(dir.Report())
	r.SampleGames, r.TrainingGames = w.present(dir.Games()), w.present(dir.SelfPlay())
	if r.IsEngine() {
		r.Players = 2
	}
	return r
}

// maxReportBytes is hundreds of times the size of a run's report.
const maxReportBytes = 32 << 20

// RunReport returns the report that a run has stored. It may be anyone's HTML.
func (w *Workspace) RunReport(name string) ([]byte, error) {
	return within(w, func(root *os.Root) ([]byte, error) {
		if _, _, err := findCheckpoint(root, name); err != nil {
			return nil, err
		}
		path := rundir.Dir(name).Report()
		if _, err := root.Lstat(withoutLinks(root, path)); err != nil {
			return nil, input.Errorf("the run %s has no report; gry train writes one when it ends or is interrupted, also after --resume", name)
		}
		info, err := statFile(root, path)
		if err != nil {
			return nil, err
		}
		if info.Size() > maxReportBytes {
			return nil, input.Errorf("%s is not a run's report: it has over %d MiB", filepath.ToSlash(path), maxReportBytes>>20)
		}
		page, err := root.ReadFile(withoutLinks(root, path))
		if err != nil {
			return nil, input.Errorf("cannot read %s: %w", filepath.ToSlash(path), safefile.Cause(err))
		}
		if !bytes.HasSuffix(bytes.TrimSpace(page), []byte("</html>")) {
			return nil, input.Errorf("%s is damaged, or is not a run's report; gry train --resume writes it anew", filepath.ToSlash(path))
		}
		return page, nil
	})
}

// IsEngine reports whether the run's network is for the draughts engine.
func (r Run) IsEngine() bool { return engine.IsNetwork(r.shape) }

// Fits reports whether the run's network can play a game.
func (r Run) Fits(game env.Game) bool {
	if features, err := engine.NewFeatures(game); err == nil && r.IsEngine() {
		return features.CheckNetwork(r.shape) == nil
	}
	_, err := twin.Fit(game, r.Game, func(spec *env.Spec) error { return agents.CheckNetwork(spec, r.shape) })
	return r.err == nil && err == nil
}

func (w *Workspace) summarize(root *os.Root, run string) (summary, error) {
	path, info, err := findCheckpoint(root, run)
	if err != nil {
		return summary{}, err
	}
	if path == filepath.Clean(run) {
		return summary{}, input.Errorf("%s is not a training run: it is a file", run)
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	s := w.summaries[path]
	if s.saved.Equal(info.ModTime()) && s.size == info.Size() {
		return s, s.err
	}
	s = summary{saved: info.ModTime(), size: info.Size()}
	var checkpoint *models.Checkpoint
	if checkpoint, s.err = readCheckpoint(root, path); s.err == nil {
		s.meta = rundir.ParseMeta(checkpoint.Meta)
		s.shape, s.meta.Run = checkpoint.Network.Config(), nil
	}
	if len(w.summaries) > 2*maxEntries {
		clear(w.summaries)
	}
	w.summaries[path] = s
	return s, s.err
}

// findCheckpoint takes the name of a checkpoint, or of a run's folder.
func findCheckpoint(root *os.Root, name string) (string, fs.FileInfo, error) {
	path, info, err := stat(root, name)
	if err != nil {
		return "", nil, err
	}
	if info.IsDir() {
		path = rundir.Dir(path).Checkpoint()
		if _, err := root.Lstat(path); err != nil {
			return "", nil, input.Errorf("%s is not a training run: it holds no %s", name, filepath.Base(path))
		}
	}
	info, err = statFile(root, path)
	if err == nil && info.Size() > maxCheckpointBytes {
		err = input.Errorf("%s is not a gry checkpoint: it is too large", name)
	}
	return path, info, err
}

func readCheckpoint(root *os.Root, path string) (*models.Checkpoint, error) {
	data, err := root.ReadFile(withoutLinks(root, path))
	checkpoint := new(models.Checkpoint)
	if err == nil {
		err = checkpoint.UnmarshalBinary(data)
	}
	if err != nil {
		return nil, input.Errorf("cannot read %s: %w", filepath.ToSlash(path), safefile.Cause(err))
	}
	return checkpoint, nil
}

// Checkpoint reads a checkpoint file, or the latest checkpoint of a run's folder.
func (w *Workspace) Checkpoint(name string) (*models.Checkpoint, error) {
	return within(w, func(root *os.Root) (*models.Checkpoint, error) {
		path, _, err := findCheckpoint(root, name)
		if err != nil {
			return nil, err
		}
		return readCheckpoint(root, path)
	})
}
