// Package shelf finds the runs, datasets, leagues and scenarios under one
// folder, and lets no name lead out of it.
package shelf

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
)

// Shelf is a folder. It is safe for concurrent use.
type Shelf struct {
	root string // absolute, with no link in it

	mutex sync.Mutex
	notes map[string]note // by checkpoint
}

// Open takes an existing folder.
func Open(dir string) (*Shelf, error) {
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
	return &Shelf{root: root, notes: map[string]note{}}, nil
}

// Resolve returns the absolute path of a name under the folder. It refuses one
// that leads outside, and a folder that holds a link to a file outside. Its
// error is the same whether or not something outside exists.
func (s *Shelf) Resolve(name string) (string, error) {
	path, err := s.inside(filepath.FromSlash(name))
	if err != nil {
		return "", input.Errorf("there is nothing at %s in the served folder", input.Quote(name))
	}
	entries, _ := os.ReadDir(path) // a file has none
	for _, entry := range entries {
		if entry.Type().IsRegular() || entry.IsDir() || !isOwnFile(entry.Name()) {
			continue
		}
		if file := filepath.Join(filepath.FromSlash(name), entry.Name()); !s.holdsFile(file) {
			return "", input.Errorf("%s is not a plain file in the served folder", filepath.ToSlash(file))
		}
	}
	return path, nil
}

// holdsFile is false for a pipe, on which a request would wait for ever.
func (s *Shelf) holdsFile(name string) bool {
	path, err := s.inside(name)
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

func (s *Shelf) inside(name string) (string, error) {
	if !filepath.IsLocal(name) {
		return "", errOutside
	}
	path, err := filepath.EvalSymlinks(filepath.Join(s.root, name))
	if err != nil {
		return "", err
	}
	if relative, err := filepath.Rel(s.root, path); err != nil || !filepath.IsLocal(relative) {
		return "", errOutside
	}
	return path, nil
}
