package datasets

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"sort"

	"github.com/gry/gry/internal/input"
)

const defaultCacheBytes = 256 << 20

// markSteps is the least distance between two marks. It trades their memory
// against the steps that are decoded in vain.
const markSteps = 128

// Index gives random access to the episodes and steps of a dataset, as it was
// when it was opened. Both are counted from 0 through the intact shards, so an
// episode's place differs from its [Episode.Index] only after a gap, or in a
// shard that was opened alone. It holds no file open.
type Index struct {
	// CacheBytes bounds the decompressed blocks that are kept, at first to 256 MiB. The latest always is.
	CacheBytes int

	header  Header
	summary Summary
	blocks  []indexedBlock
	decoder *decoder

	cached      []*indexedBlock // the oldest first
	cachedBytes int
	payload     []byte
	// last is the episode that decoder holds, if any, which lies in lastBlock at lastPlace.
	last      *Episode
	lastBlock *indexedBlock
	lastPlace place
}

// place counts the episodes and steps that come before something.
type place struct{ episodes, steps int }

// extent is where a block's payload is stored.
type extent struct {
	path   string
	offset int64
	size   int
}

type indexedBlock struct {
	extent
	checksum uint32
	counts   span
	before   place

	// marks are made at the first read, and outlast the cache.
	marks   []mark
	version int
	ends    [columnCount]int32 // of each column in data
	data    []byte             // nil unless the block is cached
}

// mark is the start of an episode, within its block.
type mark struct {
	episodes, steps int32
	offsets         [columnCount]int32
}

// OpenIndex is [Salvage] for random access. It decompresses nothing.
func OpenIndex(dir string) (x *Index, damage []error, err error) {
	var blocks []indexedBlock
	r, damage, err := salvage(dir, func(at extent, payload []byte, counts span) {
		blocks = append(blocks, indexedBlock{extent: at, checksum: crc32.Checksum(payload, castagnoli), counts: counts})
	})
	if err != nil {
		return nil, nil, err
	}
	x = &Index{CacheBytes: defaultCacheBytes, header: r.Header(), summary: r.Summary()}
	intact := map[string]bool{}
	for _, number := range r.shards {
		intact[r.path(number)] = true
	}
	var next place
	for _, b := range blocks {
		if !intact[b.path] {
			continue
		}
		if b.counts.episodes > maxBlockBytes || b.counts.steps > maxBlockBytes { // each takes at least a byte
			return nil, nil, damaged(b.path, errors.New("a block declares impossible sizes"))
		}
		b.before, next = next, place{next.episodes + b.counts.episodes, next.steps + b.counts.steps}
		x.blocks = append(x.blocks, b)
	}
	x.decoder, err = newDecoder(x.header.spaces())
	return x, damage, err
}

// Header returns what the episodes share.
func (x *Index) Header() Header { return x.header }

// Summary counts the intact shards. It has no Digest.
func (x *Index) Summary() Summary { return x.summary }

// Checksum covers the stored blocks that hold the first episodes. It stays the
// same while the dataset only grows.
func (x *Index) Checksum(episodes int) uint32 {
	var sums []byte
	for i := 0; i < len(x.blocks) && x.blocks[i].before.episodes < episodes; i++ {
		sums = binary.LittleEndian.AppendUint32(sums, x.blocks[i].checksum)
	}
	return crc32.Checksum(sums, castagnoli)
}

// ChunkSteps returns the number of steps in each chunk.
func (x *Index) ChunkSteps() []int {
	steps := make([]int, len(x.blocks))
	for i := range x.blocks {
		steps[i] = x.blocks[i].counts.steps
	}
	return steps
}

// Chunk reads the nth chunk, past the cache.
func (x *Index) Chunk(n int) (Chunk, error) {
	if n < 0 || n >= len(x.blocks) {
		return Chunk{}, input.Errorf("the dataset has no chunk %d", n)
	}
	b := &x.blocks[n]
	payload := make([]byte, b.size)
	return Chunk{b.counts.first, b.counts.episodes, b.counts.steps, b.path, payload}, b.read(payload)
}

// Episode returns the nth episode, and the number of steps before it.
func (x *Index) Episode(n int) (e *Episode, firstStep int, err error) {
	if n < 0 || n >= x.summary.Episodes {
		return nil, 0, input.Errorf("the dataset has no episode %d", n)
	}
	e, err = x.seek(func(p place) bool { return p.episodes > n })
	return e, x.lastPlace.steps, err
}

// Step returns the episode that holds the nth step, and the step's number in it.
func (x *Index) Step(n int) (e *Episode, step int, err error) {
	if n < 0 || n >= x.summary.Steps {
		return nil, 0, input.Errorf("the dataset has no step %d", n)
	}
	e, err = x.seek(func(p place) bool { return p.steps > n })
	return e, n - x.lastPlace.steps, err
}

// seek decodes the first episode whose end is past the target.
func (x *Index) seek(past func(place) bool) (*Episode, error) {
	if x.last != nil && !past(x.lastPlace) && past(x.lastEnd()) {
		return x.last, nil
	}
	b := &x.blocks[sort.Search(len(x.blocks), func(i int) bool { return past(x.blocks[i].before) })-1]
	if err := x.cache(b); err != nil {
		return nil, err
	}
	m := &b.marks[sort.Search(len(b.marks), func(i int) bool { return past(b.placeOf(&b.marks[i])) })-1]
	next := b.placeOf(m)
	if x.last != nil && x.lastBlock == b && x.lastPlace.episodes >= next.episodes && !past(x.lastPlace) {
		next = x.lastEnd() // the decoder is already past the mark
	} else {
		b.rewind(x.decoder, m)
	}
	for x.lastBlock = b; !past(next); next = x.lastEnd() {
		var err error
		if x.last, err = x.decoder.next(); err != nil {
			return nil, damaged(b.path, err)
		}
		x.lastPlace = next
	}
	return x.last, nil
}

func (x *Index) lastEnd() place {
	return place{x.lastPlace.episodes + 1, x.lastPlace.steps + len(x.last.Steps)}
}

func (b *indexedBlock) placeOf(m *mark) place {
	return place{b.before.episodes + int(m.episodes), b.before.steps + int(m.steps)}
}

// rewind makes the episode at m the decoder's next.
func (b *indexedBlock) rewind(d *decoder, m *mark) {
	start := int32(0)
	for i, end := range b.ends {
		d.columns[i], start = cursor{data: b.data[start:end], at: int(m.offsets[i])}, end
	}
	d.left = span{b.counts.first + int(m.episodes), b.counts.episodes - int(m.episodes), b.counts.steps - int(m.steps)}
	d.version, d.failed = b.version, false
}
