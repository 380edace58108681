package draughts

import (
	"slices"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts/internal/board"
	"github.com/gry/gry/internal/input"
)

// huffMark stands between a quiet move and the square of the piece picked for huffing.
const huffMark = "~"

// Move is a whole move, with any huffing choice.
type Move struct {
	// Text is in the notation of the game's preset, and ParseMove reads it back
	// as the same actions. It gives a capture's ends, or every landing square
	// where the ends are not enough. A huffing choice follows a tilde: c3-d4~e3.
	Text string
	// Actions play the move. Under huff=opponent-choice the last may be the opponent's.
	Actions []env.Action
	// FEN is the position after the move.
	FEN string
}

// route is the squares of a move, as the mover sees them.
type route struct {
	squares  []board.Square
	captures bool
	huffed   board.Square // Off if nothing is picked
}

// ends is what the short form of a move tells.
type ends struct{ from, to, huffed board.Square }

func (r *route) ends() ends { return ends{r.squares[0], r.squares[len(r.squares)-1], r.huffed} }

func (s *State) routeOf(actions []env.Action) route { return s.appendRoute(nil, actions) }

// appendRoute keeps the route's squares in buffer.
func (s *State) appendRoute(buffer []board.Square, actions []env.Action) route {
	e := s.engine
	r := route{append(buffer, e.Spans[actions[0]].From), s.Captures(actions[0]), board.Off}
	for _, a := range actions {
		if int(a) < len(e.Spans) {
			r.squares = append(r.squares, e.Spans[a].To)
		} else if a != e.Stop {
			r.huffed = s.huffedSquare(a)
		}
	}
	return r
}

func (s *State) write(r route, short bool) string {
	n, separator := s.game.notation, "-"
	if r.captures {
		separator = n.preset.Separator
	}
	var names []string
	for i, sq := range r.squares {
		if !short || i == 0 || i == len(r.squares)-1 {
			names = append(names, n.name(sq, s.mover))
		}
	}
	text := strings.Join(names, separator)
	if r.huffed != board.Off {
		text += huffMark + n.name(r.huffed, s.mover)
	}
	return text
}

// moveList is the whole moves of a state.
type moveList struct {
	state   *State
	plies   []Ply
	paths   [][]env.Action
	routes  []route
	sharing map[ends]int
}

func (s *State) listMoves() (*moveList, error) {
	if err := s.betweenMoves(); err != nil {
		return nil, err
	}
	l := lister{keepPaths: true, joinPicks: true}
	if s.result == undecided {
		if err := l.list(s.engine, &s.position, true); err != nil {
			return nil, err
		}
	}
	m := &moveList{s, l.plies, make([][]env.Action, len(l.plies)), make([]route, len(l.plies)), map[ends]int{}}
	for i := range l.plies {
		m.paths[i] = l.pathOf(i)
		m.routes[i] = s.routeOf(m.paths[i])
		m.sharing[m.routes[i].ends()]++
	}
	return m, nil
}

func (m *moveList) text(i int) string {
	s, r := m.state, m.routes[i]
	short := len(r.squares) == 2 || m.sharing[r.ends()] == 1
	if short && len(r.squares) > 2 {
		// The ends may also be the whole of a path that the list holds in another form.
		_, err := s.walk(nil, route{squares: []board.Square{r.ends().from, r.ends().to}, huffed: board.Off}, new(State))
		short = err != nil
	}
	return s.write(r, short)
}

func (m *moveList) move(i int) Move {
	s, after := m.state, m.state.position
	after.play(&m.plies[i])
	s.engine.flip(&after)
	return Move{m.text(i), m.paths[i], s.game.notation.fen(&after, s.mover.Other())}
}

// Moves returns the legal whole moves; none once the game is over. Paths that
// start on the same square and leave the same position are one move. It returns
// an error in the middle of a move, and past [WorkLimit].
func (s *State) Moves() ([]Move, error) {
	m, err := s.listMoves()
	if err != nil {
		return nil, err
	}
	moves := make([]Move, len(m.paths))
	for i := range moves {
		moves[i] = m.move(i)
	}
	slices.SortFunc(moves, func(a, b Move) int { return slices.Compare(a.Actions, b.Actions) })
	return moves, nil
}

// MoveOf returns the whole move with which actions begin, played from s. It
// takes as many actions as the move needs, so a game's record can be cut into
// moves by the length of each one's Actions.
func (s *State) MoveOf(actions []env.Action) (Move, error) {
	if err := s.betweenMoves(); err != nil {
		return Move{}, err
	}
	after := s.clone()
	for i, a := range actions {
		if !after.allows(a) {
			return Move{}, input.Errorf("action %d is illegal in %s", a, after.FEN())
		}
		after.Apply(a)
		if after.MidMove() {
			continue
		}
		played := slices.Clone(actions[:i+1])
		return Move{s.textOf(played), played, after.FEN()}, nil
	}
	return Move{}, input.Errorf("the actions end before the move does")
}

// textOf writes a legal move. A path that Moves does not list keeps its long form.
func (s *State) textOf(actions []env.Action) string {
	r := s.routeOf(actions)
	if len(r.squares) > 2 {
		if m, err := s.listMoves(); err == nil {
			if i := slices.IndexFunc(m.paths, func(path []env.Action) bool { return slices.Equal(path, actions) }); i >= 0 {
				return m.text(i)
			}
		}
	}
	return s.write(r, false)
}
