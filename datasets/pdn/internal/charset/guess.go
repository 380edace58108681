package charset

import (
	"strings"

	"golang.org/x/text/encoding/charmap"
)

// sureLead is the lead in votes at which one line outweighs the lines before it.
const sureLead = 3

// guessNames holds the names by which [Lookup] knows the code pages that may be guessed.
var guessNames = map[*charmap.Charmap]string{charmap.Windows1252: "windows-1252", charmap.Windows1251: "windows-1251", charmap.CodePage866: "cp866"}

func isLetter(b byte) bool          { return b|0x20 >= 'a' && b|0x20 <= 'z' }
func isDigit(b byte) bool           { return b >= '0' && b <= '9' }
func oneOf(b byte, set string) bool { return strings.IndexByte(set, b) >= 0 }

// guess picks a code page for text, which follows the byte first. Western
// accents stand among ASCII letters, and Cyrillic letters among each other.
func guess(first byte, text []byte) (page *charmap.Charmap, sure bool) {
	at := func(i int) byte {
		switch {
		case i < 0:
			return first
		case i < len(text):
			return text[i]
		}
		return ' '
	}
	var western, windows, dos int
	for i, b := range text {
		before, after := at(i-1), at(i+1)
		if b < 0x80 {
			continue
		}
		inSquare := isDigit(after) && (oneOf(before, "-:x") || oneOf(at(i+2), "-:x\xe5\xf5") && at(i+3) >= 'A')
		betweenSquares := isDigit(before) && (isDigit(after) || isDigit(at(i+2)))
		switch {
		case inSquare && oneOf(b, "\xe0\xf1\xe5"), betweenSquares && b == 0xf5: // look-alikes of a, c, e and x
			windows++
		case inSquare && oneOf(b, "\xa0\xe1\xa5"), betweenSquares && b == 0xe5:
			dos++
		case isLetter(before) || isLetter(after):
			western += sureLead
		case before >= 0x80 && before != b || after >= 0x80 && after != b:
			if b >= 0xc0 || b == 0xa8 || b == 0xb8 {
				windows++
			}
			if b < 0xb0 || b >= 0xe0 && b <= 0xf1 {
				dos++
			}
		}
	}
	switch {
	case western >= max(windows, dos):
		return charmap.Windows1252, western >= sureLead && max(windows, dos) == 0
	case windows >= dos:
		return charmap.Windows1251, windows-max(dos, western) >= sureLead
	}
	return charmap.CodePage866, dos-max(windows, western) >= sureLead
}
