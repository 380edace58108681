package syntax

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/gry/gry/internal/input"
)

// numbering follows the move numbers, which show where moves are missing.
type numbering struct {
	number int // the last that was read
	// under counts the moves since number, and underBefore those of the number before.
	under, underBefore int
	lastMoved          int   // the number of the last move
	afterNumber        bool  // the last token was the number that was due
	remark             token // the word that stood right after number, if any
	remarkIsSecond     bool  // it followed a number with dots, as in 5... resigns
	// half is the first move that stood alone under its number, other than the game's first and last.
	half           Move
	paired, hopped bool // some number had two moves; some capture came hop by hop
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
	case number != d.number:
		passedOver := d.under == 0 && d.number == d.lastMoved+1 && number == d.number+1
		if passedOver && (len(d.Moves) > 0 || d.remark.text != "") {
			d.unknown += 2
		}
		d.closeNumber()
		d.number, d.under, d.underBefore = number, 0, d.under
	}
	d.afterNumber = number == d.lastMoved || number == d.lastMoved+1
	return true
}

// closeNumber doubts a remark that may stand in the place of a move.
func (d *draft) closeNumber() {
	if d.remark.text != "" && (d.under == 0 || d.under == 1 && (d.underBefore == 1 || d.remarkIsSecond)) {
		d.lexer.doubt(d.remark.line, "%s stands where move %d is due, and is read as a remark", input.Quote(d.remark.text), d.number)
	}
	d.remark = token{}
}

// doubtHalf doubts a number with one move, in a game that numbers its moves in pairs.
func (d *draft) doubtHalf() {
	if d.half.Number > 0 && d.paired && !d.hopped {
		d.lexer.doubt(d.half.Line, "move %d has only one side's move, so moves may be left out", d.half.Number)
	}
}

// addWord passes over prose. Within a game, a word may be a short or mistyped move.
func (d *draft) addWord(t token, numbered bool) bool {
	if len(d.header) == 0 && !d.inBody && d.Fault == nil {
		d.ignore(t.line)
		for d.lexer.at(0) != '\n' && d.lexer.at(0) != eof && d.lexer.at(0) != '[' && d.lexer.at(0) != '{' && !d.lexer.has(0, " 1. ") {
			d.lexer.skip(1)
		}
		return false
	}
	switch bare := bareWord(t.text); {
	case strings.ContainsFunc(t.text, unicode.IsDigit):
		d.inBody = true
		d.addMove(t)
	case numbered && inMoveLetters(t.text), d.takesAsShort(bare):
		t.text, d.inBody = bare, true
		d.addMove(t)
	case numbered, d.number > 0 && d.under == 1 && inMoveLetters(t.text):
		d.remark, d.remarkIsSecond = t, d.under == 1
	}
	return true
}

// inMoveLetters reports whether a word is two files, or files and separators.
// A capital first letter alone marks prose.
func inMoveLetters(word string) bool {
	bare, letters := bareWord(word), []rune(word)
	return len(bare) > 1 && strings.Trim(bare, "abcdefghijklx-:") == "" && (len(bare) == 2 || strings.ContainsAny(bare, "x-:")) &&
		(!unicode.IsUpper(letters[0]) || !unicode.IsLower(letters[1]))
}

// filesOnly matches a move without ranks: cd or e:c.
var filesOnly = regexp.MustCompile(`^[a-l][-x:]?[a-l]([x:][a-l])*$`)

// bareWord spells a word as a move would be, without the marks after it.
func bareWord(text string) string { return strings.TrimRight(strings.Map(plain, text), "!?*+#.,;") }

// takesAsShort reports whether a word without digits, such as fe, is a move where no number says so.
func (d *draft) takesAsShort(word string) bool {
	last := len(d.Moves) - 1
	if !filesOnly.MatchString(word) || !d.short && !unlikeProse(word) {
		return false
	}
	next := d.peek()
	nextIsShort := next.kind == wordToken && filesOnly.MatchString(bareWord(next.text))
	switch {
	case last < 0:
		return nextIsShort
	case !d.short && len(word) == 2 && !nextIsShort && (next.kind == wordToken || next.kind == moveToken && d.number > 0):
		return false // prose, such as "de" before a name
	}
	return !isDigit(rune(d.Moves[last].Text[0])) && (d.number == 0 || d.under < 2)
}

// unlikeProse reports whether a word of files has a separator, or the adjacent files of a man's move.
func unlikeProse(word string) bool {
	return len(word) > 2 || word[0] == word[1]+1 || word[1] == word[0]+1
}

func (d *draft) addMove(t token) {
	last := len(d.Moves) - 1
	if last < 0 && d.unknown == 1 { // the other side starts
		d.unknown = 0
	}
	if d.lastMoved > 0 && d.number != d.lastMoved && d.number != d.lastMoved+1 {
		d.lexer.doubt(t.line, "the move numbers jump from %d to %d", d.lastMoved, d.number)
	}
	if d.under == 0 && d.underBefore == 1 && last > 0 && d.half.Number == 0 {
		d.half = d.Moves[last]
	}
	d.lastMoved = d.number
	d.under++
	d.paired = d.paired || d.under == 2
	d.short = d.short || len(t.text) > 1 && !isDigit(rune(t.text[0])) && !isDigit(rune(t.text[1]))
	switch {
	case d.Fault != nil:
	case d.unknown > 0:
		d.fail(t, "moves are left out before %s", input.Quote(t.text))
	case len(d.Moves) == MaxMoves:
		d.fail(t, "the game has more than the limit of %d moves", MaxMoves)
	case !d.fits(t):
	case last >= 0 && continues(d.Moves[last].Text, t.text):
		m := &d.Moves[last]
		m.Text += t.text[strings.IndexFunc(t.text, isCaptureSign):]
		m.end, m.notesEnd, d.hopped = t.end, 0, true
	default:
		d.Moves = append(d.Moves, Move{Text: t.text, Line: t.line, Number: d.number, end: t.end})
	}
}

func isCaptureSign(c rune) bool { return c == 'x' || c == ':' }

// continues reports whether hop goes on with a capture. No move of the opponent
// can start on the square where that has just landed.
func continues(capture, hop string) bool {
	from := strings.IndexFunc(hop, isCaptureSign)
	if from <= 0 || !isDigit(rune(hop[from-1])) || len(capture) > MaxWord {
		return false
	}
	to := strings.LastIndexFunc(capture, isCaptureSign)
	if to < 0 || strings.TrimLeft(capture[to+1:], "0") != strings.TrimLeft(hop[:from], "0") {
		return false
	}
	first, second, isScore := Score(hop)
	return !isScore || first+second != 10
}
