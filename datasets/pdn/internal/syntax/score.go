package syntax

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

const partPoints = `([012][.,]\d+|([01] ?)?([¼½¾]|1/2|[13]/4))`

var (
	scoreForm = regexp.MustCompile(`^(\d*(?:\.\d+)?)([¼½¾]?)[-+]?[-:](\d*(?:\.\d+)?)([¼½¾]?)[-+]?$`)
	scoreText = strings.NewReplacer("1/2", "½", "1/4", "¼", "3/4", "¾", ",", ".", " ", "", "\u00a0", "")
	fractions = map[string]float64{"¼": 0.25, "½": 0.5, "¾": 0.75}
	moveForm  = regexp.MustCompile(`^\d+ *[-:] *\d+$`)
	// fractionForm matches the start of a text that holds a score with fractions or decimals, or a plus draw.
	fractionForm = regexp.MustCompile(`^(` + partPoints + ` ?[-–:] ?` + partPoints + `|1[-+] ?[-–] ?1[-+]|1/2|½)`)
)

// Score reads a result as the points of the side named first and of the other.
func Score(text string) (first, second float64, ok bool) {
	if text == "" || text == "*" {
		return 0, 0, false
	}
	if len(text) == 3 && isDigit(rune(text[0])) && text[1] == '-' && isDigit(rune(text[2])) {
		return float64(text[0] - '0'), float64(text[2] - '0'), true
	}
	text = scoreText.Replace(strings.Map(plain, text))
	switch text {
	case "½-½", "½", "=", "=-=", "draw", "drawn", "remise", "remis", "pari", "patta":
		return 1, 1, true
	case "+-", "+:-", "+--", "+/-":
		return 1, 0, true
	case "-+", "-:+", "--+", "-/+":
		return 0, 1, true
	}
	if strings.HasPrefix(text, "-0.") { // as the standard lists the scores of Goes
		text = text[1:]
	}
	parts := scoreForm.FindStringSubmatch(text)
	if parts == nil || parts[1]+parts[2] == "" || parts[3]+parts[4] == "" {
		return 0, 0, false
	}
	points := func(number, fraction string) float64 {
		value, _ := strconv.ParseFloat(number, 64)
		return value + fractions[fraction]
	}
	first, second = points(parts[1], parts[2]), points(parts[3], parts[4])
	return first, second, first*second > 0 || first+second == 0 || first+second >= 1 // half a point wins nothing
}

// UsualTotal reports whether the scores share out one point or two.
func UsualTotal(first, second float64) bool {
	total := math.Round(100 * (first + second))
	return total == 100 || total == 200
}

// spelledScore returns the length of a result here that does not look like a move.
func (l *lexer) spelledScore() int {
	if n := len(l.score); n > 0 && l.at(0) == l.score[0] && l.has(0, string(l.score)) && !isDigit(l.at(n)) {
		return n
	}
	switch c, next := l.at(0), l.at(1); {
	case c >= '¼' && c <= '¾', next == '/':
	case c < '0' || c > '2', isDigit(next), next == '.' && !isDigit(l.at(2)):
		return 0
	}
	score := fractionForm.FindString(l.peek(maxPeek))
	if first, second, ok := Score(score); !ok || !UsualTotal(first, second) {
		return 0
	}
	return utf8.RuneCountInString(score)
}
