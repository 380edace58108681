package session

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
)

var squareSeparator = regexp.MustCompile(`\s*[-–xX×:]\s*`)

// readDraughts takes a whole move, a part of one, or a word such as stop.
func (s *Session) readDraughts(state *draughts.State, text string) ([]env.Action, error) {
	var refusal error
	if !state.MidMove() && number.MatchString(text) {
		move, err := state.ParseMove(text)
		if err == nil {
			return move.Actions, nil
		}
		refusal = err
	}
	actions, err := s.readPart(state, text)
	if err != nil && refusal != nil {
		return nil, refusal
	}
	return actions, err
}

func (s *Session) readPart(state *draughts.State, text string) ([]env.Action, error) {
	squares := squareSeparator.Split(text, -1)
	if len(squares) < 2 {
		return s.match(words(text), text)
	}
	if actions := followEach(state, squares); actions != nil {
		return actions, nil
	}
	switch paths := pathsThrough(state, squares); len(paths) {
	case 0:
		return nil, s.illegal(text)
	case 1:
		return paths[0], nil
	}
	return nil, input.Errorf("%s is ambiguous, as several paths lead there; take one jump at a time", input.Quote(text))
}

func squaresOf(state *draughts.State, a env.Action) []string {
	return squareSeparator.Split(state.ActionName(a), -1)
}

// followEach reads squares in a row as one action for each pair, or returns nil.
func followEach(start *draughts.State, squares []string) (actions []env.Action) {
	state := start.Clone().(*draughts.State)
	for i := range squares[1:] {
		legal := state.Legal(nil)
		at := slices.IndexFunc(legal, func(a env.Action) bool {
			return slices.EqualFunc(squaresOf(state, a), squares[i:i+2], strings.EqualFold)
		})
		if at < 0 || i > 0 && !state.MidMove() {
			return nil
		}
		state.Apply(legal[at])
		actions = append(actions, legal[at])
	}
	return actions
}

// pathsThrough returns the ways from the first square to the last that pass the others in order.
// Those that complete the move come before any after which it would go on.
func pathsThrough(start *draughts.State, squares []string) [][]env.Action {
	var cursor draughts.Cursor
	if cursor.Reset(start) != nil {
		return nil
	}
	var whole, partial [][]env.Action
	for _, move := range cursor.Moves() {
		actions := cursor.Actions(nil, &move)
		path := landings(start, actions)
		for end := 2; end <= len(path); end++ {
			switch part := actions[:end-1]; {
			case !passes(path[:end], squares):
			case end == len(path):
				whole = append(whole, actions)
			case !slices.ContainsFunc(partial, func(other []env.Action) bool { return slices.Equal(other, part) }):
				partial = append(partial, part)
			}
			if len(whole) > 1 {
				return whole
			}
			partial = partial[:min(len(partial), 2)] // enough to be ambiguous
		}
	}
	if whole != nil {
		return whole
	}
	return partial
}

// landings returns the square on which some actions start, and each on which they land.
func landings(start *draughts.State, actions []env.Action) (path []string) {
	for _, a := range actions {
		if ends := squaresOf(start, a); len(ends) == 2 {
			path = append(path[:max(len(path)-1, 0)], ends...)
		}
	}
	return path
}

// passes reports whether a path has the first and last of some squares as its ends, and the others between.
func passes(path, squares []string) bool {
	last, between := len(path)-1, squares[1:len(squares)-1]
	for _, square := range path[1:last] {
		if len(between) > 0 && strings.EqualFold(square, between[0]) {
			between = between[1:]
		}
	}
	return len(between) == 0 && strings.EqualFold(path[0], squares[0]) && strings.EqualFold(path[last], squares[len(squares)-1])
}
