// Package export converts datasets to formats that other tools read.
package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"strings"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/internal/safefile"
)

// layout sizes the output.
type layout struct {
	groupBytes    int // of a row group in memory
	groupsPerFile int // 0 for no limit
}

// Parquet writes the dataset in dir with one row for each step, as
// docs/datasets.md describes. out is one file if it ends in .parquet, and
// otherwise a new or empty folder of files. Nothing is overwritten, and a
// failed export leaves no Parquet file. The Summary is the dataset's.
func Parquet(ctx context.Context, dir, out string) (datasets.Summary, error) {
	return layout{groupBytes: 16 << 20, groupsPerFile: 256}.export(ctx, dir, out)
}

func (l layout) export(ctx context.Context, dir, out string) (datasets.Summary, error) {
	reader, err := datasets.Open(dir)
	if err != nil {
		return datasets.Summary{}, err
	}
	rows, err := newRows(reader.Header())
	if err != nil {
		return datasets.Summary{}, err
	}
	defer rows.builder.Release()
	next, stop := iter.Pull2(reader.Episodes())
	defer stop()
	source := &lookahead{next: next}
	source.advance()

	if strings.EqualFold(filepath.Ext(out), ".parquet") {
		l.groupsPerFile = 0
		err = safefile.WriteNew(out, func(w io.Writer) error { return l.fill(ctx, w, rows, source) })
	} else {
		err = writeParts(out, ".parquet", func(w io.Writer) (bool, error) {
			err := l.fill(ctx, w, rows, source)
			return source.more, err
		})
	}
	if err != nil {
		return datasets.Summary{}, err
	}
	return reader.Summary(), nil
}

// lookahead holds the next episode, so that no file is begun after the last.
type lookahead struct {
	next    func() (*datasets.Episode, error, bool)
	episode *datasets.Episode
	err     error
	more    bool
}

func (s *lookahead) advance() { s.episode, s.err, s.more = s.next() }

// fill writes one Parquet file.
func (l layout) fill(ctx context.Context, w io.Writer, rows *rows, source *lookahead) error {
	sink := &quietWriter{w: w}
	file, err := pqarrow.NewFileWriter(rows.builder.Schema(), sink, properties(), pqarrow.DefaultWriterProps())
	if err != nil {
		return fmt.Errorf("cannot start a Parquet file: %w", err)
	}
	// A file ends between episodes. A row group may end inside one, however long it is.
	for groups := 0; source.more && (groups < l.groupsPerFile || l.groupsPerFile == 0); source.advance() {
		if err := errors.Join(ctx.Err(), source.err); err != nil {
			return err
		}
		for step := range source.episode.Steps {
			if rows.add(source.episode, step); rows.bytes < l.groupBytes {
				continue
			}
			if err := errors.Join(rows.writeGroup(file), sink.err, ctx.Err()); err != nil {
				return err
			}
			groups++
		}
	}
	return errors.Join(rows.writeGroup(file), file.Close(), sink.err)
}

func properties() *parquet.WriterProperties {
	options := []parquet.WriterProperty{parquet.WithCompression(compress.Codecs.Zstd), parquet.WithCompressionLevel(1)}
	// These seldom repeat, and their smallest and largest values help no query.
	for _, column := range []string{"observation", "mask", "final_observations.list.element"} {
		options = append(options, parquet.WithDictionaryFor(column, false), parquet.WithStatsFor(column, false))
	}
	return parquet.NewWriterProperties(options...)
}

// quietWriter keeps a write error from the Parquet library, which panics on some and rewords others.
type quietWriter struct {
	w   io.Writer
	err error
}

func (q *quietWriter) Write(p []byte) (int, error) {
	if q.err == nil {
		_, q.err = q.w.Write(p)
	}
	return len(p), nil
}
