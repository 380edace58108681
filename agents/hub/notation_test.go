package hub

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/seed"
)

func TestLinesAreReadAndWritten(t *testing.T) {
	m := parseLine("\ufeff  GO\tthink a = 1 B=\"x = y\" c=\"\"\r")
	assert.Equal(t, message{command: "go", args: map[string]string{"think": "", "a": "1", "b": "x = y", "c": ""}}, m)
	assert.ErrorContains(t, parseLine(`pos moves="32-28`).fault, "no closing quote")
	assert.ErrorContains(t, parseLine(`pos =1`).fault, "name is missing")
	assert.Equal(t, `x a=1 b="" c="p=q" d="'r' quit"`, formatLine("x", "a", "1", "b", "", "c", "p=q", "d", "\"r\"\nquit"))
}

func TestCapturesListThePiecesTaken(t *testing.T) {
	// The man goes round either way, and ends where it began.
	state := startOf(open(`international:fen="W:W33:B28,29,18,19"`))
	for _, text := range []string{"33x33x18x19x28x29", "33X33X29X19X18X28", "33x33"} {
		move, err := parseMove(state, text)
		require.NoError(t, err)
		assert.Equal(t, "33x33x18x19x28x29", formatMove(state, move))
	}
	for _, text := range []string{"33x33x18", "33x22x28", "33x33x18x18x19x28x29", "33", "", "33-", "99999999999999999999-1"} {
		_, err := parseMove(state, text)
		assert.Error(t, err, text)
	}

	state = startOf(open(`international:priority=none,fen="W:W33:B28,29,18,19",continue=may`))
	_, err := parseMove(state, "33x13")
	assert.ErrorContains(t, err, "ambiguous")
	move, err := parseMove(state, "33x13x29x19")
	require.NoError(t, err)
	assert.Equal(t, "B:W13:B18,28", move.FEN)
}

func TestEveryPresetsPositionsAndMovesReadBack(t *testing.T) {
	random := seed.Rand(1, 0)
	for _, preset := range draughts.Family().Presets {
		game := open(preset.Name)
		assert.Equal(t, presetVariants(preset), variantsOf(open(preset.Name+":max_steps=7,quiet_limit=9,first=white")))
		for state, plies := startOf(game), 0; state.Result() == "" && plies < 200; plies++ {
			fen, err := positionFEN(game, formatPosition(state))
			require.NoError(t, err)
			read, err := game.StateAt(fen)
			require.NoError(t, err)
			require.Equal(t, state.FEN(), read.(*draughts.State).FEN())

			moves, err := state.Moves()
			require.NoError(t, err)
			move := moves[random.IntN(len(moves))]
			parsed, err := parseMove(state, formatMove(state, move))
			require.NoError(t, err)
			require.Equal(t, move.FEN, parsed.FEN)
			state = after(state, move)
		}
	}
}
