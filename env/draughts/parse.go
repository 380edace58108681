package draughts

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts/internal/board"
	"github.com/gry/gry/internal/input"
)

var (
	moveSeparator = regexp.MustCompile(`[-–xX×:]`)
	// joinedSquares matches algebraic squares with nothing between them, as in c3d4.
	joinedSquares = regexp.MustCompile(`^(?i)([a-l]\d+)([a-l]\d+)$`)
)

// ParseMove reads a whole move: numeric or algebraic, with -, x or : between
// squares. A text that spells a whole legal path means that path. Otherwise it
// may leave out landing squares, as long as just one move fits.
func (s *State) ParseMove(text string) (Move, error) {
	if err := s.betweenMoves(); err != nil {
		return Move{}, err
	}
	r, err := s.parseRoute(text)
	if err != nil {
		return Move{}, input.Errorf("%s is not a move: %w", input.Quote(text), err)
	}
	actions, illegal := s.walk(r)
	if illegal == nil && (!r.captures || s.Captures(actions[0])) {
		return s.MoveOf(actions)
	}
	m, err := s.listMoves()
	if err != nil {
		return Move{}, err
	}
	var fits []int
	for i, candidate := range m.routes {
		if candidate.captures && candidate.ends() == r.ends() && passesThrough(candidate.squares, r.squares) {
			fits = append(fits, i)
		}
	}
	switch {
	case len(fits) == 1:
		return m.move(fits[0]), nil
	case len(fits) > 1:
		return Move{}, input.Errorf("%s is ambiguous: it may be %s", input.Quote(text), m.sample(fits))
	case illegal == nil:
		return s.MoveOf(actions) // a quiet move, written with a capture's sign
	case len(m.routes) == 0:
		return Move{}, input.Errorf("%s is illegal: the game is over", input.Quote(text))
	}
	for i := range m.routes {
		fits = append(fits, i)
	}
	return Move{}, input.Errorf("%s is illegal: %w; %s can play %s", input.Quote(text), illegal, s.mover, m.sample(fits))
}

func (s *State) parseRoute(text string) (route, error) {
	if len(text) > maxTextLength {
		return route{}, fmt.Errorf("it is longer than the limit of %d bytes", maxTextLength)
	}
	n := s.game.notation
	path, huffed, huffs := strings.Cut(strings.Trim(text, "\ufeff!?*+# \t\r\n"), huffMark)
	r := route{captures: strings.ContainsAny(path, "xX×:"), huffed: board.Off}
	words := moveSeparator.Split(joinedSquares.ReplaceAllString(path, "$1-$2"), -1)
	if len(words) < 2 {
		return r, errors.New("it needs two squares or more, joined by - or x")
	}
	for _, word := range words {
		sq, err := n.parseSquare(strings.TrimSpace(word), s.mover)
		if err != nil {
			return r, err
		}
		r.squares = append(r.squares, sq)
	}
	var err error
	if huffs {
		r.huffed, err = n.parseSquare(strings.TrimSpace(huffed), s.mover)
	}
	return r, err
}

// passesThrough reports whether path visits the given squares in their order.
func passesThrough(path, squares []board.Square) bool {
	for _, sq := range path {
		if len(squares) > 0 && sq == squares[0] {
			squares = squares[1:]
		}
	}
	return len(squares) == 0
}

// walk returns the actions of the whole move whose every landing square r gives.
func (s *State) walk(r route) (actions []env.Action, err error) {
	e, t := s.engine, s.clone()
	play := func(a env.Action) bool {
		legal := t.allows(a) && (len(actions) == 0 || t.MidMove())
		if legal {
			t.Apply(a)
			actions = append(actions, a)
		}
		return legal
	}
	for i, to := range r.squares[1:] {
		if a, ok := e.Between(r.squares[i], to); !ok || !play(a) {
			return nil, s.whyNot(r)
		}
	}
	switch {
	case t.phase == capturing && !play(e.Stop):
		return nil, errors.New("the capture must go on")
	case t.phase == huffing && r.huffed == board.Off:
		return nil, errors.New("it must name the piece that is huffed, after " + huffMark)
	case r.huffed != board.Off && !play(env.Action(e.HuffAction[e.choosersView(r.huffed)])):
		return nil, fmt.Errorf("%s cannot be picked for huffing", s.game.notation.name(r.huffed, s.mover))
	}
	return actions, nil
}

func (s *State) whyNot(r route) error {
	from := s.game.notation.name(r.squares[0], s.mover)
	a, inLine := s.engine.Between(r.squares[0], r.squares[1])
	switch {
	case !s.position.own.Has(r.squares[0]):
		return fmt.Errorf("there is no %s piece on %s", s.mover, from)
	case !r.captures && inLine && !s.allows(a) && slices.Contains(s.engine.appendSteps(nil, &s.position), a):
		return errors.New("a capture is compulsory")
	}
	return fmt.Errorf("no legal move of the piece on %s goes that way", from)
}

// sample writes the first few of the given moves.
func (m *moveList) sample(indices []int) string {
	const limit = 6
	var texts []string
	for _, i := range indices[:min(len(indices), limit)] {
		texts = append(texts, m.text(i))
	}
	if len(indices) > limit {
		texts = append(texts, fmt.Sprintf("%d more", len(indices)-limit))
	}
	if last := len(texts) - 1; last > 0 {
		return strings.Join(texts[:last], ", ") + " or " + texts[last]
	}
	return texts[0]
}
