package datasets

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/gry/gry/internal/formats"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
)

const (
	formatVersion = formats.Trajectories
	shardMagic    = "GRYSHARD"
	preambleBytes = len(shardMagic) + 4 + checksumBytes

	checksumBytes  = 4
	frameHeadBytes = 1 + 4
	maxFrameBytes  = maxBlockBytes + 1<<20 // zstd may add a little
)

// The kinds of frame. A shard is a preamble, a label, blocks and an end.
const (
	frameLabel = 'L'
	frameBlock = 'B'
	frameEnd   = 'E'
)

var (
	castagnoli  = crc32.MakeTable(crc32.Castagnoli)
	errCutShort = errors.New("it is cut short")
	errChecksum = errors.New("a checksum does not match")
)

// label opens every shard, so that it can be read alone.
type label struct {
	// Dataset is drawn at random, to tell the shards of two runs apart.
	Dataset string `json:"dataset"`
	Shard   int    `json:"shard"`
	First   int    `json:"first_episode"`
	Header  Header `json:"header"`
}

func shardName(number int) string { return fmt.Sprintf("shard-%06d.gry", number) }

func shardNumber(name string) (int, bool) {
	number, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(name, "shard-"), ".gry"))
	return number, err == nil && number >= 0 && name == shardName(number)
}

func withChecksum(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(data, crc32.Checksum(data, castagnoli))
}

func checksumHolds(data []byte) bool {
	at := len(data) - checksumBytes
	return at >= 0 && crc32.Checksum(data[:at], castagnoli) == binary.LittleEndian.Uint32(data[at:])
}

// preamble has its own checksum, so that a damaged version is not taken for a newer one.
func preamble(version uint32) []byte {
	return withChecksum(binary.LittleEndian.AppendUint32([]byte(shardMagic), version))
}

func newFrame(kind byte, payload []byte) []byte {
	frame := append(make([]byte, 0, frameHeadBytes+len(payload)+checksumBytes), kind)
	frame = binary.LittleEndian.AppendUint32(frame, uint32(len(payload)))
	return withChecksum(append(frame, payload...))
}

func openFrame(frame []byte) (kind byte, payload []byte, err error) {
	size := len(frame) - frameHeadBytes - checksumBytes
	if size < 0 || !checksumHolds(frame) || int(binary.LittleEndian.Uint32(frame[1:])) != size {
		return 0, nil, errChecksum
	}
	return frame[0], frame[frameHeadBytes:][:size], nil
}

func damaged(path string, cause error) error { return input.Errorf("%s is damaged: %w", path, cause) }

func unreadable(path string, cause error) error {
	return input.Errorf("cannot read %s: %w", path, safefile.Cause(cause))
}

func checkVersion(path string, version int) error {
	switch {
	case version > formatVersion:
		return input.Errorf("%s has format version %d, newer than this program's %d; update gry", path, version, formatVersion)
	case version < 1:
		return damaged(path, errors.New("it has no format version"))
	}
	return nil
}

// openRegular refuses pipes and devices, which could block or never end.
func openRegular(path string) (file *os.File, size int64, err error) {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("it is not a regular file")
	}
	if err == nil {
		file, err = safefile.Open(path)
	}
	if err != nil {
		return nil, 0, unreadable(path, err)
	}
	return file, info.Size(), nil
}

// shardFile reads the frames of one shard. Its errors name the file.
type shardFile struct {
	label
	version int
	path    string
	file    *os.File
	size    int64
	left    int64 // bytes not yet read
	buffer  []byte
}

func openShard(path string) (*shardFile, error) {
	file, size, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	s := &shardFile{path: path, file: file, size: size, left: size}
	if err = s.readPreamble(); err == nil {
		err = s.readLabel()
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *shardFile) close() { _ = s.file.Close() }

// read appends n bytes to the buffer.
func (s *shardFile) read(n int) error {
	if int64(n) > s.left {
		return damaged(s.path, errCutShort)
	}
	at := len(s.buffer)
	s.buffer, s.left = slices.Grow(s.buffer, n)[:at+n], s.left-int64(n)
	if _, err := io.ReadFull(s.file, s.buffer[at:]); err != nil {
		return unreadable(s.path, err)
	}
	return nil
}

func (s *shardFile) readPreamble() error {
	if err := s.read(preambleBytes); err != nil {
		return err
	}
	if string(s.buffer[:len(shardMagic)]) != shardMagic {
		return input.Errorf("%s is damaged, or is not a shard of a dataset", s.path)
	}
	if !checksumHolds(s.buffer) {
		return damaged(s.path, errChecksum)
	}
	s.version = int(binary.LittleEndian.Uint32(s.buffer[len(shardMagic):]))
	return checkVersion(s.path, s.version)
}

func (s *shardFile) readLabel() error {
	kind, payload, err := s.nextFrame()
	if err != nil {
		return err
	}
	if kind != frameLabel || len(payload) > maxHeaderBytes || json.Unmarshal(payload, &s.label) != nil || s.First < 0 {
		return damaged(s.path, errors.New("its header is malformed"))
	}
	if err := s.Header.check(); err != nil {
		return damaged(s.path, err)
	}
	return nil
}

// nextFrame returns a payload that is valid until the next call.
func (s *shardFile) nextFrame() (kind byte, payload []byte, err error) {
	s.buffer = s.buffer[:0]
	if err := s.read(frameHeadBytes); err != nil {
		return 0, nil, err
	}
	size := binary.LittleEndian.Uint32(s.buffer[1:])
	if size > maxFrameBytes {
		return 0, nil, damaged(s.path, errors.New("a frame declares an impossible size"))
	}
	if err := s.read(int(size) + checksumBytes); err != nil {
		return 0, nil, err
	}
	if kind, payload, err = openFrame(s.buffer); err != nil {
		return 0, nil, damaged(s.path, err)
	}
	return kind, payload, nil
}
