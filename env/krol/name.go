package krol

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/gry/gry/env/internal/throws"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
)

const (
	maxSpots       = 64
	maxPointsSpots = 8
	letters        = "krolbun" // folded
)

// word spells the four spots of a layout.
type word struct {
	folded   string
	layout   throws.Layout // Krol or Bruk
	reversed bool
	miss     bool
}

var words = []word{
	{"krol", throws.Krol, false, false}, {"lork", throws.Krol, true, false},
	{"kruk", throws.Krol, false, true}, {"kurk", throws.Krol, true, true},
	{"bruk", throws.Bruk, false, false}, {"kurb", throws.Bruk, true, false},
	{"knur", throws.Bruk, false, true}, {"runk", throws.Bruk, true, true},
}

var krolWord, brukWord = words[0], words[4]

func polish(folded string) string { return strings.ReplaceAll(folded, "o", "ó") }

// spot returns the spot of letter i, under the option layout.
func (w word) spot(i, layout int) throws.Spot {
	if w.reversed {
		i = 3 - i
	}
	return (w.layout + throws.Layout(layout-1)).Spot(i)
}

func wordAt(text string) (word, bool) {
	for _, w := range words {
		if strings.HasPrefix(text, w.folded) {
			return w, true
		}
	}
	return word{}, false
}

// mark is one spot as a name writes it.
type mark struct {
	word   word // empty for a bare letter
	letter int  // in the word; for a bare letter, its byte in the name
	layout int  // 0 leaves it to the option
}

// spelling is the part of a name before its options, read.
type spelling struct {
	marks   []mark
	miss    bool
	ruleSet int
}

func (s spelling) spots(layout int) []throws.Spot {
	spots := make([]throws.Spot, len(s.marks))
	for i, m := range s.marks {
		if m.layout != 0 {
			spots[i] = m.word.spot(m.letter, m.layout)
		} else {
			spots[i] = m.word.spot(m.letter, layout)
		}
	}
	return spots
}

// nameReader reads a folded name from left to right. All that it accepts is
// ASCII, so its offset counts characters.
type nameReader struct {
	spelling
	typed, text string
	at          int
	afterWord   bool // the last thing read was a word
	first       word // the first word read, which sets the mode
	clash       word // the first word of the other mode
	clashAt     int
}

func readName(typed string) (spelling, error) {
	r := newNameReader(typed)
	err := r.read()
	return r.spelling, err
}

func newNameReader(typed string) *nameReader {
	return &nameReader{spelling: spelling{ruleSet: 1}, typed: typed, text: option.Fold(typed)}
}

func (r *nameReader) read() error {
	for r.at < len(r.text) && strings.IndexByte(letters, r.text[r.at]) >= 0 {
		start := r.at
		if err := r.readChunk(); err != nil {
			return err
		}
		if len(r.marks) > maxSpots {
			return r.fail(start, "a name has at most %d spots", maxSpots)
		}
	}
	if len(r.marks) == 0 {
		return r.fail(0, "expected a word such as król, or one of its letters")
	}
	for _, step := range []func() error{r.readMode, r.readRuleSet, r.placeBareLetters} {
		if err := step(); err != nil {
			return err
		}
	}
	switch {
	case r.ruleSet == 3 && r.miss:
		return r.fail(len(r.text)-1, "miss mode is not defined for rule set 3")
	case r.ruleSet == 3 && len(r.marks) > maxPointsSpots:
		return r.fail(len(r.text)-1, "rule set 3 takes at most %d spots, not %d", maxPointsSpots, len(r.marks))
	}
	return nil
}

func (r *nameReader) readChunk() error {
	rest := r.text[r.at:]
	if w, ok := wordAt(rest[1:]); ok && strings.IndexByte(w.folded, rest[0]) >= 0 {
		return r.readLetterOf(w)
	}
	if w, ok := wordAt(rest); ok {
		for i := range 4 {
			r.marks = append(r.marks, mark{word: w, letter: i})
		}
		r.passWord(w)
		return nil
	}
	r.afterWord = false
	if i := strings.IndexByte(krolWord.folded, rest[0]); i >= 0 && len(rest) > 1 && (rest[1] == '1' || rest[1] == '2') {
		r.marks = append(r.marks, mark{krolWord, i, int(rest[1] - '0')})
		r.at += 2
		return nil
	}
	r.marks = append(r.marks, mark{letter: r.at})
	r.at++
	return nil
}

func (r *nameReader) passWord(w word) {
	if r.first.folded == "" {
		r.first = w
	} else if w.miss != r.first.miss && r.clash.folded == "" {
		r.clash, r.clashAt = w, r.at
	}
	r.at, r.afterWord = r.at+len(w.folded), true
}

