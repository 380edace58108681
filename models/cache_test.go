package models

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// pick draws rows of b, with repeats.
func pick(r *rand.Rand, b *Batch, rows int) *Batch {
	picked := &Batch{}
	for range rows {
		picked.Append(b.row(r.IntN(b.Len())))
	}
	return picked
}

func TestACacheOfAnySizeIsTransparentAndBounded(t *testing.T) {
	n, positions := shaken(t, odd), oddRows.batch(3000, 1)
	for _, maxBytes := range []int{-1, 0, 400, 5000, 200_000, 1 << 30} {
		cache := NewCache(n, maxBytes)
		var callers sync.WaitGroup
		for seed := range uint64(4) {
			callers.Go(func() {
				r, want, got := rand.New(rand.NewPCG(seed, 0)), &Output{}, &Output{}
				for range 150 {
					b := pick(r, positions, 1+r.IntN(12))
					assert.NoError(t, n.Evaluate(b, want))
					assert.NoError(t, cache.Evaluate(b, got))
					assert.Equal(t, want, got)
				}
			})
		}
		callers.Wait()
		used := 0
		for i := range cache.shards {
			used += 4*len(cache.shards[i].ring) + len(cache.shards[i].index)*int(unsafe.Sizeof(bucket{}))
		}
		assert.LessOrEqual(t, used, min(max(maxBytes, 0), 1<<20))
		if hits, _ := cache.Stats(); maxBytes >= 5000 {
			assert.Positive(t, hits)
		}
	}
}

func TestACacheSendsOnOnlyItsMisses(t *testing.T) {
	n, b := shaken(t, odd), oddRows.batch(6, 1)
	var sent []*Batch
	cache := NewCache(evaluatorFunc(func(b *Batch, out *Output) error {
		sent = append(sent, rowsOf(b, 0, b.Len()))
		return n.Evaluate(b, out)
	}), 1<<20)
	answerOf(t, cache, rowsOf(b, 0, 4))
	answerOf(t, cache, b)
	answerOf(t, cache, b)
	assert.Equal(t, []*Batch{rowsOf(b, 0, 4), rowsOf(b, 4, 6)}, sent)
	hits, misses := cache.Stats()
	assert.Equal(t, []int64{10, 6}, []int64{hits, misses})
}

func TestACacheKeysByLegalActionsToo(t *testing.T) {
	n, observation := shaken(t, odd), make([]byte, odd.observationSize())
	cache := NewCache(n, 1<<20)
	for _, legal := range [][]int32{{0}, {0, 1}, {0, 2}, {0, 1, 2}} {
		var b Batch
		b.Append(observation, legal)
		requireSameBits(t, answerOf(t, n, &b), answerOf(t, cache, &b))
	}
}

func TestACacheKeepsItsEntriesAsItGrowsAndTheNewestOnceFull(t *testing.T) {
	n, b := shaken(t, odd), oddRows.batch(2000, 1)
	for maxBytes, kept := range map[int]int{1 << 20: 2000, 1 << 15: 200} {
		cache := NewCache(n, maxBytes)
		answerOf(t, cache, b)
		answerOf(t, cache, rowsOf(b, b.Len()-kept, b.Len()))
		hits, _ := cache.Stats()
		assert.InEpsilon(t, kept, hits, 0.03)
	}
}

func TestResetForgetsEveryAnswer(t *testing.T) {
	oneValue := odd.clone()
	oneValue.Values = 1
	b, cache := oddRows.batch(50, 1), NewCache(nil, 1<<20)
	for _, n := range []*Network{shaken(t, odd), newNetwork(t, odd), shaken(t, oneValue)} {
		cache.Reset(n)
		for _, rows := range []int{1, 50, 50} {
			part := rowsOf(b, 50-rows, 50)
			requireSameBits(t, answerOf(t, n, part), answerOf(t, cache, part))
		}
	}
}

func TestACacheKeepsNoFailedAnswer(t *testing.T) {
	n, b, failure := shaken(t, odd), oddRows.batch(3, 1), errMockDown
	cache := NewCache(evaluatorFunc(func(b *Batch, out *Output) error {
		out.Resize(b, odd.Values)
		if failure != nil {
			return failure
		}
		return n.Evaluate(b, out)
	}), 1<<20)
	require.ErrorIs(t, cache.Evaluate(b, &Output{}), errMockDown)
	failure = nil
	requireSameBits(t, answerOf(t, n, b), answerOf(t, cache, b))
}

// BenchmarkCache times the cache alone. With more positions than it holds, every row misses.
func BenchmarkCache(b *testing.B) {
	const rows = 16
	free := evaluatorFunc(func(b *Batch, out *Output) error {
		out.Resize(b, 2)
		return nil
	})
	for _, maxBytes := range []int{2 << 20, 64 << 20} {
		for _, positions := range []int{1 << 12, 1 << 30} {
			b.Run(fmt.Sprintf("MiB=%d/positions=%d", maxBytes>>20, positions), func(b *testing.B) {
				cache, batch, out := NewCache(free, maxBytes), searchWorkload.batch(rows, 1), &Output{}
				b.ReportAllocs()
				measure(b, rows, func(i int) error {
					for row := range rows {
						observation, _ := batch.row(row)
						binary.LittleEndian.PutUint32(observation, uint32(i%(positions/rows)))
					}
					return cache.Evaluate(batch, out)
				})
			})
		}
	}
}
