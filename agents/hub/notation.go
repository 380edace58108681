package hub

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
)

// formatPosition writes the side to move, and then a letter for each square.
func formatPosition(s *draughts.State) string {
	return strings.ToUpper(s.Mover()[:1]) + s.Squares()
}

// positionFEN turns a position of game into PDN FEN.
func positionFEN(game *draughts.Game, position string) (string, error) {
	if want := len(formatPosition(startOf(game))); len(position) != want {
		return "", fmt.Errorf("a position of %s has %d letters, not %d", game.Spec().Name, want, len(position))
	}
	if position[0] != 'W' && position[0] != 'B' {
		return "", errors.New("a position starts with W or B, the side to move")
	}
	var white, black []string
	for i, letter := range position[1:] {
		switch number := strconv.Itoa(i + 1); letter {
		case 'w':
			white = append(white, number)
		case 'W':
			white = append(white, "K"+number)
		case 'b':
			black = append(black, number)
		case 'B':
			black = append(black, "K"+number)
		case 'e':
		default:
			return "", fmt.Errorf("square %s holds %q, not w, b, W, B or e", number, letter)
		}
	}
	return position[:1] + ":W" + strings.Join(white, ",") + ":B" + strings.Join(black, ","), nil
}

func startOf(game *draughts.Game) *draughts.State { return game.NewState().(*draughts.State) }

// formatMove writes 32-28, or a capture's ends and then the pieces taken: 28x19x23.
func formatMove(s *draughts.State, m draughts.Move) string {
	from, to, taken := s.Numbers(m)
	if len(taken) == 0 {
		return fmt.Sprintf("%d-%d", from, to)
	}
	text := fmt.Sprintf("%dx%d", from, to)
	for _, square := range taken {
		text += "x" + strconv.Itoa(square)
	}
	return text
}

// parseMove reads a move, with the pieces taken in any order. They may be left
// out where one capture alone has those ends.
func parseMove(s *draughts.State, text string) (draughts.Move, error) {
	squares, ok := parseSquares(text)
	if !ok {
		return draughts.Move{}, fmt.Errorf("%s is not a move", input.Quote(text))
	}
	slices.Sort(squares[2:])
	moves, err := s.Moves()
	if err != nil {
		return draughts.Move{}, err
	}
	var sameEnds []draughts.Move
	for _, m := range moves {
		if from, to, taken := s.Numbers(m); from == squares[0] && to == squares[1] {
			if slices.Equal(taken, squares[2:]) {
				return m, nil
			}
			sameEnds = append(sameEnds, m)
		}
	}
	switch {
	case len(squares) > 2 || len(sameEnds) == 0:
		return draughts.Move{}, fmt.Errorf("%s is illegal", input.Quote(text))
	case len(sameEnds) > 1:
		return draughts.Move{}, fmt.Errorf("%s is ambiguous", input.Quote(text))
	}
	return sameEnds[0], nil
}

func parseSquares(move string) (squares []int, ok bool) {
	for word := range strings.SplitSeq(strings.ReplaceAll(strings.ToLower(move), "-", "x"), "x") {
		square, err := strconv.Atoi(word)
		if err != nil {
			return nil, false
		}
		squares = append(squares, square)
	}
	return squares, len(squares) >= 2
}

// after returns the state to which a legal move leads.
func after(s *draughts.State, m draughts.Move) *draughts.State {
	next := s.Clone().(*draughts.State)
	for _, action := range m.Actions {
		next.Apply(action)
	}
	return next
}
