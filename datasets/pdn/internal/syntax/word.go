package syntax

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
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

func plain(c rune) rune { return unicode.ToLower(Latin(c)) }

// square returns the end of the square at i, or i if there is none.
func (l *lexer) square(i int) int {
	digits := i
	if c := plain(l.at(i)); c >= 'a' && c <= 'l' {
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

var draws = []string{"1/2-1/2", "1/2 - 1/2", "1/2–1/2", "1/2:1/2", "1/2", "½-½", "½ - ½", "½–½", "½:½", "½", "0.5-0.5", "0,5-0,5"}

// spelledScore returns the length of a result here that does not look like a move.
func (l *lexer) spelledScore() int {
	if n := len(l.score); n > 0 && l.at(0) == l.score[0] && l.has(0, string(l.score)) && !isDigit(l.at(n)) {
		return n
	}
	for _, draw := range draws {
		if l.has(0, draw) {
			return len([]rune(draw))
		}
	}
	return 0
}

// word reads a move, a move number, a result or any other run of characters.
func (l *lexer) word() token {
	if n := l.spelledScore(); n > 0 {
		return l.take(resultToken, n)
	}
	end, squares := l.path()
	if squares == 1 && isDigit(l.at(0)) && end <= MaxWord {
		if next := l.at(end); next == ')' || next == ':' || isDot(l.at(l.span(end, isBlank))) {
			t := l.take(numberToken, end)
			if next == ':' {
				l.skip(1)
			}
			return t
		}
	}
	if squares < 2 || unicode.IsLetter(l.at(end)) {
		end, squares = l.span(max(end, 1), inWord), 0
	}
	if end > MaxWord {
		return l.abandon("a move or word is longer than the limit of %d characters", MaxWord)
	}
	if squares == 0 {
		return classify(l.take(wordToken, end))
	}
	t := l.take(moveToken, end)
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
	// A star on a move marks it as forced.
	l.skip(l.span(0, func(c rune) bool { return strings.ContainsRune("!?*+#", c) }))
	return t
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

var (
	scoreForm = regexp.MustCompile(`^(\d*(?:\.\d+)?)(½?)[-+]?[-:](\d*(?:\.\d+)?)(½?)[-+]?$`)
	scoreText = strings.NewReplacer("1/2", "½", ",", ".", " ", "", "\u00a0", "")
	moveForm  = regexp.MustCompile(`^\d+ *[-:] *\d+$`)
)

// Score reads a result as the points of the side named first and of the other.
func Score(text string) (first, second float64, ok bool) {
	text = scoreText.Replace(strings.Map(plain, text))
	switch text {
	case "½", "=", "=-=", "draw", "drawn", "remise", "remis", "pari", "patta":
		return 1, 1, true
	case "+-", "+:-", "+--", "+/-":
		return 1, 0, true
	case "-+", "-:+", "--+", "-/+":
		return 0, 1, true
	}
	parts := scoreForm.FindStringSubmatch(text)
	if parts == nil || parts[1]+parts[2] == "" || parts[3]+parts[4] == "" {
		return 0, 0, false
	}
	points := func(number, half string) float64 {
		value, _ := strconv.ParseFloat(number, 64)
		if half != "" {
			value += 0.5
		}
		return value
	}
	return points(parts[1], parts[2]), points(parts[3], parts[4]), true
}