// readLetterOf reads a letter, the word that holds it, and any ",n".
func (r *nameReader) readLetterOf(w word) error {
	start, letter := r.at, r.text[r.at]
	first, last := strings.IndexByte(w.folded, letter), strings.LastIndexByte(w.folded, letter)
	r.at++
	r.passWord(w)
	rest, pick := r.text[r.at:], first
	switch {
	case !strings.HasPrefix(rest, ",") && first != last:
		return r.fail(start, "%s holds %c twice; add ,1 or ,2 after the word", polish(w.folded), letter)
	case strings.HasPrefix(rest, ",2") && first != last:
		pick = last
		fallthrough
	case strings.HasPrefix(rest, ",1"):
		r.at, r.afterWord = r.at+2, false
	case strings.HasPrefix(rest, ",") && first != last:
		return r.fail(r.at, "expected ,1 or ,2 (options follow a colon)")
	case strings.HasPrefix(rest, ","):
		return r.fail(r.at, "%s holds %s once, so only ,1 fits (options follow a colon)", polish(w.folded), polish(string(letter)))
	}
	r.marks = append(r.marks, mark{word: w, letter: pick})
	return nil
}

func (r *nameReader) readMode() error {
	if !strings.HasPrefix(r.text[r.at:], "-") {
		r.miss = r.first.miss
		if r.clash.folded != "" {
			return r.fail(r.clashAt, "%s and %s are words of both modes; end the spots with -król or -kruk to choose one", polish(r.first.folded), polish(r.clash.folded))
		}
		return nil
	}
	r.at++
	w, ok := wordAt(r.text[r.at:])
	if !ok {
		return r.fail(r.at, "after - comes the word that gives the mode, such as król or kruk; a rule set follows a space or _")
	}
	r.passWord(w)
	r.miss = w.miss
	return nil
}

func (r *nameReader) readRuleSet() error {
	if r.at == len(r.text) {
		return nil
	}
	rest := strings.TrimLeft(r.text[r.at:], " _\u00a0")
	parted := len(rest) < len(r.text)-r.at
	r.at = len(r.text) - len(rest)
	switch digit := rest != "" && rest[0] >= '0' && rest[0] <= '9'; {
	case (parted || r.afterWord) && (rest == "1" || rest == "2" || rest == "3"):
		r.ruleSet = int(rest[0] - '0')
		return nil
	case parted || digit && r.afterWord:
		return r.fail(r.at, "expected the rule set, 1, 2 or 3, and then the end or a colon")
	case digit:
		return r.fail(r.at, "a rule set follows a space, _ or a whole word")
	}
	return r.fail(r.at, "expected a word such as król, or one of its letters (options follow a colon)")
}

func (r *nameReader) placeBareLetters() error {
	home := krolWord
	if slices.ContainsFunc(r.marks, func(m mark) bool { return m.word.folded == "" && r.text[m.letter] == 'b' }) {
		home = brukWord
	}
	for i, m := range r.marks {
		if m.word.folded != "" {
			continue
		}
		letter := r.text[m.letter]
		r.marks[i] = mark{word: home, letter: strings.IndexByte(home.folded, letter)}
		if r.marks[i].letter < 0 {
			return r.fail(m.letter, "the bare letter %s is no spot of %s; write a letter before its word, as in ubruk", polish(string(letter)), polish(home.folded))
		}
	}
	return nil
}

// fail points at byte at of the folded name.
func (r *nameReader) fail(at int, format string, args ...any) error {
	place := "at its end"
	if at < len(r.text) {
		place = fmt.Sprintf("at character %d (%s)", len([]rune(r.text[:at]))+1, input.Quote(polish(r.text[at:])))
	}
	return input.Errorf("the name %s, %s: %s%s", input.Quote(r.typed), place, fmt.Sprintf(format, args...), r.hint())
}

// hint offers the words that are one typo away from the name's start.
func (r *nameReader) hint() string {
	start, _, _ := strings.Cut(r.text, " ")
	var near []string
	for _, w := range words {
		if len(start) <= 8 && levenshtein.ComputeDistance(start, w.folded) == 1 {
			near = append(near, polish(w.folded))
		}
	}
	if _, sound := wordAt(start); sound || near == nil {
		return ""
	}
	return "; did you mean " + strings.Join(near, " or ") + "?"
}

// claims reports whether base is a name of Król or looks like an attempt at
// one: it holds only what such names hold, or it starts as one.
func claims(base string) bool {
	const convincing = 4
	text := option.Fold(base)
	start := len(text) - len(strings.TrimLeft(text, letters))
	return start >= convincing || start > 0 && strings.Trim(text, letters+"0123456789,-_ ") == "" ||
		len(text)-len(strings.TrimLeft(text, "krol12")) >= convincing
}
