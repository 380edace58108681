package pdn

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/datasets/internal/exporting"
	"github.com/gry/gry/datasets/internal/position"
	"github.com/gry/gry/datasets/pdn/internal/syntax"
	"github.com/gry/gry/datasets/subset"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/resume"
	"github.com/gry/gry/internal/safefile"
)

// Export writes the draughts games of from to the new file out, as PDN 3.0. A
// game is written whole if either seat passes the filter. A failed export
// leaves no file.
func Export(ctx context.Context, from *subset.Subset, out string) (subset.Report, error) {
	x, err := newExporter(from.Header().Game)
	if err != nil {
		return subset.Report{}, input.Errorf("cannot export %s as PDN: %w", from.Sources[0].Dir, err)
	}
	if err := exporting.CheckOneSplit(from.Filter, out); err != nil {
		return subset.Report{}, err
	}
	report := subset.Report{Duplicates: from.Duplicates}
	err = safefile.WriteNew(out, func(w io.Writer) error {
		var text []byte
		for pick, err := range from.Picks(ctx) {
			if err != nil {
				return err
			}
			if text, err = x.appendGame(text[:0], pick.Episode, from.Sources[pick.Source].Header.Labeller); err != nil {
				return input.Errorf("cannot export episode %d of %s: %w", pick.Index, from.Sources[pick.Source].Dir, err)
			}
			if _, err := w.Write(text); err != nil {
				return err
			}
			exporting.Count(&report, pick.Split, subset.Count{Episodes: 1, Steps: len(pick.Steps)})
		}
		return exporting.CheckFound(from.Filter, report)
	})
	if err != nil {
		return subset.Report{}, err
	}
	return report, nil
}

type exporter struct {
	rules    *ruleSet
	gameType string
	// twoPoints says that a win is 2-0.
	twoPoints bool
	// usualStart is the FEN that readers assume for the game type.
	usualStart string
}

func newExporter(id env.Identity) (*exporter, error) {
	base, _, _ := strings.Cut(id.Name, ":")
	if _, ok := gameTypes[base]; !ok {
		return nil, input.Errorf("PDN holds only draughts, which %s is not", input.Quote(id.Name))
	}
	rules, err := rebuildRules(id)
	if err != nil {
		return nil, err
	}
	preset, err := draughts.New(rules.Preset())
	if err != nil {
		return nil, err
	}
	t := gameTypes[rules.typePreset()]
	return &exporter{rules, t.tag(rules), t.twoPoints, preset.NewState().(*draughts.State).FEN()}, nil
}

func (x *exporter) appendGame(dst []byte, e *datasets.Episode, labeller *datasets.Labeller) ([]byte, error) {
	environment, err := position.Env(x.rules.Game, e.Start)
	if err != nil {
		return nil, err
	}
	environment.Reset(e.Seed)
	start := environment.State().(*draughts.State)
	if !resume.SameVariant(x.rules.Game, start.Variant(), e.Rules) {
		return nil, errors.New("its rules are not those of its seed")
	}
	moves, partial, err := writeMoves(start.Clone().(*draughts.State), e)
	if err != nil {
		return nil, err
	}
	tags, opener := x.tags(e, start, partial), x.rules.first
	if labeller != nil {
		tags = slices.DeleteFunc(tags, func(t datasets.Tag) bool { return strings.EqualFold(t.Key, annotatorTag) })
		tags = append(tags, datasets.Tag{Key: annotatorTag, Value: labeller.Agent})
	}
	if syntax.Find(tags, syntax.FEN) != "" { // by the standard, "1..." marks a move of Black
		opener = white
	}
	return syntax.Append(dst, tags, moves, start.Mover() != opener)
}

// writeMoves plays e's steps on state. partial names the actions of a last move that is not whole.
func writeMoves(state *draughts.State, e *datasets.Episode) (moves []syntax.Move, partial []string, err error) {
	actions := make([]env.Action, len(e.Steps))
	for i := range e.Steps {
		actions[i] = e.Steps[i].Action
	}
	for len(actions) > 0 {
		move, err := state.MoveOf(actions)
		if err != nil {
			break
		}
		from, comment := len(e.Steps)-len(actions), syntax.Book
		if to := from + len(move.Actions); to > e.Opening {
			comment = searchComment(state, move, e.Steps[from:to])
		}
		apply(state, move)
		moves, actions = append(moves, syntax.Move{Text: move.Text, Comment: comment}), actions[len(move.Actions):]
	}
	for _, a := range actions {
		if !slices.Contains(state.Legal(nil), a) {
			return nil, nil, input.Errorf("action %d is illegal in %s", a, state.FEN())
		}
		partial = append(partial, state.ActionName(a))
		state.Apply(a)
	}
	return moves, partial, nil
}

