package draughts

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/internal/scene"
)

func TestAnEndingNamesItsRule(t *testing.T) {
	const shuffle = "a1-b2 h6-g5 b2-a1 g5-h6 "
	for _, c := range []struct{ game, moves, rule string }{
		{"checkers", "11-15", ""},
		{"checkers:fen=B:W14:B9", "9x18", "White has no pieces left."},
		{`warcaby:capture=huff,fen="W:Wc3:Bd4"`, "c3-b4", "White has no pieces left."},
		{"checkers:fen=B:W5:BK6", "6-1", "White is blocked, with no legal move."},
		{"checkers:quiet_limit=1,blocked=draw,fen=B:W5:BK6", "6-1", "White is blocked, with no legal move."},
		{`checkers:blocked=count,fen="B:W5:BK6,12"`, "6-1", "White is blocked, with no legal move, so the pieces are counted: 1 against 2."},
		{"warcaby:repetition=3,fen=W:WKa1:BKh6", shuffle + shuffle, "Repetition: the same position has occurred 3 times."},
		{"warcaby:quiet_limit=4,fen=W:WKa1:BKh6", shuffle, "Move limit: 4 in a row, counting both sides', with no piece removed and no man advanced."},
		{"warcaby:endgame=international,fen=W:WKa1:BKh6", shuffle + shuffle + "a1-b2 h6-g5", "Endgame limit: the moves allowed for so few pieces have run out."},
		{`turkish:fen="W:Wa3:Ba4,h7"`, "a3xa5", "One piece against one is a draw."},
	} {
		game, err := New(c.game)
		require.NoError(t, err)
		assert.Equal(t, c.rule, scene.EndRule(play(t, game.NewState().(*State), c.moves)), c.game)
	}
}
