package tablebase

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/zstd"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
)

// This file reads and writes the files of one table. docs/tablebases.md has their layout.

const (
	magic = "gryTABLE"
	// blockSize is the number of indices that are compressed together.
	blockSize = 1 << 14
	// maxPlanes is the most bytes that a file holds for an index.
	maxPlanes = 3
)

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	encoder    = sync.OnceValues(func() (*zstd.Encoder, error) {
		return zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBetterCompression), zstd.WithEncoderCRC(false), zstd.WithWindowSize(4*blockSize))
	})
	decoder = sync.OnceValues(func() (*zstd.Decoder, error) {
		return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxMemory(4*blockSize))
	})
	errDamaged = errors.New("it is damaged, or belongs to another tablebase")
)

// header starts a file. A blockInfo for each block follows, and then a checksum.
type header struct {
	Magic   [len(magic)]byte
	Version uint32
	Counts  Counts
}

type blockInfo struct {
	// End is counted from the start of the first block.
	End      uint64
	Checksum uint32
}

// file holds some planes of bytes for each index of a table.
type file struct {
	path string
	// salt starts the header's checksum, which ties the file to its name and rules.
	salt   uint32
	size   int64
	planes int

	counts Counts
	start  int64 // of the first block
	infos  []blockInfo
	// cached holds the blocks that are in memory.
	cached []atomic.Pointer[[]byte]
}

func newFile(dir, name, rules string, size int64, planes int) *file {
	salt := crc32.Checksum([]byte(rules+name), castagnoli)
	return &file{path: filepath.Join(dir, name), salt: salt, size: size, planes: planes}
}

func (f *file) blocks() int { return int((f.size + blockSize - 1) / blockSize) }

func (f *file) refuse(cause error) error {
	return input.Errorf("cannot read the table %s: %w; gry tablebase with the same folder builds it again", f.path, safefile.Cause(cause))
}

// write stores compressed blocks.
func (f *file) write(counts Counts, blocks [][]byte) error {
	infos, end := make([]blockInfo, len(blocks)), 0
	for i, block := range blocks {
		end += len(block)
		infos[i] = blockInfo{uint64(end), crc32.Checksum(block, castagnoli)}
	}
	head, err := binary.Append(nil, binary.LittleEndian, header{[len(magic)]byte([]byte(magic)), formatVersion, counts})
	if err == nil {
		head, err = binary.Append(head, binary.LittleEndian, infos)
	}
	if err != nil {
		return fmt.Errorf("encoding %s: %w", f.path, err)
	}
	head = binary.LittleEndian.AppendUint32(head, crc32.Update(f.salt, castagnoli, head))
	return safefile.Write(f.path, func(w io.Writer) error {
		for _, part := range append([][]byte{head}, blocks...) {
			if _, err := w.Write(part); err != nil {
				return err
			}
		}
		return nil
	})
}

// readAt opens the file for each read, so that a tablebase holds nothing to close.
func (f *file) readAt(offset, length int64) ([]byte, error) {
	opened, err := safefile.Open(f.path)
	if err != nil {
		return nil, f.refuse(err)
	}
	defer func() { _ = opened.Close() }()
	data := make([]byte, length)
	if _, err := opened.ReadAt(data, offset); errors.Is(err, io.EOF) {
		return nil, f.refuse(errDamaged)
	} else if err != nil {
		return nil, f.refuse(err)
	}
	return data, nil
}

// open reads and checks the header, and the file's length.
func (f *file) open() error {
	stat, err := os.Stat(f.path)
	if err != nil {
		return f.refuse(err)
	}
	var h header
	f.start = int64(binary.Size(h) + f.blocks()*binary.Size(blockInfo{}) + crc32.Size)
	if stat.Size() < f.start {
		return f.refuse(errDamaged)
	}
	head, err := f.readAt(0, f.start)
	if err != nil {
		return err
	}
	head, checksum := head[:f.start-crc32.Size], binary.LittleEndian.Uint32(head[f.start-crc32.Size:])
	f.infos, f.cached = make([]blockInfo, f.blocks()), make([]atomic.Pointer[[]byte], f.blocks())
	n, err := binary.Decode(head, binary.LittleEndian, &h)
	if err == nil {
		_, err = binary.Decode(head[n:], binary.LittleEndian, f.infos)
	}
	if err != nil || checksum != crc32.Update(f.salt, castagnoli, head) || h.Version != formatVersion || stat.Size() != f.bytes() {
		return f.refuse(errDamaged)
	}
	f.counts = h.Counts
	return nil
}

func (f *file) bytes() int64 { return f.start + int64(f.infos[len(f.infos)-1].End) }

// compressed reads and checks a block.
func (f *file) compressed(block int) ([]byte, error) {
	var from uint64
	if block > 0 {
		from = f.infos[block-1].End
	}
	info := f.infos[block]
	if info.End-from > 2*maxPlanes*blockSize {
		return nil, f.refuse(errDamaged)
	}
	data, err := f.readAt(f.start+int64(from), int64(info.End-from))
	if err == nil && crc32.Checksum(data, castagnoli) != info.Checksum {
		return nil, f.refuse(errDamaged)
	}
	return data, err
}

// verify is open that checks every block too.
func (f *file) verify() error {
	err := f.open()
	for block := 0; err == nil && block < f.blocks(); block++ {
		_, err = f.compressed(block)
	}
	return err
}

// read returns a block's planes, one after another.
func (f *file) read(block int) ([]byte, error) {
	data, err := f.compressed(block)
	if err != nil {
		return nil, err
	}
	d, err := decoder()
	if err != nil {
		return nil, err
	}
	length := f.planes * int(min(blockSize, f.size-int64(block)*blockSize))
	data, err = d.DecodeAll(data, make([]byte, 0, length+32))
	if err != nil || len(data) != length {
		return nil, f.refuse(errDamaged)
	}
	return data, nil
}
