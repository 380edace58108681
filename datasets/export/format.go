package export

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/gry/gry/datasets/internal/exporting"
	"github.com/gry/gry/datasets/subset"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
)

// format is a way to store rows in files.
type format struct {
	extension string
	// A file of a folder ends at the first new episode past either limit. 0 pieces is no limit.
	fileBytes, filePieces int
	newFile               func(io.Writer) rowFile
}

// rowFile joins pieces, which hold encoded rows.
type rowFile interface {
	add(piece []byte) error
	finish() error
}

// sink takes the pieces of an export, in order.
type sink struct {
	report subset.Report
	put    func(split subset.Split, piece []byte, startsEpisode bool) error
}

// add takes a piece that continues an episode, unless count has episodes.
func (s *sink) add(split subset.Split, piece []byte, count subset.Count) error {
	exporting.Count(&s.report, split, count)
	return s.put(split, piece, count.Episodes > 0)
}

// write stores what fill adds as one file or as a folder, by the name of out.
func (f format) write(from *subset.Subset, out string, fill func(*sink) error) (subset.Report, error) {
	s := &sink{report: subset.Report{Duplicates: from.Duplicates}}
	fillChecked := func() error {
		if err := fill(s); err != nil {
			return err
		}
		return exporting.CheckFound(from.Filter, s.report)
	}
	var err error
	switch extension := strings.ToLower(filepath.Ext(out)); extension {
	case f.extension:
		if err = exporting.CheckOneSplit(from.Filter, out); err == nil {
			err = f.writeFile(out, s, fillChecked)
		}
	case ".parquet", ".jsonl", ".json", ".gz", ".pdn":
		err = input.Errorf("%s would be a folder of %s files; end the name in %[2]s for one file, or leave %s out", out, f.extension, extension)
	default:
		err = writeFolder(out, func(staging string) ([]byte, error) {
			if err := f.writeParts(staging, s, fillChecked); err != nil {
				return nil, err
			}
			return f.card(from, s.report), nil
		})
	}
	if err != nil {
		return subset.Report{}, err
	}
	return s.report, nil
}

func (f format) writeFile(out string, s *sink, fill func() error) error {
	return safefile.WriteNew(out, func(w io.Writer) error {
		file := f.newFile(w)
		s.put = func(_ subset.Split, piece []byte, _ bool) error { return file.add(piece) }
		if err := fill(); err != nil {
			return err
		}
		return file.finish()
	})
}

func (f format) writeParts(dir string, s *sink, fill func() error) error {
	train, test := &parts{format: f, dir: dir, split: subset.Train}, &parts{format: f, dir: dir, split: subset.Test}
	defer train.discard()
	defer test.discard()
	s.put = func(split subset.Split, piece []byte, startsEpisode bool) error {
		if split == subset.Test {
			return test.add(piece, startsEpisode)
		}
		return train.add(piece, startsEpisode)
	}
	err := fill()
	if err == nil && s.report.Episodes == 0 { // an empty file still gives the schema
		err = train.begin()
	}
	if err != nil {
		return err
	}
	if err := train.finish(); err != nil {
		return err
	}
	return test.finish()
}

// parts is the files of one split.
type parts struct {
	format
	dir   string
	split subset.Split
	count int

	disk          *safefile.File // nil between files
	file          rowFile
	bytes, pieces int
}

func (p *parts) path(number int, total string) string {
	return filepath.Join(p.dir, fmt.Sprintf("%s-%05d%s%s", p.split, number, total, p.extension))
}

func (p *parts) add(piece []byte, startsEpisode bool) error {
	full := p.bytes >= p.fileBytes || p.filePieces > 0 && p.pieces >= p.filePieces
	if p.disk == nil || full && startsEpisode {
		if err := p.begin(); err != nil {
			return err
		}
	}
	p.bytes, p.pieces = p.bytes+len(piece), p.pieces+1
	return p.file.add(piece)
}

func (p *parts) begin() (err error) {
	if err := p.commit(); err != nil {
		return err
	}
	if p.disk, err = safefile.Create(p.path(p.count, "")); err != nil {
		return err
	}
	p.file, p.bytes, p.pieces, p.count = p.newFile(p.disk), 0, 0, p.count+1
	return nil
}

func (p *parts) commit() error {
	if p.disk == nil {
		return nil
	}
	defer p.discard()
	if err := p.file.finish(); err != nil {
		return err
	}
	return p.disk.Commit()
}

func (p *parts) discard() {
	if p.disk != nil {
		p.disk.Discard()
		p.disk = nil
	}
}

// finish puts the count in each name, so that a lost file shows.
func (p *parts) finish() error {
	err := p.commit()
	for i := 0; i < p.count && err == nil; i++ {
		err = safefile.Rename(p.path(i, ""), p.path(i, fmt.Sprintf("-of-%05d", p.count)))
	}
	return err
}
