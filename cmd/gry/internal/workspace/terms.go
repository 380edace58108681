package workspace

import (
	"bytes"
	"cmp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/gry/gry/internal/input"
)

const (
	maxTerms = 16
	// round and the number after it are one term, which finds a Round tag.
	round = "round"
)

// term is a folded word or phrase of a search.
type term []byte

type terms []term

// parseTerms splits a search at spaces and commas, except between double quotes.
func parseTerms(search string) (all terms, _ error) {
	for i, part := range strings.Split(string(appendFolded(nil, search)), `"`) {
		words := strings.FieldsFunc(part, func(r rune) bool { return r == ' ' || r == ',' })
		if quoted := i%2 == 1; quoted && len(words) > 0 {
			words = []string{strings.TrimSpace(part)}
		}
		for _, word := range words {
			if last := len(all) - 1; last >= 0 && string(all[last]) == round && isDigit(word[0]) {
				all[last] = term(round + " " + strings.TrimLeft(word, "0"))
			} else {
				all = append(all, term(word))
			}
		}
	}
	if len(all) > maxTerms {
		return nil, input.Errorf("a search has at most %d words", maxTerms)
	}
	return all, nil
}

func (all terms) allIn(text []byte) bool {
	for _, t := range all {
		if !t.in(text) {
			return false
		}
	}
	return true
}

// in finds a term anywhere but in the middle of a number, so that depth=1 is not in depth=12.
func (t term) in(text []byte) bool {
	splitsNumber := func(at int) bool { return at > 0 && at < len(text) && isDigit(text[at-1]) && isDigit(text[at]) }
	for at := 0; ; at++ {
		found := bytes.Index(text[at:], t)
		if found < 0 {
			return false
		}
		if at += found; !splitsNumber(at) && !splitsNumber(at+len(t)) {
			return true
		}
	}
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// plainSpellings holds what Unicode does not decompose.
var plainSpellings = map[rune]string{
	'ł': "l", 'ø': "o", 'đ': "d", 'ð': "d", 'þ': "th", 'ħ': "h", 'ı': "i", 'ß': "ss", 'æ': "ae", 'œ': "oe", 'ς': "σ",
	'‘': "'", '’': "'", '“': `"`, '”': `"`, '„': `"`, '–': "-", '—': "-",
}

// foldRune returns a character in lower case and without diacritics.
func foldRune(character rune) (folded string) {
	for _, r := range norm.NFKD.String(string(character)) {
		switch r = unicode.ToLower(r); {
		case unicode.IsSpace(r):
			folded += " "
		case !unicode.Is(unicode.Mn, r):
			folded += cmp.Or(plainSpellings[r], string(r))
		}
	}
	return folded
}

// foldedRunes holds foldRune for Latin, Greek and Cyrillic, since it would take most of a search's time.
var foldedRunes = sync.OnceValue(func() []string {
	table := make([]string, 0x500)
	for r := range table {
		table[r] = foldRune(rune(r))
	}
	return table
})

// appendFolded adds text by foldRune, with one space for each run of white space.
func appendFolded(dst []byte, text string) []byte {
	table := foldedRunes()
	for _, r := range text {
		switch {
		case int(r) >= len(table):
			dst = append(dst, foldRune(r)...)
		case len(table[r]) != 1:
			dst = append(dst, table[r]...)
		case table[r][0] != ' ' || len(dst) == 0 || dst[len(dst)-1] != ' ':
			dst = append(dst, table[r][0])
		}
	}
	return dst
}
