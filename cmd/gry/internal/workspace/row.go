package workspace

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/gry/gry/datasets"
)

const (
	maxShownTags = 6
	maxShownText = 200 // runes of a name, reason or tag
)

// Row is an episode in a list.
type Row struct {
	Episode int `json:"episode"`
	Length  int `json:"length"`
	// Seats, Colors, Results and Returns are by seat.
	Seats   []string          `json:"seats"`
	Colors  []string          `json:"colors,omitempty"`
	Results []datasets.Result `json:"results"`
	Returns []float64         `json:"returns"`
	End     string            `json:"end"`
	Reason  string            `json:"reason,omitempty"`
	// Rule names the rule that ended it, if one did and the game can say.
	Rule string `json:"rule,omitempty"`
	// Tags holds the telling ones, and those that the search found.
	Tags [][2]string `json:"tags"`
}

func newRow(o datasets.Outline, m *matcher) Row {
	e := o.Head
	row := Row{Episode: e.Index, Length: o.Length, Colors: m.rules.colors(e), End: e.End.String(), Reason: shorten(e.Reason), Tags: shownTags(e, m)}
	for seat, earned := range e.Returns {
		row.Seats, row.Results = append(row.Seats, shorten(e.Agent(seat))), append(row.Results, e.Result(seat))
		row.Returns = append(row.Returns, finite(earned))
	}
	return row
}

// finite makes a number fit for JSON. Only a program's own episodes can hold another.
func finite(x float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return max(-math.MaxFloat64, min(x, math.MaxFloat64))
}

var (
	tellingTags = []string{"event", "date", "round"}
	// plainTags repeat what a row shows anyway, or are not for reading.
	plainTags = []string{"result", "fen", "setup", "gametype", "plycount"}
	// saysNothing matches an unknown value, such as ????.??.??, and a result under any key.
	saysNothing = regexp.MustCompile(`^([?.*\s-]*|[012]-[012]|1/2-1/2)$`)
)

func isAmong(keys []string, tag datasets.Tag) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, tag.Key) })
}

// shownTags falls back on an episode's first tags, which may be in another language.
func shownTags(e *datasets.Episode, m *matcher) [][2]string {
	tags := slices.DeleteFunc(slices.Clone(e.Tags), func(tag datasets.Tag) bool {
		return isAmong(plainTags, tag) || slices.Contains(e.Agents, tag.Value) || saysNothing.MatchString(tag.Value)
	})
	hasTelling := slices.ContainsFunc(tags, func(tag datasets.Tag) bool { return isAmong(tellingTags, tag) })
	shown := [][2]string{}
	for i, tag := range tags {
		if len(shown) < maxShownTags && (isAmong(tellingTags, tag) || !hasTelling && i < len(tellingTags) || m.foundIn(tag)) {
			shown = append(shown, [2]string{shorten(tag.Key), shorten(tag.Value)})
		}
	}
	return shown
}

func shorten(text string) string {
	if short := fmt.Sprintf("%.*s", maxShownText, text); len(short) < len(text) {
		return short + "…"
	}
	return text
}
