package models

import (
	"fmt"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/zeebo/xxh3"
)

const (
	// Each shard has a lock. More shards mean less waiting, but more CPU cache misses.
	shardsPerThread = 4
	minShardBytes   = 64 << 10
)

// Cache is an [Evaluator] that remembers the latest answers of another, by a
// 128-bit hash of each row's observation and legal actions. It changes no bit
// of an answer that depends on its row alone. It is safe for concurrent use.
type Cache struct {
	inner   Evaluator
	epoch   uint64       // counts the resets, and is part of every key
	values  atomic.Int64 // in a row; 0 until inner has answered
	shards  []cacheShard
	scratch sync.Pool
}

// cacheScratch holds the rows of one call that missed.
type cacheScratch struct {
	rows  []int
	keys  []xxh3.Uint128
	batch Batch
	out   Output
}

// NewCache returns an empty cache in front of e. It grows as it fills, up to
// maxBytes, and then drops its oldest answers.
func NewCache(e Evaluator, maxBytes int) *Cache {
	shards := min(max(maxBytes/minShardBytes, 1), shardsPerThread*runtime.GOMAXPROCS(0))
	c := &Cache{inner: e, shards: make([]cacheShard, shards)}
	for i := range c.shards {
		c.shards[i].limit(maxBytes / len(c.shards))
	}
	c.scratch.New = func() any { return &cacheScratch{} }
	return c
}

// Reset empties the cache and puts it in front of e, in constant time. It keeps
// the memory. It must not run at the same time as Evaluate.
func (c *Cache) Reset(e Evaluator) {
	c.inner = e
	c.epoch++
	c.values.Store(0)
}

// Unwrap returns the evaluator behind the cache.
func (c *Cache) Unwrap() Evaluator { return c.inner }

// ValuesIgnoreLegal passes on what the evaluator behind the cache declares.
func (c *Cache) ValuesIgnoreLegal() bool { return ValuesIgnoreLegal(c.inner) }

// Stats counts the rows that the cache has answered, and those that it has sent
// on. Reset does not clear the counts.
func (c *Cache) Stats() (hits, misses int64) {
	for i := range c.shards {
		s := &c.shards[i]
		s.Lock()
		hits, misses = hits+s.hits, misses+s.misses
		s.Unlock()
	}
	return hits, misses
}

// Evaluate answers the rows that it knows, and sends the rest on in one batch.
// It allocates only while the cache grows.
func (c *Cache) Evaluate(b *Batch, out *Output) error {
	if err := b.check(b.rowSize(), math.MaxInt32); err != nil {
		return err
	}
	s := c.scratch.Get().(*cacheScratch)
	defer c.scratch.Put(s)
	s.rows, s.keys = s.rows[:0], s.keys[:0]
	values := int(c.values.Load())
	out.Resize(b, values)
	for row := range b.Len() {
		key := c.key(b.row(row))
		if !c.shard(key).load(key, out.row(b, row, values)) {
			s.rows, s.keys = append(s.rows, row), append(s.keys, key)
		}
	}
	switch len(s.rows) {
	case 0:
		return nil
	case b.Len():
		return c.fill(s.keys, b, out)
	}
	s.batch.Reset()
	for _, row := range s.rows {
		s.batch.Append(b.row(row))
	}
	if err := c.fill(s.keys, &s.batch, &s.out); err != nil {
		return err
	}
	for i, row := range s.rows {
		out.row(b, row, values).copyFrom(s.out.row(&s.batch, i, values))
	}
	return nil
}

// fill evaluates a batch of misses, and stores the answers.
func (c *Cache) fill(keys []xxh3.Uint128, b *Batch, out *Output) error {
	values, err := evaluateShaped(c.inner, b, out)
	if err != nil {
		return err
	}
	if c.values.Load() == 0 {
		c.values.CompareAndSwap(0, int64(values))
	}
	if before := int(c.values.Load()); values != before {
		return fmt.Errorf("the evaluator gave %d Values for each row, and earlier %d", values, before)
	}
	for row, key := range keys {
		c.shard(key).store(c.epoch, key, out.row(b, row, values))
	}
	return nil
}

func (c *Cache) key(observation []byte, legal []int32) xxh3.Uint128 {
	key := xxh3.Hash128(observation)
	actions := unsafe.Slice((*byte)(unsafe.Pointer(&legal[0])), 4*len(legal))
	other := xxh3.Hash128(actions)
	// The odd factors keep the two hashes from cancelling, and spread the epoch.
	return xxh3.Uint128{Hi: key.Hi + 3*other.Hi, Lo: key.Lo + 3*other.Lo + c.epoch*0x9e3779b97f4a7c15}
}

func (c *Cache) shard(key xxh3.Uint128) *cacheShard {
	return &c.shards[key.Hi>>32*uint64(len(c.shards))>>32]
}
