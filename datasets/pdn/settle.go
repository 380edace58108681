package pdn

import (
	"context"
	"slices"
	"strings"

	"github.com/gry/gry/datasets/pdn/internal/syntax"
	"github.com/gry/gry/env/draughts"
)

// settleWork is the most moves that may be tried or listed to settle one game's short captures.
const settleWork = 10_000

// settler finds which capture a short text means, from the moves after it.
type settler struct {
	ctx  context.Context
	game *syntax.Game
	work int
}

// settle returns the long form of move i, if its text fits several captures
// and the rest of the game is legal after just one of them.
func (s *settler) settle(state *draughts.State, i int) (text string, ok bool) {
	fits := s.fitting(state, s.game.Moves[i].Text)
	fits = slices.DeleteFunc(fits, func(m draughts.Move) bool { return !s.replays(after(state, m), i+1) })
	if len(fits) != 1 || s.work > settleWork {
		return "", false
	}
	return fits[0].Text, true
}

func after(state *draughts.State, m draughts.Move) *draughts.State {
	state = state.Clone().(*draughts.State)
	for _, a := range m.Actions {
		state.Apply(a)
	}
	return state
}

// replays reports whether some reading of the moves from i on is legal.
func (s *settler) replays(state *draughts.State, i int) bool {
	s.work++
	if s.work > settleWork || s.ctx.Err() != nil {
		return false
	}
	if i == len(s.game.Moves) {
		return true
	}
	text := s.game.Moves[i].Text
	if move, err := state.ParseMove(text); err == nil {
		return s.replays(after(state, move), i+1)
	}
	if i == len(s.game.Moves)-1 && isResult(s.game, text) {
		return true
	}
	return slices.ContainsFunc(s.fitting(state, text), func(m draughts.Move) bool { return s.replays(after(state, m), i+1) })
}

// fitting returns the captures that have just the two squares of text as their ends.
func (s *settler) fitting(state *draughts.State, text string) []draughts.Move {
	ends := squaresOf(text)
	if len(ends) != 2 {
		return nil
	}
	moves, _ := state.Moves() // none past the work limit
	s.work += len(moves)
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
