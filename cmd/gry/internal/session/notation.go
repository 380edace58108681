package session

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
)

const (
	maxMoveBytes = 1000 // bytes
	maxExamples  = 8    // of moves, in an error
)

// speller is a game that rewrites loosely typed text in the words of its actions' names.
type speller interface {
	Spell(state env.State, text string) (string, error)
}

// abridger is a game that can shorten a list of its actions' names.
type abridger interface {
	Abridge(names []string) []string
}

func (s *Session) midMove() bool {
	state, ok := s.env.State().(*draughts.State)
	return ok && state.MidMove()
}

// Type takes a person's move in the game's notation, or the start of one. No
// text takes an only action. After an error nothing has changed.
func (s *Session) Type(text string) error {
	if err := s.checkWaiting(); err != nil {
		return err
	}
	actions, err := s.read(strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")))
	if err != nil {
		return err
	}
	return s.play(actions)
}

func (s *Session) read(text string) (_ []env.Action, err error) {
	switch legal := s.env.Legal(); {
	case len(text) > maxMoveBytes:
		return nil, input.Errorf("a move has at most %d bytes", maxMoveBytes)
	case text == "" && len(legal) == 1:
		return slices.Clone(legal), nil
	case text == "":
		return nil, input.Errorf("type a move: %s", JoinFirst(s.Moves(), maxExamples))
	}
	if state, ok := s.env.State().(*draughts.State); ok {
		return s.readDraughts(state, text)
	}
	spelt := text
	if game, ok := s.game.(speller); ok {
		if spelt, err = game.Spell(s.env.State(), text); err != nil {
			return nil, err
		}
	}
	return s.match(words(spelt), text)
}

var word = regexp.MustCompile(`[\pL\d]+(?:\.\d+)?`)

func words(text string) []string { return word.FindAllString(strings.ToLower(text), -1) }

// match finds the one action whose name has the typed words, which may be cut
// short. Every number of the name must be typed.
func (s *Session) match(typed []string, text string) ([]env.Action, error) {
	state := s.env.State()
	var fits []env.Action
	var names []string
	for _, a := range state.Legal(nil) {
		name := actionName(state, a)
		if slices.Equal(words(name), typed) {
			return []env.Action{a}, nil
		}
		if len(typed) > 0 && abbreviates(typed, words(name)) {
			fits, names = append(fits, a), append(names, name)
		}
	}
	switch len(fits) {
	case 0:
		return nil, s.illegal(text)
	case 1:
		return fits, nil
	}
	return nil, input.Errorf("%s is ambiguous: it may be %s", input.Quote(text), JoinFirst(names, maxExamples))
}

func abbreviates(typed, name []string) bool {
	for _, w := range name {
		isNumber := number.MatchString(w)
		if len(typed) > 0 && (w == typed[0] || !isNumber && strings.HasPrefix(w, typed[0])) {
			typed = typed[1:]
		} else if isNumber {
			return false
		}
	}
	return len(typed) == 0
}

func (s *Session) illegal(text string) error {
	return input.Errorf("%s is not legal now; you can play %s", input.Quote(text), JoinFirst(s.Moves(), maxExamples))
}

// JoinFirst joins the first few names into a phrase.
func JoinFirst(names []string, limit int) string {
	if len(names) > limit {
		return strings.Join(names[:limit], ", ") + " and others"
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " or " + names[last]
	}
	return strings.Join(names, "")
}

// Moves lists what the person to act can type.
func (s *Session) Moves() (names []string) {
	if !s.Waiting() {
		return nil
	}
	if state, ok := s.env.State().(*draughts.State); ok {
		if moves, err := state.Moves(); err == nil { // not in the middle of a move
			for _, move := range moves {
				names = append(names, s.ownPart(move))
			}
			slices.SortFunc(names, inReadingOrder)
			return slices.Compact(names)
		}
	}
	for _, a := range s.env.Legal() {
		names = append(names, actionName(s.env.State(), a))
	}
	if game, ok := s.game.(abridger); ok {
		return game.Abridge(names)
	}
	return names
}

var number = regexp.MustCompile(`\d+`)

// inReadingOrder puts 9-13 before 10-14.
func inReadingOrder(a, b string) int {
	padded := func(name string) string {
		return number.ReplaceAllStringFunc(name, func(digits string) string { return fmt.Sprintf("%04s", digits) })
	}
	return strings.Compare(padded(a), padded(b))
}

// ownPart leaves out a huffing choice that is the opponent's to make.
func (s *Session) ownPart(move draughts.Move) string {
	after := s.env.State().Clone()
	if after.Apply(move.Actions[0]); len(move.Actions) > 1 && after.Turn() != s.env.Seat() {
		return actionName(s.env.State(), move.Actions[0])
	}
	return move.Text
}
