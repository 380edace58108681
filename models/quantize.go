package models

import (
	"slices"
	"sync"

	"github.com/gry/gry/models/internal/kernel"
	"github.com/gry/gry/models/internal/quant"
)

const (
	// quantizedChunkRows keeps a chunk's activations in cache beside the weights.
	quantizedChunkRows = 48
	// minQuantizedWork is the fewest multiply-adds in a row that repay rounding its
	// activations. An observation counts as typicalInputs non-zero bytes.
	minQuantizedWork, typicalInputs = 12_000, 32
)

// quantized is a perceptron with int8 hidden layers and float heads.
type quantized struct {
	*architecture
	inputScale      []float32
	hidden          []*quant.Layer
	headParams      []float32
	transposedHeads func() kernel.Matrix
}

var quantScratch = sync.Pool{New: func() any { return &quant.Scratch{} }}

// Quantize returns a snapshot of n for fast inference, which later training does
// not change. Its hidden layers are in int8, so its answers are close to n's but
// not equal. A row's answer depends on that row alone. [ConfigOf] gives its shape.
//
// Where int8 is no faster, the snapshot is a Clone: for a residual network, for
// a very small one, and with the portable [Kernels].
func (n *Network) Quantize() Evaluator {
	if !quant.Vectorized() || !n.config.gainsFromInt8() {
		return n.Clone()
	}
	return n.quantize()
}

func (c Config) gainsFromInt8() bool {
	work, in := 0, typicalInputs
	for _, out := range c.Hidden {
		work, in = work+in*out, out
	}
	return !c.isResnet() && work >= minQuantizedWork
}

func (n *Network) quantize() *quantized {
	last := len(n.chain) - 1
	q := &quantized{architecture: n.architecture, inputScale: n.config.scales(), headParams: slices.Clone(n.params[last])}
	for i, layer := range n.chain[:last] {
		blocks := layer.Blocks(n.params[i])
		q.hidden = append(q.hidden, quant.NewLayer(blocks[0].Matrix, blocks[1].Row(0)))
	}
	q.transposedHeads = sync.OnceValue(func() kernel.Matrix { return q.heads.Transposed(q.headParams) })
	return q
}

// Config returns a copy of the network's shape.
func (q *quantized) Config() Config { return q.config.clone() }

func (q *quantized) ValuesIgnoreLegal() bool { return true }

// Evaluate allocates nothing once warm.
func (q *quantized) Evaluate(b *Batch, out *Output) error {
	if err := b.check(q.observationSize, q.config.Actions); err != nil {
		return err
	}
	out.Resize(b, q.config.Values)
	s, ints := q.scratch.Get().(*scratch), quantScratch.Get().(*quant.Scratch)
	defer q.scratch.Put(s)
	defer quantScratch.Put(ints)
	for from := 0; from < b.Len(); from += quantizedChunkRows {
		rows := min(quantizedChunkRows, b.Len()-from)
		b.window(&s.chunk, from, from+rows)
		x := s.outputs[0].Top(rows)
		for row := range rows {
			q.hidden[0].ForwardBytes(ints, x.Row(row), s.chunk.Observations[row*q.observationSize:], q.inputScale)
		}
		for i := 1; i < len(q.hidden); i++ {
			y := s.outputs[i].Top(rows)
			for row := range rows {
				q.hidden[i].Forward(ints, y.Row(row), x.Row(row))
			}
			x = y
		}
		y := s.outputs[len(q.hidden)].Top(rows)
		q.heads.ForwardWith(&s.chunk, q.headParams, q.transposedHeads, x, y)
		q.heads.Unpack(&s.chunk, y, out.LogProbs, out.Probs, out.Values[from*q.config.Values:])
	}
	return nil
}
