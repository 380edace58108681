package draughts

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts/internal/board"
	"github.com/gry/gry/internal/input"
)

// joinedSquares matches algebraic squares with nothing between them, as in c3d4.
var joinedSquares = regexp.MustCompile(`^(?i)([a-l]\d+)([a-l]\d+)$`)

var (
	errNoPath      = errors.New("no legal move goes that way")
	errMustGoOn    = errors.New("the capture must go on")
	errMustHuffOne = errors.New("it must name the piece that is huffed, after " + huffMark)
)

// moveParser is the memory that reading a move needs.
type moveParser struct {
	lister         lister
	trial          State
	written, route []board.Square
	fits           []int
}

var moveParsers = sync.Pool{New: func() any {
	return &moveParser{lister: lister{keepPaths: true, joinPicks: true}}
}}

// ParseMove reads a whole move: numeric or algebraic, with -, x or : between
// squares. A text that spells a whole legal path means that path. Otherwise it
// may leave out landing squares, or ranks as in cd4 and e:c3, as long as just
// one move fits.
func (s *State) ParseMove(text string) (Move, error) {
	actions, err := s.ParseActions(nil, text)
	if err != nil {
		return Move{}, err
	}
	return s.MoveOf(actions)
}

// ParseActions appends the actions of the move that [State.ParseMove] reads. It
// is several times as fast, since it writes neither the move nor a FEN.
func (s *State) ParseActions(dst []env.Action, text string) ([]env.Action, error) {
	if err := s.betweenMoves(); err != nil {
		return nil, err
	}
	if len(text) > maxTextLength {
		return nil, input.Errorf("%s is not a move: it is longer than the limit of %d bytes", input.Quote(text), maxTextLength)
	}
	p := moveParsers.Get().(*moveParser)
	defer moveParsers.Put(p)
	r, err := s.parseRoute(p.written[:0], text)
	p.written = r.squares
	if err != nil {
		if short, ok := s.parseAbbreviation(text); ok {
			return p.appendAbbreviated(dst, s, text, short)
		}
		return nil, input.Errorf("%s is not a move: %w", input.Quote(text), err)
	}
	walked, illegal := s.walk(dst, r, &p.trial)
	if illegal == nil && (!r.captures || s.Captures(walked[len(dst)])) {
		return walked, nil
	}
	err = p.find(s, func(c route) bool {
		return c.captures && c.ends() == r.ends() && passesThrough(c.squares, r.squares)
	})
	switch {
	case err != nil:
		return nil, err
	case len(p.fits) == 1:
		return append(dst, p.lister.pathOf(p.fits[0])...), nil
	case len(p.fits) == 0 && illegal == nil:
		return walked, nil // a quiet move, written with a capture's sign
	case errors.Is(illegal, errNoPath):
		illegal = s.whyNot(r)
	}
	return nil, s.refusal(text, p.fits, illegal)
}

// find sets fits to the indices of the whole moves that match.
func (p *moveParser) find(s *State, matches func(route) bool) error {
	p.fits = p.fits[:0]
	if s.result != undecided {
		return nil
	}
	if err := p.lister.list(s.engine, &s.position, true); err != nil {
		return err
	}
	for i := range p.lister.plies {
		r := s.appendRoute(p.route[:0], p.lister.pathOf(i))
		p.route = r.squares
		if matches(r) {
			p.fits = append(p.fits, i)
		}
	}
	return nil
}

// refusal explains a text that fits several moves, or none because it is illegal.
func (s *State) refusal(text string, fits []int, illegal error) error {
	m, err := s.listMoves()
	switch {
	case err != nil:
		return err
	case len(fits) > 1:
		return input.Errorf("%s is ambiguous: it may be %s", input.Quote(text), m.sample(fits))
	case len(m.routes) == 0:
		return input.Errorf("%s is illegal: the game is over", input.Quote(text))
	}
	all := make([]int, len(m.routes))
	for i := range all {
		all[i] = i
	}
	return input.Errorf("%s is illegal: %w; %s can play %s", input.Quote(text), illegal, s.mover, m.sample(all))
}

func trimMarks(text string) string { return strings.Trim(text, "\ufeff!?*+# \t\r\n") }

func isCaptureSign(c rune) bool { return c == 'x' || c == 'X' || c == '×' || c == ':' }
func isSeparator(c rune) bool   { return c == '-' || c == '–' || isCaptureSign(c) }

// parseRoute keeps the route's squares in buffer.
func (s *State) parseRoute(buffer []board.Square, text string) (route, error) {
	n, r := s.game.notation, route{squares: buffer, huffed: board.Off}
	path, huffed, huffs := strings.Cut(trimMarks(text), huffMark)
	if !strings.ContainsFunc(path, isSeparator) {
		joined := joinedSquares.FindStringSubmatch(path)
		if joined == nil {
			return r, errors.New("it needs two squares or more, joined by - or x")
		}
		path = joined[1] + "-" + joined[2]
	}
	for more := true; more; {
		word, end := path, strings.IndexFunc(path, isSeparator)
		more = end >= 0
		if more {
			sign, size := utf8.DecodeRuneInString(path[end:])
			word, path, r.captures = path[:end], path[end+size:], r.captures || isCaptureSign(sign)
		}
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

// walk appends the actions of the whole move whose every landing square r gives. It overwrites t.
func (s *State) walk(dst []env.Action, r route, t *State) ([]env.Action, error) {
	e := s.engine
	first, ok := e.Between(r.squares[0], r.squares[1])
	switch {
	case !ok || !s.allows(first):
		return nil, errNoPath
	case len(r.squares) == 2 && r.huffed == board.Off && s.offenders.Empty() && !s.Captures(first):
		return append(dst, first), nil
	}
	t.CopyFrom(s)
	t.Apply(first)
	dst = append(dst, first)
	play := func(a env.Action) bool {
		legal := t.MidMove() && t.allows(a)
		if legal {
			t.Apply(a)
			dst = append(dst, a)
		}
		return legal
	}
	for i, to := range r.squares[2:] {
		if a, ok := e.Between(r.squares[i+1], to); !ok || !play(a) {
			return nil, errNoPath
		}
	}
	switch {
	case t.phase == capturing && !play(e.Stop):
		return nil, errMustGoOn
	case t.phase == huffing && r.huffed == board.Off:
		return nil, errMustHuffOne
	case r.huffed != board.Off && !play(env.Action(e.HuffAction[e.choosersView(r.huffed)])):
		return nil, fmt.Errorf("%s cannot be picked for huffing", s.game.notation.name(r.huffed, s.mover))
	}
	return dst, nil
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
