package opening_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/selfplay/internal/opening"
)

func TestTheUsualStartIsPlayedAsNoOpening(t *testing.T) {
	game, err := catalog.Open("checkers")
	require.NoError(t, err)
	set := []string{game.NewState().(*draughts.State).FEN(), "W:W21:B1"}
	assert.ElementsMatch(t, []string{"", "W:W21:B1"}, opening.Shuffle(game, set, 1))
	assert.NotContains(t, set, "")
}

func TestRandomStepsMustLeavePlayFromTheGivenPositions(t *testing.T) {
	game, err := catalog.Open("checkers")
	require.NoError(t, err)
	assert.NoError(t, opening.Check(game, nil, 8))
	assert.ErrorContains(t, opening.Check(game, []string{"W:W18:B14"}, 8), "nothing to play")
}
