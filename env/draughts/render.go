package draughts

import (
	"fmt"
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
	var b strings.Builder
	for y := n.Width - 1; y >= 0; y-- {
		line, numbers := fmt.Sprintf("%2d ", place(y)+1), "  "
		for x := range n.Width {
			row, file := place(y), place(x)
			symbol, name := " ", ""
			if sq := n.at(row, file); sq != board.Off {
				symbol, name = s.symbol(&p, n.view(sq, s.mover)), n.names[sq]
			}
			if dark := ((row+file)%2 == 0) == (s.game.spelt.Corner == rules.Dark); dark {
				line += "[" + symbol + "]"
			} else {
				line += " " + symbol + " "
			}
			numbers += fmt.Sprintf("%3s", name)
		}
		if n.numeric {
			line += numbers
		}
		b.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	b.WriteString("  ")
	for x := range n.Width {
		fmt.Fprintf(&b, "  %c", 'a'+place(x))
	}
	return b.String() + "\n" + s.status() + "\n"
}

func (s *State) symbol(p *position, sq board.Square) string {
	side := s.mover
	switch {
	case p.enemy.Has(sq):
		side = side.Other()
	case !p.own.Has(sq):
		return " "
	}
	return symbols[s.game.spelt.Pieces][side][bit(p.kings.Has(sq))+bit(p.supers.Has(sq))]
}

func (s *State) status() string {
	title := [...]string{rules.Black: "Black", rules.White: "White"}
	var status string
	switch {
	case s.phase == drawingRules:
		return "The rules are being drawn."
	case s.result == pastWorkLimit:
		status = "Stopped at the work limit."
	case s.result == drawn:
		status = "The game is drawn."
	case s.result != undecided:
		status = title[s.result-blackWon] + " has won."
	case s.phase == huffing:
		status = fmt.Sprintf("%s picks the piece to huff among %s.", title[s.colorOf(s.turn)], s.names(s.offenders))
	case s.phase == capturing:
		status = fmt.Sprintf("%s is capturing with %s, and has jumped %s.",
			title[s.mover], s.names(board.Only(s.capture.at)), s.names(s.capture.taken))
	default:
		status = title[s.mover] + " to move."
	}
	if s.drawing != nil {
		status += "\nRules: " + s.Variant()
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
// or "stop", or an outcome of rules=random, such as king=short.
func (s *State) ActionName(a env.Action) string {
	switch e := s.engine; {
	case s.phase == drawingRules:
		return s.game.lottery.OutcomeName(&s.drawing.Drawing, a)
	case a < 0 || a > e.Stop:
		return fmt.Sprintf("action %d", a)
	case a == e.Stop:
		return "stop"
	case int(a) >= len(e.Spans):
		return "huff " + s.game.notation.name(s.huffedSquare(a), s.mover)
	}
	return s.write(s.routeOf([]env.Action{a}), false)
}
