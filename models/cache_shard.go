package models

import (
	"math"
	"sync"
	"unsafe"

	"github.com/zeebo/xxh3"
)

const (
	keyWords = 4
	// wordsPerBucket gives the index a slot for every eight words of entries.
	wordsPerBucket = 8 * len(bucket{})
	minBuckets     = 4
)

// cacheShard is a ring buffer of entries with a hash index. An entry is its key,
// then its log-probabilities, probabilities and values.
//
// Nothing is ever deleted from the index. Writing runs forwards, so it destroys
// an old entry's key before its numbers, and a slot counts only if it leads to its key.
type cacheShard struct {
	sync.Mutex
	hits, misses int64
	index        []bucket
	ring         []float32
	head         int
	epoch        uint64
	maxBuckets   int
	_            [32]byte // fills two cache lines
}

// bucket is a cache line of slots, newest first.
type bucket [8]slot

// slot has part of a key, never 0, and the entry's place in the ring.
type slot struct{ tag, at uint32 }

func tagOf(key xxh3.Uint128) uint32 { return uint32(key.Lo>>32) | 1 }

// keyAt views the words at the start of an entry, which are not numbers.
func keyAt(entry []float32) *xxh3.Uint128 {
	return (*xxh3.Uint128)(unsafe.Pointer((*[keyWords]float32)(entry)))
}

// words is the length of an entry for a. It is even, which aligns the keys.
func (a *answer) words() int { return keyWords + 2*len(a.probs) + (len(a.values)+1)&^1 }

// within returns an answer with a's lengths, inside an entry.
func (a *answer) within(entry []float32) answer {
	numbers, legal := entry[keyWords:a.words()], len(a.probs)
	return answer{numbers[:legal], numbers[legal : 2*legal], numbers[2*legal:][:len(a.values)]}
}

func (s *cacheShard) limit(bytes int) {
	s.maxBuckets = min(bytes, math.MaxInt32) / (int(unsafe.Sizeof(bucket{})) + 4*wordsPerBucket)
}

func (s *cacheShard) bucket(tag uint32) *bucket {
	return &s.index[uint64(tag)*uint64(len(s.index))>>32]
}

// load fills dst, and reports whether it could. It cannot before the number of values is known.
func (s *cacheShard) load(key xxh3.Uint128, dst answer) bool {
	s.Lock()
	defer s.Unlock()
	if len(s.index) > 0 && len(dst.values) > 0 {
		tag := tagOf(key)
		for _, slot := range s.bucket(tag) {
			if slot.tag == tag && *keyAt(s.ring[slot.at:]) == key {
				dst.copyFrom(dst.within(s.ring[slot.at:]))
				s.hits++
				return true
			}
		}
	}
	s.misses++
	return false
}

func (s *cacheShard) store(epoch uint64, key xxh3.Uint128, a answer) {
	words := a.words()
	if words > s.maxBuckets*wordsPerBucket {
		return
	}
	s.Lock()
	defer s.Unlock()
	if s.epoch != epoch {
		s.epoch, s.head = epoch, 0
	}
	for s.head+words > len(s.ring) {
		if len(s.index) < s.maxBuckets {
			s.grow()
		} else {
			s.head = 0
		}
	}
	entry := s.ring[s.head:]
	*keyAt(entry) = key
	a.within(entry).copyFrom(a)
	s.link(slot{tagOf(key), uint32(s.head)})
	s.head += words
}

func (s *cacheShard) link(newest slot) {
	b := s.bucket(newest.tag)
	for i := range b {
		b[i], newest = newest, b[i]
	}
}

// grow doubles the shard, and keeps its entries.
func (s *cacheShard) grow() {
	index, ring := s.index, s.ring
	buckets := min(max(2*len(index), minBuckets), s.maxBuckets)
	s.index, s.ring = make([]bucket, buckets), make([]float32, buckets*wordsPerBucket)
	copy(s.ring, ring)
	for _, b := range index {
		for i := len(b) - 1; i >= 0; i-- {
			if b[i].tag != 0 {
				s.link(b[i])
			}
		}
	}
}
