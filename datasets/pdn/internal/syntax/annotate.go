package syntax

import (
	"bufio"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/gry/gry/datasets/pdn/internal/charset"
)

// Note is what is added to a move.
type Note struct {
	// Mark is "?!", "?", "??" or empty.
	Mark    string
	Comment string
	// Variation is played in the move's place. VariationComment follows its first move.
	Variation        []string
	VariationComment string
}

// glyphs are the numeric annotation glyphs of the marks.
var glyphs = map[string]int{"?": 2, "??": 4, "?!": 6}

const (
	// noteOpen tells an Annotator's comments from all others.
	noteOpen      = "{gry: "
	noteComment   = `\{gry: [^{}]*\}`
	noteMoves     = `(?:[^{}()]|\{\[%huff \w+\]\})*`
	noteVariation = `\s\(` + noteMoves + noteComment + noteMoves + `\)`
)

var (
	// earlierNote has a note's glyph and variation as its groups. A line end before it may close a ; comment, and stays.
	earlierNote = regexp.MustCompile(` ?(?:(\$[246]\s)?` + noteComment + `(` + noteVariation + `)|` + noteComment + `)`)
	earlierMark = regexp.MustCompile(`(\d)\?[?!]?$`)
	// ownMark finds one among the notes that follow a move.
	ownMark = regexp.MustCompile(`^\s*[!?$]|\$\d+\s*$`)
)

// Annotator copies a file as UTF-8, and adds notes to the moves that a Parser found in it.
type Annotator struct {
	src          *charset.Reader
	dst          *bufio.Writer
	read, column int
}

// NewAnnotator returns an annotator of src, which it must read as the Parser did.
func NewAnnotator(dst io.Writer, src io.Reader, encoding charset.Encoding) *Annotator {
	return &Annotator{src: charset.NewReader(src, encoding), dst: bufio.NewWriter(dst)}
}

// Add gives move i of a game a note, after the file's own and instead of any
// that an Annotator gave it before. Calls follow the file's order.
func (a *Annotator) Add(moves []Move, i int, note Note) {
	a.copyTo(moves[i].end - len("1??"))
	tail := a.take(moves[i].end)
	tail, notes := withoutNote(tail, a.take(min(moves[i].notesEnd, a.read+MaxComment)))
	marked := strings.TrimRightFunc(tail, isDigit) == tail || ownMark.MatchString(notes)
	if !marked {
		tail += note.Mark
	}
	a.write(tail + notes)
	a.copyTo(moves[i].notesEnd)
	if marked && note.Mark != "" {
		a.put("$" + strconv.Itoa(glyphs[note.Mark]))
	}
	a.put(noteOpen + note.Comment + "}")
	for j, move := range note.Variation {
		text := spell(move, plyOf(moves, i)+j, j == 0)
		if j == 0 {
			text = "(" + text + " " + noteOpen + note.VariationComment + "}"
		}
		if j == len(note.Variation)-1 {
			text += ")"
		}
		a.put(text)
	}
}

// withoutNote takes what Add wrote out of the end of a move, and the notes after it.
func withoutNote(tail, notes string) (string, string) {
	// A note with a variation has a mark: its glyph, or else that on the move.
	if note := earlierNote.FindStringSubmatch(notes); note != nil && note[1] == "" && note[2] != "" {
		tail = earlierMark.ReplaceAllString(tail, "$1")
	}
	return tail, earlierNote.ReplaceAllString(notes, "")
}

// plyOf places move i by the numbers as they are written.
func plyOf(moves []Move, i int) int {
	switch number := moves[i].Number; {
	case number == 0:
		return i
	case i > 0 && moves[i-1].Number == number, i == 0 && len(moves) > 1 && moves[1].Number > number:
		return 2*number - 1
	default:
		return 2*number - 2
	}
}

// Close copies the rest, and returns the first error of reading or writing.
func (a *Annotator) Close() error {
	a.copyTo(math.MaxInt)
	if err := a.src.Err(); err != nil {
		return err
	}
	return a.dst.Flush()
}

func (a *Annotator) copyTo(end int) { a.readTo(end, a.writeRune) }

func (a *Annotator) take(end int) string {
	var text []rune
	a.readTo(end, func(c rune) { text = append(text, c) })
	return string(text)
}

func (a *Annotator) readTo(end int, use func(rune)) {
	for ; a.read < end; a.read++ {
		c, ok := a.src.Next()
		if !ok {
			return
		}
		use(c)
	}
}

// put starts a new line if text would not fit.
func (a *Annotator) put(text string) {
	switch {
	case a.column == 0:
	case a.column+len(text) >= lineWidth:
		a.writeRune('\n')
	default:
		a.writeRune(' ')
	}
	a.write(text)
}

func (a *Annotator) write(text string) {
	for _, c := range text {
		a.writeRune(c)
	}
}

func (a *Annotator) writeRune(c rune) {
	_, _ = a.dst.WriteRune(c) // Flush returns the error
	a.column++
	if c == '\n' {
		a.column = 0
	}
}
