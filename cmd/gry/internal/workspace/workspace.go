// Package workspace finds the runs, models, datasets, leagues and scenarios under one
// folder. Every name goes through an os.Root, so none leads out of it.
package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
)

// Workspace is a folder. It is safe for concurrent use.
type Workspace struct {
	dir string // absolute

	mutex     sync.Mutex
	summaries map[string]summary // by checkpoint
	models    map[string]Model   // by path
	leagues   map[string]knownLeague
	presets   map[string]string // by game
}

// Open takes an existing folder.
func Open(dir string) (*Workspace, error) {
	absolute, err := filepath.Abs(dir)
	if err == nil {
		_, err = os.ReadDir(absolute)
	}
	if err != nil {
		return nil, input.Errorf("cannot read the folder %s: %w", dir, safefile.Cause(err))
	}
	return &Workspace{dir: absolute, summaries: map[string]summary{}, models: map[string]Model{}, leagues: map[string]knownLeague{}, presets: map[string]string{}}, nil
}

// within runs do in the folder. It opens the root anew, because the folder may
// be deleted and made again while it is served.
func within[T any](w *Workspace, do func(*os.Root) (T, error)) (result T, err error) {
	root, err := os.OpenRoot(w.dir)
	if err != nil {
		return result, input.Errorf("cannot read the served folder: %w", safefile.Cause(err))
	}
	defer func() { _ = root.Close() }()
	return do(root)
}

// withoutLinks cleans a name and resolves its links, since a root refuses an
// absolute one even if it leads back inside. The root still judges the result.
func withoutLinks(root *os.Root, name string) string {
	name = filepath.Clean(name)
	if !filepath.IsLocal(name) {
		return name
	}
	dir, dirErr := filepath.EvalSymlinks(root.Name())
	target, targetErr := filepath.EvalSymlinks(filepath.Join(root.Name(), name))
	relative, err := filepath.Rel(dir, target)
	if errors.Join(dirErr, targetErr, err) != nil {
		return name
	}
	return relative
}

// stat looks a name up, and returns it without links. Its
// error is the same whether or not something outside exists.
func stat(root *os.Root, name string) (cleaned string, _ fs.FileInfo, _ error) {
	cleaned = withoutLinks(root, name)
	info, err := root.Stat(cleaned)
	if err != nil || name == "" {
		return "", nil, input.Errorf("there is nothing at %s in the served folder", input.Quote(name))
	}
	return cleaned, info, nil
}

// statFile refuses all but a plain file: on a pipe, a request would wait for ever.
func statFile(root *os.Root, name string) (fs.FileInfo, error) {
	info, err := root.Stat(withoutLinks(root, name))
	if err != nil || !info.Mode().IsRegular() {
		return nil, input.Errorf("%s is not a plain file in the served folder", filepath.ToSlash(name))
	}
	return info, nil
}

// list returns what can be read of a folder's entries, by name.
func list(root *os.Root, dir string) []fs.DirEntry {
	folder, err := root.Open(dir)
	if err != nil {
		return nil
	}
	defer func() { _ = folder.Close() }()
	entries, _ := folder.ReadDir(-1)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries
}

// Has reports whether there is anything at a name.
func (w *Workspace) Has(name string) bool {
	_, err := within(w, func(root *os.Root) (fs.FileInfo, error) { return root.Stat(withoutLinks(root, name)) })
	return err == nil
}

// present returns a name with slashes if there is anything at it.
func (w *Workspace) present(name string) string {
	if !w.Has(name) {
		return ""
	}
	return filepath.ToSlash(name)
}

// inUse reports whether a running command writes to the folder at a name.
func (w *Workspace) inUse(name string) bool {
	used, _ := within(w, func(root *os.Root) (bool, error) {
		name, _, err := stat(root, name)
		return err == nil && safefile.InUse(filepath.Join(w.dir, name)), nil
	})
	return used
}

// Resolve returns the absolute path of a name, for a library that takes only a
// path. The root checks the name, and each file of a folder that gry may read.
func (w *Workspace) Resolve(name string) (string, error) {
	return within(w, func(root *os.Root) (string, error) {
		name, info, err := stat(root, name)
		if err == nil && info.IsDir() {
			err = checkOwnFiles(root, name)
		}
		if err != nil {
			return "", err
		}
		return filepath.Join(w.dir, name), nil
	})
}

func checkOwnFiles(root *os.Root, dir string) error {
	for _, entry := range list(root, dir) {
		if entry.Type().IsRegular() || entry.IsDir() || !isOwnFile(entry.Name()) {
			continue
		}
		if _, err := statFile(root, filepath.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

// isOwnFile reports whether gry may read a file of this name in a run, dataset or league.
func isOwnFile(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".gry", ".json", ".jsonl", ".log", ".wdl", ".dtm":
		return true
	}
	return false
}

// Relative makes the paths in a message relative to the folder.
func (w *Workspace) Relative(message string) string {
	if w.dir == filepath.Dir(w.dir) {
		return message
	}
	return strings.NewReplacer(w.dir+string(filepath.Separator), "", w.dir, ".").Replace(message)
}
