package tablebase

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
)

// cell is a position's state during the analysis: the best entry so far, and
// how many of its moves have none. From the top, its bits hold the distance,
// the need, the flags and that number.
type cell uint32

const (
	distanceShift, needShift = 20, 12

	won = 1 << 11
	// noSteps says that no plain step is legal, as when a capture is due.
	noSteps = 1 << 10
	pending = noSteps - 1
	// gap stands where an index is no position.
	gap = noSteps | pending
)

func newCell(best entry, flags cell) cell {
	if best.result == Win {
		flags = flags&noSteps | won
	}
	return cell(min(best.distance, maxDistance))<<distanceShift | cell(best.need)<<needShift | flags
}

func (c cell) best() entry {
	e := entry{Loss, int(c >> distanceShift), int(c >> needShift & cursed)}
	if c&won != 0 {
		e.result = Win
	}
	return e
}

// entry is the final one. A position with a move that never got an entry is a draw.
func (c cell) entry() entry {
	if c&pending != 0 {
		return entry{}
	}
	return c.best()
}

// analysis solves a material together with its flipped twin. Plain steps lead
// from one to the other, and all other moves to tables that are finished.
//
// A forward pass gives each position the best of those other moves, and counts
// its steps. Then, for each distance in turn, the positions decided at that
// distance pass their entries back to their predecessors.
type analysis struct {
	*builder
	materials []material
	// cells holds those of each material. With one material, it is its own twin.
	cells [][]uint32
	// movesLeft is what new draw counters allow with this material.
	movesLeft int
}

// chunk is the indices of one task, from a multiple of blockSize.
type chunk struct {
	side  int
	start int64
	cells []uint32
}

func (a *analysis) chunks() (all []chunk) {
	for side, cells := range a.cells {
		for start := 0; start < len(cells); start += blockSize {
			all = append(all, chunk{side, int64(start), cells[start:min(start+blockSize, len(cells))]})
		}
	}
	return all
}

func (a *analysis) solve(ctx context.Context) error {
	var c draughts.Cursor
	var pieces draughts.Pieces
	for index := int64(0); !a.indexer.position(&pieces, a.materials[0], index); {
		index++
	}
	c.Place(a.game, &pieces)
	a.movesLeft = c.MovesLeft()

	chunks := a.chunks()
	// later holds, for each chunk, the greatest distance that its task has given to any position.
	later := make([]int, len(chunks))
	err := a.parallel(ctx, len(chunks), func(w *worker, i int) (err error) {
		later[i], err = a.forward(w, chunks[i])
		return err
	})
	for distance := 0; err == nil && distance <= slices.Max(later); distance++ {
		if distance == maxDistance {
			return input.Errorf("%s has wins of %d moves or more, which a table cannot hold", a.materials[0], maxDistance)
		}
		err = a.parallel(ctx, len(chunks), func(w *worker, i int) error {
			if a.backward(w, chunks[i], distance) {
				later[i] = max(later[i], distance+1)
			}
			return nil
		})
	}
	return err
}

// forward fills a chunk's cells, and returns their greatest distance.
func (a *analysis) forward(w *worker, k chunk) (longest int, err error) {
	c := &w.cursor
	for i := range k.cells {
		if !a.indexer.position(&w.pieces, a.materials[k.side], k.start+int64(i)) {
			k.cells[i] = gap
			continue
		}
		c.Place(a.game, &w.pieces)
		moves, best, steps := c.Moves(), noChoice, cell(0)
		if len(moves) == 0 {
			best.result = Result(c.Result())
		}
		for j := range moves {
			move := &moves[j]
			if move.Taken() == 0 && !move.Huffed() && !move.Crowns() {
				steps++
				continue
			}
			e, err := a.afterMove(c, move, true)
			if err != nil {
				return 0, err
			}
			best = best.or(e)
		}
		if err := c.Err(); err != nil {
			return 0, fmt.Errorf("%s: %w", a.game.StateOf(&w.pieces).FEN(), err)
		}
		if steps == 0 {
			steps = noSteps
		}
		if best.result == Draw {
			steps++ // which no step will take back
		}
		k.cells[i], longest = uint32(newCell(best.within(a.movesLeft), steps)), max(longest, best.distance)
	}
	a.done.Add(int64(len(k.cells)))
	return longest, nil
}

// backward passes on the entries of a chunk that have a distance, and reports whether there were any.
func (a *analysis) backward(w *worker, k chunk, distance int) bool {
	const mask = maxDistance<<distanceShift | pending
	twins, found, want := a.cells[len(a.cells)-1-k.side], 0, uint32(distance)<<distanceShift
	for i := range k.cells {
		decided := atomic.LoadUint32(&k.cells[i])
		if decided&mask != want {
			continue
		}
		found++
		a.indexer.position(&w.pieces, a.materials[k.side], k.start+int64(i))
		w.cursor.Place(a.game, &w.pieces)
		e := cell(decided).best().negated()
		for before, restarted := range w.cursor.Predecessors {
			_, index := a.indexer.index(before)
			offer(&twins[index], e.earlier(restarted).within(a.movesLeft))
		}
	}
	a.done.Add(int64(found))
	return found > 0
}

// offer gives a position the entry of one of its steps.
func offer(at *uint32, step entry) {
	for {
		old := cell(atomic.LoadUint32(at))
		if old&noSteps != 0 || old&won != 0 && step.result == Loss {
			return
		}
		updated := newCell(old.best().or(step), (old-1)&pending)
		if updated == old || atomic.CompareAndSwapUint32(at, uint32(old), uint32(updated)) {
			return
		}
	}
}

// save writes the tables.
func (a *analysis) save(ctx context.Context) error {
	zstd, err := encoder()
	if err != nil {
		return err
	}
	chunks := a.chunks()
	wdl, dtm, counts := make([][]byte, len(chunks)), make([][]byte, len(chunks)), make([]Counts, len(chunks))
	err = a.parallel(ctx, len(chunks), func(w *worker, i int) error {
		compress := func(planes []byte) []byte {
			w.buffer = zstd.EncodeAll(planes, w.buffer[:0])
			return slices.Clone(w.buffer)
		}
		results, distances, count := encodeBlock(w.planes[:], chunks[i].cells)
		wdl[i], dtm[i], counts[i] = compress(results), compress(distances), count
		return nil
	})
	if err != nil {
		return err
	}
	for _, m := range a.materials {
		t := a.tables[m]
		n := t.wdl.blocks()
		var total Counts
		for _, count := range counts[:n] {
			total.add(count)
		}
		if err := t.dtm.write(total, dtm[:n]); err != nil {
			return err
		}
		if err := t.wdl.write(total, wdl[:n]); err != nil {
			return err
		}
		if err := t.both((*file).open); err != nil {
			return err
		}
		wdl, dtm, counts = wdl[n:], dtm[n:], counts[n:]
	}
	return nil
}
