package solve_test

import (
	"context"
	"flag"
	"math"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/troniki"
)

var slow = flag.Bool("slow", false, "also solve Król 3 to 1000, and each Troniki deal on its own")

var solveTroniki = sync.OnceValues(func() (*solve.Solution, error) {
	game, err := troniki.New("troniki")
	if err != nil {
		return nil, err
	}
	return solve.Solve(context.Background(), game, solve.Options{})
})

// skipIfShort leaves out the large games, which take minutes under the race detector.
func skipIfShort(t testing.TB) {
	if testing.Short() {
		t.Skip("a large game")
	}
}

func solvedTroniki(t testing.TB) *solve.Solution {
	skipIfShort(t)
	solution, err := solveTroniki()
	require.NoError(t, err)
	return solution
}

// dealValue reads one deal's value from the solution of all of them.
func dealValue(t *testing.T, deal env.Game) float64 {
	d := env.New(deal).Decision()
	require.NoError(t, solvedTroniki(t).Agent().Act([]*env.Decision{d}))
	return float64(d.Values[0])
}

func TestReferenceValues(t *testing.T) {
	skipIfShort(t)
	text, err := os.ReadFile("testdata/exact_values.tsv")
	require.NoError(t, err)
	_, rows, found := strings.Cut(string(text), "tolerance")
	require.True(t, found)
	for row := range strings.Lines(strings.TrimSpace(rows)) {
		fields := strings.Split(strings.TrimSpace(row), "\t")
		t.Run(fields[0], func(t *testing.T) {
			want, err := strconv.ParseFloat(fields[1], 64)
			require.NoError(t, err)
			tolerance, err := strconv.ParseFloat(fields[2], 64)
			require.NoError(t, err)
			switch game := open(t, fields[0]); {
			case !*slow && fields[0] == "król 3":
				t.Skip("needs -slow")
			case !*slow && game.Spec().Hidden == env.HiddenSimultaneous:
				assert.InDelta(t, want, dealValue(t, game), tolerance)
			default:
				const printed = 5e-7
				solution := solved(t, game)
				assert.InDelta(t, want, solution.Value[0], solution.Accuracy+printed)
				assert.Less(t, solution.Accuracy, tolerance)
			}
		})
	}
}

func TestTronikiExploitability(t *testing.T) {
	solution := solvedTroniki(t)
	assert.InDelta(t, 0, solution.Value[0], solution.Accuracy)
	assert.InDelta(t, 0.882, exploit(t, solution, agents.Random()).Exploitability, 0.0005)
	assert.Less(t, exploit(t, solution, solution.Agent()).Exploitability, 0.001)
}

// agrees plays optimal against itself, and compares seat 0's mean return with value.
func agrees(t *testing.T, game env.Game, agent env.Agent, episodes int, value, accuracy float64) {
	e, returns := env.New(game), make([]float64, episodes)
	for i := range returns {
		for e.Reset(env.EpisodeSeed(1, i)); !e.Done(); {
			d := e.Decision()
			if err := agent.Act([]*env.Decision{d}); err != nil {
				t.Fatal(err)
			}
			if _, err := e.Step(d.Action); err != nil {
				t.Fatal(err)
			}
		}
		returns[i] = e.Returns()[0]
	}
	mean, deviation := stat.MeanStdDev(returns, nil)
	assert.InDelta(t, value, mean, accuracy+4*deviation/math.Sqrt(float64(episodes)), game.Spec().Name)
}

func TestOptimalEarnsTheValueInSelfPlay(t *testing.T) {
	skipIfShort(t)
	for _, name := range []string{
		"król", "kruk", "król:players=1", "kruk:players=1", "król 2", "kruk 2", "król 2:throw=odds,players=4",
		"król 3:target=30", "król 3:players=1", "skarbunek:scenario=doorstep-return,throw=aim", "skarbunek-kruk:scenario=doorstep",
	} {
		game := open(t, name)
		solution := solved(t, game)
		agrees(t, game, solution.Agent(), 3000, solution.Value[0], solution.Accuracy)
		if game.Spec().Players <= 2 {
			assert.InDelta(t, 0, exploit(t, solution, solution.Agent()).Exploitability, 1e-8, name)
		}
	}
}

func TestOptimalEarnsTheValueOfTronikiDeals(t *testing.T) {
	agent := solvedTroniki(t).Agent()
	agrees(t, open(t, "troniki"), agent, 1000, 0, 0)
	for _, hand := range []string{"1/4/7/9/10/11", "2/3/4/5/9/10", "2/3/7/9/11/12", "1/2/4/8/11/12", "1/5/6/7/8/12", "1/3/4/6/8/12"} {
		deal := open(t, "troniki:hand="+hand)
		agrees(t, deal, agent, 200, dealValue(t, deal), 0.005)
	}
}

func BenchmarkTronikiExploitability(b *testing.B) {
	solution := solvedTroniki(b)
	for b.Loop() {
		exploit(b, solution, agents.Random())
	}
}
