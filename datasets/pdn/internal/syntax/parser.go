package syntax

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gry/gry/datasets/pdn/internal/charset"
	"github.com/gry/gry/internal/input"
)

// Parser streams the games of a file.
type Parser struct {
	lexer   lexer
	pending []token // read, but left for the next game
	spare   []token // the last game's header, for its memory
	// Ignored is the first line of text that was outside every game, or 0.
	Ignored int
}

// NewParser returns a parser of src.
func NewParser(src io.Reader, encoding charset.Encoding) *Parser {
	return &Parser{lexer: lexer{src: charset.NewReader(src, encoding), line: 1}}
}

// Err returns the error that ended reading early, if any.
func (p *Parser) Err() error { return p.lexer.src.Err() }

// Assumed names the code pages that were guessed so far.
func (p *Parser) Assumed() []string { return p.lexer.src.Assumed() }

// Next returns the next game, or nil after the last.
func (p *Parser) Next() *Game {
	for {
		d := draft{Parser: p, header: p.spare[:0]}
		p.lexer.score, p.lexer.exported, p.lexer.doubts = nil, false, nil
		t := p.token()
		if t.kind == endOfFile {
			return nil
		}
		for d.Line = t.line; d.add(t); {
			t = p.token()
		}
		p.spare = d.header
		if p.Err() != nil {
			return nil
		}
		d.closeNumber()
		prose := d.number > 0 && len(p.lexer.doubts) > 0 // a numbered list
		if d.hasTags() || len(d.Moves) > 0 || d.SetUp != "" || d.Fault != nil || d.number > 0 && d.Ending != "" && !prose {
			return d.finish()
		}
		if len(d.header) > 0 || prose {
			p.ignore(d.Line)
		}
	}
}

func (p *Parser) ignore(line int) {
	if p.Ignored == 0 {
		p.Ignored = line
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

func (p *Parser) peek() token {
	if len(p.pending) == 0 {
		p.pending = append(p.pending, p.lexer.next())
	}
	return p.pending[0]
}

func (p *Parser) putBack(tokens ...token) { p.pending = slices.Concat(tokens, p.pending) }

// draft is a game being read.
type draft struct {
	*Parser
	Game
	numbering
	header []token
	// firsts holds the index in header of each key that has a meaning.
	firsts  []int
	gap     int // tags before the last empty line
	inBody  bool
	result  string // the Result tag
	unknown int    // placeholders so far
	short   bool   // a move has left out a rank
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
	numbered := d.afterNumber
	d.afterNumber = false
	switch t.kind {
	case endOfFile:
		return false
	case tagToken:
		return d.addTag(t)
	case wordToken:
		return d.addWord(t, numbered)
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
	t := d.peek()
	number, _ := strconv.Atoi(t.text)
	return t.kind == endOfFile || t.kind == tagToken || t.kind == wordToken || t.kind == numberToken && number == 1
}

func (d *draft) finish() *Game {
	d.readTags()
	d.doubtHalf()
	d.Doubts = d.lexer.doubts
	if len(d.Moves) == 0 && d.SetUp == "" && d.HeaderDoubt.Text == "" && !d.tellsOfAGame() {
		d.HeaderDoubt = Doubt{d.Line, "these tags name no player or position and have no moves, but are read as a game"}
	}
	return &d.Game
}
