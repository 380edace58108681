package safefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/gry/gry/internal/input"
)

const lockName = ".gry.lock"

var (
	leftover   = regexp.MustCompile(`\.gry\.[0-9a-f]{8}\.partial$`)
	partialEnd = regexp.MustCompile(`^[0-9a-f]{8}\.partial$`)
)

// Folder is an output folder that this process alone writes to. The system
// drops its lock when the process dies.
type Folder struct {
	dir  string
	lock *flock.Flock
}

// Claim takes dir for new results, making it if need be. It refuses a folder
// that holds anything, or that another process is writing to.
func Claim(dir string) (*Folder, error) {
	folder, err := Lock(dir)
	if err != nil {
		return nil, err
	}
	if err := folder.CheckEmpty(); err != nil {
		folder.Release()
		return nil, err
	}
	return folder, nil
}

// CheckEmpty refuses a folder that holds any finished file.
func (f *Folder) CheckEmpty() error {
	entries, err := os.ReadDir(f.dir)
	for _, entry := range entries {
		if entry.Name() != lockName && !IsPartial(entry.Name()) {
			return input.Errorf("the output folder %s is already in use: it holds %s; choose a new or empty one", f.dir, entry.Name())
		}
	}
	return err
}

// Lock takes dir, with whatever it holds, making it if need be.
func Lock(dir string) (*Folder, error) {
	if dir == "" {
		return nil, input.Errorf("the output folder has no name")
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, input.Errorf("the output folder %s is already in use: it is a file", dir)
	}
	lock := flock.New(filepath.Join(dir, lockName), flock.SetPermissions(0o666))
	locked, err := false, MkdirAll(dir)
	if err == nil {
		locked, err = lockPastReaders(lock)
	}
	switch {
	case errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR) || badName(err):
		return nil, input.Errorf("cannot write to %s: %w", dir, Cause(err))
	case err != nil:
		return nil, fmt.Errorf("cannot write to %s: %w", dir, Cause(err))
	case !locked:
		return nil, input.Errorf("the output folder %s is already in use by a running command", dir)
	}
	removeMatching(dir, leftover.MatchString) // what a killed writer left
	return &Folder{dir, lock}, nil
}

// lockPastReaders fails at once against a writer, but waits for [InUse] to let go.
func lockPastReaders(lock *flock.Flock) (bool, error) {
	for deadline := time.Now().Add(patience); ; time.Sleep(time.Millisecond) {
		locked, err := lock.TryLock()
		if locked || err != nil || hasWriter(lock.Path()) || time.Now().After(deadline) {
			return locked, err
		}
	}
}

// InUse reports whether a running command holds dir. It writes nothing, and makes no [Lock] fail.
func InUse(dir string) bool {
	path := filepath.Join(dir, lockName)
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular() && hasWriter(path)
}

// hasWriter takes a shared lock for a moment, which only a writer's prevents.
func hasWriter(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Close() }()
	shared, err := lock.TryRLock()
	return err == nil && !shared
}

// Release gives the folder up. Calling it again does nothing.
func (f *Folder) Release() {
	if !f.lock.Locked() {
		return
	}
	// Unlinking first keeps another process from locking a file that is about to go.
	// Windows refuses that, and takes the second try.
	err := os.Remove(f.lock.Path())
	_ = f.lock.Close()
	if err != nil {
		_ = os.Remove(f.lock.Path())
	}
}

// WriteNew is Write for a file that the user named. It makes the folders above
// it, and refuses to replace anything. It removes what a killed write of path left.
func WriteNew(path string, fill func(io.Writer) error) error {
	if err := checkAbsent(path); err != nil {
		return err
	}
	if err := MkdirAll(filepath.Dir(path)); err != nil {
		return input.Errorf("cannot write %s: %w", path, Cause(err))
	}
	err := Write(path, func(w io.Writer) error {
		if err := fill(w); err != nil {
			return err
		}
		return checkAbsent(path) // again, for filling may have taken long
	})
	if err == nil { // so any other write of path that still runs is bound to be refused
		removeMatching(filepath.Dir(path), partialsOf(path))
	}
	return err
}

func partialsOf(path string) func(name string) bool {
	prefix := partialPrefix(path)
	return func(name string) bool {
		rest, ok := strings.CutPrefix(name, prefix)
		return ok && partialEnd.MatchString(rest)
	}
}

func removeMatching(dir string, matches func(name string) bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if matches(entry.Name()) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

func checkAbsent(path string) error {
	switch _, err := os.Lstat(path); {
	case path == "" || os.IsPathSeparator(path[len(path)-1]):
		return input.Errorf("the output must be a file's name, not %s", input.Quote(path))
	case err == nil:
		return input.Errorf("the output file %s is already in use; choose a new name", path)
	case errors.Is(err, fs.ErrNotExist):
		return nil
	default:
		return input.Errorf("cannot write %s: %w", path, Cause(err))
	}
}
