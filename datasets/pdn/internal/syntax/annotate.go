package syntax

import (
	"bufio"
	"io"
	"math"
	"strconv"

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

// Annotator copies a file as UTF-8, and adds notes to the moves that a Parser found in it.
type Annotator struct {
	src          *charset.Reader
	dst          *bufio.Writer
	read, column int
	last         rune
}

// NewAnnotator returns an annotator of src, which it must read as the Parser did.
func NewAnnotator(dst io.Writer, src io.Reader, encoding charset.Encoding) *Annotator {
	return &Annotator{src: charset.NewReader(src, encoding), dst: bufio.NewWriter(dst)}
}

// Add gives move i of a game a note, after those that it has. Calls follow the file's order.
func (a *Annotator) Add(moves []Move, i int, note Note) {
	a.copyTo(moves[i].end)
	if isDigit(a.last) {
		a.write(note.Mark)
	} else if note.Mark != "" { // the move has a mark of its own
		a.put("$" + strconv.Itoa(glyphs[note.Mark]))
	}
	a.copyTo(moves[i].notesEnd)
	a.put("{" + note.Comment + "}")
	for j, move := range note.Variation {
		text := spell(move, plyOf(moves, i)+j, j == 0)
		if j == 0 {
			text = "(" + text + " {" + note.VariationComment + "}"
		}
		if j == len(note.Variation)-1 {
			text += ")"
		}
		a.put(text)
	}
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

func (a *Annotator) copyTo(end int) {
	for ; a.read < end; a.read++ {
		c, ok := a.src.Next()
		if !ok {
			return
		}
		a.writeRune(c)
	}
}

// put starts a new line if text would not fit.
func (a *Annotator) put(text string) {
	if a.column+len(text) >= lineWidth {
		a.writeRune('\n')
	} else {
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
	a.last = c
	a.column++
	if c == '\n' {
		a.column = 0
	}
}
