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
	"github.com/gry/gry/train/internal/learn"
)

// recentShare keeps the buffer to the latest fifth of a young run, whose first games are soon worthless.
const recentShare = 5

// buffer is the replay buffer: the rows of the latest iterations. Each
// iteration's are a file, so that a checkpoint writes only the new ones.
type buffer struct {
	dir      string
	spec     *env.Spec
	room     int // in segments
	segments []*segment
	// playing holds the steps of the unfinished episodes, if they are being recorded.
	playing *segment
}

// add returns the place for an iteration's rows, which was the oldest one's if the buffer is full.
func (b *buffer) add(iteration uint64) *learn.Examples {
	fresh := &segment{Name: fmt.Sprintf("iteration-%09d", iteration)}
	if len(b.segments) >= min(b.room, 1+int(iteration/recentShare)) {
		fresh.rows = b.segments[0].rows
		fresh.rows.Reset()
		b.segments = slices.Delete(b.segments, 0, 1)
	}
	b.segments = append(b.segments, fresh)
	return &fresh.rows
}

func (b *buffer) sample(dst *learn.Examples, count int, random *rand.Rand) {
	dst.Reset()
	for range count {
		from := &b.segments[random.IntN(len(b.segments))].rows
		dst.CopyRow(from, random.IntN(from.Len()))
	}
}

func (b *buffer) files() []*segment {
	if b.playing == nil {
		return b.segments
	}
	return append(slices.Clip(b.segments), b.playing)
}

// save writes the segments that have no file yet.
func (b *buffer) save(workers int) error {
	if err := os.MkdirAll(b.dir, 0o777); err != nil {
		return fmt.Errorf("cannot write %s: %w", b.dir, safefile.Cause(err))
	}
	var group errgroup.Group
	group.SetLimit(workers)
	for _, s := range b.files() {
		if !s.saved {
			group.Go(func() error { return s.write(filepath.Join(b.dir, s.fileName())) })
		}
	}
	return group.Wait()
}

// load reads the rows of the segments, which a checkpoint has listed.
func (b *buffer) load() error {
	for _, s := range b.files() {
		if err := s.read(filepath.Join(b.dir, s.fileName()), b.spec); err != nil {
			return err
		}
	}
	return nil
}

// prune deletes the files of segments that the buffer no longer holds.
func (b *buffer) prune() error {
	entries, err := os.ReadDir(b.dir)
	for _, entry := range entries {
		name := entry.Name()
		held := slices.ContainsFunc(b.files(), func(s *segment) bool { return s.fileName() == name })
		if !held && (filepath.Ext(name) == ".replay" || safefile.IsPartial(name)) {
			if err := os.Remove(filepath.Join(b.dir, name)); err != nil {
				return err
			}
		}
	}
	return err
}
