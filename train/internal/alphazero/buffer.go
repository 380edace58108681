package alphazero

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/internal/threads"
	"github.com/gry/gry/train/learn"
)

// windowDivisor keeps the buffer to the latest fifth of a young run, whose first games are soon worthless.
const windowDivisor = 5

// buffer is the replay buffer: the rows of the latest iterations. Each
// iteration's are a file, so that a checkpoint writes only the new ones.
type buffer struct {
	dir      string
	spec     *env.Spec
	capacity int // in files
	files    []*replayFile
}

// add returns the place for an iteration's rows, which was the oldest one's if the buffer is full.
func (b *buffer) add(iteration uint64) *learn.Examples {
	fresh := &replayFile{Name: fmt.Sprintf("iteration-%09d", iteration)}
	if len(b.files) >= min(b.capacity, 1+int(iteration/windowDivisor)) {
		fresh.rows = b.files[0].rows
		fresh.rows.Reset()
		b.files = slices.Delete(b.files, 0, 1)
	}
	b.files = append(b.files, fresh)
	return &fresh.rows
}

func (b *buffer) sample(dst *learn.Examples, count int, random *rand.Rand) {
	dst.Reset()
	for range count {
		from := &b.files[random.IntN(len(b.files))].rows
		dst.CopyRow(from, random.IntN(from.Len()))
	}
}

// save writes the files that are not on disk yet.
func (b *buffer) save() error {
	if err := os.MkdirAll(b.dir, 0o777); err != nil {
		return fmt.Errorf("cannot write %s: %w", b.dir, safefile.Cause(err))
	}
	var group errgroup.Group
	group.SetLimit(threads.Count(0))
	for _, f := range b.files {
		if !f.saved {
			group.Go(func() error { return f.write(b.dir) })
		}
	}
	return group.Wait()
}

// load reads the files that a checkpoint has listed.
func (b *buffer) load(files []*replayFile) error {
	for _, f := range files {
		if err := f.read(b.dir, b.spec); err != nil {
			return err
		}
	}
	b.files = files
	return nil
}

// prune deletes the files that the buffer no longer holds.
func (b *buffer) prune() error {
	entries, err := os.ReadDir(b.dir)
	for _, entry := range entries {
		name := entry.Name()
		held := slices.ContainsFunc(b.files, func(f *replayFile) bool { return f.fileName() == name })
		if !held && (filepath.Ext(name) == ".replay" || safefile.IsPartial(name)) {
			if err := os.Remove(filepath.Join(b.dir, name)); err != nil {
				return err
			}
		}
	}
	return err
}
