package syntax

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gry/gry/datasets/pdn/internal/charset"
	"github.com/gry/gry/internal/input"
)

type kind uint8

const (
	endOfFile kind = iota
	tagToken
	moveToken
	numberToken
	bareNumber // digits with no dot: a move number, or half a move
	resultToken
	placeholder
	huffToken
	commentToken // Book, or a Search
	setupToken
	wordToken
	faultToken
)

type token struct {
	kind      kind
	key, text string
	line      int
	afterGap  bool // an empty line stands before it
	loose     bool // a tag with no quotes, or no end
	malformed bool // a tag whose text may hold more than its value
	// These count the file's characters to the end of the comments and variations before it, and to its own end.
	notesEnd, end int
}

const (
	eof       = -1
	maxPeek   = 24 // characters, enough for any score
	maxDoubts = 20 // in one game
)

const (
	anyNumber = `\d+ ?[.)…]+\s*`
	anyMove   = `\d\d? ?[-x:] ?\d\d?|[a-l]\d*( ?[-x:] ?)?[a-l]\d+|[a-l]\d*[x:][a-l]`
)

var (
	// movesInComment matches where a semicolon may be meant to stand between moves.
	movesInComment = regexp.MustCompile(`^;\s*((` + anyNumber + `)?(` + anyMove + `)|` + anyNumber + `(\d{4}|[a-l]\d*-?[a-l]))\b`)
	innerTag       = regexp.MustCompile(`\[\w+\s+"`)
)

// lexer cuts text into tokens, and drops comments, variations and marks.
type lexer struct {
	src   *charset.Reader
	ahead []rune
	pos   int // in ahead
	line  int
	read  int // characters skipped so far
	// score is the game's Result tag, which may stand again after the moves in any spelling.
	score []rune
	// exported says that the game has a GryGame tag, so its comments may be those of Append.
	exported bool
	doubts   []Doubt // about the present game
}

// at returns the character i places ahead.
func (l *lexer) at(i int) rune {
	if l.pos+i < len(l.ahead) {
		return l.ahead[l.pos+i]
	}
	return l.readTo(i)
}

func (l *lexer) readTo(i int) rune {
	if 2*l.pos >= len(l.ahead) {
		l.ahead, l.pos = l.ahead[:copy(l.ahead, l.ahead[l.pos:])], 0
	}
	for l.pos+i >= len(l.ahead) {
		before := len(l.ahead)
		l.ahead = l.src.Append(l.ahead)
		if len(l.ahead) == before {
			return eof
		}
	}
	return l.ahead[l.pos+i]
}

// skip passes n characters, which at has seen.
func (l *lexer) skip(n int) {
	for _, c := range l.ahead[l.pos : l.pos+n] {
		if c == '\n' {
			l.line++
		}
	}
	l.pos += n
	l.read += n
}

func (l *lexer) text(from, to int) string {
	var buffer [64]byte // a conversion would encode each character twice
	text := buffer[:0]
	for _, c := range l.ahead[l.pos+from : l.pos+to] {
		text = utf8.AppendRune(text, c)
	}
	return string(text)
}

// peek returns up to n characters of the present line.
func (l *lexer) peek(n int) string {
	end := 0
	for end < n && l.at(end) != eof && l.at(end) != '\n' {
		end++
	}
	return l.text(0, end)
}

func (l *lexer) doubt(line int, format string, args ...any) {
	if len(l.doubts) < maxDoubts {
		l.doubts = append(l.doubts, Doubt{line, fmt.Sprintf(format, args...)})
	}
}

func (l *lexer) take(k kind, n int) token {
	t := token{kind: k, text: l.text(0, n)}
	l.skip(n)
	return t
}

// span returns the end of the run from i on of characters that fit, at most a word's length away.
func (l *lexer) span(i int, fits func(rune) bool) int {
	for end := i + MaxWord; i <= end && l.at(i) != eof && fits(l.at(i)); {
		i++
	}
	return i
}

