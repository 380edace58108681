// Package workspace finds the runs, datasets, leagues and scenarios under one
// folder, and lets no name lead out of it.
package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
)

// Workspace is a folder. It is safe for concurrent use.
type Workspace struct {
	root string // absolute, with no link in it

	mutex     sync.Mutex
	summaries map[string]summary // by checkpoint
}

// Open takes an existing folder.
func Open(dir string) (*Workspace, error) {
	root, err := filepath.Abs(dir)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err == nil {
		_, err = os.ReadDir(root)
	}
	if err != nil {
		return nil, input.Errorf("cannot read the folder %s: %w", dir, safefile.Cause(err))
	}
	return &Workspace{root: root, summaries: map[string]summary{}}, nil
}

// Resolve returns the absolute path of a name under the folder. It refuses one
// that leads outside, and a folder that holds a link to a file outside. Its
// error is the same whether or not something outside exists.
func (w *Workspace) Resolve(name string) (string, error) {
	path, err := w.inside(filepath.FromSlash(name))
	if err != nil {
		return "", input.Errorf("there is nothing at %s in the served folder", input.Quote(name))
	}
	entries, _ := os.ReadDir(path) // a file has none
	for _, entry := range entries {
		if entry.Type().IsRegular() || entry.IsDir() || !isOwnFile(entry.Name()) {
			continue
		}
		if file := filepath.Join(filepath.FromSlash(name), entry.Name()); !w.holdsFile(file) {
			return "", input.Errorf("%s is not a plain file in the served folder", filepath.ToSlash(file))
		}
	}
	return path, nil
}

// holdsFile is false for a pipe, on which a request would wait for ever.
func (w *Workspace) holdsFile(name string) bool {
	path, err := w.inside(name)
	if err != nil {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// isOwnFile reports whether gry may read a file of this name in a run, dataset or league.
func isOwnFile(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".gry", ".json", ".jsonl", ".log":
		return true
	}
	return false
}

var errOutside = errors.New("outside the folder")

func (w *Workspace) inside(name string) (string, error) {
	if !filepath.IsLocal(name) {
		return "", errOutside
	}
	path, err := filepath.EvalSymlinks(filepath.Join(w.root, name))
	if err != nil {
		return "", err
	}
	if relative, err := filepath.Rel(w.root, path); err != nil || !filepath.IsLocal(relative) {
		return "", errOutside
	}
	return path, nil
}
