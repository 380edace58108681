package syntax

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/datasets/pdn/internal/charset"
	"github.com/gry/gry/internal/input"
)

// Parser streams the games of a file.
type Parser struct {
	lexer   lexer
	pending []token // read, but left for the next game
	// Ignored is the first line of text that was outside every game, or 0.
	Ignored int
}

// NewParser returns a parser of src.
func NewParser(src io.Reader, encoding charset.Encoding) *Parser {
	return &Parser{lexer: lexer{src: charset.NewReader(src, encoding), line: 1}}
}

// Err returns the error that ended reading early, if any.
func (p *Parser) Err() error { return p.lexer.src.Err() }

// Next returns the next game, or nil after the last.
func (p *Parser) Next() *Game {
	for {
		d := draft{Parser: p}
		p.lexer.score, p.lexer.exported = nil, false
		t := p.token()
		if t.kind == endOfFile {
			return nil
		}
		for d.Line = t.line; d.add(t); {
			t = p.token()
		}
		if p.Err() != nil {
			return nil
		}
		if len(d.header) > 0 || len(d.Moves) > 0 || d.SetUp != "" || d.Fault != nil || d.number > 0 && d.Ending != "" {
			return d.finish()
		}
	}
}

func (p *Parser) token() token {
	if len(p.pending) == 0 {
		return p.lexer.next()
	}
	t := p.pending[0]
	p.pending = p.pending[1:]
	return t
}

func (p *Parser) putBack(tokens ...token) { p.pending = slices.Concat(tokens, p.pending) }

// draft is a game being read.
type draft struct {
	*Parser
	Game
	header  []token
	gap     int // tags before the last empty line
	inBody  bool
	result  string // the Result tag
	number  int    // the last move number
	unknown int    // placeholders so far
	bytes   int
}

func (d *draft) fail(t token, format string, args ...any) {
	if d.Fault == nil {
		d.Fault = &Fault{Move{Line: t.line}, input.Errorf(format, args...)}
	}
}

// fits counts a token against the limit on a game's size.
func (d *draft) fits(t token) bool {
	d.bytes += len(t.key) + len(t.text)
	if d.bytes > MaxBytes {
		d.fail(t, "the game's tags and moves are over the limit of %d MiB", MaxBytes>>20)
	}
	return d.bytes <= MaxBytes
}

// add takes a token, and reports whether the game goes on.
func (d *draft) add(t token) bool {
	if last := len(d.Moves) - 1; last >= 0 && d.Moves[last].notesEnd == 0 && t.kind != commentToken && t.kind != huffToken {
		d.Moves[last].notesEnd = t.notesEnd
	}
	switch t.kind {
	case endOfFile:
		return false
	case tagToken:
		return d.addTag(t)
	case wordToken:
		return d.addWord(t)
	case commentToken:
		if last := len(d.Moves) - 1; last >= 0 && d.fits(t) {
			d.Moves[last].Comment = t.text
		}
		return true
	case faultToken:
		d.fail(t, "%s", t.text)
		d.inBody = d.inBody || !strings.HasPrefix(t.text, "a tag")
		return true
	}
	d.inBody = true
	switch t.kind {
	case resultToken:
		d.Ending = t.text
		return false
	case numberToken, bareNumber:
		return d.addNumber(t)
	case moveToken:
		if (t.text == "1-1" || t.text == "1:1" || t.text == d.result) && d.endsHere() {
			d.Ending = t.text
			return false
		}
		d.addMove(t)
	case placeholder:
		d.unknown++
	case huffToken:
		if last := len(d.Moves) - 1; last >= 0 && !strings.Contains(d.Moves[last].Text, huffMark) && d.fits(t) {
			d.Moves[last].Text += huffMark + t.text
		}
	case setupToken:
		d.SetUp = strings.Trim(t.text, "\" \t")
		if len(d.Moves) > 0 {
			d.fail(t, "a position is set up in the middle of the game")
		}
	}
	return true
}

