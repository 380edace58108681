package troniki

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gry/gry/env/internal/playtest"
	"github.com/gry/gry/internal/scene"
)

func TestEveryNumberOfSeatsNamesItsEndAndTellsWhoIsOut(t *testing.T) {
	for players := 2; players <= maxSeats; players++ {
		assert.Equal(t, players > 2, playtest.Endings(t, seats(t, players)), "%d seats", players)
	}
}

func TestALastCardPutsItsPlayerOutOnlyWhenItIsTurnedUp(t *testing.T) {
	s := dealt(t, set(12), set(2, 3), set(9, 10))
	round(t, s, set(12), set(2))
	assert.Empty(t, s.Out(0))
	round(t, s, set(9))
	assert.Equal(t, "You are out: you have no cards left.", s.Out(0))
	round(t, s, set(2), set(10))
	assert.Equal(t, "The last player with cards wins, and only seat 1 has any.", scene.EndRule(s))
}
