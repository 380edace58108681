package safefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Tests replace these.
var (
	// patience is how long Windows is given to let go of a file that another program has open.
	patience   = 10 * time.Second
	syncFolder = flushFolder
)

// Open is os.Open for a file that another gry may replace or delete meanwhile.
// On Windows, os.Open would make that fail.
func Open(path string) (*os.File, error) { return open(path) }

// ReadFile is os.ReadFile through [Open].
func ReadFile(path string) ([]byte, error) {
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(file)
}

// Rename renames within one folder, and syncs that. So whatever is written or
// deleted after it cannot outlast a power cut that the rename does not.
func Rename(from, to string) error {
	if err := patiently(func() error { return rename(from, to) }); err != nil {
		return err
	}
	return syncParent(to)
}

// RemoveAll is os.RemoveAll that waits for files which are open on Windows.
func RemoveAll(path string) error { return patiently(func() error { return os.RemoveAll(path) }) }

// RemoveIfIdle is os.Remove that leaves, without an error, a file which is open on Windows.
func RemoveIfIdle(path string) error {
	if err := os.Remove(path); !busy(err) {
		return err
	}
	return nil
}

// MkdirAll is os.MkdirAll that syncs each new folder's parent.
func MkdirAll(dir string) error {
	var made []string
	for path := filepath.Clean(dir); path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		made = append(made, path)
	}
	err := os.MkdirAll(dir, 0o777)
	for i := 0; i < len(made) && err == nil; i++ {
		err = syncParent(made[i])
	}
	return err
}

func syncParent(path string) error {
	if err := syncFolder(filepath.Dir(path)); lostWrite(err) {
		return err
	}
	return nil
}

func patiently(try func() error) error {
	const maxPause = 50 * time.Millisecond
	deadline := time.Now().Add(patience)
	for pause := time.Millisecond; ; pause = min(2*pause, maxPause) {
		if err := try(); !busy(err) || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pause)
	}
}
