package troniki

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/envtest"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
)

func set(numbers ...int) (c cards) {
	for _, number := range numbers {
		c |= card(number)
	}
	return c
}

func seats(t testing.TB, players int) *game {
	g, err := New(fmt.Sprintf("troniki:players=%d,max_steps=500", players))
	require.NoError(t, err)
	return g.(*game)
}

func dealt(t *testing.T, hands ...cards) *state {
	s := &state{game: seats(t, len(hands))}
	copy(s.hands[:], hands)
	return s
}

// round plays for each seat that has cards, and returns the rewards.
func round(t *testing.T, s *state, plays ...cards) []float64 {
	rewards := make([]float64, s.game.players)
	for _, play := range plays {
		action := env.Action(slices.Index(s.game.plays, play))
		require.Contains(t, s.Legal(nil), action)
		s.Apply(action)
		s.AddRewards(rewards)
	}
	return rewards
}

func observe(s env.State, g *game, seat int) []byte {
	observation := make([]byte, g.spec.ObservationSize())
	s.Observe(seat, observation)
	return observation
}

func TestEveryNumberOfSeatsConforms(t *testing.T) {
	for players := 2; players <= maxSeats; players++ {
		assert.NoError(t, envtest.Check(seats(t, players), 1, 600))
	}
	for _, name := range []string{"troniki:hand=1/2/7/8/11/12,max_steps=500", "troniki:players=5,hand=3/1,max_steps=500"} {
		g, err := New(name)
		require.NoError(t, err)
		assert.NoError(t, envtest.Check(g, 1, 200))
	}
}

func TestAPlayHasAtMostTwoCardsPlusItsCzMarks(t *testing.T) {
	g := seats(t, 2)
	assert.Len(t, g.legal[g.all], 1487)
	for _, play := range []cards{set(12), set(2, 4), set(2, 3, 4), set(5, 2, 4, 7)} {
		assert.True(t, g.playable(play), play.numbers())
	}
	for _, play := range []cards{0, set(2, 4, 7), set(3, 2, 4, 7), set(5, 2, 4, 7, 9)} {
		assert.False(t, g.playable(play), play.numbers())
	}
}

func TestTheWorkedExamples(t *testing.T) {
	for _, c := range []struct {
		winner, loser cards
		scores        [2]int64
	}{
		{set(9, 11), set(10, 12), [2]int64{10, 3}},
		{set(11, 12), set(9), [2]int64{4, 4}},
		{set(1), set(5), [2]int64{0, 0}},
		{set(5, 9), set(11, 12), [2]int64{4, 4}},
	} {
		assert.Equal(t, c.scores, [2]int64{seats(t, 2).score(c.winner), seats(t, 2).score(c.loser)})
		first, second := dealt(t, c.winner, c.loser), dealt(t, c.loser, c.winner)
		assert.Equal(t, []float64{1, -1}, round(t, first, c.winner, c.loser))
		assert.Equal(t, []float64{-1, 1}, round(t, second, c.loser, c.winner))
		assert.Equal(t, env.Nobody, first.Turn())
	}
}

func TestTheKingsPlayerTakesAllButTheKing(t *testing.T) {
	s := dealt(t, set(1, 9, 11, 12), set(2, 3, 4, 5), set(6, 7, 8, 10))
	round(t, s, set(1, 12), set(2, 4), set(7))
	assert.Equal(t, []cards{set(2, 4, 7, 9, 11, 12), set(1, 3, 5), set(6, 8, 10)}, s.hands[:3])
	round(t, s, set(12), set(1, 3), set(10))
	assert.Equal(t, set(1, 3, 5, 10, 12), s.hands[1], "a king that wins takes everything")
}

func TestASeatIsPaidAsItGoesOutAndThoseOutTogetherTie(t *testing.T) {
	s := dealt(t, set(12), set(2, 3, 4), set(11), set(9, 10), set(7, 8, 6))
	assert.Equal(t, []float64{-0.75, 0, -0.75, 0, 0}, round(t, s, set(12), set(2), set(11), set(9), set(8)))
	assert.Equal(t, 1, s.Turn())
	assert.False(t, s.Concealed())
	assert.Equal(t, []float64{0, 0, 0, 0, 0}, round(t, s, set(2), set(10), set(7)))
	assert.Equal(t, []float64{0, 1, 0, 0, 0.5}, round(t, s, set(2), set(6)))
}

