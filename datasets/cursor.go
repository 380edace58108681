package datasets

import (
	"encoding/binary"
	"math"
)

// cursor reads untrusted bytes. A read past the end, or of a number out of
// range, gives zero and sets failed.
type cursor struct {
	data   []byte
	at     int
	failed bool
}

func (c *cursor) rest() []byte { return c.data[c.at:] }

func (c *cursor) left() int { return len(c.data) - c.at }

// number reads a varint from 0 to limit.
func (c *cursor) number(limit int) int {
	if c.at < len(c.data) {
		if n := int(c.data[c.at]); n < 0x80 && n <= limit {
			c.at++
			return n
		}
	}
	if limit < 0 {
		c.failed = true
		return 0
	}
	return int(c.varint(uint64(limit)))
}

func (c *cursor) varint(limit uint64) uint64 {
	n, size := binary.Uvarint(c.rest())
	if size <= 0 || n > limit {
		c.failed = true
		return 0
	}
	c.at += size
	return n
}

// bytes returns the next n bytes, or none.
func (c *cursor) bytes(n int) []byte {
	if n > c.left() {
		c.failed = true
		return nil
	}
	c.at += n
	return c.data[c.at-n : c.at]
}

func (c *cursor) byte() byte {
	if b := c.bytes(1); b != nil {
		return b[0]
	}
	return 0
}

func (c *cursor) uint64() uint64 {
	if b := c.bytes(8); b != nil {
		return binary.LittleEndian.Uint64(b)
	}
	return 0
}

func (c *cursor) text() string { return string(c.bytes(c.number(c.left()))) }

func (c *cursor) doubles(dst []float64) []float64 {
	for i := range dst {
		dst[i] = math.Float64frombits(c.uint64())
	}
	return dst
}

func (c *cursor) singles(dst []float32) []float32 {
	if b := c.bytes(4 * len(dst)); b != nil {
		for i := range dst {
			dst[i] = math.Float32frombits(binary.LittleEndian.Uint32(b[4*i:]))
		}
	}
	return dst
}
