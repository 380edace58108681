package draughts

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
)

func TestSquareNumbersFollowPDN(t *testing.T) {
	for name, squares := range map[string][2]string{ // square 1, and square 2
		"checkers": {"b8", "d8"}, "pool": {"b8", "d8"}, "russian": {"b8", "d8"}, "italian": {"a8", "c8"},
		"spanish": {"h1", "f1"}, "thai": {"g1", "e1"}, "international": {"b10", "d10"}, "canadian": {"b12", "d12"},
	} {
		assert.Equal(t, stateAt(t, name, "W:WK1:BK2").FEN(), stateAt(t, name, "W:WK"+squares[0]+":BK"+squares[1]).FEN(), name)
	}
	assert.Equal(t, "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12", stateAt(t, "checkers", "start").FEN())
	assert.Equal(t, "B:W1,2,3,4,5,6,7,8:B25,26,27,28,29,30,31,32", stateAt(t, "thai", "start").FEN())
	assert.Equal(t, "W:WKe1,c3:BSd6,b8", stateAt(t, "russian:king=short,superking=true", "W:WKe1,c3:Bb8,Sd6").FEN())
}

func TestFENAsPeopleWriteIt(t *testing.T) {
	for _, fen := range []string{
		"W:W21,22,23,K30:B9", "W:W21,22,23,K30:B9.", " w : w 21 , 22 , 23 , k30 : b 9 \r\n", "W:B9:WK30,21-23", "\ufeffW:W21 - 23,K30,:B09",
		`"W:Wa3,C3,e3,KC1:Bb6"`, "W:W21-23,K30-K30:B9:H0:F1", "W:W:W21-23,K30:B9",
	} {
		assert.Equal(t, "W:W21,22,23,K30:B9", stateAt(t, "checkers", fen).FEN(), fen)
	}
	assert.Equal(t, "B:W:BK1,K2", stateAt(t, "checkers", "B:W:BK1-2").FEN())
	assert.Equal(t, "W:Wk3:BKk11", stateAt(t, "warcaby:size=12", "w:wk3:bkk11").FEN())
	assert.Equal(t, "W:WK3:B5", stateAt(t, "canadian", "w:wk3:b5").FEN())
}

func TestBadFENNamesTheCause(t *testing.T) {
	for fen, cause := range map[string]string{
		"":                          "no side to move",
		"W21,22:B9":                 "no side to move",
		"?:W21:B9":                  "no side to move",
		"W:B:W21:B9":                "the turn is doubled",
		"W:W33:B9":                  `square "33" is off the board`,
		"W:W0:B9":                   `square "0" is off the board`,
		"W:W30-99999999999999999:B": "is off the board",
		"W:Wi1:B9":                  `square "i1" is off the 8×8 board`,
		"W:Wa2:B9":                  `square "a2" is not played on`,
		"W:W21,9:B9":                "square 9 is occupied twice",
		"W:W21,K21:B9":              "square 21 is occupied twice",
		"W:W24-21:B9":               "not a rising range",
		"W:W2 1:B9":                 "is not a square",
		"W:WK:B9":                   "is not a square",
		"W:W21":                     "no list of black pieces",
		"W:B21":                     "no list of white pieces",
		"W:W21:W22:B9":              "white pieces are listed twice",
		"W:21:B9":                   "must start with W or B",
		"W:W:B":                     "board is empty",
		"W:WS21:B9":                 "needs superking=true",
		strings.Repeat("W:", 3000):  "longer than the limit",
	} {
		_, err := open(t, "checkers").StateAt(fen)
		assert.ErrorContains(t, err, cause, fen)
		assert.True(t, input.Caused(err))
	}
	_, err := New("canadian:fen=W:W1-65:B72")
	assert.ErrorContains(t, err, "limit of 64 pieces")
}

func texts(t *testing.T, s *State) (all []string) {
	moves, err := s.Moves()
	require.NoError(t, err)
	for _, move := range moves {
		all = append(all, move.Text)
	}
	slices.Sort(all)
	return all
}

func TestMovesAreWrittenInThePresetsNotation(t *testing.T) {
	const fen = "W:Wc3:Bd4,f6,a7"
	for name, want := range map[string]string{"checkers": "22x8", "russian": "c3:g7", "czech": "c3xg7", "thai": "11-25", "warcaby": "c3xg7"} {
		assert.Equal(t, []string{want}, texts(t, stateAt(t, name, fen)), name)
	}
}

func TestCapturesWithTheSameEnds(t *testing.T) {
	s := stateAt(t, "international", "W:WK4:B13,20,32,37")
	assert.Equal(t, []string{"4x27x38x15", "4x31x42x15"}, texts(t, s))
	_, err := s.ParseMove("4x15")
	assert.ErrorContains(t, err, "ambiguous: it may be 4x27x38x15 or 4x31x42x15")
	move, err := s.ParseMove("4x42x15")
	require.NoError(t, err)
	assert.Equal(t, "4x31x42x15", move.Text)
}

func TestEveryPathOfAMoveKeepsItsText(t *testing.T) {
	s := stateAt(t, "international", "W:WK46:B37,19")
	short, err := s.ParseMove("46x5")
	require.NoError(t, err)
	long, err := s.ParseMove("46x23x5")
	require.NoError(t, err)
	assert.Equal(t, [2]string{"46x5", "46x23x5"}, [2]string{short.Text, long.Text})
	assert.Equal(t, short.FEN, long.FEN)
	again, err := s.MoveOf(append(long.Actions, 0, 1))
	require.NoError(t, err)
	assert.Equal(t, long, again)
	_, err = s.MoveOf(long.Actions[:1])
	assert.ErrorContains(t, err, "end before the move does")
	_, err = s.MoveOf([]env.Action{-1})
	assert.ErrorContains(t, err, "illegal")
}

