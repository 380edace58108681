package graph

import (
	"fmt"

	"github.com/gry/gry/internal/threads"
	"github.com/gry/gry/models/internal/layers"
)

const (
	// activationBytes is a thread's share of a group's activations. More would
	// fall out of the cache before the parameters' gradients read them.
	activationBytes = 8 << 20
	// tasksPerThread is into how many tasks a layer's tiles merge, for each thread.
	tasksPerThread = 2
	// maxTaskParams keeps a task's gradient in the second-level cache.
	maxTaskParams = 1 << 16
)

// Backprop computes the gradient of some rows' loss. Its threads share one gradient
// and one set of activations.
type Backprop struct {
	// Grads is the last Run's gradient, laid out like the parameters.
	Grads [][]float32

	chain     []layers.Layer
	params    [][]float32
	loss      Loss
	chunkRows int
	pool      *threads.Pool

	graph  *graph
	chunks []*layers.Chunk // scratch, of which a group uses the first few
	tiles  [][]layers.Tile // by layer
	tasks  []task
}

// task is the tiles or strips [from, to) of one layer.
type task struct{ layer, from, to int }

// NewBackprop reads params[i] in place for chain[i]. Its chunks have up to chunkRows rows.
func NewBackprop(chain []layers.Layer, params [][]float32, chunkRows int, loss Loss, pool *threads.Pool) *Backprop {
	b := &Backprop{params: params, loss: loss, chunkRows: chunkRows, pool: pool}
	for _, layer := range chain {
		b.chain, b.Grads = append(b.chain, layers.ForTraining(layer)), append(b.Grads, make([]float32, layer.Size()))
		b.tiles = append(b.tiles, layer.Tiles())
	}
	return b
}

// Run sets Grads for rows [first, end) of a batch. It cuts the work for so many
// threads, which changes no bit of the result. If first is a multiple of
// layers.ChunkUnit, so is the first row of each chunk that the loss sees.
func (b *Backprop) Run(batch *layers.Chunk, first, end, threads int) (err error) {
	groupRows := b.groupRows(end-first, threads)
	if b.graph == nil || b.graph.maxRows < groupRows {
		if b.graph, err = build(b.chain, b.params, b.Grads, groupRows, b.loss); err != nil {
			return fmt.Errorf("cannot build the training graph: %w", err)
		}
	}
	b.transpose(batch, threads)
	for from := first; from < end; from += groupRows {
		b.cutGroup(batch, from, min(from+groupRows, end), threads)
		b.runRows()
		b.runTiles(threads, from == first)
	}
	return nil
}

// groupRows cuts a batch into equal groups of bounded memory.
func (b *Backprop) groupRows(rows, threads int) int {
	rowBytes := 0
	for _, layer := range b.chain {
		rowBytes += 2 * 4 * layer.Width() // y and dz
	}
	limit := min(threads*max(activationBytes/rowBytes, layers.ChunkUnit), layers.GroupRows)
	return roundUp(divideUp(rows, divideUp(rows, limit)), layers.GroupUnit)
}

func (b *Backprop) transpose(batch *layers.Chunk, threads int) {
	b.tasks = b.tasks[:0]
	for i, layer := range b.chain {
		if t, ok := layer.(layers.Transposer); ok {
			b.addTasks(i, t.Strips(batch), threads)
		}
	}
	b.pool.For(len(b.tasks), func(i int) {
		t := b.tasks[i]
		for strip := t.from; strip < t.to; strip++ {
			b.chain[t.layer].(layers.Transposer).Transpose(b.params[t.layer], strip)
		}
	})
}

// addTasks merges a layer's parts into at most so many tasks.
func (b *Backprop) addTasks(layer, parts, tasks int) {
	tasks = min(tasks, parts)
	for i := range tasks {
		b.tasks = append(b.tasks, task{layer, parts * i / tasks, parts * (i + 1) / tasks})
	}
}

// cutGroup makes rows [from, to) the graph's group. Its chunks come in rounds
// of one for each thread, long ones first, so that the threads end together.
func (b *Backprop) cutGroup(batch *layers.Chunk, from, to, threads int) {
	count, size := 0, 0
	for ; from < to; count++ {
		if count%threads == 0 {
			size = b.chunkSize(to-from, threads)
		}
		if count == len(b.chunks) {
			b.chunks = append(b.chunks, &layers.Chunk{})
		}
		b.chunks[count].Window(batch, from, min(from+size, to))
		from += size
	}
	b.graph.group = b.chunks[:count]
}

func (b *Backprop) chunkSize(left, threads int) int {
	const unit = layers.ChunkUnit
	size := divideUp(left, threads)
	switch {
	case size < 2*unit:
		return unit
	case size > 6*unit && threads > 1:
		size = size * 2 / 3
	}
	return min(roundUp(size, unit), b.chunkRows/unit*unit)
}

// runRows computes the activations, the loss and the activations' gradients.
func (b *Backprop) runRows() {
	g := b.graph
	b.pool.For(len(g.group), func(i int) {
		for _, o := range g.rowOps {
			o.onChunk(g.group[i], o.args)
		}
	})
}

// runTiles adds the group's gradient to those of the groups before it.
func (b *Backprop) runTiles(threads int, first bool) {
	b.tasks = b.tasks[:0]
	// The first layer goes last: it is mostly sparse, so its tasks are short.
	for i := range b.chain {
		layer, tasks := (i+1)%len(b.chain), 1
		if threads > 1 {
			tasks = threads * tasksPerThread
		}
		b.addTasks(layer, len(b.tiles[layer]), max(tasks, divideUp(len(b.Grads[layer]), maxTaskParams)))
	}
	b.pool.For(len(b.tasks), func(i int) {
		t := b.tasks[i]
		o, grad, tiles := b.graph.paramOps[t.layer], b.Grads[t.layer], b.tiles[t.layer][t.from:t.to]
		all := layers.Tile{From: tiles[0].From, To: tiles[len(tiles)-1].To}
		if first {
			clear(grad[all.From:all.To])
		}
		o.onTile(all, o.args)
	})
}

func divideUp(n, by int) int { return (n + by - 1) / by }

func roundUp(n, unit int) int { return divideUp(n, unit) * unit }
