package draughts

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/gry/gry/env/draughts/internal/board"
	"github.com/gry/gry/env/draughts/internal/rules"
	"github.com/gry/gry/internal/input"
)

const (
	maxTextLength = 4096 // of a FEN or a move, in bytes
	maxPieces     = 64   // a side; captureValue.kingOrder has a bit for each
)

// FEN returns the position as PDN FEN, in the notation of the game's preset.
// In the middle of a move it shows the pieces where they stand.
func (s *State) FEN() string {
	p := s.shown()
	return s.game.notation.fen(&p, s.mover)
}

// CheckPosition refuses a position with a man on the row that crowns it, which
// [Game.StateAt] takes although no play leads there.
func (s *State) CheckPosition() error {
	e, p := s.engine, &s.position
	for sq := range p.own.Or(p.enemy).Minus(p.kings).All {
		if p.own.Has(sq) && e.Row[sq] == e.farRow || p.enemy.Has(sq) && e.Row[sq] == 0 {
			return input.Errorf("the man on %s stands on the row that crowns it", s.game.notation.name(sq, s.mover))
		}
	}
	return nil
}

// fen writes a position that is seen from the mover's side.
func (n *notation) fen(p *position, mover rules.Color) string {
	const letters = "BW"
	text := append(make([]byte, 0, 256), letters[mover])
	for _, side := range [...]rules.Color{rules.White, rules.Black} {
		pieces := p.enemy
		if side == mover {
			pieces = p.own
		}
		text = append(text, ':', letters[side])
		separator := ""
		for _, listed := range n.listed {
			if sq := n.view(listed, mover); pieces.Has(sq) {
				text = append(text, separator...)
				text = append(text, [...]string{king: "K", superking: "S"}[p.pieceTypeAt(sq)]...)
				text = append(text, n.names[listed]...)
				separator = ","
			}
		}
	}
	return string(text)
}

// fenReader builds a position, seen from the mover's side.
type fenReader struct {
	*notation
	position
	mover      rules.Color
	superkings bool
	// fileK says that k3 is a square, not a king on square 3.
	fileK bool
}

var (
	bareNumber  = regexp.MustCompile(`(?i)(:\s*[wb]|,)\s*\d`)
	moveCounter = regexp.MustCompile(`^[HhFf]\d+$`)
	doubledTurn = regexp.MustCompile(`(?i)^\W*([wb])\s*:\s*([wb])\s*:\s*[wb][^:]*:\s*[wb]`)
)

func (n *notation) parseFEN(text string, superkings bool) (position, rules.Color, error) {
	r := fenReader{notation: n, superkings: superkings}
	if err := r.read(text); err != nil {
		return position{}, 0, input.Errorf("bad FEN %s: %w", input.Quote(text), err)
	}
	return r.position, r.mover, nil
}

func parseColor(letter string) (rules.Color, bool) {
	if strings.EqualFold(letter, "w") {
		return rules.White, true
	}
	return rules.Black, strings.EqualFold(letter, "b")
}

func (r *fenReader) read(text string) error {
	if len(text) > maxTextLength {
		return fmt.Errorf("it is longer than the limit of %d bytes", maxTextLength)
	}
	r.fileK = r.Width > 'k'-'a' && !bareNumber.MatchString(text)
	fields := strings.Split(strings.Trim(text, "\ufeff\"'. \t\r\n"), ":")
	var ok bool
	r.mover, ok = parseColor(strings.TrimSpace(fields[0]))
	if !ok {
		return errors.New("it names no side to move; start with W: or B:, as in W:W21,22:BK9")
	}
	if turn := doubledTurn.FindStringSubmatch(text); turn != nil {
		if !strings.EqualFold(turn[1], turn[2]) {
			return fmt.Errorf("the turn is doubled: both %s and %s are to move; keep one", turn[1], turn[2])
		}
		fields = fields[1:]
	}
	var listed [2]bool
	for _, field := range fields[1:] {
		field = strings.TrimSpace(field)
		if field == "" || moveCounter.MatchString(field) {
			continue
		}
		side, ok := parseColor(field[:1])
		if !ok {
			return fmt.Errorf("the list %s must start with W or B", input.Quote(field))
		}
		if listed[side] {
			return fmt.Errorf("the %s pieces are listed twice", side)
		}
		listed[side] = true
		if err := r.readPieces(field[1:], side); err != nil {
			return err
		}
	}
	switch {
	case !listed[rules.White]:
		return errors.New("it has no list of white pieces; write :W for none")
	case !listed[rules.Black]:
		return errors.New("it has no list of black pieces; write :B for none")
	case r.own.Or(r.enemy).Empty():
		return errors.New("the board is empty")
	case max(r.own.Count(), r.enemy.Count()) > maxPieces:
		return fmt.Errorf("a side has more than the limit of %d pieces", maxPieces)
	}
	return nil
}

func (r *fenReader) readPieces(list string, side rules.Color) error {
	for item := range strings.SplitSeq(list, ",") {
		item = strings.TrimSpace(item)
		if item == "" {
			continue
		}
		pieceType, item := r.cutPieceType(item)
		if pieceType == superking && !r.superkings {
			return errors.New("it has a superking, which needs superking=true")
		}
		squares, err := r.readSquares(item)
		if err != nil {
			return err
		}
		for sq := range squares.And(r.own.Or(r.enemy)).All {
			return fmt.Errorf("square %s is occupied twice", r.name(sq, r.mover))
		}
		r.place(squares, side, pieceType)
	}
	return nil
}

func (r *fenReader) cutPieceType(item string) (pieceType, string) {
	if len(item) < 2 {
		return man, item
	}
	rest := strings.TrimSpace(item[1:])
	row, isNumber := parseNumber(rest)
	switch item[0] {
	case 'k':
		if r.fileK && isNumber && row <= r.Width {
			return man, item
		}
		return king, rest
	case 'K':
		return king, rest
	case 'S', 's':
		return superking, rest
	}
	return man, item
}

// readSquares reads a square, or a range of numbers such as 31-50.
func (r *fenReader) readSquares(item string) (squares board.Set, err error) {
	low, high, isRange := strings.Cut(item, "-")
	if !isRange {
		sq, err := r.parseSquare(item, r.mover)
		return board.Only(sq), err
	}
	low, high = strings.TrimSpace(low), strings.TrimLeft(high, "KkSs \t")
	from, okFrom := parseNumber(low)
	to, okTo := parseNumber(high)
	if !okFrom || !okTo || from > to {
		return squares, fmt.Errorf("%s is not a rising range of square numbers", input.Quote(item))
	}
	for _, end := range [...]string{low, high} {
		if _, err := r.parseSquare(end, r.mover); err != nil {
			return squares, err
		}
	}
	for _, sq := range r.numbered[from-1 : to] {
		squares = squares.With(r.view(sq, r.mover))
	}
	return squares, nil
}

func (r *fenReader) place(squares board.Set, side rules.Color, pieceType pieceType) {
	if side == r.mover {
		r.own = r.own.Or(squares)
	} else {
		r.enemy = r.enemy.Or(squares)
	}
	if pieceType >= king {
		r.kings = r.kings.Or(squares)
	}
	if pieceType == superking {
		r.supers = r.supers.Or(squares)
	}
}
