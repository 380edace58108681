package export

import (
	"context"
	"io"
	"iter"
	"sync"

	"github.com/gry/gry/datasets/subset"
	"github.com/gry/gry/internal/threads"
)

// maxDefaultWorkers keeps the memory small on a machine with many cores.
const maxDefaultWorkers = 4

// layout sizes a Parquet export.
type layout struct {
	groupBytes int // of a row group, before compression
	fileBytes  int
	filePieces int // bounds the footer, which is held until its file ends
}

// Parquet writes one row for each step. out is one file if it ends in .parquet,
// and otherwise a new or empty folder of files with a dataset card. workers is
// the number of threads, or 0 for one a core, up to four. It changes no byte.
func Parquet(ctx context.Context, from *subset.Subset, out string, workers int) (subset.Report, error) {
	return layout{groupBytes: 64 << 20, fileBytes: 256 << 20, filePieces: 128}.write(ctx, from, out, workers)
}

func (l layout) write(ctx context.Context, from *subset.Subset, out string, workers int) (subset.Report, error) {
	if err := threads.Check(workers); err != nil {
		return subset.Report{}, err
	}
	if workers == 0 {
		workers = min(threads.Count(0), maxDefaultWorkers)
	}
	blank, err := blankFile(from)
	if err != nil {
		return subset.Report{}, err
	}
	f := format{".parquet", l.fileBytes, l.filePieces, func(w io.Writer) rowFile { return &joinedFile{w: w, blank: blank} }}
	return f.write(from, out, func(s *sink) error { return l.fill(ctx, from, s, workers) })
}

// job is a run of chunks that one worker turns into a piece for each split.
type job struct {
	chunks []subset.Chunk
	pieces map[subset.Split]*piece
	err    error
	done   chan struct{} // nil unless the job was started and not yet stored
}

// fill keeps a ring of jobs going. Before a place is reused its result is stored, so the order holds.
func (l layout) fill(ctx context.Context, from *subset.Subset, s *sink, workers int) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	idle := make(chan *groupEncoder, workers)
	for range workers {
		idle <- &groupEncoder{from: from, groupBytes: l.groupBytes}
	}
	ring, started := make([]job, 2*workers), 0
	for chunks, err := range l.runs(ctx, from) {
		if err != nil {
			return err
		}
		j := &ring[started%len(ring)]
		if err := j.store(s); err != nil {
			return err
		}
		encoder := <-idle
		j.chunks, j.done, started = chunks, make(chan struct{}), started+1
		running.Go(func() {
			j.err = threads.Catch(func() error { return encoder.encode(ctx, j) })
			idle <- encoder
			close(j.done)
		})
	}
	for i := range ring {
		if err := ring[(started+i)%len(ring)].store(s); err != nil {
			return err
		}
	}
	return nil
}

// runs cuts the input into runs of chunks that fill a row group.
func (l layout) runs(ctx context.Context, from *subset.Subset) iter.Seq2[[]subset.Chunk, error] {
	return func(yield func([]subset.Chunk, error) bool) {
		var run []subset.Chunk
		size, each := 0, rowBytes(from.Header())
		for chunk, err := range from.Chunks(ctx) {
			run, size = append(run, chunk), size+each*max(chunk.Steps, chunk.Episodes)
			if size < l.groupBytes && err == nil {
				continue
			}
			if !yield(run, err) {
				return
			}
			run, size = nil, 0
		}
		if len(run) > 0 {
			yield(run, nil)
		}
	}
}

func (j *job) store(s *sink) error {
	if j.done == nil {
		return nil
	}
	<-j.done
	if j.err != nil {
		return j.err
	}
	j.done = nil
	for split, p := range j.pieces {
		if p.count.Steps == 0 {
			continue
		}
		if err := s.add(split, p.data.Bytes(), p.count); err != nil {
			return err
		}
	}
	return nil
}
