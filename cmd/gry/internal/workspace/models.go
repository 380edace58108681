package workspace

import (
	"os"
	"strings"
	"time"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/internal/twin"
	"github.com/gry/gry/models/onnx"
)

// Model is an ONNX file.
type Model struct {
	Path string `json:"path"`
	// Agent names it, so that no built-in agent can be meant.
	Agent string `json:"agent"`
	// Game is empty unless its metadata names one.
	Game string `json:"game"`
	// Problem says why it cannot be read.
	Problem string `json:"problem,omitempty"`

	header onnx.Header
	saved  time.Time
	size   int64
}

// Fits reports whether the model's declared inputs and outputs fit a game.
func (m Model) Fits(game env.Game) bool {
	_, err := twin.Fit(game, m.Game, m.header.Check)
	return m.Problem == "" && err == nil
}

// describeModel reads a sound model only when its file changes.
func (w *Workspace) describeModel(root *os.Root, name string) Model {
	m := Model{Path: name, Agent: agentAt(name)}
	info, err := statFile(root, name)
	if err != nil {
		m.Problem = err.Error()
		return m
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if known := w.models[name]; known.saved.Equal(info.ModTime()) && known.size == info.Size() {
		return known
	}
	model, err := readModel(root, name)
	if err != nil {
		m.Problem = err.Error()
		return m
	}
	m.header, m.saved, m.size = model.Header, info.ModTime(), info.Size()
	m.Game = rundir.ParseProperties(model.Metadata()).Game.Name
	if len(w.models) > 2*maxEntries {
		clear(w.models)
	}
	w.models[name] = m
	return m
}

// agentAt names the agent at a path, so that no built-in agent can be meant.
func agentAt(name string) string {
	if strings.Contains(name, "/") {
		return name
	}
	return "./" + name
}

func readModel(root *os.Root, name string) (*onnx.Model, error) {
	path, _, err := stat(root, name)
	if err != nil {
		return nil, err
	}
	return onnx.LoadIn(root, path)
}

// Model reads an ONNX model with its external data.
func (w *Workspace) Model(name string) (*onnx.Model, error) {
	return within(w, func(root *os.Root) (*onnx.Model, error) { return readModel(root, name) })
}

// IsModel reports whether a name stands for an ONNX model, and not for a run's folder.
func (w *Workspace) IsModel(name string) bool {
	isFolder, _ := within(w, func(root *os.Root) (bool, error) {
		_, info, err := stat(root, name)
		return err == nil && info.IsDir(), nil
	})
	return rundir.IsONNX(name) && !isFolder
}
