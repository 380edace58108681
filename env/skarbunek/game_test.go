package skarbunek_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/envtest"
	"github.com/gry/gry/env/internal/playtest"
	"github.com/gry/gry/env/skarbunek"
)

func ExampleNew() {
	game, err := skarbunek.New("skarbunek:scenario=doorstep,task=(2+1) sz 3,players=1")
	if err != nil {
		panic(err)
	}
	fmt.Print(game.NewState().(env.Renderer).Render(0))
	// Output:
	// Seat 0 heads for the doorstep (stop 1 of 1).
	// Seat 0 is to throw from spot 2 (R) to move: throw 1 of the task (2+1) sz 3.
}

func TestGamesKeepTheContracts(t *testing.T) {
	for _, name := range []string{
		"skarbunek:max_steps=300", "skarbunek:players=1", "skarbunek-kruk:max_steps=200", "skarbunek-kurk:throw=aim,max_steps=100",
		"skarbunek:scenario=doorstep-return,players=8,fair=true,task=4+4", cave + ",players=3,finish=all,fair=true,skill=1/0/-1",
	} {
		t.Run(name, func(t *testing.T) {
			game := open(t, name)
			require.NoError(t, envtest.Check(game, 1, 300))
			playtest.Keys(t, game)
		})
	}
}

func solved(t *testing.T, game env.Game) *solve.Solution {
	solution, err := solve.Solve(t.Context(), game, solve.Options{})
	require.NoError(t, err)
	size, _ := game.(env.Sizer).Size()
	assert.LessOrEqual(t, solution.States, int(size))
	return solution
}

// The values were computed independently of this code.
func TestExactValues(t *testing.T) {
	for name, want := range map[string]float64{
		"skarbunek:scenario=doorstep":                  0.818182,
		"skarbunek:scenario=doorstep,task=(2+1) sz 3":  0.687764,
		"skarbunek:scenario=doorstep,task=2+(1 sz 3)":  0.498127,
		"skarbunek-kruk:scenario=doorstep,task=2 sz 1": -0.226994,
		"skarbunek-kurk:scenario=doorstep,task=2 sz 1": -0.739130,
	} {
		assert.InDelta(t, want, solved(t, open(t, name)).Value[0], 1e-5, name)
	}
}

func TestSevenMountainsIsBalanced(t *testing.T) {
	const margin = 0.05 // of a turn, far above the solver's error
	game := open(t, "skarbunek:players=1")
	solution := solved(t, game)
	e, optimal := env.New(game), solution.Agent()
	best, worse := map[string]int{}, map[string]int{}
	for episode := range 200 {
		for e.Reset(uint64(episode)); !e.Done(); {
			if trick := trickOffered(e); trick != "" {
				values, err := solution.ActionValues(e.State())
				require.NoError(t, err)
				if gain := values[1] - values[0]; gain > margin {
					best[trick]++
				} else if gain < -margin {
					worse[trick]++
				}
			}
			d := e.Decision()
			require.NoError(t, optimal.Act([]*env.Decision{d}))
			_, err := e.Step(d.Action)
			require.NoError(t, err)
		}
	}
	t.Log("strictly best:", best, "strictly not:", worse)
	for _, trick := range []string{"magic", "rest", "drain"} {
		assert.GreaterOrEqual(t, best[trick], 20, trick)
		assert.GreaterOrEqual(t, worse[trick], 20, trick)
	}
}

// trickOffered names the second of two legal actions. A rest in full health,
// which is plainly useless, does not count.
func trickOffered(e *env.Env) string {
	switch text := e.State().(env.Renderer).Render(0); {
	case len(e.Legal()) < 2:
		return ""
	case slices.Equal(e.Legal()[1:], moves['M']):
		return "magic"
	case strings.Contains(text, "monster's decision"):
		return "drain"
	case strings.Contains(text, "health 8/8"):
		return ""
	}
	return "rest"
}

func TestScriptedIsBetweenRandomAndOptimal(t *testing.T) {
	for _, name := range []string{"skarbunek:players=1", "skarbunek-kruk:players=1", "skarbunek-kurk:players=1"} {
		game := open(t, name)
		solution := solved(t, game)
		scripted, err := solution.Exploitability(t.Context(), game.(env.Coach).Scripted())
		require.NoError(t, err)
		random, err := solution.Exploitability(t.Context(), agents.Random())
		require.NoError(t, err)
		assert.Greater(t, scripted.Exploitability, 0.5, name)
		assert.Less(t, scripted.Exploitability, random.Exploitability, name)
		assert.InEpsilon(t, max(scripted.Returns[0], -scripted.Returns[0]), game.Spec().ReturnScale, 0.5, name)
	}
}

func TestScriptedBeatsRandom(t *testing.T) {
	for _, name := range []string{"skarbunek", "skarbunek:throw=aim", "skarbunek-kruk", "skarbunek-kurk"} {
		game := open(t, name)
		mean, standardError := playtest.Returns(t, game, 100, agents.Random(), game.(env.Coach).Scripted())
		assert.Less(t, mean, -3*standardError, name)
	}
}

func BenchmarkStep(b *testing.B) {
	for _, name := range []string{"skarbunek", "skarbunek-kruk", "skarbunek:throw=aim", "skarbunek:players=8"} {
		b.Run(name, func(b *testing.B) { playtest.Bench(b, open(b, name)) })
	}
}

func TestGivingUpIsADecision(t *testing.T) {
	for options, want := range map[string]bool{"": true, ",finish=all": false} {
		game, err := skarbunek.New("skarbunek:scenario=doorstep,players=3" + options)
		require.NoError(t, err)
		pure, _ := game.(env.Lottery).PureChance()
		assert.Equal(t, want, pure, options)
	}
}
