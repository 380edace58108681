package tablebase

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/internal/threads"
)

// Config describes a build.
type Config struct {
	Game env.Game
	// Pieces is the most on the board, counting both sides': 2 to MaxPieces.
	Pieces int
	// Dir is a new or empty folder, or a tablebase of the same rules. Its sound
	// tables are kept, and so is its version of the rules.
	Dir string
	// Workers is the number of threads; 0 is one for each core. The files do not depend on it.
	Workers int
	// Progress, if set, hears how much of the work is done. Calls do not overlap.
	Progress func(done, total int64)
}

// Build solves every position with up to so many pieces, and returns the folder
// opened. It refuses at once if that would not fit in memory or on the disk.
// After an interruption, the same call goes on from the last finished table.
func Build(ctx context.Context, config Config) (*Tablebase, error) {
	if built, err := GameOf(config.Dir); err == nil {
		config.Game = env.Continued(config.Game, built.Spec().Identity)
	}
	t, err := newTablebase(config.Dir, config.Game)
	if err != nil {
		return nil, err
	}
	if config.Pieces < 2 || config.Pieces > MaxPieces {
		return nil, input.Errorf("a tablebase has 2 to %d pieces, not %d", MaxPieces, config.Pieces)
	}
	if err := threads.Check(config.Workers); err != nil {
		return nil, err
	}
	b := &builder{Tablebase: t, config: config}
	manifestErr := b.readManifest(true)
	if manifestErr != nil {
		b.manifest = newManifest(b.game)
	}
	missing, err := b.missing(ctx)
	if err != nil {
		return nil, err
	}
	// Tables that pass their checksums are of this game, so they vouch for a new manifest.
	vouched := manifestErr == nil || len(missing) < len(b.tables)
	if !vouched && Exists(b.dir) {
		return nil, manifestErr
	}
	pairs := withTwins(missing)
	if err := b.checkFit(pairs); err != nil {
		return nil, err
	}
	take := safefile.Claim
	if vouched {
		take = safefile.Lock
	}
	folder, err := take(b.dir)
	if err != nil {
		return nil, err
	}
	defer folder.Release()
	if err := b.run(ctx, pairs); err != nil {
		return nil, err
	}
	return Open(config.Dir, config.Game)
}

// builder probes the tables that it has finished.
type builder struct {
	*Tablebase
	config Config
	// done counts each index twice: once for each pass.
	done    atomic.Int64
	total   int64
	workers []worker
}

// worker is one thread's scratch space.
type worker struct {
	cursor draughts.Cursor
	pieces draughts.Pieces
	planes [(1 + maxPlanes) * blockSize]byte
	buffer []byte
}

// missing opens the sound tables, and returns the materials of the others.
func (b *builder) missing(ctx context.Context) (missing []material, err error) {
	for _, m := range b.indexer.materials(max(b.config.Pieces, b.manifest.Pieces)) {
		b.tables[m] = b.newTable(m)
		if b.tables[m].both((*file).verify) != nil {
			missing = append(missing, m)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return missing, nil
}

func (b *builder) run(ctx context.Context, pairs [][]material) error {
	if err := b.writeManifest(); err != nil {
		return err
	}
	b.workers = make([]worker, threads.Count(b.config.Workers))
	for _, m := range slices.Concat(pairs...) {
		b.total += 2 * b.indexer.size(m)
	}
	cells := make([]uint32, b.largest(pairs))
	for _, pair := range pairs {
		if err := b.finished(pair[0].pieces() - 1); err != nil {
			return err
		}
		size, before := b.indexer.size(pair[0]), b.done.Load()
		a := &analysis{builder: b, materials: pair}
		for side := range int64(len(pair)) {
			a.cells = append(a.cells, cells[side*size:][:size])
		}
		if err := a.solve(ctx); err != nil {
			return err
		}
		b.done.Store(before + 2*int64(len(pair))*size)
		if err := a.save(ctx); err != nil {
			return err
		}
	}
	return b.finished(b.config.Pieces)
}

// withTwins groups each material with its flipped one, unless they are the same.
func withTwins(materials []material) (pairs [][]material) {
	seen := map[material]bool{}
	for _, m := range materials {
		if !seen[m] {
			pairs = append(pairs, slices.Compact([]material{m, m.flipped()}))
		}
		seen[m.flipped()] = true
	}
	return pairs
}

// finished notes that every table of up to so many pieces is there.
func (b *builder) finished(pieces int) error {
	if pieces < 2 || pieces <= b.manifest.Pieces {
		return nil
	}
	b.manifest.Pieces = pieces
	return b.writeManifest()
}

// parallel runs n tasks on the workers, until one fails.
func (b *builder) parallel(ctx context.Context, n int, task func(w *worker, i int) error) error {
	return threads.Each(ctx, len(b.workers), n, func(_ context.Context, w, i int) error {
		err := task(&b.workers[w], i)
		if err == nil && w == 0 && b.config.Progress != nil {
			b.config.Progress(b.done.Load(), b.total)
		}
		return err
	})
}