func TestMovesAsPeopleWriteThem(t *testing.T) {
	for _, text := range []string{"9-14", "09-14", " 9 - 14 ", "9x14", "B6-C5", "b6c5", "b6:c5", "9-14!?", "bc5", "b6c", "B-C!"} {
		move, err := stateAt(t, "checkers", "start").ParseMove(text)
		require.NoError(t, err, text)
		assert.Equal(t, "9-14", move.Text)
	}
	for _, text := range []string{"22x8", "22-8", "22X15X08", "c3:e5:g7", "22×8", "c:g7", "c3xg", "c:e:g", "cg"} {
		move, err := stateAt(t, "checkers", "W:W22:B18,11,5").ParseMove(text)
		require.NoError(t, err, text)
		assert.Equal(t, "22x8", move.Text)
	}
}

func TestIllegalMoveNamesTheCause(t *testing.T) {
	s := stateAt(t, "checkers", "W:W22,32:B18,11,5")
	for text, cause := range map[string]string{
		"":         "two squares or more",
		"22-":      "is not a square",
		"22-40":    "off the board",
		"21-17":    "there is no white piece on 21",
		"32-28":    "a capture is compulsory; white can play 22x8",
		"22x15":    "the capture must go on",
		"22x13":    "no legal move of the piece on 22",
		"gh":       "no legal move goes that way; white can play 22x8",
		"c:d:g":    "no legal move goes that way",
		"22x15x8~": "is not a square",
	} {
		_, err := s.ParseMove(text)
		assert.ErrorContains(t, err, cause, text)
		assert.True(t, input.Caused(err))
	}
	_, err := stateAt(t, "checkers", "W:W22:B").ParseMove("22-18")
	assert.ErrorContains(t, err, "the game is over")
}

func TestHuffingChoiceIsPartOfTheMove(t *testing.T) {
	for huff, chooser := range map[string]int{"own-choice": 0, "opponent-choice": 1} {
		s := stateAt(t, "warcaby:capture=huff,huff="+huff, "W:Wc3,e3:Bd4,h8")
		assert.Equal(t, []string{"c3-b4~b4", "c3-b4~e3", "c3xe5", "e3-f4~c3", "e3-f4~f4", "e3xc5"}, texts(t, s))
		_, err := s.ParseMove("c3-b4")
		assert.ErrorContains(t, err, "must name the piece that is huffed")
		move, err := s.ParseMove("c3-b4~e3")
		require.NoError(t, err)
		s.Apply(move.Actions[0])
		assert.Equal(t, chooser, s.Turn())
		assert.Equal(t, "white", s.Mover())
		assert.Equal(t, "huff e3", s.ActionName(move.Actions[1]))
		_, err = s.Moves()
		assert.ErrorContains(t, err, "under way")
		s.Apply(move.Actions[1])
		assert.Equal(t, "B:Wb4:Bd4,h8", s.FEN())
		assert.Equal(t, 1, s.Turn())
	}
}

func TestRender(t *testing.T) {
	s := stateAt(t, "warcaby:corner=light,pieces=chessmen", "B:WKb1,a2:Bg8")
	assert.Equal(t, ` 1 [ ]   [ ]   [ ]   [♕]
 2    [ ]   [ ]   [ ]   [♙]
 3 [ ]   [ ]   [ ]   [ ]
 4    [ ]   [ ]   [ ]   [ ]
 5 [ ]   [ ]   [ ]   [ ]
 6    [ ]   [ ]   [ ]   [ ]
 7 [ ]   [ ]   [ ]   [ ]
 8    [♟]   [ ]   [ ]   [ ]
    h  g  f  e  d  c  b  a
Black to move.
`, s.Render(0))
	assert.Contains(t, stateAt(t, "warcaby:squares=light", "start").Render(env.Spectator), " 1 [ ] w [ ] w [ ] w [ ] w\n")
}

func fuzzGames(f *testing.F) (games []*Game) {
	for _, name := range []string{"checkers", "spanish", "turkish", "warcaby:size=12,king=short,superking=true,capture=huff,huff=opponent-choice"} {
		games = append(games, open(f, name))
	}
	return games
}

func FuzzFEN(f *testing.F) {
	games := fuzzGames(f)
	for _, fen := range []string{"W:W21-23,K30:B9.", "b:wka1,k3:bsl12", "W:B:W1:H0:F1", "W:W:W9:B21"} {
		f.Add(fen)
	}
	f.Fuzz(func(t *testing.T, fen string) {
		for _, game := range games {
			state, err := game.StateAt(fen)
			if err != nil {
				require.True(t, input.Caused(err))
				continue
			}
			again, err := game.StateAt(state.(*State).FEN())
			require.NoError(t, err)
			require.Equal(t, state.(*State).position, again.(*State).position)
		}
	})
}

func FuzzMove(f *testing.F) {
	var states []*State
	for _, game := range fuzzGames(f) {
		states = append(states, game.start, stateAt(f, game.spec.Name, "W:WK10,18,19,30:B6,14,15,K22,23"))
	}
	for _, text := range []string{"9-14", "a3-a4", "18x9x2", "c3-b4~e3", "b6c5", "bc5", "c:e:g7"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, s := range states {
			move, err := s.ParseMove(text)
			if err != nil {
				require.True(t, input.Caused(err))
				continue
			}
			again, err := s.ParseMove(move.Text)
			require.NoError(t, err)
			require.Equal(t, move, again)
		}
	})
}
