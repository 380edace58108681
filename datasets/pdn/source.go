package pdn

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"

	"github.com/gry/gry/datasets/pdn/internal/charset"
	"github.com/gry/gry/datasets/pdn/internal/syntax"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
)

// source is an input that can be read more than once.
type source struct {
	name string
	// copied is the temporary file that holds a pipe's text.
	copied string
}

func unreadable(name string, err error) error {
	return input.Errorf("cannot read %s: %w", name, safefile.Cause(err))
}

// check refuses a file that cannot be read, and copies a pipe.
func (s *source) check(ctx context.Context) error {
	file, err := os.Open(s.name)
	if err != nil {
		return unreadable(s.name, err)
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil:
		return unreadable(s.name, err)
	case info.Mode().IsRegular():
		return nil
	case info.IsDir():
		return input.Errorf("%s is a folder; name the PDN files in it", s.name)
	case info.Mode()&fs.ModeNamedPipe == 0:
		return input.Errorf("%s is neither a file nor a pipe", s.name)
	}
	temporary, err := os.CreateTemp("", "gry-*.pdn")
	if err != nil {
		return err
	}
	s.copied = temporary.Name()
	if _, err := io.Copy(temporary, cancellable{ctx, file}); err != nil {
		_ = temporary.Close()
		return err
	}
	return temporary.Close()
}

func (s *source) release() {
	if s.copied != "" {
		_ = os.Remove(s.copied)
	}
}

func (s *source) open() (*os.File, error) {
	file, err := os.Open(cmp.Or(s.copied, s.name))
	if err != nil {
		return nil, unreadable(s.name, err)
	}
	return file, nil
}

// each visits the games until visit returns an error. It also returns the
// first line of text outside them, or 0.
func (s *source) each(ctx context.Context, encoding charset.Encoding, visit func(number int, g *syntax.Game) error) (ignored int, err error) {
	file, err := s.open()
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	parser := syntax.NewParser(cancellable{ctx, file}, encoding)
	for number := 1; ctx.Err() == nil; number++ {
		g := parser.Next()
		if g == nil {
			break
		}
		if err := visit(number, g); err != nil {
			return 0, err
		}
	}
	if ctx.Err() == nil && parser.Err() != nil {
		return 0, unreadable(s.name, parser.Err())
	}
	return parser.Ignored, ctx.Err()
}

type cancellable struct {
	ctx context.Context
	src io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.src.Read(p)
}
