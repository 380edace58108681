package export

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/parquet/metadata"

	"github.com/gry/gry/datasets/subset"
)

// A Parquet file is this mark, row groups, a footer, the footer's length in 32 bits, and the mark again.
const parquetMark = "PAR1"

// blankFile returns a Parquet file with the export's schema and metadata, and no rows.
func blankFile(from *subset.Subset) ([]byte, error) {
	text, err := json.Marshal(describe(from))
	if err != nil {
		return nil, err
	}
	var blank bytes.Buffer
	w, err := newParquetWriter(&blank, columnsOf(from))
	if err != nil {
		return nil, err
	}
	err = errors.Join(w.AppendKeyValueMetadata("gry", string(text)), w.Close())
	return blank.Bytes(), err
}

// joinedFile makes one Parquet file of many, which lets workers compress row
// groups apart. Only the footer holds offsets, so the groups are copied as they are.
type joinedFile struct {
	w      io.Writer
	blank  []byte
	footer *metadata.FileMetaData // nil until the mark is written
	size   int64
}

func splitParquet(data []byte) (groups []byte, footer *metadata.FileMetaData, err error) {
	end := len(data) - len(parquetMark) - 4
	start := end - int(binary.LittleEndian.Uint32(data[end:]))
	footer, err = metadata.NewFileMetaData(data[start:end], nil)
	return data[len(parquetMark):start], footer, err
}

func (f *joinedFile) begin() (err error) {
	if f.footer != nil {
		return nil
	}
	if _, f.footer, err = splitParquet(f.blank); err != nil {
		return err
	}
	return f.put([]byte(parquetMark))
}

func (f *joinedFile) put(data []byte) error {
	n, err := f.w.Write(data)
	f.size += int64(n)
	return err
}

func (f *joinedFile) add(piece []byte) error {
	groups, footer, err := splitParquet(piece)
	if err = errors.Join(err, f.begin()); err != nil {
		return err
	}
	shift := func(offsets ...*int64) {
		for _, offset := range offsets {
			if offset != nil && *offset > 0 {
				*offset += f.size - int64(len(parquetMark))
			}
		}
	}
	for _, group := range footer.RowGroups {
		group.Ordinal = nil // optional, and only 16 bits wide
		shift(group.FileOffset)
		for _, chunk := range group.Columns {
			shift(&chunk.FileOffset, &chunk.MetaData.DataPageOffset, chunk.MetaData.DictionaryPageOffset, chunk.MetaData.IndexPageOffset)
		}
	}
	f.footer.RowGroups = append(f.footer.RowGroups, footer.RowGroups...)
	f.footer.NumRows += footer.NumRows
	return f.put(groups)
}

func (f *joinedFile) finish() error {
	if err := f.begin(); err != nil {
		return err
	}
	var footer bytes.Buffer
	if _, err := f.footer.WriteTo(&footer, nil); err != nil {
		return err
	}
	return f.put(append(binary.LittleEndian.AppendUint32(footer.Bytes(), uint32(footer.Len())), parquetMark...))
}