func (x *exporter) tags(e *datasets.Episode, start *draughts.State, partial []string) (tags []datasets.Tag) {
	add := func(key, value string) {
		if value != "" {
			tags = append(tags, datasets.Tag{Key: key, Value: value})
		}
	}
	add(syntax.Event, cmp.Or(syntax.Find(e.Tags, syntax.Event), "?"))
	add(syntax.Site, cmp.Or(syntax.Find(e.Tags, syntax.Site), "?"))
	add(syntax.Date, cmp.Or(syntax.Find(e.Tags, syntax.Date), "????.??.??"))
	add(syntax.Round, cmp.Or(syntax.Find(e.Tags, syntax.Round), "?"))
	var players [2]string
	copy(players[:], e.Agents)
	add(syntax.White, cmp.Or(players[seatOf(start, white)], "?"))
	add(syntax.Black, cmp.Or(players[seatOf(start, black)], "?"))
	add(syntax.Result, x.result(e, seatOf(start, x.rules.first)))
	add(syntax.GameType, x.gameType)
	if fen := start.FEN(); fen != x.usualStart || e.Start != "" && fen != x.ownStart(e) {
		add(syntax.FEN, fen)
	}
	add(syntax.GryGame, x.rules.Spec().Name)
	if version := x.rules.Spec().Version; version > 1 {
		add(syntax.GryVersion, strconv.Itoa(version))
	}
	if x.rules.random() {
		add(syntax.GryRules, e.Rules)
		add(syntax.GrySeed, strconv.FormatUint(e.Seed, 10))
	}
	add(syntax.GryPartial, strings.Join(partial, partialSeparator))
	if slices.Contains(declaredEnds, e.End) {
		add(syntax.GryEnd, e.End.String())
	}
	if e.End.Declared() {
		add(syntax.GryReason, e.Reason)
	}
	for _, tag := range e.Tags {
		switch tag.Key { // a league knows seats, not colours
		case "TimeControlSeat" + strconv.Itoa(seatOf(start, white)):
			tag.Key = "TimeControlWhite"
		case "TimeControlSeat" + strconv.Itoa(seatOf(start, black)):
			tag.Key = "TimeControlBlack"
		}
		switch syntax.Meaning(tag.Key) {
		case "", syntax.Variant, syntax.P1, syntax.P2:
			tags = append(tags, tag)
		}
	}
	if !slices.ContainsFunc(e.Tags, func(t datasets.Tag) bool { return strings.EqualFold(t.Key, termination) }) {
		add(termination, terminations[e.End])
	}
	return tags
}

// annotatorTag is the standard's tag for the author of the comments.
const annotatorTag = "Annotator"

// termination is the standard's tag for why a game ended. Its values are those of PGN.
const termination = "Termination"

var terminations = map[datasets.End]string{datasets.Adjudicated: "adjudication", datasets.Forfeited: "abandoned"}

// ownStart returns the FEN at which e would have begun without a set-up.
func (x *exporter) ownStart(e *datasets.Episode) string {
	environment := env.New(x.rules.Game)
	environment.Reset(e.Seed)
	return environment.State().(*draughts.State).FEN()
}

// result spells e's result, with the score of seat first.
func (x *exporter) result(e *datasets.Episode, seat int) string {
	first, second := e.Returns[seat], e.Returns[1-seat]
	spellings := [...]string{"0-1", "1/2-1/2", "1-0"}
	switch {
	case e.End == datasets.Truncated || e.End == datasets.Unfinished:
		return "*"
	case first < 0 && second < 0:
		return "0-0"
	case x.twoPoints:
		spellings = [...]string{"0-2", "1-1", "2-0"}
	}
	return spellings[1+cmp.Compare(first, second)]
}
