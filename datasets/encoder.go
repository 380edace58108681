package datasets

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/klauspost/compress/zstd"

	"github.com/gry/gry/internal/input"
)

const (
	// blockTarget is the size, before compression, at which a block is cut.
	blockTarget   = 1 << 20
	maxBlockBytes = blockTarget + maxEncodedEpisode
	zstdWindow    = 1 << 20
)

// Block holds consecutive episodes, compressed and checksummed, exactly as a
// shard stores them. It depends on no other block.
type Block []byte

// Encoder packs consecutive episodes into blocks.
type Encoder struct {
	columns *columns
	zstd    *zstd.Encoder
	open    span // the episodes in columns
	scratch []byte
	blocks  []Block
}

// NewEncoder returns an encoder for the dataset that has this header.
func NewEncoder(header Header) (*Encoder, error) {
	if err := header.check(); err != nil {
		return nil, input.Errorf("cannot record %s: %w", header.Game.Name, err)
	}
	compressor, err := zstd.NewWriter(nil,
		zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(zstdWindow), zstd.WithEncoderCRC(false),
		zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithAllLitEntropyCompression(true))
	if err != nil {
		return nil, err
	}
	return &Encoder{columns: newColumns(header.spaces()), zstd: compressor}, nil
}

// Add packs an episode. Its Index must follow that of the last one added since
// Flush. An episode that is refused leaves no trace.
func (c *Encoder) Add(e *Episode) error {
	if c.open.episodes == 0 && len(c.blocks) == 0 {
		c.open.first = max(e.Index, 0)
	}
	if e.Index != c.open.end() {
		return fmt.Errorf("episode %d came where episode %d was due", e.Index, c.open.end())
	}
	if err := c.columns.add(e); err != nil {
		return input.Errorf("cannot store episode %d: %w", e.Index, err)
	}
	c.open.episodes++
	c.open.steps += len(e.Steps)
	if c.columns.size() >= blockTarget {
		c.cut()
	}
	return nil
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

func (c *Encoder) cut() {
	payload := c.open.append(c.scratch[:0])
	for _, column := range c.columns.data {
		payload = binary.AppendUvarint(payload, uint64(len(column)))
	}
	for _, column := range c.columns.data {
		if len(column) > 0 { // a zstd frame each, so that each gets its own codes
			payload = c.zstd.EncodeAll(column, payload)
		}
	}
	c.blocks = append(c.blocks, newFrame(frameBlock, payload))
	c.scratch, c.open = payload, span{first: c.open.end()}
	c.columns.reset()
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
	const most = math.MaxInt / 4
	c := cursor{data: payload}
	s := span{c.number(most), c.number(most), c.number(most)}
	if c.failed {
		return s, nil, errors.New("its counts are malformed")
	}
	return s, c.rest(), nil
}
