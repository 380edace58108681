package workspace

import (
	"context"
	"slices"
	"time"
)

// These bound a listing.
const (
	clockEvery = 16 // episodes
	maxDamage  = 10
)

// Query asks for a part of a dataset's list. Nothing is kept between queries,
// so a long search is a run of them, each from the Next of the one before.
type Query struct {
	Filter
	// From is the first episode to look at, and Skip the number of matches to leave out.
	From, Skip int
	// Limit ends the search once it has so many rows. With 0 it only counts.
	Limit int
	// Time ends it too, once it has looked at a few episodes.
	Time time.Duration
}

// Listing answers a Query.
type Listing struct {
	Game    string `json:"game"`
	Players int    `json:"players"`
	// Preset is that of [Dataset].
	Preset string `json:"preset,omitempty"`
	// Colors says that the seats play white and black.
	Colors bool `json:"colors"`
	// Episodes is the size of the dataset so far, or nil if damage hides it.
	Episodes   *int `json:"episodes"`
	Unfinished bool `json:"unfinished"`
	Live       bool `json:"live"`
	// Unknown says why the game's rules are not at hand.
	Unknown string `json:"unknown,omitempty"`

	Rows []Row `json:"rows"`
	// Matches counts those from From to before Next, with the skipped.
	Matches int `json:"matches"`
	Next    int `json:"next"`
	// Done says that the dataset has nothing from Next on.
	Done bool `json:"done"`
	// Damage names the files that were passed over.
	Damage []string `json:"damage"`
}

// Episodes lists those of the dataset at a name. It decodes the steps of the rows alone.
func (w *Workspace) Episodes(ctx context.Context, name string, q Query) (Listing, error) {
	live := w.inUse(name)
	reader, err := w.Dataset(name)
	if err != nil {
		return Listing{}, err
	}
	header := reader.Header()
	rules := newReplayer(header)
	m, err := newMatcher(q.Filter, header.Players, rules)
	if err != nil {
		return Listing{}, err
	}
	l := Listing{
		Game: header.Game.Name, Players: header.Players, Colors: rules.hasColors, Unfinished: reader.Summary().Unfinished, Live: live,
		Preset: w.preset(header.Game), Unknown: rules.unknown, Rows: []Row{}, Next: q.From, Damage: []string{},
	}
	if episodes, err := reader.Len(); err == nil {
		l.Episodes = &episodes
	}
	looked, deadline := 0, time.Time{}
	for o, err := range reader.Outlines(q.From) {
		switch {
		case err != nil:
			l.noteDamage(w.Relative(err.Error()))
			continue
		case looked == 0: // the time starts here, so that each query gets on, however slow the disk
			deadline = time.Now().Add(q.Time)
		case ctx.Err() != nil || looked%clockEvery == 0 && time.Until(deadline) <= 0 || q.Limit > 0 && len(l.Rows) == q.Limit:
			l.Next = o.Head.Index
			return l, ctx.Err()
		}
		looked, l.Next = looked+1, o.Head.Index+1
		if !m.matches(o) {
			continue
		}
		l.Matches++
		if l.Matches <= q.Skip || q.Limit == 0 {
			continue
		}
		row := newRow(o, m)
		if row.Rule, err = rules.endRule(o); err != nil {
			l.noteDamage(w.Relative(err.Error()))
		}
		l.Rows = append(l.Rows, row)
	}
	l.Done = true
	return l, nil
}

func (l *Listing) noteDamage(message string) {
	if len(l.Damage) < maxDamage && !slices.Contains(l.Damage, message) {
		l.Damage = append(l.Damage, message)
	}
}
