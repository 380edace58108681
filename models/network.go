package models

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gry/gry/models/internal/kernel"
	"github.com/gry/gry/models/internal/layers"
)

// Network is a multilayer perceptron or a residual convolutional network, with
// a masked policy and linear values.
type Network struct {
	*architecture
	params [][]float32 // by layer
	// transposed caches the heads' weights for Evaluate. A training step drops it.
	transposed atomic.Pointer[kernel.Matrix]
}

// architecture is what a network shares with its clones.
type architecture struct {
	config          Config
	observationSize int
	chunkRows       int
	chain           []layers.Layer
	heads           layers.Heads
	scratch         sync.Pool
}

type scratch struct {
	chunk   layers.Chunk
	outputs []kernel.Matrix // by layer
}

// Kernels names the arithmetic in use: "avx512", "avx2", "neon" or "portable".
// Setting the environment variable GRY_KERNELS to one of them rules out the faster ones.
func Kernels() string { return kernel.Name() }

// New returns a network whose weights depend only on cfg and seed. Its policy
// starts near uniform, and its values near zero.
func New(cfg Config, seed uint64) (*Network, error) {
	if err := cfg.validate(); err != nil {
		return nil, err
	}
	n := blank(cfg.clone())
	random := rand.New(rand.NewPCG(seed, 0x6d6f64656c73))
	for row, stdDev := range n.realRows(n.params) {
		for i := 0; i < len(row) && stdDev > 0; i++ {
			row[i] = float32(random.NormFloat64() * stdDev)
		}
	}
	return n, nil
}

// blank returns a network of zeros for a valid config.
func blank(cfg Config) *Network {
	a := &architecture{config: cfg, observationSize: cfg.observationSize(), chain: cfg.chain()}
	a.chunkRows = layers.ChunkRows
	if cfg.isResnet() {
		a.chunkRows = resnetChunkRows
	}
	a.heads = a.chain[len(a.chain)-1].(layers.Heads)
	a.scratch.New = func() any {
		s := &scratch{}
		for _, layer := range a.chain {
			s.outputs = append(s.outputs, kernel.NewMatrix(a.chunkRows, layer.Width()))
		}
		return s
	}
	return &Network{architecture: a, params: a.zeros()}
}

// zeros returns a number for each parameter.
func (a *architecture) zeros() (params [][]float32) {
	for _, layer := range a.chain {
		params = append(params, make([]float32, layer.Size()))
	}
	return params
}

// realRows yields params without their padding, a row at a time, each with the
// standard deviation of its initial values.
func (a *architecture) realRows(params [][]float32) func(yield func([]float32, float64) bool) {
	return func(yield func([]float32, float64) bool) {
		for i, layer := range a.chain {
			for _, block := range layer.Blocks(params[i]) {
				for row := range block.Rows {
					if !yield(block.Row(row), block.StdDev) {
						return
					}
				}
			}
		}
	}
}

func cloneParams(params [][]float32) (clone [][]float32) {
	for _, layer := range params {
		clone = append(clone, slices.Clone(layer))
	}
	return clone
}

// Config returns a copy of the network's shape.
func (n *Network) Config() Config { return n.config.clone() }

// ValuesIgnoreLegal is true; see the function [ValuesIgnoreLegal].
func (n *Network) ValuesIgnoreLegal() bool { return true }

// ScalePolicy multiplies the policy's logits by factor, as a temperature of
// 1/factor would. A power of two can be undone exactly.
func (n *Network) ScalePolicy(factor float32) {
	n.heads.ScalePolicy(n.params[len(n.params)-1], factor)
	n.transposed.Store(nil)
}

// Clone returns a network with its own copy of the weights.
func (n *Network) Clone() *Network {
	return &Network{architecture: n.architecture, params: cloneParams(n.params)}
}

// Parameters counts the weights and biases.
func (n *Network) Parameters() int { return int(n.config.parameters()) }

// Evaluate writes the network's answer for b to out, reusing out's slices.
// It is safe for concurrent use, and allocates nothing once warm.
func (n *Network) Evaluate(b *Batch, out *Output) error {
	if err := b.check(n.observationSize, n.config.Actions); err != nil {
		return err
	}
	out.Resize(b, n.config.Values)
	s := n.scratch.Get().(*scratch)
	defer n.scratch.Put(s)
	last := len(n.chain) - 1
	for from := 0; from < b.Len(); from += n.chunkRows {
		rows := min(n.chunkRows, b.Len()-from)
		b.window(&s.chunk, from, from+rows)
		var x kernel.Matrix
		for i, layer := range n.chain[:last] {
			y := s.outputs[i].Top(rows)
			layer.Forward(&s.chunk, n.params[i], x, y)
			x = y
		}
		y := s.outputs[last].Top(rows)
		n.heads.ForwardWith(&s.chunk, n.params[last], n.transposedHeads, x, y)
		n.heads.Unpack(&s.chunk, y, out.LogProbs, out.Probs, out.Values[from*n.config.Values:])
	}
	return nil
}

// transposedHeads fills the cache. Goroutines that race to do so store equal copies.
func (n *Network) transposedHeads() kernel.Matrix {
	cached := n.transposed.Load()
	if cached != nil {
		return *cached
	}
	fresh := n.heads.Transposed(n.params[len(n.params)-1])
	n.transposed.Store(&fresh)
	return fresh
}
