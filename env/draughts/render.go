package draughts

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts/internal/board"
	"github.com/gry/gry/env/draughts/internal/rules"
)

// symbols holds a man, a king and a superking, by pieces option and colour.
var symbols = [2][2][3]string{
	rules.Discs:    {rules.Black: {"b", "B", "$"}, rules.White: {"w", "W", "S"}},
	rules.Chessmen: {rules.Black: {"♟", "♛", "♚"}, rules.White: {"♙", "♕", "♔"}},
}

// Render draws the board from a seat's side, or from White's for a spectator.
// Dark squares are in brackets, and square numbers stand beside the board
// where the notation uses them.
func (s *State) Render(seat int) string {
	n, p := s.game.notation, s.shown()
	// place gives the file that is drawn ith from the left, and the row that is ith from the bottom.
	place := func(i int) int { return i }
	if seat != env.Spectator && s.colorOf(seat) == rules.Black {
		place = func(i int) int { return n.Width - 1 - i }
	}
	text := make([]byte, 0, 1024)
	for y := n.Width - 1; y >= 0; y-- {
		row := place(y)
		text = append(appendPadded(text, strconv.Itoa(row+1), 2), ' ')
		for x := range n.Width {
			edges, file := "  ", place(x)
			if s.game.isDark(row, file) {
				edges = "[]"
			}
			text = append(append(append(text, edges[0]), s.symbol(&p, n.at(row, file))...), edges[1])
		}
		if n.numeric {
			text = append(text, "  "...)
			for x := range n.Width {
				text = appendPadded(text, n.names[n.at(row, place(x))], 3)
			}
		}
		text = append(bytes.TrimRight(text, " "), '\n')
	}
	text = append(text, "  "...)
	for x := range n.Width {
		text = append(text, ' ', ' ', 'a'+byte(place(x)))
	}
	return string(text) + "\n" + s.status() + "\n"
}

func (g *Game) isDark(row, file int) bool {
	return ((row+file)%2 == 0) == (g.spelt.Corner == rules.Dark)
}

func appendPadded(dst []byte, word string, width int) []byte {
	return append(append(dst, "   "[:width-len(word)]...), word...)
}

// symbol shows a square that is seen from White's side.
func (s *State) symbol(p *position, sq board.Square) string {
	if sq == board.Off {
		return " "
	}
	side := s.mover
	sq = s.game.notation.view(sq, side)
	switch {
	case p.enemy.Has(sq):
		side = side.Other()
	case !p.own.Has(sq):
		return " "
	}
	return symbols[s.game.spelt.Pieces][side][bit(p.kings.Has(sq))+bit(p.supers.Has(sq))]
}

func (s *State) status() string {
	var status string
	switch {
	case s.phase == samplingRules:
		return "The rules are being drawn."
	case s.result == pastWorkLimit:
		status = "Stopped at the work limit."
	case s.result == drawn:
		status = "The game is drawn."
	case s.result != undecided:
		status = colorTitles[s.result-blackWon] + " has won."
	case s.phase == huffing:
		status = fmt.Sprintf("%s picks the piece to huff among %s.", colorTitles[s.colorOf(s.turn)], s.names(s.offenders))
	case s.phase == capturing:
		status = fmt.Sprintf("%s is capturing with %s, and has jumped %s.",
			colorTitles[s.mover], s.names(board.Only(s.capture.at)), s.names(s.capture.taken))
	default:
		status = colorTitles[s.mover] + " to move."
	}
	return status
}

func (s *State) names(squares board.Set) string {
	var names []string
	for sq := range squares.All {
		names = append(names, s.game.notation.name(sq, s.mover))
	}
	return strings.Join(names, ", ")
}

// ActionName names an action that is legal now, such as 11-15, c3xe5, "huff c3"
// or "stop", or an outcome of drawing the rules, such as king=short.
func (s *State) ActionName(a env.Action) string {
	switch e := s.engine; {
	case s.phase == samplingRules:
		return s.game.sampler.OutcomeName(&s.sample.Sample, a)
	case a < 0 || a > e.Stop:
		return fmt.Sprintf("action %d", a)
	case a == e.Stop:
		return "stop"
	case int(a) >= len(e.Spans):
		return "huff " + s.game.notation.name(s.huffedSquare(a), s.mover)
	}
	return s.write(s.routeOf([]env.Action{a}), false)
}
