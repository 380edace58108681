package datasets

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/gry/gry/internal/input"
)

const (
	// blockTarget is the size, before compression, at which a block is cut.
	blockTarget   = 1 << 20
	maxBlockBytes = blockTarget + maxEncodedEpisode
	zstdWindow    = 1 << 20
	// maxIdleEncoder is the most memory that is kept from one block for the next.
	maxIdleEncoder = 2 * blockTarget
)

// Block holds consecutive episodes, compressed and checksummed, exactly as a
// shard stores them. It depends on no other block.
type Block []byte

// Encoder packs consecutive episodes into blocks.
type Encoder struct {
	columns *columns
	open    span // the episodes in columns
	blocks  []Block
}

// NewEncoder returns an encoder for the dataset that has this header.
func NewEncoder(header Header) (*Encoder, error) {
	if err := header.check(); err != nil {
		return nil, input.Errorf("cannot record %s: %w", header.Game.Name, err)
	}
	c := newColumns(header.spaces())
	c.labelled = header.Labeller != nil
	return &Encoder{columns: c}, nil
}

// Add packs an episode. Its Index must follow that of the last one added since
// Flush. An episode that is refused leaves no trace.
func (c *Encoder) Add(e *Episode) error { return c.add(e, nil) }

// AddRecorded is Add for a recorder's episode, but never decodes its steps.
// annotate gets the episode without Steps, to set Index and whatever else the
// caller of [Recorder.Episode] would.
func (c *Encoder) AddRecorded(r *Recorder, annotate func(*Episode)) error {
	e := r.withEnd()
	decoded := e.Steps
	defer func() { e.Steps = decoded }()
	e.Steps = nil
	annotate(e)
	return c.add(e, &r.log)
}

func (c *Encoder) add(e *Episode, log *stepLog) error {
	if c.open.episodes == 0 && len(c.blocks) == 0 {
		c.open.first = max(e.Index, 0)
	}
	if e.Index != c.open.end() {
		return fmt.Errorf("episode %d came where episode %d was due", e.Index, c.open.end())
	}
	if err := c.columns.add(e, log); err != nil {
		return input.Errorf("cannot store episode %d: %w", e.Index, err)
	}
	c.open.episodes++
	c.open.steps += len(e.Steps)
	if log != nil {
		c.open.steps += log.count
	}
	if c.columns.size() >= blockTarget {
		c.cut()
	}
	return nil
}

// Size returns the bytes of the blocks that are complete, and wait for Flush.
func (c *Encoder) Size() (size int) {
	for _, block := range c.blocks {
		size += len(block)
	}
	return size
}

// Flush returns the blocks of all the episodes added since the last Flush.
// The caller owns them.
func (c *Encoder) Flush() []Block {
	if c.open.episodes > 0 {
		c.cut()
	}
	blocks := c.blocks
	c.blocks = nil
	return blocks
}

// compressor takes megabytes, and an Encoder needs one only while it cuts a block.
type compressor struct {
	*zstd.Encoder
	payload []byte
}

var compressors = sync.Pool{New: func() any {
	encoder, _ := zstd.NewWriter(nil, // which fails only on a bad option
		zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(zstdWindow), zstd.WithEncoderCRC(false),
		zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithAllLitEntropyCompression(true))
	return &compressor{Encoder: encoder}
}}

// appendFrame appends a zstd frame of data. EncodeAll would use a channel, which
// a pooled value cannot take in and out of a testing/synctest bubble.
func (z *compressor) appendFrame(dst, data []byte) []byte {
	frame := bytes.NewBuffer(dst)
	z.ResetContentSize(frame, int64(len(data)))
	_, _ = z.Write(data) // writing to memory cannot fail
	_ = z.Close()
	z.Reset(nil)
	return frame.Bytes()
}

func (c *Encoder) cut() {
	z := compressors.Get().(*compressor)
	defer compressors.Put(z)
	payload := appendVersion(c.open.append(z.payload[:0]), c.columns.version)
	for _, column := range c.columns.data[:columnsOf(c.columns.version)] {
		payload = binary.AppendUvarint(payload, uint64(len(column)))
	}
	for _, column := range c.columns.data {
		if len(column) > 0 { // a zstd frame each, so that each gets its own codes
			payload = z.appendFrame(payload, column)
		}
	}
	c.blocks = append(c.blocks, newFrame(frameBlock, payload))
	if cap(payload) <= maxIdleEncoder {
		z.payload = payload
	}
	c.open = span{first: c.open.end()}
	c.columns.reset(maxIdleEncoder)
}

// span counts a run of consecutive episodes.
type span struct{ first, episodes, steps int }

func (s span) end() int { return s.first + s.episodes }

func (s span) append(dst []byte) []byte {
	for _, n := range [...]int{s.first, s.episodes, s.steps} {
		dst = binary.AppendUvarint(dst, uint64(n))
	}
	return dst
}

// cutSpan splits a payload into its leading span and the rest.
func cutSpan(payload []byte) (span, []byte, error) {
	const limit = math.MaxInt / 4
	c := cursor{data: payload}
	s := span{c.number(limit), c.number(limit), c.number(limit)}
	if c.failed {
		return s, nil, errors.New("its counts are malformed")
	}
	return s, c.rest(), nil
}

// appendVersion appends what follows a block's span: from version 2 on, a zero
// and the version. In version 1 a size comes next, which is never zero.
func appendVersion(dst []byte, version int) []byte {
	if version == 1 {
		return dst
	}
	return binary.AppendUvarint(append(dst, 0), uint64(version))
}

// cutBlock splits a block's payload into its span, its version and the rest.
func cutBlock(payload []byte) (counts span, version int, rest []byte, err error) {
	counts, rest, err = cutSpan(payload)
	if err != nil || len(rest) == 0 || rest[0] != 0 {
		return counts, 1, rest, err
	}
	c := cursor{data: rest[1:]}
	version = c.number(formatVersion)
	if version < 2 {
		return counts, 0, nil, errors.New("a block has an unknown version")
	}
	return counts, version, c.rest(), nil
}
