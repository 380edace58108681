package pdn

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/gry/gry/datasets/pdn/internal/syntax"
	"github.com/gry/gry/env/draughts"
)

// maxDisambiguationWork bounds the moves tried or listed for one game's short captures.
const maxDisambiguationWork = 10_000

// disambiguator finds what a short capture or a FEN leaves open, from the moves after it.
type disambiguator struct {
	ctx  context.Context
	game *syntax.Game
	work int
}

// disambiguate returns the long form of move i, if its text fits several captures
// and the rest of the game is legal after just one of them.
func (d *disambiguator) disambiguate(state *draughts.State, i int) (text string, ok bool) {
	fits := d.fitting(state, d.game.Moves[i].Text)
	fits = slices.DeleteFunc(fits, func(m draughts.Move) bool { return !d.replays(after(state, m), i+1) })
	if len(fits) != 1 || d.work > maxDisambiguationWork {
		return "", false
	}
	return fits[0].Text, true
}

// openTurn matches a FEN whose turn is ?, or is doubled, as in W:B:W33:B7.
var openTurn = regexp.MustCompile(`(?i)^["'\s]*(?:\?|[wb]\s*:\s*([wb]))\s*(:\s*[wb][^:]*:\s*[wb].*)$`)

// setUp returns the state at the game's FEN. If that leaves the turn open, it goes
// to the side that can play the first move. Failing that it is not sure, and takes
// the second of two turns, or the side that starts.
func (d *disambiguator) setUp(rules *ruleSet) (state *draughts.State, sure bool, err error) {
	fen := d.game.Position()
	placed, err := rules.StateAt(fen)
	if err == nil {
		return placed.(*draughts.State), true, nil
	}
	parts := openTurn.FindStringSubmatch(fen)
	if parts == nil {
		return nil, false, err
	}
	var able []*draughts.State
	for _, color := range [...]string{white, black} {
		placed, err := rules.StateAt(color[:1] + parts[2])
		if err != nil {
			return nil, false, err
		}
		side := placed.(*draughts.State)
		if strings.EqualFold(color[:1], cmp.Or(parts[1], rules.first[:1])) {
			state = side
		}
		if len(d.game.Moves) > 0 && d.canPlay(side, d.game.Moves[0].Text) {
			able = append(able, side)
		}
	}
	if len(able) == 1 {
		return able[0], true, nil
	}
	return state, false, nil
}

func (d *disambiguator) canPlay(state *draughts.State, text string) bool {
	_, err := state.ParseActions(nil, text)
	return err == nil || len(d.fitting(state, text)) > 0
}

func after(state *draughts.State, m draughts.Move) *draughts.State {
	state = state.Clone().(*draughts.State)
	for _, a := range m.Actions {
		state.Apply(a)
	}
	return state
}

// replays reports whether some reading of the moves from i on is legal.
func (d *disambiguator) replays(state *draughts.State, i int) bool {
	d.work++
	if d.work > maxDisambiguationWork || d.ctx.Err() != nil {
		return false
	}
	if i == len(d.game.Moves) {
		return true
	}
	text := d.game.Moves[i].Text
	if move, err := state.ParseMove(text); err == nil {
		return d.replays(after(state, move), i+1)
	}
	if i == len(d.game.Moves)-1 && isResult(d.game, text) {
		return true
	}
	return slices.ContainsFunc(d.fitting(state, text), func(m draughts.Move) bool { return d.replays(after(state, m), i+1) })
}

// fitting returns the captures that have just the two squares of text as their ends.
func (d *disambiguator) fitting(state *draughts.State, text string) []draughts.Move {
	ends := squaresOf(text)
	if len(ends) != 2 {
		return nil
	}
	moves, _ := state.Moves() // none past the work limit
	d.work += len(moves)
	return slices.DeleteFunc(moves, func(m draughts.Move) bool {
		path := squaresOf(m.Text)
		return len(path) == 2 || path[0] != ends[0] || path[len(path)-1] != ends[1]
	})
}

func squaresOf(move string) []string {
	squares := strings.FieldsFunc(move, func(c rune) bool { return strings.ContainsRune("-x:", c) })
	for i, square := range squares {
		squares[i] = strings.TrimLeft(square, "0")
	}
	return squares
}
