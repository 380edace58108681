package workspace

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/internal/input"
)

// Filter picks the episodes of a list. An empty field lets all pass. As in a
// subset.Filter, one seat must meet Player, Seat and Result together.
type Filter struct {
	// Search holds words, each of which must be in a player's name or in a tag.
	Search string
	// Player holds words that must all be in the seat's name.
	Player string
	// Seat is a number, or a colour.
	Seat   string
	Result datasets.Result
	// End is the name of a datasets.End.
	End string
	// MinLength and MaxLength count steps. A negative MaxLength sets no limit.
	MinLength, MaxLength int
}

// matcher is a Filter that is ready for a million episodes.
type matcher struct {
	Filter
	rules          *replayer
	search, player terms
	seat           int // or -1
	color          string
	text           []byte // folded
}

func newMatcher(f Filter, players int, rules *replayer) (m *matcher, err error) {
	m = &matcher{Filter: f, rules: rules}
	if m.search, err = parseTerms(f.Search); err != nil {
		return nil, err
	}
	if m.player, err = parseTerms(f.Player); err != nil {
		return nil, err
	}
	var seats, ends []string
	for seat := range players {
		seats = append(seats, strconv.Itoa(seat))
	}
	if m.seat = slices.Index(seats, f.Seat); m.seat < 0 {
		m.color = f.Seat
	}
	if rules.hasColors {
		seats = append(seats, "white", "black")
	}
	for end := datasets.Terminated; end == datasets.Terminated || end == datasets.Truncated || end.Declared(); end++ {
		ends = append(ends, end.String())
	}
	results := []string{string(datasets.Win), string(datasets.Draw), string(datasets.Loss), string(datasets.Undecided)}
	return m, cmp.Or(checkChoice("seat", f.Seat, seats), checkChoice("result", string(f.Result), results), checkChoice("end", f.End, ends))
}

func checkChoice(what, chosen string, choices []string) error {
	if chosen != "" && !slices.Contains(choices, chosen) {
		return input.Unknown(what, chosen, choices)
	}
	return nil
}

func (m *matcher) matches(o datasets.Outline) bool {
	e := o.Head
	if o.Length < m.MinLength || m.MaxLength >= 0 && o.Length > m.MaxLength || m.End != "" && e.End.String() != m.End {
		return false
	}
	for seat := range e.Returns {
		if m.seatMatches(e, seat) {
			return m.searchMatches(e)
		}
	}
	return false
}

func (m *matcher) seatMatches(e *datasets.Episode, seat int) bool {
	if m.seat >= 0 && seat != m.seat || m.Result != "" && e.Result(seat) != m.Result {
		return false
	}
	if m.color != "" && slices.Index(m.rules.colors(e), m.color) != seat {
		return false
	}
	if len(m.player) == 0 {
		return true
	}
	m.text = appendFolded(m.text[:0], e.Agent(seat))
	return m.player.allIn(m.text)
}

func (m *matcher) searchMatches(e *datasets.Episode) bool {
	if len(m.search) == 0 {
		return true
	}
	m.text = m.text[:0]
	for _, name := range e.Agents {
		m.text = append(appendFolded(m.text, name), '\n')
	}
	for _, tag := range e.Tags {
		m.text = append(appendTag(m.text, tag), '\n')
	}
	return m.search.allIn(m.text)
}

// foundIn reports whether a tag holds any of the search's terms.
func (m *matcher) foundIn(tag datasets.Tag) bool {
	m.text = appendTag(m.text[:0], tag)
	return slices.ContainsFunc(m.search, func(t term) bool { return t.in(m.text) })
}

// appendTag adds a tag as it is searched. A position's numbers would match by accident.
func appendTag(text []byte, tag datasets.Tag) []byte {
	switch {
	case strings.EqualFold(tag.Key, "FEN"):
		return text
	case strings.EqualFold(tag.Key, round):
		return appendFolded(append(text, round+" "...), strings.TrimLeft(tag.Value, "0"))
	}
	return appendFolded(text, tag.Value)
}
