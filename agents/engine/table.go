package engine

import (
	"math"
	"math/bits"
	"time"
	"unsafe"

	"github.com/gry/gry/env"
)

// bound says how a stored value relates to the true one.
type bound uint8

const (
	lower bound = 1 << iota
	upper
	exact = lower | upper
)

func boundOf(value, alpha, beta int) bound {
	switch {
	case value >= beta:
		return lower
	case value <= alpha:
		return upper
	}
	return exact
}

// entry is what the transposition table knows of a position. The zero value is nothing.
type entry struct {
	check uint32
	// search is the number of the search that stored it.
	search uint32
	// best is one more than the index of the best move, or 0.
	best  uint32
	value int16 // with wins counted from this position
	depth int8
	bound bound
}

func (e entry) move() int { return int(e.best) - 1 }

// settle returns the entry's value, and whether that decides a search.
func (e entry) settle(alpha, beta, depth, ply int) (value int, settled bool) {
	value = shiftWins(int(e.value), -ply)
	return value, int(e.depth) >= depth && (e.bound&lower != 0 && value >= beta || e.bound&upper != 0 && value <= alpha)
}

// shiftWins brings a win or a loss so many plies nearer.
func shiftWins(value, plies int) int {
	switch {
	case value >= proven:
		return value + plies
	case value <= -proven:
		return value - plies
	}
	return value
}

// bucket holds a deep entry, and the latest other one.
type bucket [2]entry

// table is the transposition table. A short search uses only its start, which stays in the cache.
type table struct {
	maxBytes int
	buckets  []bucket
	// Entries of the searches before oldest count as empty.
	search, oldest uint32
}

// begin readies the table for a search.
func (t *table) begin(limits env.Limits) {
	const nodeTime = 100 * time.Nanosecond
	size, moveTime := t.maxBytes/int(unsafe.Sizeof(bucket{})), limits.MoveTime()
	if limits.Nodes > 0 {
		size = min(size, limits.Nodes)
	}
	if moveTime > 0 {
		size = min(size, max(int(moveTime/nodeTime), len(t.buckets), 1))
	} else if limits.Depth > 0 {
		size = min(size, 16<<min(limits.Depth, 30))
	}
	size = 1 << (bits.Len(uint(size)) - 1)
	if size > cap(t.buckets) || t.search == math.MaxUint32 {
		t.buckets, t.search, t.oldest = make([]bucket, size), 0, 1
	}
	t.buckets = t.buckets[:size]
	t.search++
}

// clear forgets the earlier searches.
func (t *table) clear() { t.oldest = t.search }

func (t *table) bucketOf(key uint64) *bucket { return &t.buckets[key&uint64(len(t.buckets)-1)] }

func (t *table) lookUp(key uint64) entry {
	if e := t.find(key); e != nil {
		return *e
	}
	return entry{}
}

func (t *table) find(key uint64) *entry {
	b := t.bucketOf(key)
	for i := range b {
		if e := &b[i]; e.check == uint32(key>>32) && e.search >= t.oldest {
			return e
		}
	}
	return nil
}

func (t *table) store(key uint64, value, depth, ply int, bound bound, move int) {
	e := t.find(key)
	if e == nil {
		b := t.bucketOf(key)
		e = &b[1]
		if b[0].search != t.search || int(b[0].depth) <= depth {
			b[1], e = b[0], &b[0]
		}
	} else if int(e.depth) > depth+2 && bound != exact && e.search == t.search {
		return
	}
	*e = entry{uint32(key >> 32), t.search, uint32(move + 1), int16(shiftWins(value, ply)), int8(depth), bound}
}
