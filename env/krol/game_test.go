package krol_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/envtest"
	"github.com/gry/gry/env/internal/playtest"
	"github.com/gry/gry/env/krol"
)

func ExampleNew() {
	game, err := krol.New("lkrolrbrukkkrol-kruk:throw=odds")
	if err != nil {
		panic(err)
	}
	for _, sentence := range game.(env.Describer).Describe()[:2] {
		fmt.Println(sentence)
	}
	// Output:
	// Rule set 1, in miss mode.
	// The spots in order, with their chances to score: krol L (0.3), bruk R (0.25), krol K (0.9).
}

func TestGamesKeepTheContracts(t *testing.T) {
	for _, name := range []string{
		"król:max_steps=60", "kurk:players=1", "k:throw=odds,players=8,finish=all", "kr:throw=odds,players=4,fair=true",
		"knur:players=5,finish=all,fair=true", "kl:throw=odds,hit_krol=1/1/1/0,skill=1/-1,max_steps=20",
		"król 2:max_steps=60", "bruk 2:throw=odds,players=8", "kruk 2:throw=odds,players=4,after_rebound=pass", "k 2:throw=odds,catch=1,players=3",
		"król 3", "król 3:players=1", "król 3:throw=aim,target=3,max_steps=60", "królkról 3:players=3,target=1000000", "kr 3:fair=true,players=8,target=5",
	} {
		t.Run(name, func(t *testing.T) {
			game := open(t, name)
			require.NoError(t, envtest.Check(game, 1, 300))
			playtest.Keys(t, game)
			assert.Equal(t, game.Spec(), open(t, game.Spec().Name).Spec())
		})
	}
}

// The values were computed independently of this code.
func TestExactValues(t *testing.T) {
	for name, want := range map[string]float64{
		"król:throw=odds": 0.109988, "król:throw=odds,players=1": -3.873016, "król:throw=odds,players=3": 0.100985,
		"kruk:throw=odds": -0.038572, "bruk:throw=odds": 0.046220, "knur:throw=odds,players=4": -0.143433,
		"królkról:throw=odds": 0.068958, "ubrukubrukkkrólókrólkkról:throw=odds": 0.104963,
		"kkruk,2nknurkkruk,1:throw=odds": -0.047685, "k2r2ó2l2 1:throw=odds": 0.052896,
		"król 2:throw=odds": 0.680566, "król 2:throw=odds,players=3": 0.727086, "król 2:throw=odds,players=3,after_rebound=pass": 0.725203,
		"bruk 2:throw=odds": 0.836239, "k1r1ó1l1 2:throw=odds": 0.426937, "kruk 2:throw=odds,players=3": -0.961121,
		"król 3:players=1": -13.597978, "król 3:target=100": 0.095030,
	} {
		game := open(t, name)
		solution, err := solve.Solve(t.Context(), game, solve.Options{})
		require.NoError(t, err, name)
		assert.InDelta(t, want, solution.Value[0], 1e-5, name)
		size, _ := game.(env.Sizer).Size()
		assert.True(t, solution.States <= int(size) && int(size) < 2*solution.States, "%s has %d states, estimated as %g", name, solution.States, size)
	}
}

func TestScriptedBeatsRandom(t *testing.T) {
	for _, name := range []string{"król", "bruk", "kruk", "knur", "król 2", "bruk 2", "kruk 2", "knur 2", "król 3", "król 3:throw=aim"} {
		game := open(t, name)
		scripted := game.(env.Coach).Scripted()
		ahead, standardError := playtest.Returns(t, game, 600, scripted, agents.Random())
		behind, otherError := playtest.Returns(t, game, 600, agents.Random(), scripted)
		assert.Greater(t, ahead-behind, 2*(standardError+otherError), name)
	}
}

func TestSensiblePlayIsNotTruncated(t *testing.T) {
	for _, name := range []string{"królkról 2:players=3,throw=odds", "k1r1ó1l1 2:players=4,throw=odds", "kkkk-kruk:players=3", "l 3:players=3"} {
		game := open(t, name)
		scripted := game.(env.Coach).Scripted()
		playtest.Returns(t, game, 100, scripted, scripted, scripted, scripted)
	}
}

func TestPureChanceIsDeclared(t *testing.T) {
	for name, want := range map[string]bool{
		"król": false, "król:throw=odds": true, "król:throw=odds,players=3,finish=all": false,
		"król 2:throw=odds": true, "król 3": false, "k 3": true, "król 3:target=1": true,
	} {
		pure, advice := open(t, name).(env.Lottery).PureChance()
		assert.Equal(t, want, pure, name)
		assert.Equal(t, "throw=aim", advice)
	}
}

func TestAnAimedThrowIsMaskedAndCheckedAsARange(t *testing.T) {
	e, mask := env.New(open(t, "król 3:throw=aim")), make([]byte, 512)
	mask[300] = 1
	e.Mask(mask)
	for a, allowed := range mask {
		assert.Equal(t, a < 256, allowed == 1, a)
	}
	for _, a := range []env.Action{-1, 256} {
		_, err := e.Step(a)
		assert.ErrorIs(t, err, env.ErrIllegalAction)
	}
	_, err := e.Step(255)
	assert.NoError(t, err)
}

func BenchmarkStep(b *testing.B) {
	for _, name := range []string{"król", "kruk", "król 2", "król 2:players=8", "król 3", "król 3:throw=aim", "król 3:players=8"} {
		b.Run(name, func(b *testing.B) { playtest.Bench(b, open(b, name)) })
	}
}
