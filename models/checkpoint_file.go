package models

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/gry/gry/internal/formats"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
)

const (
	magic         = "GRYMODEL"
	formatVersion = formats.Checkpoint
	preludeSize   = 44
	maxBody       = 1<<31 - 1
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// prelude starts the file in every version. Its own checksum tells a newer
// version from a flipped bit, and a cut file from a wrong length.
type prelude struct {
	Magic                 [len(magic)]byte
	Version               uint32
	Header, Meta, Numbers uint64 // the sections' lengths
	BodySum, PreludeSum   uint32
}

// sections are the body of a checkpoint file.
type sections struct{ header, meta, numbers []byte }

// parts returns the pieces of the file, in order.
func (s sections) parts(version uint32) ([][]byte, error) {
	p := prelude{
		Magic: [len(magic)]byte([]byte(magic)), Version: version,
		Header: uint64(len(s.header)), Meta: uint64(len(s.meta)), Numbers: uint64(len(s.numbers)),
	}
	if p.Header+p.Meta+p.Numbers > maxBody {
		return nil, input.Errorf("a checkpoint holds at most 2 GiB")
	}
	body := [][]byte{s.header, s.meta, s.numbers}
	for _, section := range body {
		p.BodySum = crc32.Update(p.BodySum, castagnoli, section)
	}
	return slices.Insert(body, 0, p.sealed()), nil
}

func (s sections) write(path string, version uint32) error {
	parts, err := s.parts(version)
	if err != nil {
		return fmt.Errorf("cannot save %s: %w", path, err)
	}
	return safefile.Write(path, func(w io.Writer) error {
		for _, part := range parts {
			if _, err := w.Write(part); err != nil {
				return err
			}
		}
		return nil
	})
}

// sealed encodes the prelude with its checksum.
func (p prelude) sealed() []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, p) // fails only for a type of no fixed size
	data = data[:preludeSize-4]
	return binary.LittleEndian.AppendUint32(data, crc32.Checksum(data, castagnoli))
}

func readSections(path string) (sections, error) {
	// Before opening, which would wait for ever on a pipe.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return sections{}, input.Errorf("%s is not a gry checkpoint: it is not a file", path)
	}
	file, err := safefile.Open(path)
	if err != nil {
		return unreadable(path, err)
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return unreadable(path, err)
	}
	return readSectionsFrom(file, info.Size(), path)
}

func readSectionsFrom(r io.Reader, size int64, name string) (sections, error) {
	start := make([]byte, min(size, preludeSize))
	if _, err := io.ReadFull(r, start); err != nil {
		return unreadable(name, err)
	}
	p, err := parsePrelude(start, size)
	if err != nil {
		return sections{}, input.Errorf("%s %w", name, err)
	}
	body := make([]byte, size-preludeSize)
	if _, err := io.ReadFull(r, body); err != nil {
		return unreadable(name, err)
	}
	if crc32.Checksum(body, castagnoli) != p.BodySum {
		return sections{}, input.Errorf("%s %w", name, errChecksum)
	}
	return sections{body[:p.Header], body[p.Header:][:p.Meta], body[p.Header+p.Meta:]}, nil
}

func unreadable(name string, err error) (sections, error) {
	return sections{}, input.Errorf("cannot read %s: %w", name, safefile.Cause(err))
}

// These errors follow the file's name.
var (
	errCut      = errors.New("is cut short")
	errChecksum = errors.New("is damaged: its checksum does not match")
)

func parsePrelude(data []byte, fileSize int64) (p prelude, err error) {
	if !strings.HasPrefix(magic, string(data[:min(len(data), len(magic))])) {
		return p, errors.New("is not a gry checkpoint")
	}
	if _, err := binary.Decode(data, binary.LittleEndian, &p); err != nil {
		return p, errCut
	}
	body, stated := uint64(fileSize-preludeSize), p.Header+p.Meta+p.Numbers
	switch {
	case crc32.Checksum(data[:preludeSize-4], castagnoli) != p.PreludeSum:
		return p, errChecksum
	case p.Version > formatVersion:
		return p, input.Errorf("has format version %d, which needs a newer gry", p.Version)
	case p.Version == 0 || max(p.Header, p.Meta, p.Numbers, stated) > maxBody:
		return p, errors.New("is damaged: its version or lengths are impossible")
	case body < stated:
		return p, errCut
	case body > stated:
		return p, errors.New("is damaged: it has bytes after its end")
	}
	return p, nil
}
