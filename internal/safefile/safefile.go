// Package safefile writes files so that a crash or a full disk leaves either
// the whole new file or whatever was there before.
package safefile

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/gry/gry/internal/input"
)

const (
	partialSuffix = ".partial"
	// maxStem is how many bytes of a name's end its temporary name keeps, to be legal wherever the name is.
	maxStem = 100
)

// File is a file being written under a temporary name beside its final path.
type File struct {
	path   string
	file   *os.File
	buffer *bufio.Writer
}

// Create starts a file that appears at path on Commit. Defer Discard.
func Create(path string) (*File, error) {
	if _, err := os.Lstat(path); badName(err) {
		return nil, input.Errorf("%w", writeError(path, err))
	}
	name := fmt.Sprintf("%s%08x%s", partialPrefix(path), rand.Uint32(), partialSuffix)
	file, err := os.OpenFile(filepath.Join(filepath.Dir(path), name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, writeError(path, err)
	}
	return &File{path: path, file: file, buffer: bufio.NewWriterSize(file, 64<<10)}, nil
}

// partialPrefix starts the temporary names of path, and of no other file. Eight digits and partialSuffix follow it.
func partialPrefix(path string) string {
	stem := filepath.Base(path)
	if cut := len(stem) - maxStem; cut > 0 {
		stem = fmt.Sprintf("%08x%s", crc32.ChecksumIEEE([]byte(stem)), strings.ToValidUTF8(stem[cut:], ""))
	}
	return "." + stem + "."
}

func (f *File) Write(p []byte) (int, error) {
	n, err := f.buffer.Write(p)
	return n, writeError(f.path, err)
}

// Commit syncs the file, and has [Rename] put it at its path, replacing any file there.
func (f *File) Commit() error {
	defer f.Discard()
	publish := func() error { return Rename(f.file.Name(), f.path) }
	for _, step := range []func() error{f.buffer.Flush, f.file.Sync, f.file.Close, publish} {
		if err := step(); busy(err) {
			return fmt.Errorf("%w (another program may have it open)", writeError(f.path, err))
		} else if err != nil {
			return writeError(f.path, err)
		}
	}
	return nil
}

// Discard removes the file, unless it was committed.
func (f *File) Discard() {
	_ = f.file.Close()
	_ = os.Remove(f.file.Name())
}

// Write stores at path what fill writes, or nothing if fill fails.
func Write(path string, fill func(io.Writer) error) error {
	file, err := Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if err := fill(file); err != nil {
		return err
	}
	return file.Commit()
}

// WriteBytes stores data at path.
func WriteBytes(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// IsPartial reports whether name is that of a write that never finished.
func IsPartial(name string) bool {
	return strings.HasPrefix(filepath.Base(name), ".") && strings.HasSuffix(name, partialSuffix)
}

func writeError(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, Cause(err))
}

// Cause strips the operation and path from an error of package os, for a
// message that names the path itself.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}

// Grow makes the file at path hold data. If it holds the start of data, Grow
// appends the rest, so that programs which follow the file see it.
func Grow(path string, data []byte) error {
	old, err := ReadFile(path)
	rest, grows := bytes.CutPrefix(data, old)
	if err != nil || !grows {
		return WriteBytes(path, data)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err == nil {
		_, err = file.Write(rest)
		err = cmp.Or(err, file.Close())
	}
	return writeError(path, err)
}
