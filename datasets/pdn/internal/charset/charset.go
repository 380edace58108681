// Package charset reads text whose encoding is unknown, and may change where
// files were joined.
package charset

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/gry/gry/internal/input"
)

const (
	window   = 32 << 10 // bytes that a guess may look ahead
	lineSpan = 4 << 10  // bytes of a line that are examined at once
	bom      = '\ufeff'
)

type form uint8

const (
	narrow form = iota // UTF-8 or a code page
	littleEndian
	bigEndian
)

// Encoding is a user's choice. The zero value detects the encoding.
type Encoding struct {
	form form
	utf8 bool
	page *charmap.Charmap
}

// Lookup returns the encoding of a name such as "auto", "utf-8" or "cp866".
func Lookup(name string) (Encoding, error) {
	label := strings.ToLower(strings.TrimSpace(name))
	switch strings.NewReplacer("-", "", "_", "").Replace(label) {
	case "", "auto", "utf16": // the byte order is detected
		return Encoding{}, nil
	case "utf8":
		return Encoding{utf8: true}, nil
	case "utf16le":
		return Encoding{form: littleEndian}, nil
	case "utf16be":
		return Encoding{form: bigEndian}, nil
	}
	for _, spelling := range []string{label, strings.ReplaceAll(label, "-", "")} {
		found, _ := htmlindex.Get(spelling)
		if page, ok := found.(*charmap.Charmap); ok {
			return Encoding{page: page}, nil
		}
	}
	return Encoding{}, input.Unknown("encoding", name,
		[]string{"auto", "utf-8", "utf-16le", "utf-16be", "latin-1", "windows-1250", "windows-1251", "cp866", "koi8-r"})
}

// Reader decodes a stream.
type Reader struct {
	src    *bufio.Reader
	chosen Encoding
	form   form
	legacy *charmap.Charmap // the latest guess
	// page decodes the next detected bytes; nil stands for UTF-8.
	page     *charmap.Charmap
	detected int
	last     rune
	err      error
	assumed  []string
}

// NewReader returns a reader of src. A byte-order mark overrules the encoding.
func NewReader(src io.Reader, encoding Encoding) *Reader {
	r := &Reader{src: bufio.NewReaderSize(src, 2*window), chosen: encoding, form: encoding.form, legacy: encoding.page}
	if b := r.peek(4); len(b) == 4 && r.form == narrow {
		switch {
		case b[0] != 0 && b[1] == 0 && b[2] != 0 && b[3] == 0:
			r.form = littleEndian
		case b[0] == 0 && b[1] != 0 && b[2] == 0 && b[3] != 0:
			r.form = bigEndian
		}
	}
	return r
}

// Err returns the first error of the source, other than its end.
func (r *Reader) Err() error { return r.err }

// Assumed names the code pages that were guessed so far.
func (r *Reader) Assumed() []string { return r.assumed }

// Append appends at least one character as Next gives them, unless the text has ended.
func (r *Reader) Append(dst []rune) []rune {
	c, ok := r.Next()
	if !ok {
		return dst
	}
	dst = append(dst, c)
	if r.form != narrow || r.last == '\r' {
		return dst
	}
	ascii := r.peek(min(r.src.Buffered(), lineSpan))
	for i, b := range ascii {
		if b >= utf8.RuneSelf || b == '\r' {
			ascii = ascii[:i]
			break
		}
		dst = append(dst, rune(b))
	}
	_, _ = r.src.Discard(len(ascii))
	r.detected, r.last = r.detected-len(ascii), dst[len(dst)-1]
	return dst
}

// Next returns the next character, with every line end as \n and no byte-order marks.
func (r *Reader) Next() (c rune, ok bool) {
	for r.err == nil {
		b := r.peek(4)
		if len(b) == 0 {
			break
		}
		c, size := r.decode(b)
		_, _ = r.src.Discard(size)
		r.detected -= size
		previous := r.last
		r.last = c
		switch {
		case c == '\r':
			return '\n', true
		case c != bom && (c != '\n' || previous != '\r'):
			return c, true
		}
	}
	return 0, false
}

func (r *Reader) peek(n int) []byte {
	b, err := r.src.Peek(n)
	if err != nil && !errors.Is(err, io.EOF) && r.err == nil {
		r.err = err
	}
	return b
}

func (r *Reader) decode(b []byte) (c rune, size int) {
	if r.form == narrow && b[0] < utf8.RuneSelf {
		return rune(b[0]), 1
	}
	if form, size := markAt(b); size > 0 {
		r.form, r.detected = form, 0
		if size == 3 {
			r.chosen.page = nil
		}
		return bom, size
	}
	if r.form != narrow {
		if r.last == '\n' && len(b) == 4 && b[0] == '[' && isLetter(b[1]) && isLetter(b[2]) {
			r.form = narrow // a plain file was appended
			return '[', 1
		}
		return r.decodeWide(b)
	}
	if r.detected <= 0 {
		r.detectLine()
		b = r.peek(4)
	}
	if r.page != nil {
		return r.page.DecodeByte(b[0]), 1
	}
	return utf8.DecodeRune(b)
}

// markAt finds a byte-order mark. Those of UTF-16 are letters in Windows-1251,
// so they count only before a byte that no code page has in text.
func markAt(b []byte) (form, int) {
	wide := len(b) < 4 || min(b[2], b[3]) < '\t' || max(b[2], b[3]) == 0xff && min(b[2], b[3]) == 0xfe
	switch {
	case bytes.HasPrefix(b, []byte("\xef\xbb\xbf")):
		return narrow, 3
	case wide && bytes.HasPrefix(b, []byte("\xff\xfe")):
		return littleEndian, 2
	case wide && bytes.HasPrefix(b, []byte("\xfe\xff")):
		return bigEndian, 2
	}
	return narrow, 0
}

func (r *Reader) decodeWide(b []byte) (c rune, size int) {
	unit := func(i int) rune {
		if r.form == littleEndian {
			return rune(b[i]) | rune(b[i+1])<<8
		}
		return rune(b[i])<<8 | rune(b[i+1])
	}
	switch {
	case len(b) < 2:
		return ' ', 1
	case !utf16.IsSurrogate(unit(0)):
		return unit(0), 2
	case len(b) == 4 && utf16.DecodeRune(unit(0), unit(2)) != utf8.RuneError:
		return utf16.DecodeRune(unit(0), unit(2)), 4
	}
	return utf8.RuneError, 2
}

// detectLine picks the encoding of the rest of the line.
func (r *Reader) detectLine() {
	line := r.peek(lineSpan)
	if end := bytes.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	} else if len(line) == lineSpan {
		end = len(line) - 1
		for end > len(line)-utf8.UTFMax && !utf8.RuneStart(line[end]) {
			end--
		}
		line = line[:end]
	}
	r.detected, r.page = len(line), r.chosen.page
	if r.page != nil || r.chosen.utf8 || utf8.Valid(line) {
		return
	}
	if page, sure := guess(byte(min(r.last, 0x7f)), line); sure {
		r.legacy = page
	} else if r.legacy == nil {
		r.legacy, _ = guess(byte(min(r.last, 0x7f)), r.peek(window))
	}
	r.page = r.legacy
	if name := guessNames[r.page]; !slices.Contains(r.assumed, name) {
		r.assumed = append(r.assumed, name)
	}
}
