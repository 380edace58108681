package playtest

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/scene"
	"github.com/gry/gry/internal/seed"
)

// sentence matches whole sentences, with no slip of a format in them.
const sentence = `^[A-Z][^%]+\.$`

// Endings checks in random play that each game names the rule that ended it, and
// that a seat is told that it is out exactly when no play can bring its turn again.
// It reports whether any seat was.
func Endings(t testing.TB, game env.Game) (someOut bool) {
	t.Helper()
	random := seed.Rand(1, 0)
	for range 10 {
		state, out := game.NewState(), make([]bool, game.Spec().Players)
		for ; state.Turn() != env.Nobody; step(state, random) {
			require.Empty(t, scene.EndRule(state))
			if state.Turn() == env.Chance {
				continue
			}
			for seat := range out {
				why := state.(scene.Eliminator).Out(seat)
				if why != "" {
					require.Regexp(t, sentence, why)
					require.NotEqual(t, seat, state.Turn(), why)
					out[seat], someOut = true, true
					continue
				}
				require.False(t, out[seat], "seat %d is back", seat)
				// A play that lies face down may have settled its fate, in secret.
				require.True(t, env.Concealed(state) || mayAct(state, seat), "seat %d is out, and is not told", seat)
			}
		}
		require.Regexp(t, sentence, scene.EndRule(state))
	}
	return someOut
}

// Remark plays an action and its outcomes, and returns what its gesture says of them.
func Remark(state env.State, moves ...env.Action) string {
	gesture := state.(scene.Illustrator).Gesture(moves[0]).(scene.Remarker)
	for _, move := range moves {
		state.Apply(move)
	}
	return gesture.Remark(state)
}

// Explain returns what a spectator's scene says of the next action.
func Explain(state env.State) string {
	return state.(scene.Illustrator).Scene(env.Spectator).(scene.Explainer).Explain()
}

// step takes every action or outcome to be as likely as the others.
func step(state env.State, random *rand.Rand) {
	moves := choices(state)
	state.Apply(moves[random.IntN(len(moves))])
}

// mayAct searches every play, breadth first, for a turn of seat.
func mayAct(from env.State, seat int) bool {
	seen := map[string]bool{}
	for queue := []env.State{from}; len(queue) > 0; queue = queue[1:] {
		if queue[0].Turn() == seat {
			return true
		}
		for _, move := range choices(queue[0]) {
			next := queue[0].Clone()
			next.Apply(move)
			if fields := fmt.Sprint(next); !seen[fields] {
				seen[fields], queue = true, append(queue, next)
			}
		}
	}
	return false
}