// endsHere reports whether nothing of this game follows, so that a text like a move may be its result.
func (d *draft) endsHere() bool {
	t := d.token()
	d.putBack(t)
	number, _ := strconv.Atoi(t.text)
	return t.kind == endOfFile || t.kind == tagToken || t.kind == wordToken || t.kind == numberToken && number == 1
}

func (d *draft) addTag(t token) bool {
	if d.inBody {
		d.putBack(t)
		return false
	}
	if t.afterGap {
		d.gap = len(d.header)
	}
	if start := d.nextHeader(t); start > 0 {
		d.putBack(slices.Concat(d.header[start:], []token{t})...)
		d.header = d.header[:start]
		return false
	}
	if len(d.header) == MaxTags {
		d.fail(t, "the game has more than the limit of %d tags", MaxTags)
	} else if d.fits(t) {
		d.header = append(d.header, t)
	}
	d.lexer.exported = d.lexer.exported || t.key == GryGame
	if Meaning(t.key) == Result && len(t.text) < 32 {
		d.result = strings.ReplaceAll(t.text, " ", "")
		if _, _, ok := Score(t.text); ok && !moveForm.MatchString(strings.TrimSpace(t.text)) {
			d.lexer.score = []rune(strings.TrimSpace(t.text))
		}
	}
	return true
}

// nextHeader finds where the tags of the next game begin, if t repeats a tag of
// a game that has no moves. It returns 0 if t belongs to this game.
func (d *draft) nextHeader(t token) int {
	same := func(other token) bool { return strings.EqualFold(other.key, t.key) }
	switch {
	case Meaning(t.key) == "":
		return 0
	case slices.ContainsFunc(d.header[:d.gap], same):
		return d.gap
	case len(d.header) > 1 && same(d.header[0]) && !same(d.header[len(d.header)-1]):
		return len(d.header)
	}
	return 0
}

// addWord passes over prose. Within a game, a word with a digit may be a mistyped move.
func (d *draft) addWord(t token) bool {
	if len(d.header) == 0 && !d.inBody && d.Fault == nil {
		if d.Ignored == 0 {
			d.Ignored = t.line
		}
		for d.lexer.at(0) != '\n' && d.lexer.at(0) != eof && d.lexer.at(0) != '[' && d.lexer.at(0) != '{' && !d.lexer.has(0, " 1. ") {
			d.lexer.skip(1)
		}
		return false
	}
	if strings.ContainsFunc(t.text, isDigit) {
		d.inBody = true
		d.addMove(t)
	}
	return true
}

func (d *draft) addNumber(t token) bool {
	number, _ := strconv.Atoi(t.text)
	switch {
	case t.kind == bareNumber && number != d.number+1:
		d.addMove(t)
		return true
	case number == 1 && d.number > 1 && len(d.header) == 0:
		d.putBack(t)
		return false
	}
	d.number = number
	return true
}

func (d *draft) addMove(t token) {
	if len(d.Moves) == 0 && d.unknown == 1 { // the other side starts
		d.unknown = 0
	}
	switch {
	case d.Fault != nil:
	case d.unknown > 0:
		d.fail(t, "moves are left out before %s", input.Quote(t.text))
	case len(d.Moves) == MaxMoves:
		d.fail(t, "the game has more than the limit of %d moves", MaxMoves)
	case d.fits(t):
		d.Moves = append(d.Moves, Move{Text: t.text, Line: t.line, Number: d.number, end: t.end})
	}
}

var unescape = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

func (d *draft) finish() *Game {
	// Only in an export does \n stand for a line end, and not for a folder's name.
	exported := slices.ContainsFunc(d.header, func(t token) bool { return t.key == GryGame })
	for _, t := range d.header {
		value, err := strconv.Unquote(`"` + t.text + `"`)
		if !exported || err != nil {
			value = strings.TrimSpace(unescape.Replace(t.text))
		}
		d.Tags = append(d.Tags, datasets.Tag{Key: t.key, Value: value})
	}
	return &d.Game
}
