package nnue

import (
	"encoding/binary"
	"math"
)

const targetBytes = 4

// positions is a replay.Rows. A record is a float32 target and then a bit for
// each input, all little-endian, so that sampling one reads one place in memory.
type positions struct {
	stride  int // the bytes of a position's inputs
	records []byte
}

func (p *positions) Len() int { return len(p.records) / (targetBytes + p.stride) }

func (p *positions) Reset() { p.records = p.records[:0] }

func (p *positions) Columns() []any { return []any{p.records} }

func (p *positions) Load(rows int, read func(column any) error) error {
	p.records = make([]byte, rows*(targetBytes+p.stride))
	return read(p.records)
}

func (p *positions) add(inputs []byte, target float32) {
	p.records = binary.LittleEndian.AppendUint32(p.records, math.Float32bits(target))
	start := len(p.records)
	p.records = append(p.records, make([]byte, p.stride)...)
	for i, set := range inputs {
		p.records[start+i/8] |= set << (i % 8)
	}
}

func (p *positions) record(row int) []byte {
	size := targetBytes + p.stride
	return p.records[row*size:][:size]
}

// bitBytes holds each bit of its index as a byte.
var bitBytes = func() (table [256][8]byte) {
	for i := range 256 * 8 {
		table[i/8][i%8] = byte(i / 8 >> (i % 8) & 1)
	}
	return table
}()

// unpack writes a record's inputs, rounded up to a multiple of 8, and returns its target.
func unpack(inputs, record []byte) float32 {
	for i, b := range record[targetBytes:] {
		*(*[8]byte)(inputs[8*i:]) = bitBytes[b]
	}
	return math.Float32frombits(binary.LittleEndian.Uint32(record))
}
