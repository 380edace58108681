package draughts

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gry/gry/env/draughts/internal/board"
	"github.com/gry/gry/env/draughts/internal/rules"
	"github.com/gry/gry/internal/input"
)

// notation names the squares of one game. Its own squares are seen from White's side.
type notation struct {
	*board.Geometry
	preset *rules.Preset
	// mirrored says that a1 is not played on, so that files run against the geometry's columns.
	mirrored bool
	numeric  bool
	numbered []board.Square // by number, from 1 at index 0
	listed   []board.Square // in the order of a FEN
	names    [256]string
}

func newNotation(r *rules.Rules, g *board.Geometry, numeric bool) *notation {
	n := &notation{Geometry: g, preset: r.Nearest(), numeric: numeric, mirrored: r.Lines == rules.Diagonal && r.Squares != r.Corner}
	for row := range g.Width {
		for file := range g.Width {
			if sq := n.at(row, file); sq != board.Off {
				n.listed = append(n.listed, sq)
				n.names[sq] = fmt.Sprintf("%c%d", 'a'+file, row+1)
			}
			if sq := n.at(g.Width-1-row, file); sq != board.Off {
				n.numbered = append(n.numbered, sq)
			}
		}
	}
	if r.Numbering == rules.FromWhite {
		slices.Reverse(n.numbered)
	}
	if n.numeric {
		n.listed = n.numbered
		for i, sq := range n.numbered {
			n.names[sq] = strconv.Itoa(i + 1)
		}
	}
	return n
}

func (n *notation) at(row, file int) board.Square {
	if n.mirrored {
		file = n.Width - 1 - file
	}
	return n.At(row, file)
}

// view converts a square between White's view and that of side.
func (n *notation) view(sq board.Square, side rules.Color) board.Square {
	if side == rules.Black {
		return n.Last - sq
	}
	return sq
}

// name names a square that is seen from side.
func (n *notation) name(sq board.Square, side rules.Color) string { return n.names[n.view(sq, side)] }

// parseSquare reads a number or an algebraic square, and returns it as side sees it.
func (n *notation) parseSquare(text string, side rules.Color) (board.Square, error) {
	if number, ok := parseNumber(text); ok {
		if number < 1 || number > len(n.numbered) {
			return 0, input.Errorf("square %s is off the board, whose squares are 1 to %d", input.Quote(text), len(n.numbered))
		}
		return n.view(n.numbered[number-1], side), nil
	}
	lower := strings.ToLower(text)
	row, ok := parseNumber(lower[min(1, len(lower)):])
	if !ok || lower[0] < 'a' || lower[0] > 'z' {
		return 0, input.Errorf("%s is not a square", input.Quote(text))
	}
	file := int(lower[0] - 'a')
	if file >= n.Width || row < 1 || row > n.Width {
		return 0, input.Errorf("square %s is off the %d×%d board", input.Quote(text), n.Width, n.Width)
	}
	sq := n.at(row-1, file)
	if sq == board.Off {
		return 0, input.Errorf("square %s is not played on", input.Quote(text))
	}
	return n.view(sq, side), nil
}

// parseNumber reads digits. A number too large for any board comes out as 1000.
func parseNumber(text string) (number int, ok bool) {
	for _, c := range []byte(text) {
		if c < '0' || c > '9' {
			return 0, false
		}
		number = min(number*10+int(c-'0'), 1000)
	}
	return number, text != ""
}
