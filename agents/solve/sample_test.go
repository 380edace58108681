package solve

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/toy"
)

func TestSamplingTellsABoardGameFromASmallOne(t *testing.T) {
	for name, over := range map[string]bool{
		"checkers": true, "international": true, "turkish": true,
		`checkers:fen="W:W21,22:B9",repetition=0,quiet_limit=0`: false,
	} {
		game, err := catalog.Open(name)
		require.NoError(t, err)
		assert.Equal(t, over, surelyExceeds(t.Context(), game, maxClonedStates), name)
	}
	for stones := 1; stones < 100; stones++ {
		assert.False(t, surelyExceeds(t.Context(), toy.Nim(stones), 2*stones), stones)
	}
}
