package syntax

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/internal/input"
)

// maxCompared bounds the tags that are weighed as a game's own header.
const maxCompared = 100

func (d *draft) addTag(t token) bool {
	if d.inBody {
		if t.loose && !t.afterGap && Meaning(t.key) == "" { // a remark in brackets
			if text := t.key + " " + t.text; t.malformed && strings.ContainsFunc(text, isDigit) {
				d.lexer.doubt(t.line, "%s follows a [ that may be left open, and is read as a remark", input.Quote(text))
			}
			return true
		}
		d.putBack(t)
		return false
	}
	if t.afterGap {
		d.gap = len(d.header)
	}
	meaning := Meaning(t.key)
	first := d.firstWithKey(t.key)
	if start := d.nextHeader(t, first); start > 0 {
		d.putBack(slices.Concat(d.header[start:], []token{t})...)
		d.header = d.header[:start]
		return false
	}
	if len(d.header) == MaxTags {
		d.fail(t, "the game has more than the limit of %d tags", MaxTags)
	} else if d.fits(t) {
		if meaning != "" && first < 0 {
			d.firsts = append(d.firsts, len(d.header))
		}
		d.header = append(d.header, t)
	}
	d.lexer.exported = d.lexer.exported || t.key == GryGame
	if meaning == Result && len(t.text) < 32 {
		d.result = strings.ReplaceAll(t.text, " ", "")
		if _, _, ok := Score(t.text); ok && !moveForm.MatchString(strings.TrimSpace(t.text)) {
			d.lexer.score = []rune(strings.TrimSpace(t.text))
		}
	}
	return true
}

// firstWithKey returns the index of the first tag with a key that has a meaning, or -1.
func (d *draft) firstWithKey(key string) int {
	for _, i := range d.firsts {
		if strings.EqualFold(d.header[i].key, key) {
			return i
		}
	}
	return -1
}

// nextHeader finds where the tags of the next game begin, if t repeats the tag
// at first, and this game has no moves. It returns 0 if t belongs to this game.
func (d *draft) nextHeader(t token, first int) int {
	start := len(d.header)
	switch {
	case first >= 0 && first < d.gap:
		start = d.gap
	case first != 0 || strings.EqualFold(d.header[start-1].key, t.key):
		return 0
	}
	if len(d.header)-start < maxCompared && !d.restates(start, d.following(slices.Concat(d.header[start:], []token{t}))) {
		return 0
	}
	return start
}

// following extends tags by those that come next, until one of them is repeated.
func (d *draft) following(tags []token) []token {
	for i := 0; len(tags) < maxCompared; i++ {
		if i == len(d.pending) && d.lexer.tagAt(d.lexer.span(0, isSpace)) {
			d.pending = append(d.pending, d.lexer.next())
		}
		if i == len(d.pending) || d.pending[i].kind != tagToken {
			break
		}
		if t := d.pending[i]; Meaning(t.key) != "" && withKey(tags, t.key) >= 0 {
			break
		}
		tags = append(tags, d.pending[i])
	}
	return tags
}

func withKey(tags []token, key string) int {
	return slices.IndexFunc(tags, func(t token) bool { return strings.EqualFold(t.key, key) })
}

// restates reports whether later is a header of its own, and does not just add
// to the tags before start. After an empty line, less evidence is needed.
func (d *draft) restates(start int, later []token) bool {
	var has, repeats []string // meanings
	differs, lacksPlayer := false, false
	for _, i := range d.firsts {
		if i >= start {
			break
		}
		t := d.header[i]
		meaning := Meaning(t.key)
		has = append(has, meaning)
		if at := withKey(later, t.key); at >= 0 {
			repeats, differs = append(repeats, meaning), differs || later[at].text != t.text
		} else if anyOf([]string{meaning}, White, Black, P1, P2) {
			lacksPlayer = true
		}
	}
	own := []string{White, Black, P1, P2, Result, FEN} // the tags that tell one game from the next
	switch {
	case start != d.gap:
		return differs && !lacksPlayer && (anyOf(has, FEN) || len(repeats) > 1 && anyOf(has, own...))
	case !lacksPlayer && differs:
		return true
	}
	apart := !lacksPlayer && anyOf(has, own...) || anyOf(repeats, FEN) ||
		len(repeats) > 1 && anyOf(repeats, own...) || anyOf(has, Result) && anyOf(repeats, Event, GameType)
	d.HeaderDoubt = Doubt{later[0].line, "the tags after the empty line are read as this game's too"}
	if apart {
		d.HeaderDoubt.Text = "the game has no moves, as the tags after the empty line are read as the next game's"
	}
	return apart
}

func anyOf(meanings []string, wanted ...string) bool {
	return slices.ContainsFunc(meanings, func(meaning string) bool { return slices.Contains(wanted, meaning) })
}

// hasTags reports whether the header is more than some words in brackets.
func (d *draft) hasTags() bool {
	return slices.ContainsFunc(d.header, func(t token) bool { return !t.loose || t.text != "" && Meaning(t.key) != "" })
}

// tellsOfAGame reports whether the tags are more than strays, such as those after another game's moves.
func (d *draft) tellsOfAGame() bool {
	return slices.ContainsFunc(d.header, func(t token) bool { return anyOf([]string{Meaning(t.key)}, White, Black, P1, P2, FEN) })
}

var unescape = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

func (d *draft) readTags() {
	exported := slices.ContainsFunc(d.header, func(t token) bool { return t.key == GryGame })
	d.Tags, d.Known = slices.Grow(d.Tags, len(d.header)), slices.Grow(d.Known, len(d.header))
	for _, t := range d.header {
		value := tagValue(t.text, exported)
		if t.malformed {
			d.lexer.doubt(t.line, "its %s tag is malformed, and is read as %s", t.key, input.Quote(value))
		}
		d.Tags = append(d.Tags, datasets.Tag{Key: t.key, Value: value})
		if meaning := Meaning(t.key); meaning != "" && isKnown(value) {
			d.Known = append(d.Known, datasets.Tag{Key: meaning, Value: value})
		}
	}
}

// tagValue undoes the escapes. Only in an export does \n stand for a line end, and not for a folder's name.
func tagValue(text string, exported bool) string {
	if exported {
		if value, err := strconv.Unquote(`"` + text + `"`); err == nil {
			return value
		}
	}
	return strings.TrimSpace(unescape.Replace(text))
}
