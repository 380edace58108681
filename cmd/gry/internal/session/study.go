package session

import (
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/scene"
)

// Study returns a session of fixed rules in which one person moves for both
// sides, after some whole moves from a FEN or, without one, from the start.
func Study(game *draughts.Game, fen string, moves []string) (*Session, error) {
	s := &Session{game: game, seats: []player{{Name: Human}, {Name: Human}}}
	s.env = env.New(game)
	if fen != "" {
		start, err := game.StateAt(fen)
		if err != nil {
			return nil, err
		}
		if start.(*draughts.State).FEN() != s.Position().FEN() { // or it is no set-up, and is numbered as usual
			s.start = fen
			s.env.StartAt(start)
		}
	}
	s.begin()
	for i, text := range moves {
		if err := s.playWhole(text); err != nil {
			return nil, input.Errorf("ply %d: %w", i+1, err)
		}
	}
	s.followTurn()
	return s, nil
}

func (s *Session) playWhole(text string) error {
	if s.Done() {
		return input.Errorf("%s comes after the game's end", input.Quote(text))
	}
	actions, err := s.Position().ParseActions(nil, text)
	if s.Steps()+len(actions) > MaxRecordSteps {
		return errTooLong
	}
	for i := 0; i < len(actions) && err == nil; i++ {
		err = s.record(s.env, actions[i], nil)
	}
	return err
}

var errTooLong = input.Errorf("a game on the analysis board has at most %d steps", MaxRecordSteps)

// Position returns the state of a study. Callers must not change it.
func (s *Session) Position() *draughts.State { return s.env.State().(*draughts.State) }

// StudyView is View from White's side, with the seats named by their colours.
func (s *Session) StudyView() (View, error) {
	v, state := s.View(false), s.Position()
	if v.Record == nil {
		return v, errTooLong
	}
	illustrator, _ := scene.Of(state)
	v.Viewer, v.Scene, v.Text = env.Spectator, illustrator.Scene(env.Spectator), state.Render(env.Spectator)
	v.CanUndo, v.Seed, v.Record.White, v.Record.Black = false, "", "", ""
	titles := map[string]string{"white": "White", "black": "Black"}
	v.Seats = []string{titles[state.Color(0)], titles[state.Color(1)]}
	if winner := titles[state.Result()]; winner != "" {
		v.Ending = winner + " wins."
	}
	return v, nil
}
