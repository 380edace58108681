package export

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
)

// stagingName is a name that safefile.Claim takes for an unfinished write.
const stagingName = ".export.partial"

// writeParts fills the folder dir with a file for each call of fill, until it
// reports no more. The files get their names only once all are written.
func writeParts(dir, extension string, fill func(io.Writer) (more bool, err error)) error {
	folder, err := safefile.Claim(dir)
	if err != nil {
		return err
	}
	defer folder.Release()
	staging := filepath.Join(dir, stagingName)
	if err := errors.Join(os.RemoveAll(staging), os.Mkdir(staging, 0o777)); err != nil {
		return fmt.Errorf("cannot write to %s: %w", dir, safefile.Cause(err))
	}
	defer func() { _ = os.RemoveAll(staging) }()

	var staged []string
	for more := true; more; {
		path := filepath.Join(staging, strconv.Itoa(len(staged)))
		staged = append(staged, path)
		err := safefile.Write(path, func(w io.Writer) (err error) {
			more, err = fill(w)
			return err
		})
		if errno, ok := errors.AsType[syscall.Errno](err); ok && !input.Caused(err) {
			return fmt.Errorf("cannot write to %s: %w", dir, errno) // not naming the hidden file
		} else if err != nil {
			return err
		}
	}
	return publish(staged, dir, extension)
}

// publish puts the count in each name, so that even a crash here shows.
func publish(staged []string, dir, extension string) error {
	name := func(i int) string {
		return filepath.Join(dir, fmt.Sprintf("part-%05d-of-%05d%s", i, len(staged), extension))
	}
	for i, path := range staged {
		if err := os.Rename(path, name(i)); err != nil {
			for done := range i {
				_ = os.Remove(name(done))
			}
			return fmt.Errorf("cannot write %s: %w", name(i), safefile.Cause(err))
		}
	}
	return nil
}