func TestTheDealIsEven(t *testing.T) {
	chances := map[cards]float64{}
	var deal func(s env.State, p float64)
	deal = func(s env.State, p float64) {
		if s.Turn() != env.Chance {
			chances[s.(*twoSeatState).hands[0]] += p
		}
		for _, outcome := range s.Outcomes(nil) {
			next := s.Clone()
			next.Apply(outcome.Action)
			deal(next, p*outcome.Probability)
		}
	}
	deal(seats(t, 2).NewState(), 1)
	assert.Len(t, chances, 924)
	for hand, p := range chances {
		require.Equal(t, 6, hand.count())
		require.InDelta(t, 1.0/924, p, 1e-15)
	}
	five := env.New(seats(t, 5)).State().(*state)
	for _, hand := range five.hands[:6] {
		assert.Equal(t, 2, hand.count())
	}
}

func TestEveryoneLearnsWhatWasShownAndNoMore(t *testing.T) {
	s := dealt(t, set(1, 9, 11, 12), set(2, 3, 4, 5), set(6, 7, 8, 10))
	round(t, s, set(12), set(2, 4), set(7))
	seen := observe(s, s.game, 2)
	assert.Equal(t, cards(0), s.game.readCards(seen[24:]))
	assert.Equal(t, set(2, 4, 7, 12), s.game.readCards(seen[36:]))
	round(t, s, set(9, 11))
	assert.Contains(t, s.Render(2), "Seat 0: ? ? ?, with a play face down\nSeat 1: 2 4 7 12 ? ?\nSeat 2: 6 8 10\n")
	assert.Contains(t, s.Render(0), "Seat 0: 1 9 11, with 9+11 face down")

	round(t, s, set(3, 5, 2), set(6, 8, 10))
	assert.Contains(t, s.Render(env.Spectator), "Seat 0: 1\n", "the one card left unseen has only one place")
}

func TestNoViewChangesWithUnseenCardsOrFaceDownPlays(t *testing.T) {
	one := dealt(t, set(1, 9, 12), set(2, 3, 4), set(6, 7, 8), set(5, 10, 11))
	other := dealt(t, set(3, 5, 12), set(2, 9, 10), set(6, 7, 8), set(1, 4, 11))
	round(t, one, set(12), set(2), set(7), set(11), set(1, 9), set(3))
	round(t, other, set(12), set(2), set(7), set(11), set(5), set(2, 10))
	assert.Equal(t, observe(one, one.game, 2), observe(other, one.game, 2))
	assert.Equal(t, one.Legal(nil), other.Legal(nil))
	for _, viewer := range []int{2, env.Spectator} {
		assert.Equal(t, one.Render(viewer), other.Render(viewer))
		assert.Equal(t, one.Scene(viewer), other.Scene(viewer))
	}
	assert.NotEqual(t, observe(one, one.game, 3), observe(other, one.game, 3))
}

func TestTwoSeatsSeeOneHandAlike(t *testing.T) {
	g, hand := seats(t, 2), set(1, 4, 7)
	first, second := g.NewState(), g.NewState()
	first.(env.Keyer).SetKey(uint64(hand))
	second.(env.Keyer).SetKey(uint64(g.all &^ hand))
	second.Apply(second.Legal(nil)[0])
	assert.Equal(t, observe(first, g, 0), observe(second, g, 1))
	assert.Equal(t, g.all&^hand, g.readCards(observe(first, g, 0)[24:]))
}

func TestNames(t *testing.T) {
	g, err := New("Troniki:hand=12/1/2/7/8/11,players=2")
	require.NoError(t, err)
	assert.Equal(t, "troniki:hand=1/2/7/8/11/12", g.Spec().Name)
	for name, cause := range map[string]string{
		"troniki:hand=1/2":          "has 6 cards, not 2",
		"troniki:hand=1/1/2/3/4/5":  "card 1 is listed twice",
		"troniki:hand=1/2/3/4/5/13": "from 1 to 12",
		"troniki:players=7":         "from 2 to 6",
		"tronik":                    "troniki",
	} {
		_, err := New(name)
		assert.ErrorContains(t, err, cause)
		assert.True(t, input.Caused(err))
	}
}

// scriptedReturn is the mean against random seats. Even play gives 0, with a standard error of at most 0.023.
func scriptedReturn(t *testing.T, g *game) float64 {
	const episodes = 2000
	e, r, sum := env.New(g), seed.Rand(1, 0), 0.0
	for i := range episodes {
		for e.Reset(uint64(i)); !e.Done(); {
			d := e.Decision()
			d.Action = d.Legal[r.IntN(len(d.Legal))]
			if d.Seat == i%g.players {
				require.NoError(t, g.Scripted().Act([]*env.Decision{d}))
				require.Positive(t, d.Policy[slices.Index(d.Legal, d.Action)])
			}
			_, err := e.Step(d.Action)
			require.NoError(t, err)
		}
		sum += e.Returns()[i%g.players]
	}
	return sum / episodes
}

func TestScriptedBeatsRandom(t *testing.T) {
	for players := 2; players <= maxSeats; players++ {
		assert.Greater(t, scriptedReturn(t, seats(t, players)), 0.15, "%d seats", players)
	}
}
