package draughts

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
)

// play plays moves that are set apart by spaces.
func play(t testing.TB, s *State, moves string) *State {
	t.Helper()
	for text := range strings.FieldsSeq(moves) {
		move, err := s.ParseMove(text)
		require.NoError(t, err)
		for _, a := range move.Actions {
			s.Apply(a)
		}
	}
	return s
}

func rewards(s *State) []float64 {
	earned := make([]float64, 2)
	s.AddRewards(earned)
	return earned
}

func TestBlockedSide(t *testing.T) {
	// White's men on the a-file have Black's in front, and no room behind those.
	const fewer, equal, more = "W:Wa5:Bb6,c7", "W:Wa5,a7,h8:Bb6,c7,b8", "W:Wa5,a7,h8,g7,f8:Bb6,c7,b8"
	for options, want := range map[string][3]string{
		"blocked=loss":                     {"black", "black", "black"},
		"blocked=draw":                     {"draw", "draw", "draw"},
		"blocked=count":                    {"black", "draw", "draw"},
		"blocked=count,blocked_equal=loss": {"black", "black", "draw"},
		"blocked=count,blocked_more=win":   {"black", "draw", "white"},
	} {
		for i, fen := range []string{fewer, equal, more} {
			s := stateAt(t, "warcaby:"+options, fen)
			assert.Equal(t, want[i], s.Result(), "%s %s", options, fen)
			assert.Equal(t, env.Nobody, s.Turn())
			assert.Equal(t, map[string][]float64{"white": {1, -1}, "black": {-1, 1}, "draw": {0, 0}}[want[i]], rewards(s))
		}
	}
}

func TestBlockedSideLosesOnlyOnItsTurn(t *testing.T) {
	assert.Empty(t, stateAt(t, "checkers", "B:W21:B1,14,17").Result())
	assert.Equal(t, "black", play(t, stateAt(t, "checkers", "B:W21:B1,14,17"), "1-5").Result())
}

func TestSideWithNoPiecesHasLost(t *testing.T) {
	assert.Equal(t, "white", stateAt(t, "warcaby:blocked=draw", "W:Wc3:B").Result())
	assert.Equal(t, "white", play(t, stateAt(t, "warcaby:blocked=draw", "W:Wc3:Bd4"), "c3xe5").Result())
	huffed := play(t, stateAt(t, "warcaby:capture=huff", "W:Wc3:Bd4"), "c3-b4")
	assert.Equal(t, "black", huffed.Result())
	assert.Equal(t, []float64{-1, 1}, rewards(huffed))
	assert.Empty(t, huffed.Legal(nil))
}

func TestRepetition(t *testing.T) {
	for _, c := range []struct{ name, fen, round string }{
		{"checkers", "W:WK29:BK4", "29-25 4-8 25-29 8-4"},
		{"warcaby:repetition=3,back_move=true", "W:Wa1:Bh8", "a1-b2 h8-g7 b2-a1 g7-h8"},
		{"turkish", "W:Wa2,h2:Ba7,h7", "a2-b2 a7-b7 b2-a2 b7-a7"},
		{"canadian:endgame=none", "W:WK72:BK1", "72-65 1-7 65-72 7-1"},
	} {
		moves := strings.Fields(c.round + " " + c.round)
		s := play(t, stateAt(t, c.name, c.fen), strings.Join(moves[:7], " "))
		assert.Empty(t, s.Result(), c.name)
		assert.Equal(t, "draw", play(t, s, moves[7]).Result(), c.name)
	}
	assert.Empty(t, play(t, stateAt(t, "warcaby:king=short", "W:WK29:BK4"), strings.Repeat("29-25 4-8 25-29 8-4 ", 50)).Result())
}

func TestQuietLimit(t *testing.T) {
	const name, fen = "checkers:quiet_limit=4,repetition=0", "W:WK29,32:BK4,1"
	s := play(t, stateAt(t, name, fen), "29-25 4-8 25-29")
	assert.Empty(t, s.Result())
	assert.Equal(t, "draw", play(t, s.clone(), "8-4").Result())
	assert.Empty(t, play(t, s, "1-5 29-25 8-4 25-29").Result(), "a man's advance starts the count again")
	assert.Equal(t, "draw", play(t, s, "4-8").Result())

	s = play(t, stateAt(t, name, "W:WK26,K32:BK14,K4"), "32-28 4-8 26-22 14-18 ")
	assert.Equal(t, "draw", s.Result())
	s = play(t, stateAt(t, name, "W:WK22,K32:BK14,K4"), "32-28 14-18 22x15 4-8 28-32 8-3")
	assert.Empty(t, s.Result(), "so does a capture")

	assert.Equal(t, "draw", play(t, stateAt(t, "turkish:quiet_limit=2", "W:Wa2,h2:Ba7,h7"), "a2-b2 a7-b7").Result(), "a step sideways is no advance")
	assert.Equal(t, "black", play(t, stateAt(t, "checkers:quiet_limit=1", "B:W21:BK1,14,17"), "1-5").Result(), "a win comes first")
}

