package graph

import (
	"errors"

	"github.com/gry/gry/internal/threads"
	"github.com/gry/gry/models/internal/kernel"
	"github.com/gry/gry/models/internal/layers"
)

const (
	// minShardRows is the fewest rows that repay a second gradient.
	minShardRows = 48
	// spanSize is the parameters of one task of the sum and of Adam: a few µs of work.
	spanSize = 1 << 12
)

// Shards computes a batch's gradient as the sum of those of its two halves.
// Each half has half the threads, and sums and updates half the parameters. So
// two threads exchange only gradients and weights, in long runs: passing
// activations too cost all their gain where cores share no cache. The number of
// shards is fixed, so that the sum rounds alike on any number of threads.
type Shards struct {
	pair   threads.Pool
	shards [2]shard
	split  bool // the last batch had two shards
}

type shard struct {
	*Backprop
	pool  threads.Pool
	spans []span
	err   error
}

// span is the parameters [from, to) of one layer.
type span struct {
	layer, from, to int
	squares         float64 // of their gradient
}

func (s span) of(params [][]float32) []float32 { return params[s.layer][s.from:s.to] }

// NewShards takes what NewBackprop does.
func NewShards(chain []layers.Layer, params [][]float32, chunkRows int, loss Loss) *Shards {
	var spans []span
	for layer := range params {
		for from := 0; from < len(params[layer]); from += spanSize {
			spans = append(spans, span{layer: layer, from: from, to: min(from+spanSize, len(params[layer]))})
		}
	}
	s := new(Shards)
	for i := range s.shards {
		own := &s.shards[i]
		own.Backprop, own.spans = NewBackprop(chain, params, chunkRows, loss, &own.pool), spans[i*len(spans)/2:(i+1)*len(spans)/2]
	}
	return s
}

// SetThreads may be called at any time.
func (s *Shards) SetThreads(n int) {
	n = min(n, threads.Cores())
	s.pair.SetThreads(min(n, 2))
	s.shards[0].pool.SetThreads((n + 1) / 2)
	s.shards[1].pool.SetThreads(n / 2)
}

// Threads returns how many are in use.
func (s *Shards) Threads() int {
	if s.pair.Threads() == 1 {
		return 1
	}
	return s.shards[0].pool.Threads() + s.shards[1].pool.Threads()
}

// For runs n tasks on all the threads.
func (s *Shards) For(n int, task func(i int)) {
	s.pair.For(min(n, 2), func(half int) {
		s.shards[half].pool.For((n+1-half)/2, func(i int) { task(2*i + half) })
	})
}

// Run computes the gradient, and returns the square of its norm. It cuts the
// work for so many threads, which changes no bit of the result.
func (s *Shards) Run(batch *layers.Chunk, threads int) (squares float64, err error) {
	bounds, count := [3]int{0, batch.Rows(), batch.Rows()}, 1
	s.split = batch.Rows() >= 2*minShardRows
	if s.split {
		bounds[1], count = roundUp(batch.Rows()/2, layers.ChunkUnit), 2
	}
	s.shards[1].err = nil
	s.pair.For(count, func(i int) { s.shards[i].err = s.shards[i].Run(batch, bounds[i], bounds[i+1], max(threads/2, 1)) })
	if err := errors.Join(s.shards[0].err, s.shards[1].err); err != nil {
		return 0, err
	}
	s.eachSpan(func(half int, at *span) {
		sum := s.gradient(half, at)
		if s.split {
			kernel.Add(sum, at.of(s.shards[1-half].Grads))
		}
		at.squares = kernel.SumSquares(sum)
	})
	for i := range s.shards {
		for _, at := range s.shards[i].spans {
			squares += at.squares
		}
	}
	return squares, nil
}

func (s *Shards) eachSpan(task func(half int, at *span)) {
	s.pair.For(2, func(half int) {
		own := &s.shards[half]
		own.pool.For(len(own.spans), func(i int) { task(half, &own.spans[i]) })
	})
}

// gradient returns where the sum for one of a half's spans lies.
func (s *Shards) gradient(half int, at *span) []float32 {
	if !s.split {
		half = 0
	}
	return at.of(s.shards[half].Grads)
}

// CopyGradient copies the last Run's to dst, which is laid out like the parameters.
func (s *Shards) CopyGradient(dst [][]float32) {
	s.eachSpan(func(half int, at *span) { copy(at.of(dst), s.gradient(half, at)) })
}
