package alphazero

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/train/internal/learn"
)

// segmentMagic ends in the format's version. The checkpoint holds each file's
// checksum, and its own version rises with this one.
const segmentMagic = "GRYREPLAY\x01"

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	encoders   = sync.Pool{New: func() any {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1)) // fails only for a bad option
		return encoder
	}}
)

// segment is some rows, and their file. A checkpoint holds its exported fields.
type segment struct {
	Name     string `json:"name"`
	Rows     int    `json:"rows"`
	Checksum uint32 `json:"checksum"`

	rows  learn.Examples
	saved bool
}

func (s *segment) fileName() string { return s.Name + ".replay" }

// write stores the magic, and then the columns in one zstd frame.
func (s *segment) write(path string) error {
	encoder := encoders.Get().(*zstd.Encoder)
	defer encoders.Put(encoder)
	sum, x := crc32.New(castagnoli), &s.rows
	err := safefile.Write(path, func(file io.Writer) error {
		file = io.MultiWriter(file, sum)
		if _, err := io.WriteString(file, segmentMagic); err != nil {
			return err
		}
		encoder.Reset(file)
		for _, column := range []any{x.Inputs.Ends, x.Inputs.Observations, x.Values, x.Inputs.Legal, x.Policy} {
			if err := binary.Write(encoder, binary.LittleEndian, column); err != nil {
				return err
			}
		}
		return encoder.Close()
	})
	s.Rows, s.Checksum, s.saved = x.Len(), sum.Sum32(), err == nil
	return err
}

func (s *segment) read(path string, spec *env.Spec) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("cannot read the replay buffer's %s: %w", path, safefile.Cause(err))
	}
	damaged := fmt.Errorf("the replay buffer's %s is damaged", path)
	body, ok := bytes.CutPrefix(data, []byte(segmentMagic))
	if !ok || s.Rows < 1 || crc32.Checksum(data, castagnoli) != s.Checksum {
		return damaged
	}
	decoder, err := zstd.NewReader(bytes.NewReader(body), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return err
	}
	defer decoder.Close()
	x, rows := &s.rows, s.Rows
	x.Inputs.Ends = make([]int32, rows)
	if binary.Read(decoder, binary.LittleEndian, x.Inputs.Ends) != nil {
		return damaged
	}
	actions := int(x.Inputs.Ends[rows-1])
	if actions < rows || actions > rows*spec.Actions {
		return damaged
	}
	x.Inputs.Observations, x.Values = make([]byte, rows*spec.ObservationSize()), make([]float32, rows*spec.Players)
	x.Inputs.Legal, x.Policy, x.Valued = make([]int32, actions), make([]float32, actions), slices.Repeat([]bool{true}, rows)
	for _, column := range []any{x.Inputs.Observations, x.Values, x.Inputs.Legal, x.Policy} {
		if binary.Read(decoder, binary.LittleEndian, column) != nil {
			return damaged
		}
	}
	s.saved = true
	return nil
}
