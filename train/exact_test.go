package train

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
)

func TestWhichGamesAreMeasuredExactly(t *testing.T) {
	if testing.Short() {
		t.Skip("large games")
	}
	type unsized struct{ env.Game }
	for _, c := range []struct {
		name            string
		sized, measured bool
	}{
		{"skarbunek:players=1", false, true},
		{"krol 3:target=100", true, true},
		{"troniki", false, false},
		{"checkers", false, false},
	} {
		game, err := catalog.Open(c.name)
		require.NoError(t, err)
		if !c.sized {
			game = unsized{game}
		}
		e, err := newExact(t.Context(), game, 1_000_000, nil)
		require.NoError(t, err)
		assert.Equal(t, c.measured, e != nil, c.name)
	}
}
