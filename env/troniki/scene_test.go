package troniki

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/internal/playtest"
	"github.com/gry/gry/internal/scene"
	"github.com/gry/gry/internal/seed"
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

func TestARoundNamesTheRuleThatDecidedIt(t *testing.T) {
	const more, weakest = " in score, and has played more cards", " in score and in cards, and its weakest card has the lower number "
	for want, plays := range map[string][]cards{
		"scores 3. Seat 0 wins the round":                                                   {set(9, 11), set(10, 12)},
		"scores 4. Seat 0 wins the round: it ties with seat 1" + more:                       {set(11, 12), set(9)},
		"scores 4. Seat 2 wins the round: it ties with seats 0 and 1" + more:                {set(7), set(9), set(11, 12)},
		"scores 0. Seat 1 wins the round: it ties with seat 0" + weakest + "(1 against 5)":  {set(5), set(1)},
		"scores 4. Seat 0 wins the round: it ties with seat 2" + weakest + "(9 against 12)": {set(5, 9), set(7), set(11, 12)},
		"scores 16. Seat 2 wins the round":                                                  {set(7), set(9), set(2)}, // a tie of losers decides nothing

		"scores 16. Seat 1 wins the round. Seat 0 played the king, and so takes the other cards; the winner gets only the king": {set(1), set(2)},
		"scores 12. Seat 1 wins the round. That leaves seat 0 with no cards":                                                    {set(8), set(3)},
	} {
		hands := slices.Clone(plays)
		for seat, spare := range []cards{set(8), set(4), set(6)}[:len(hands)] {
			hands[seat] |= spare
		}
		s, last := dealt(t, hands...), len(plays)-1
		round(t, s, plays[:last]...)
		assert.Equal(t, want, playtest.Remark(s, env.Action(slices.Index(s.game.plays, plays[last]))))
	}
}

// The page gets the gesture of each legal play, and the remark of its player's own face-down one.
func TestNoGestureOrRemarkTellsOfUnseenCardsOrFaceDownPlays(t *testing.T) {
	asJSON := func(value any) string {
		text, err := json.Marshal(value)
		require.NoError(t, err)
		return string(text)
	}
	r := seed.Rand(1, 0)
	for players := 2; players <= maxSeats; players++ {
		for e := env.New(seats(t, players)); !e.Done() && e.Steps() < 100; {
			before, a := e.State().Clone(), e.Legal()[r.IntN(len(e.Legal()))]
			twin := before.(env.Resampler).Resample(e.Seat(), r)
			actual := before.(scene.Illustrator).Gesture(a).(gesture)
			require.Equal(t, asJSON(actual), asJSON(twin.(scene.Illustrator).Gesture(a)))
			_, err := e.Step(a)
			require.NoError(t, err)
			if env.Concealed(e.State()) {
				require.Equal(t, fmt.Sprint("scores ", actual.Score), actual.Remark(e.State()))
			}
		}
	}
}
