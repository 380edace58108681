package syntax

import (
	"strings"
	"unicode"

	"github.com/gry/gry/internal/input"
)

// Latin returns the ASCII character that c is typed for in a square, a move or a FEN.
func Latin(c rune) rune {
	const lookAlikes, meant = "асеьхкАВСЕНХК×", "acebxkABCEHXKx"
	if c < 0x80 {
		return c
	}
	if isDash(c) {
		return '-'
	}
	for i, alike := range []rune(lookAlikes) {
		if c == alike {
			return rune(meant[i])
		}
	}
	if c == 'в' {
		return 'b'
	}
	return c
}

func plain(c rune) rune {
	if c < 'A' || c >= 'a' && c <= 'z' {
		return c
	}
	return unicode.ToLower(Latin(c))
}

// square returns the end of the square at i, or i if there is none.
func (l *lexer) square(i int) int {
	digits := i
	if isFile(plain(l.at(i))) {
		digits++
	}
	if end := l.span(digits, isDigit); end > digits {
		return end
	}
	return i
}

// path returns the end of the squares and separators that start here, and counts the squares.
func (l *lexer) path() (end, squares int) {
	end = l.square(0)
	if end == 0 {
		return 0, 0
	}
	for squares = 1; end <= MaxWord; squares++ {
		at := l.span(end, isSpace)
		separator := plain(l.at(at))
		from := l.span(at+1, isSpace)
		switch {
		case squares == 1 && !isDigit(l.at(0)) && l.square(end) > end: // c3d4
			from = end
		case separator == '-' && at > end && squares > 1, // a placeholder
			squares > 1 && from > at+1 && !isDigit(l.at(0)) && isDigit(l.at(from)),           // a win's mark, and the result
			separator == ':' && at == end && from > at+1 && squares == 1 && isDigit(l.at(0)), // a move number
			!strings.ContainsRune("-x:~", separator):
			return end, squares
		}
		to := l.square(from)
		if to == from || from > at+1 && isDigit(l.at(from)) && isDot(l.at(to)) {
			break
		}
		end = to
	}
	return end, squares
}

// shortPath is path for a move that leaves out some of its ranks, such as cd4 or e : c3.
func (l *lexer) shortPath() (end, squares int) {
	ranks := 0
	for at := 0; at <= MaxWord && isFile(plain(l.at(at))); {
		end = l.span(at+1, isDigit)
		squares++
		if end > at+1 {
			ranks++
		}
		sign := plain(l.at(end))
		if sign == 'x' || sign == ':' || sign == '-' && squares == 1 {
			at = end + 1
		} else if squares > 1 {
			break
		} else if sign == ' ' && strings.ContainsRune("-x:", plain(l.at(end+1))) && l.at(end+2) == ' ' {
			at = end + 3
		} else {
			at = end
		}
	}
	if squares < 2 || ranks == 0 || ranks == squares || !isDigit(l.at(end-1)) && unicode.IsLetter(l.at(end)) {
		return 0, 0
	}
	return end, squares
}

// plainWord is a shortcut for the commonest words, "12." and "32-28" before another
// move or number. It returns the length of one that text starts with, or 0.
func plainWord(text []rune) (kind, int) {
	square := func(i int) int {
		if i < len(text) && isFile(text[i]) {
			i++
		}
		if i+1 >= len(text) || text[i] < '1' || text[i] > '9' {
			return 0
		}
		if isDigit(text[i+1]) {
			return i + 2
		}
		return i + 1
	}
	from := square(0)
	if from == 0 || from == len(text) {
		return 0, 0
	}
	if text[from] == '.' && isDigit(text[0]) {
		return numberToken, from
	}
	to := square(from + 1)
	if sign := text[from]; sign != '-' && sign != 'x' && sign != ':' || to == 0 || to+1 >= len(text) ||
		text[to] != ' ' && text[to] != '\n' || !isDigit(text[to+1]) && !isFile(text[to+1]) {
		return 0, 0
	}
	return moveToken, to
}

func isFile(c rune) bool { return c >= 'a' && c <= 'l' }

// word reads a move, a move number, a result or any other run of characters.
func (l *lexer) word() token {
	if n := l.spelledScore(); n > 0 {
		return l.take(resultToken, n)
	}
	if k, n := plainWord(l.ahead[l.pos:]); n > 0 {
		return l.take(k, n)
	}
	end, squares := l.shortPath()
	if squares == 0 {
		end, squares = l.path()
	}
	if squares == 1 && isDigit(l.at(0)) && end <= MaxWord {
		if next := l.at(end); next == ')' || next == ':' || isDot(l.at(l.span(end, isBlank))) {
			t := l.take(numberToken, end)
			if next == ':' {
				l.skip(1)
			}
			return t
		}
	}
	glued := l.span(end, unicode.IsLetter)
	if squares < 2 || glued > end && !l.isRemark(end, glued) {
		end, squares = l.span(max(end, 1), inWord), 0
	}
	if end > MaxWord {
		return l.abandon("a move or word is longer than the limit of %d characters", MaxWord)
	}
	if squares == 0 {
		return classify(l.take(wordToken, end))
	}
	t := l.take(moveToken, end)
	l.skip(glued - end)
	t.text = strings.Map(func(c rune) rune {
		if isSpace(c) {
			return -1
		}
		return plain(c)
	}, t.text)
	if squares == 2 && hasZero(t.text) {
		t.kind = resultToken
		return t
	}
	// A star on a move marks it as forced, and the dash of +- is no placeholder.
	marks := l.span(0, func(c rune) bool { return strings.ContainsRune("!?*+#", c) })
	if marks > 0 && l.at(marks-1) == '+' && isDash(l.at(marks)) {
		marks++
	}
	l.skip(marks)
	return t
}

// isRemark reports whether the letters that follow a move at once are no slip in
// a square, but prose, or the x with which Russian books mark a win.
func (l *lexer) isRemark(from, to int) bool {
	switch {
	case isDigit(l.at(to)):
		return false
	case to == from+1:
		return plain(l.at(from)) == 'x'
	}
	l.doubt(l.line, "%s is read as %s and a remark", input.Quote(l.text(0, to)), input.Quote(l.text(0, from)))
	return true
}

func hasZero(move string) bool {
	first, second, ok := strings.Cut(strings.Replace(move, ":", "-", 1), "-")
	return ok && (first == "0" && isDigit(rune(second[0])) || second == "0" && isDigit(rune(first[0])))
}

func classify(t token) token {
	digits := strings.TrimRight(t.text, "!?")
	switch {
	case strings.TrimFunc(t.text, isDash) == "":
		t.kind = placeholder
	case digits == "" || strings.TrimFunc(digits, isDigit) != "":
	case len(digits) == 4: // 3228
		t.kind, t.text = moveToken, digits[:2]+"-"+digits[2:]
	default:
		t.kind = bareNumber
	}
	return t
}