func (l *lexer) has(i int, text string) bool {
	for _, c := range text {
		if l.at(i) != c {
			return false
		}
		i++
	}
	return true
}

func isSpace(c rune) bool { return c >= 0 && c <= ' ' || c > '~' && isWideSpace(c) }

func isWideSpace(c rune) bool { return unicode.IsSpace(c) || c == '\u200b' }

func isBlank(c rune) bool { return c != '\n' && isSpace(c) }
func isDigit(c rune) bool { return c >= '0' && c <= '9' }
func isDot(c rune) bool   { return c == '.' || c == '…' }
func isDash(c rune) bool  { return c == '-' || c == '−' || c >= '‐' && c <= '—' }
func inWord(c rune) bool  { return !isSpace(c) && !strings.ContainsRune("[]{}()", c) }
func inKey(c rune) bool   { return unicode.IsLetter(c) || isDigit(c) || c == '_' || c == '-' }

func fault(format string, args ...any) token {
	return token{kind: faultToken, text: fmt.Sprintf(format, args...)}
}

func (l *lexer) skipLine() {
	for l.at(0) != '\n' && l.at(0) != eof {
		l.skip(1)
	}
}

// tagLineAt reports whether a line ends at i, and the next starts with a tag.
func (l *lexer) tagLineAt(i int) bool {
	if l.at(i) != '\n' {
		return false
	}
	i = l.span(i+1, isBlank)
	if l.at(i) != '[' || !unicode.IsLetter(l.at(i+1)) {
		return false
	}
	return l.at(l.span(l.span(i+1, inKey), isBlank)) == '"'
}

// tagAt reports whether a tag opens at i.
func (l *lexer) tagAt(i int) bool {
	return l.at(i) == '[' && unicode.IsLetter(l.at(l.span(i+1, isBlank)))
}

// abandon skips to the next line of tags.
func (l *lexer) abandon(format string, args ...any) token {
	for l.at(0) != eof && !l.tagLineAt(0) {
		l.skip(1)
	}
	return fault(format, args...)
}

func (l *lexer) next() token {
	for notesEnd := l.read; ; {
		start := l.line
		for isSpace(l.at(0)) {
			l.skip(1)
		}
		line, first := l.line, l.at(0)
		if t, ok := l.scan(); ok {
			t.line, t.afterGap, t.notesEnd, t.end = line, line-start > 1, notesEnd, l.read
			return t
		}
		if strings.ContainsRune("{($!?", first) {
			notesEnd = l.read
		}
	}
}

// scan reads one item, and reports whether it is a token.
func (l *lexer) scan() (token, bool) {
	switch c := l.at(0); {
	case c == eof:
		return token{}, true
	case isDigit(c) || isFile(c):
		return l.word(), true
	case l.tagAt(0):
		return l.tag(), true
	case c == '[':
		end := l.span(1, func(c rune) bool { return c != ']' && c != '\n' })
		if text := l.text(1, end); l.at(end) != ']' && strings.ContainsFunc(text, isDigit) || strings.Contains(text, "[") {
			l.doubt(l.line, "%s follows a [ that is never closed, and is read as a remark", input.Quote(text))
		}
		l.skip(end)
	case c == '{':
		return l.comment()
	case c == '(':
		return l.variation()
	case c == '%' || c == ';':
		if movesInComment.MatchString(strings.Map(plain, l.peek(maxPeek))) {
			l.doubt(l.line, "the moves after ; are read as a comment, up to the line's end")
		}
		l.skipLine()
	case c == '$':
		l.skip(l.span(1, isDigit))
	case c == '*':
		return l.take(resultToken, 1), true
	case c == '/' && l.has(l.span(1, isBlank), "FEN"):
		t := l.take(setupToken, l.span(1, func(c rune) bool { return c != '/' && c != '\n' }))
		_, t.text, _ = strings.Cut(t.text, "FEN")
		return t, true
	case isDot(c) || strings.ContainsRune(`]})!?,/"`, c):
		l.skip(1)
	default:
		return l.word(), true
	}
	return token{}, false
}

