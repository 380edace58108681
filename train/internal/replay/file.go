package replay

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/gry/gry/internal/safefile"
)

// magic ends in the format's version. The checkpoint holds each file's
// checksum, and its own version rises with this one.
const magic = "GRYREPLAY\x01"

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	encoders   = sync.Pool{New: func() any {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1)) // fails only for a bad option
		return encoder
	}}
)

// file is the rows of one iteration. A checkpoint holds its exported fields.
type file[R Rows] struct {
	Name     string `json:"name"`
	Rows     int    `json:"rows"`
	Checksum uint32 `json:"checksum"`

	rows  R
	saved bool
}

func (f *file[R]) fileName() string { return f.Name + ".replay" }

// write stores the magic, and then the columns in one zstd frame.
func (f *file[R]) write(dir string) error {
	path := filepath.Join(dir, f.fileName())
	encoder := encoders.Get().(*zstd.Encoder)
	defer encoders.Put(encoder)
	sum := crc32.New(castagnoli)
	err := safefile.Write(path, func(w io.Writer) error {
		w = io.MultiWriter(w, sum)
		if _, err := io.WriteString(w, magic); err != nil {
			return err
		}
		encoder.Reset(w)
		for _, column := range f.rows.Columns() {
			if err := binary.Write(encoder, binary.LittleEndian, column); err != nil {
				return err
			}
		}
		return encoder.Close()
	})
	f.Rows, f.Checksum, f.saved = f.rows.Len(), sum.Sum32(), err == nil
	return err
}

func (f *file[R]) read(dir string) error {
	path := filepath.Join(dir, f.fileName())
	data, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("cannot read the replay buffer's %s: %w; put it back, or start a new run with --init", path, safefile.Cause(err))
	}
	damaged := fmt.Errorf("the replay buffer's %s is damaged; put a good copy back, or start a new run with --init", path)
	body, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok || f.Rows < 1 || crc32.Checksum(data, castagnoli) != f.Checksum {
		return damaged
	}
	decoder, err := zstd.NewReader(bytes.NewReader(body), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return err
	}
	defer decoder.Close()
	if f.rows.Load(f.Rows, func(column any) error { return binary.Read(decoder, binary.LittleEndian, column) }) != nil {
		return damaged
	}
	f.saved = true
	return nil
}

// ReadFile fills rows from the file in dir that an entry of a buffer's State describes.
func ReadFile(dir string, entry json.RawMessage, rows Rows) error {
	f := file[Rows]{rows: rows}
	if err := json.Unmarshal(entry, &f); err != nil {
		return err
	}
	return f.read(dir)
}
