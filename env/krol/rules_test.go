package krol_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/internal/playtest"
	"github.com/gry/gry/env/krol"
)

func open(t testing.TB, name string) env.Game {
	t.Helper()
	game, err := krol.New(name)
	require.NoError(t, err)
	return game
}

// moves spells play under throw=odds: a hit, a miss, the same for a throw to
// move in capitals, a catch, no catch, and giving up.
var moves = map[rune][]env.Action{'h': {0, 1}, 'm': {0, 0}, 'H': {1, 1}, 'M': {1, 0}, 'c': {1}, 'n': {0}, 'g': {1}}

func spell(script string) (all []env.Action) {
	for _, letter := range script {
		all = append(all, moves[letter]...)
	}
	return all
}

func play(t *testing.T, name, script string) (env.State, []float64) {
	t.Helper()
	base, options, _ := strings.Cut(name, ":")
	game := open(t, base+":throw=odds,"+options)
	state := game.NewState()
	return state, playtest.Play(t, game, state, spell(script)...)
}

func TestRules(t *testing.T) {
	const third, over = 1.0 / 3, env.Nobody
	for _, c := range []struct {
		rule, name, script string
		turn               int
		paid               []float64
		shows              string
	}{
		{"a hit moves on and keeps the turn", "król", "hh", 0, nil, "Seat 0 is on Ó"},
		{"a miss passes the turn and keeps the spot", "król", "hm", 1, nil, "Seat 0 is on R"},
		{"the first finisher wins and the others tie", "król:players=3", "m hhhh", over, []float64{-0.5, 1, -0.5}, ""},
		{"in miss mode finishing loses", "kruk", "h mmmm", over, []float64{1, -1}, ""},
		{"a place is paid once it is settled", "k:players=3,finish=all", "h", 1, []float64{1, 0, 0}, ""},
		{"finish=all plays for every place", "k:players=3,finish=all", "h m h", over, []float64{1, -1, 0}, ""},
		{"giving up takes the worst free place", "k:players=4,finish=all", "h g g", over, []float64{1, -1, -third, third}, ""},
		{"in miss mode places fill from the bottom", "k-kruk:players=4,finish=all", "m g m", over, []float64{-1, -third, third, 1}, ""},
		{"fair waits for the last seat", "k:players=3,fair=true", "h m", 2, nil, "Seat 1 has had its last turn"},
		{"finishers of one round tie", "k:players=3,fair=true", "h m h", over, []float64{0.5, -1, 0.5}, ""},
		{"giving up may end a fair round", "k:players=3,fair=true,finish=all", "h m g", over, []float64{1, 0, -1}, ""},
		{"a solo turn costs 1", "król:players=1", "m hm hhh", over, []float64{-2}, ""},
		{"a solo turn earns 1 in miss mode", "kruk:players=1", "h mmmm", over, []float64{1}, ""},

		{"a climb passes one in the queue", "król 2:players=3", "mn h", 2, nil, "Seat 2 is on L (spot 4 of 4).\nSeat 1 is on L"},
		{"a climber joins the back of the queue", "król 2:players=3", "hmn h", 2, nil, "Seat 1 is on Ó (spot 3 of 4).\nSeat 2 is on Ó"},
		{"the last of a round may open the next", "król 2:players=3", "mn hmn", 2, nil, ""},
		{"the old king takes the rest of the turn", "król 2", "hhhh", 0, nil, "Seat 1 is the king.\nSeat 0 is on K"},
		{"the king throws a caught ball", "król 2", "mc", 0, nil, "caught the ball of seat 1"},
		{"a rebound drops to the back and the turn goes on", "król 2:players=3", "h mch", 1, nil, "to come.\nSeat 1 is on L"},
		{"after_rebound=pass ends the turn", "król 2:players=3,after_rebound=pass", "h mch", 2, nil, ""},
		{"a missed rebound passes the turn", "król 2:players=3", "mcm", 2, nil, ""},
		{"the first to leave is last", "król 2:players=3", "mch", 2, []float64{0, -1, 0}, ""},
		{"the king wins alone", "król 2:players=3", "mch mch", over, []float64{1, -1, 0}, ""},
		{"the kruk left alone is last", "kruk 2:players=3", "h h", over, []float64{-1, 1, 0}, ""},
		{"a turn goes on when the throne changes hands", "k-kruk 2:players=3,after_rebound=pass", "mch", 0, nil, "Seat 1 is the kruk"},

		{"spot i scores i to the i", "król 3", "hH hH hH h", 0, nil, "on L (spot 4 of 4) with 288"},
		{"a missed move passes the turn", "król 3", "hM", 1, nil, "Seat 0 is on K"},
		{"the first to the target wins", "król 3:target=5,players=3", "hHh", over, []float64{1, -0.5, -0.5}, ""},
		{"under fair the turn goes on past the target", "król 3:target=1,fair=true", "hh", 0, nil, "with 2 of 1"},
		{"under fair the highest score wins", "król 3:target=1,fair=true", "hm hhm", over, []float64{-1, 1}, ""},
		{"equal highest scores tie", "król 3:target=2,fair=true,players=3", "hhm hm hhm", over, []float64{0.5, -1, 0.5}, ""},
	} {
		t.Run(c.rule, func(t *testing.T) {
			state, paid := play(t, c.name, c.script)
			if c.paid == nil {
				c.paid = make([]float64, len(paid))
			}
			assert.Equal(t, c.turn, state.Turn())
			assert.InDeltaSlice(t, c.paid, paid, 1e-12)
			assert.Contains(t, state.(env.Renderer).Render(env.Spectator), c.shows)
		})
	}
}

func TestMovingIsLegalOnlyStraightAfterScoring(t *testing.T) {
	for script, legal := range map[string]int{"": 1, "h": 2, "hh": 2, "hH": 1, "hm m": 1, "hHhHhHh": 1} {
		state, _ := play(t, "król 3", script)
		assert.Len(t, state.Legal(nil), legal, script)
	}
}

func TestNobodyGivesUpBeforeSomeoneFinishes(t *testing.T) {
	state, _ := play(t, "król:players=3,finish=all", "m")
	assert.Equal(t, []env.Action{0}, state.Legal(nil))
}

func TestObservationsStartWithTheObserver(t *testing.T) {
	state, _ := play(t, "król", "hhm")
	observation := make([]byte, 14)
	state.Observe(1, observation)
	assert.Equal(t, []byte{0, 1 /* seat */, 1, 0 /* turn */, 1, 0, 0, 0, 0, 0, 1, 0 /* spot */, 1, 3}, observation)
}

func TestPointsAreObservedExactlyAndAsNeeds(t *testing.T) {
	state, _ := play(t, "król 3:players=1", "hH hH hH h") // 288 points, so 712 = 2×256 + 200 are needed
	observation := make([]byte, 30)
	state.Observe(0, observation)
	assert.Equal(t, []byte{
		0, 0, 0, 0, 1, 32, 1, 181, 255, 199,
		0, 0, 1, 0, 0, 0, 0, 0,
		0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0,
	}, observation)
}
