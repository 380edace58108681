package draughts

import (
	"slices"

	"github.com/gry/gry/env/draughts/internal/board"
	"github.com/gry/gry/env/draughts/internal/rules"
)

// Squares returns a letter for each square, in the order of their numbers: w,
// W and S for White's men, kings and superkings, b, B and $ for Black's, and e
// for an empty square.
func (s *State) Squares() string {
	p, n := s.shown(), s.game.notation
	letters := [...][superking + 1]byte{
		rules.Black: {man: 'b', king: 'B', superking: '$'},
		rules.White: {man: 'w', king: 'W', superking: 'S'},
	}
	text := make([]byte, len(n.numbered))
	for i, numbered := range n.numbered {
		switch sq := n.view(numbered, s.mover); {
		case p.own.Has(sq):
			text[i] = letters[s.mover][p.pieceTypeAt(sq)]
		case p.enemy.Has(sq):
			text[i] = letters[s.mover.Other()][p.pieceTypeAt(sq)]
		default:
			text[i] = 'e'
		}
	}
	return string(text)
}

// Numbers returns the numbers of the squares on which a legal move starts and
// ends, and in ascending order those of the pieces that it takes.
func (s *State) Numbers(m Move) (from, to int, taken []int) {
	n, after := s.game.notation, s.clone()
	for _, a := range m.Actions {
		after.Apply(a)
	}
	for i, sq := range n.numbered {
		if s.position.enemy.Has(n.view(sq, s.mover)) && !after.position.own.Has(n.view(sq, after.mover)) {
			taken = append(taken, i+1)
		}
	}
	number := func(sq board.Square) int { return slices.Index(n.numbered, n.view(sq, s.mover)) + 1 }
	r := s.routeOf(m.Actions)
	return number(r.ends().from), number(r.ends().to), taken
}

// QuietMoves returns the number of moves, counting both sides', since a piece
// was removed or a man advanced.
func (s *State) QuietMoves() int { return int(s.quietMoves) }