// comment reads from an opening brace. Braces nest if they balance within the
// game; otherwise the first closing one ends the comment, as the standard has it.
func (l *lexer) comment() (token, bool) {
	depth, firstClose, tagLine := 0, 0, 0
	for i := 0; ; i++ {
		c := l.at(i)
		if tagLine == 0 && l.tagLineAt(i) {
			tagLine = i
		}
		lost := c == eof || i > MaxComment || c == '{' && tagLine > 0
		switch {
		case firstClose > 0 && (lost || tagLine > 0):
			l.skip(firstClose + 1)
			return token{}, false
		case i > MaxComment && tagLine == 0:
			return l.abandon("a comment is longer than the limit of %d characters", MaxComment), true
		case lost:
			return l.abandon("a comment is never closed"), true
		case c == '{':
			depth++
			if depth > MaxDepth {
				return l.abandon("comments nest deeper than the limit of %d", MaxDepth), true
			}
		case c == '}':
			depth--
			if depth == 0 || tagLine > 0 {
				return l.closeComment(i)
			}
			if firstClose == 0 {
				firstClose = i
			}
		}
	}
}

func (l *lexer) closeComment(end int) (t token, ok bool) {
	if end < MaxWord && l.has(0, huffOpen) {
		t = token{kind: huffToken, text: strings.Trim(l.text(len(huffOpen), end), "] \n")}
	} else if l.exported {
		if text := l.text(1, end); text == Book || searchForm.MatchString(text) {
			t = token{kind: commentToken, text: text}
		}
	}
	l.skip(end + 1)
	return t, t.kind != endOfFile
}

func (l *lexer) variation() (token, bool) {
	for depth := 0; ; {
		switch c := l.at(0); {
		case c == eof || l.tagLineAt(0):
			return fault("a variation is never closed"), true
		case c == '{':
			if t, _ := l.comment(); t.kind == faultToken {
				return t, true
			}
			continue
		case c == '\n' && l.at(1) == '%':
			l.skip(1)
			l.skipLine()
			continue
		case c == '(':
			depth++
			if depth > MaxDepth {
				return l.abandon("variations nest deeper than the limit of %d", MaxDepth), true
			}
		case c == ')':
			depth--
		}
		l.skip(1)
		if depth == 0 {
			return token{}, false
		}
	}
}

// tag reads from an opening bracket. The token's text still has its escapes.
func (l *lexer) tag() token {
	from := l.span(1, isBlank)
	to := l.span(from, inKey)
	key := l.text(from, to)
	open := l.span(to, func(c rune) bool { return isBlank(c) || c == '=' || c == ':' })
	if l.at(open) == '\n' && l.at(l.span(open, isSpace)) == '"' {
		open = l.span(open, isSpace)
	}
	quoted, loose := l.at(open) == '"', 0
	for i := open; i <= open+MaxTag && to-from <= MaxWord; i++ {
		switch c := l.at(i); {
		case c == '\\' && quoted && (l.at(i+1) == '"' || l.at(i+1) == '\\'):
			i++
		case c == '"' && quoted && i > open:
			if end := l.span(i+1, isBlank); l.at(end) == ']' {
				t := token{kind: tagToken, key: key, text: l.text(open+1, i)}
				t.malformed = loose > 0 && innerTag.MatchString(t.text)
				l.skip(end + 1)
				return t
			}
			loose = i + 1
		case c == ']' && quoted:
			loose = i + 1
		case c == ']' || c == eof || c == '\n' && (!quoted || loose > 0 || l.tagLineAt(i) || l.at(i+1) == '\n'):
			closed := loose > 0 || c == ']'
			if loose == 0 {
				loose = i
			}
			t := token{kind: tagToken, key: key, loose: true, text: strings.Trim(l.text(open, loose), "\"'“”„«»‘’] \t")}
			t.malformed = !closed || strings.ContainsAny(t.text, "[\"\n")
			l.skip(loose)
			return t
		}
	}
	l.skipLine()
	return fault("a tag is longer than the limit of %d characters, or its name than %d", MaxTag, MaxWord)
}
