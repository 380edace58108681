package alphazero

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/train/learn"
)

// replayMagic ends in the format's version. The checkpoint holds each file's
// checksum, and its own version rises with this one.
const replayMagic = "GRYREPLAY\x01"

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	encoders   = sync.Pool{New: func() any {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1)) // fails only for a bad option
		return encoder
	}}
)

// replayFile is the rows of one iteration. A checkpoint holds its exported fields.
type replayFile struct {
	Name     string `json:"name"`
	Rows     int    `json:"rows"`
	Checksum uint32 `json:"checksum"`

	rows  learn.Examples
	saved bool
}

func (f *replayFile) fileName() string { return f.Name + ".replay" }

// write stores the magic, and then the columns in one zstd frame.
func (f *replayFile) write(dir string) error {
	path := filepath.Join(dir, f.fileName())
	encoder := encoders.Get().(*zstd.Encoder)
	defer encoders.Put(encoder)
	sum, x := crc32.New(castagnoli), &f.rows
	err := safefile.Write(path, func(file io.Writer) error {
		file = io.MultiWriter(file, sum)
		if _, err := io.WriteString(file, replayMagic); err != nil {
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
	f.Rows, f.Checksum, f.saved = x.Len(), sum.Sum32(), err == nil
	return err
}

func (f *replayFile) read(dir string, spec *env.Spec) error {
	path := filepath.Join(dir, f.fileName())
	data, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("cannot read the replay buffer's %s: %w; put it back, or start a new run with --init", path, safefile.Cause(err))
	}
	damaged := fmt.Errorf("the replay buffer's %s is damaged; put a good copy back, or start a new run with --init", path)
	body, ok := bytes.CutPrefix(data, []byte(replayMagic))
	if !ok || f.Rows < 1 || crc32.Checksum(data, castagnoli) != f.Checksum {
		return damaged
	}
	decoder, err := zstd.NewReader(bytes.NewReader(body), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return err
	}
	defer decoder.Close()
	x, rows := &f.rows, f.Rows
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
	f.saved = true
	return nil
}

// ReadReplayFile returns the rows of the file in dir that a checkpoint's entry describes.
func ReadReplayFile(dir string, entry json.RawMessage, spec *env.Spec) (*learn.Examples, error) {
	var f replayFile
	if err := json.Unmarshal(entry, &f); err != nil {
		return nil, err
	}
	return &f.rows, f.read(dir, spec)
}
