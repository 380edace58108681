package export

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
)

const (
	// stagingName is a name that safefile.Claim takes for an unfinished write.
	stagingName = ".export.partial"
	dataName    = "data"
	cardName    = "README.md"
)

// writeFolder claims dir, and lets fill write the folder that becomes dir/data.
// fill returns the text of the card.
func writeFolder(dir string, fill func(staging string) (card []byte, err error)) error {
	_, err := os.Stat(dir)
	if errors.Is(err, os.ErrNotExist) {
		defer func() { _ = os.Remove(dir) }() // which only an empty folder allows
	}
	folder, err := safefile.Claim(dir)
	if err != nil {
		return err
	}
	defer folder.Release()
	err = stageAndPublish(dir, fill)
	if errno, ok := errors.AsType[syscall.Errno](err); ok && !input.Caused(err) {
		return fmt.Errorf("cannot write to %s: %w", dir, errno) // not naming the hidden file
	}
	return err
}

func stageAndPublish(dir string, fill func(staging string) (card []byte, err error)) error {
	staging := filepath.Join(dir, stagingName)
	if err := errors.Join(os.RemoveAll(staging), os.Mkdir(staging, 0o777)); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(staging) }()
	card, err := fill(staging)
	if err != nil {
		return err
	}
	if err := safefile.WriteBytes(filepath.Join(dir, cardName), card); err != nil {
		return err
	}
	if err := safefile.Rename(staging, filepath.Join(dir, dataName)); err != nil {
		_ = os.Remove(filepath.Join(dir, cardName))
		return err
	}
	return nil
}