// shuffle plays king moves that offer no capture until the game ends or limit moves are made.
func shuffle(t *testing.T, s *State, limit int) (moves int) {
	for random := seed.Rand(4, 0); s.Result() == "" && moves < limit; moves++ {
		var safe []env.Action
		for _, a := range s.Legal(nil) {
			next := s.clone()
			next.Apply(a)
			if s.position.kings.Has(s.engine.Spans[a].From) && !s.Captures(a) &&
				(next.Result() == "draw" || next.Result() == "" && !next.Captures(next.Legal(nil)[0])) {
				safe = append(safe, a)
			}
		}
		require.NotEmpty(t, safe, s.FEN())
		s.Apply(safe[random.IntN(len(safe))])
	}
	return moves
}

func TestEndgameLimits(t *testing.T) {
	const never = 130
	for _, c := range []struct {
		preset, fen string
		moves       int
	}{
		{"international", "W:WK47:BK3", 10},
		{"international", "W:WK47,45:BK3", 10},
		{"international", "W:WK46,K47,K48:BK3", 32},
		{"international", "B:WK47,45,50:BK3", 32},
		{"international", "W:WK46,K47,K48,K49:BK3", never},
		{"canadian", "W:WK68:BK3", 10},
		{"russian", "W:WKa1,Kc1:BKd8", 10},
		{"russian", "W:WKa1,Kc1,Ke1:BKd8", 30},
		{"russian", "W:WKa1,Kc1,Ke1,h2:BKd8", 30},
		{"brazilian", "W:WKc1,h2:BKd8,a7", 60},
		{"russian", "W:WKc1,h2,a1:BKd8,a7,h8", 120},
		{"russian", "W:WKc1,h2,a1,g1:BKd8,a7,h8,b8", never},
		{"pool", "W:WKa1,Kc1,Ke1:BKd8", 26},
		{"pool", "W:WKa1,Kc1:BKd8", never},
	} {
		s := stateAt(t, c.preset+":repetition=0,quiet_limit=0", c.fen)
		assert.Equal(t, c.moves, shuffle(t, s, never), "%s %s", c.preset, c.fen)
		assert.Equal(t, c.moves != never, s.Result() == "draw", "%s %s", c.preset, c.fen)
	}
}

func TestInternationalCountRunsOnThroughACapture(t *testing.T) {
	s := stateAt(t, "international:repetition=0", "W:WK46,K47,K48:BK3")
	play(t, s, strings.Repeat("46-41 3-8 41-46 8-3 ", 7)+"47-20 3x25")
	assert.Equal(t, 2, shuffle(t, s, 10))
}

func TestTurkishOneAgainstOneIsDrawn(t *testing.T) {
	assert.Equal(t, "draw", stateAt(t, "turkish", "W:WKa1:Bh7").Result())
	assert.Equal(t, "draw", play(t, stateAt(t, "turkish", "W:Wd4:Bd5,h7"), "d4xd6").Result())
	assert.Empty(t, stateAt(t, "turkish:endgame=none", "W:WKa1:Bh7").Result())
}

func TestWithoutDrawRules(t *testing.T) {
	for _, name := range presetNames() {
		game, err := open(t, name).WithoutDrawRules()
		require.NoError(t, err)
		assert.Contains(t, game.Describe(), "There is no draw rule.")
		assert.Equal(t, name, game.Preset())
		assert.Equal(t, stateAt(t, name, "start").FEN(), game.start.FEN())
	}
}

func TestMillionsOfPathsAreFewStates(t *testing.T) {
	const fen = "W:Wa2,b2,c2,d2,e2,f2,g2,h2,a3,b3,c3,f3,g3,h3,Kg8:Bg4,c5,a6,b6,e6,h6,a7,c7,d7,e7,f7,g7,h7"
	s := stateAt(t, "warcaby:removal=rejump,lines=both", fen)
	moves, err := s.Moves()
	require.NoError(t, err)
	for _, move := range []Move{moves[0], moves[len(moves)/2], moves[len(moves)-1]} {
		assert.Equal(t, move.FEN, play(t, s.clone(), move.Text).FEN())
	}
}

const pastTheLimit = "W:WKe5:Bb2,d2,f2,h2,j2,b4,d4,f4,h4,j4,b6,d6,f6,h6,j6,b8,d8,f8,h8,j8,b10,d10,f10,h10,j10"

func TestWorkLimit(t *testing.T) {
	const options = "warcaby:size=12,lines=both,removal=rejump"
	s := stateAt(t, options, pastTheLimit)
	assert.NotEmpty(t, s.Legal(nil), "without priorities, play needs no deep search")
	_, err := s.Perft(t.Context(), 1)
	assert.ErrorContains(t, err, "work limit")
	assert.True(t, input.Caused(err))

	var c Cursor
	require.NoError(t, c.Reset(s))
	assert.Empty(t, c.Moves())
	require.ErrorIs(t, c.Err(), errWorkLimit)
	require.NoError(t, c.Reset(stateAt(t, options, "start")))
	require.NoError(t, c.Err())

	game := open(t, options+`,priority=most,fen="`+pastTheLimit+`"`)
	e := env.New(game)
	assert.Equal(t, "work_limit", e.Truncation())
	assert.False(t, e.Terminated())
	assert.Empty(t, game.start.Result())
	_, err = game.start.Moves()
	assert.ErrorContains(t, err, "work limit")
}

func TestPerftStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	_, err := stateAt(t, "checkers", "start").Perft(ctx, 40)
	assert.ErrorIs(t, err, context.Canceled)
	_, err = stateAt(t, "checkers", "start").Perft(t.Context(), -1)
	assert.ErrorContains(t, err, "depth")
}
