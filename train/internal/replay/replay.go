// Package replay is a replay buffer: the rows of the latest iterations. Each
// iteration's are a file, so that a checkpoint writes only the new ones.
package replay

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/internal/threads"
)

// Rows is one iteration's training examples.
type Rows interface {
	Len() int
	// Reset empties them, and keeps their memory.
	Reset()
	// Columns returns the slices to store, as encoding/binary takes them.
	Columns() []any
	// Load sizes the columns for so many rows, and has read fill each in turn.
	Load(rows int, read func(column any) error) error
}

// Buffer has the methods of a learn.Stateful and a learn.Pruner. It touches no file before them.
type Buffer[R Rows] struct {
	Dir string
	// Capacity is in iterations. Window bounds the buffer to that share of all
	// the iterations so far, since a run's first games are soon worthless.
	Capacity int
	Window   float64
	NewRows  func() R

	files []*file[R]
}

// Add returns the place for an iteration's rows, which was the oldest one's if the buffer is full.
func (b *Buffer[R]) Add(iteration uint64) R {
	fresh := &file[R]{Name: fmt.Sprintf("iteration-%09d", iteration)}
	if len(b.files) >= min(b.Capacity, 1+int(float64(iteration)*b.Window)) {
		fresh.rows = b.files[0].rows
		fresh.rows.Reset()
		b.files = slices.Delete(b.files, 0, 1)
	} else {
		fresh.rows = b.NewRows()
	}
	b.files = append(b.files, fresh)
	return fresh.rows
}

// Sample returns a random row of a random iteration. None may be empty.
func (b *Buffer[R]) Sample(random *rand.Rand) (rows R, row int) {
	rows = b.files[random.IntN(len(b.files))].rows
	return rows, random.IntN(rows.Len())
}

type state[R Rows] struct {
	Files []*file[R] `json:"segments"`
}

// State writes the files that are not on disk yet, and lists them all.
func (b *Buffer[R]) State() (json.RawMessage, error) {
	if err := safefile.MkdirAll(b.Dir); err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", b.Dir, safefile.Cause(err))
	}
	var group errgroup.Group
	group.SetLimit(threads.Count(0))
	for _, f := range b.files {
		if !f.saved {
			group.Go(func() error { return f.write(b.Dir) })
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return json.Marshal(state[R]{b.files})
}

// Restore reads the files that State has listed.
func (b *Buffer[R]) Restore(data json.RawMessage) error {
	var saved state[R]
	if err := json.Unmarshal(data, &saved); err != nil {
		return err
	}
	for _, f := range saved.Files {
		f.rows = b.NewRows()
		if err := f.read(b.Dir); err != nil {
			return err
		}
	}
	b.files = saved.Files
	return nil
}

// Prune deletes the files that the buffer no longer holds. Call it once the checkpoint that lists the others is committed.
func (b *Buffer[R]) Prune() error {
	held := map[string]bool{}
	for _, f := range b.files {
		held[f.fileName()] = true
	}
	entries, err := os.ReadDir(b.Dir)
	for _, entry := range entries {
		if name := entry.Name(); !held[name] && (filepath.Ext(name) == ".replay" || safefile.IsPartial(name)) {
			if err := safefile.RemoveIfIdle(filepath.Join(b.Dir, name)); err != nil {
				return err
			}
		}
	}
	return err
}
