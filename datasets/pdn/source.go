package pdn

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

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
	// text, if it is set, stands for the file.
	text   *string
	binary bool
}

const notText = " is not text, and holds no game; if it is an archive or a document, save its games as PDN first"

func unreadable(name string, err error) error {
	return input.Errorf("cannot read %s: %w", name, safefile.Cause(err))
}

// check refuses a file that cannot be read, and finds whether it is text.
func (s *source) check(ctx context.Context, encoding charset.Encoding) error {
	if err := s.copyIfPipe(ctx); err != nil {
		return err
	}
	file, err := s.open()
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	s.binary = isBinary(charset.NewReader(file, encoding))
	return nil
}

var (
	firstTag = regexp.MustCompile(`^\s*\[\w+ +"`)
	// controlRun counts a run of control characters once, for old programs pad their files.
	controlRun = regexp.MustCompile(`[\x00-\x08\x0e-\x19\x1b-\x1f]+`)
)

// isBinary reports whether control characters break up the start of a file that opens with no tag.
func isBinary(text *charset.Reader) bool {
	const sample, textPerRun = 8 << 10, 50
	var start []rune
	for c, ok := text.Next(); ok && len(start) < sample; c, ok = text.Next() {
		start = append(start, c)
	}
	pieces := controlRun.Split(string(start), -1)
	runs, printed := len(pieces)-1, utf8.RuneCountInString(strings.Join(pieces, ""))
	return runs > 2 && runs*textPerRun > printed && !firstTag.MatchString(pieces[0])
}

func (s *source) copyIfPipe(ctx context.Context) error {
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

func (s *source) open() (io.ReadCloser, error) {
	if s.text != nil {
		return io.NopCloser(strings.NewReader(*s.text)), nil
	}
	file, err := os.Open(cmp.Or(s.copied, s.name))
	if err != nil {
		return nil, unreadable(s.name, err)
	}
	return file, nil
}

// reading sums up a file.
type reading struct {
	games   int
	ignored int      // the first line of text outside the games, or 0
	assumed []string // the code pages that were guessed
	// cut says that of several games only the last has no result after its moves.
	cut bool
}

// each visits the games until visit returns an error.
func (s *source) each(ctx context.Context, encoding charset.Encoding, visit func(number int, g *syntax.Game) error) (read reading, err error) {
	if s.binary {
		return read, ctx.Err()
	}
	file, err := s.open()
	if err != nil {
		return read, err
	}
	defer func() { _ = file.Close() }()
	parser := syntax.NewParser(cancellable{ctx, file}, encoding)
	for allEnded := true; ctx.Err() == nil; {
		g := parser.Next()
		if g == nil {
			break
		}
		read.games++
		if err := visit(read.games, g); err != nil {
			return read, err
		}
		resultOnly := len(g.Moves) == 0 && g.Tag(syntax.Result) != ""
		read.cut = read.games > 1 && allEnded && g.Ending == "" && !resultOnly
		allEnded = allEnded && g.Ending != ""
	}
	if ctx.Err() == nil && parser.Err() != nil {
		return read, unreadable(s.name, parser.Err())
	}
	read.ignored, read.assumed = parser.Ignored, parser.Assumed()
	return read, ctx.Err()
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
