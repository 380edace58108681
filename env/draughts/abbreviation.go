package draughts

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts/internal/board"
)

var (
	abbreviatedMove   = regexp.MustCompile(`^[a-l]\d*[-–x×:]?[a-l]\d*([x×:][a-l]\d*)*$`)
	abbreviatedSquare = regexp.MustCompile(`[a-l]\d*`)
)

// abbreviation is a move that leaves out ranks, as Russian books do: cd4, e:c3 or cd.
type abbreviation struct {
	// squares holds what each written square may be, as the mover sees it.
	squares  []board.Set
	captures bool
}

func (s *State) parseAbbreviation(text string) (a abbreviation, ok bool) {
	text = strings.ToLower(trimMarks(text))
	if !abbreviatedMove.MatchString(text) {
		return a, false
	}
	n := s.game.notation
	for _, word := range abbreviatedSquare.FindAllString(text, -1) {
		file := int(word[0] - 'a')
		rank, hasRank := parseNumber(word[1:])
		ok = ok || !hasRank
		var squares board.Set
		for row := 0; row < n.Width && file < n.Width; row++ {
			if sq := n.at(row, file); sq != board.Off && (!hasRank || row == rank-1) {
				squares = squares.With(n.view(sq, s.mover))
			}
		}
		a.squares = append(a.squares, squares)
	}
	a.captures = strings.ContainsFunc(text, isCaptureSign)
	return a, ok
}

func (a abbreviation) matches(r route) bool {
	last, ends := len(a.squares)-1, r.ends()
	if a.captures && !r.captures || ends.huffed != board.Off || !a.squares[0].Has(ends.from) || !a.squares[last].Has(ends.to) {
		return false
	}
	landings := r.squares[1 : len(r.squares)-1]
	for _, wanted := range a.squares[1:last] {
		at := slices.IndexFunc(landings, wanted.Has)
		if at < 0 {
			return false
		}
		landings = landings[at+1:]
	}
	return true
}

func (p *moveParser) appendAbbreviated(dst []env.Action, s *State, text string, a abbreviation) ([]env.Action, error) {
	if err := p.find(s, a.matches); err != nil {
		return nil, err
	}
	if len(p.fits) != 1 {
		return nil, s.refusal(text, p.fits, errNoPath)
	}
	return append(dst, p.lister.pathOf(p.fits[0])...), nil
}
