package solve_test

import (
	"context"
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"sort"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/internal/toy"
)

func open(t testing.TB, name string) env.Game {
	t.Helper()
	game, err := catalog.Open(name)
	require.NoError(t, err)
	return game
}

func solved(t testing.TB, game env.Game) *solve.Solution {
	t.Helper()
	solution, err := solve.Solve(t.Context(), game, solve.Options{})
	require.NoError(t, err)
	return solution
}

func exploit(t testing.TB, solution *solve.Solution, agent env.Agent) solve.Exploitation {
	t.Helper()
	e, err := solution.Exploitability(t.Context(), agent)
	require.NoError(t, err)
	return e
}

// each is an agent that answers every decision by a function.
type each func(d *env.Decision)

func (answer each) Act(batch []*env.Decision) error {
	for _, d := range batch {
		answer(d)
	}
	return nil
}

func always(index int) each {
	return func(d *env.Decision) {
		d.Policy = append(d.Policy, make([]float32, len(d.Legal))...)
		d.Action, d.Policy[index] = d.Legal[index], 1
	}
}

func TestRandomGamesWithCyclesMatchBruteForce(t *testing.T) {
	r := seed.Rand(1, 0)
	for i := range 400 {
		game := randomGraphGame(r, 1+min(i%4, 1), 2+r.IntN(9))
		solution := solved(t, game)
		require.InDelta(t, game.bruteValue(), solution.Value[0], 1e-9, "%+v", game.nodes)
		require.InDelta(t, 0, exploit(t, solution, solution.Agent()).Exploitability, 1e-9, "%+v", game.nodes)
	}
}

func TestOptimalCannotBeExploitedInLargeCyclicGames(t *testing.T) {
	skipIfShort(t)
	r := seed.Rand(2, 0)
	for range 20 {
		solution := solved(t, randomGraphGame(r, 2, 1500))
		assert.Less(t, solution.Accuracy, 1e-8)
		assert.InDelta(t, 0, exploit(t, solution, solution.Agent()).Exploitability, 1e-8)
	}
}

func TestALongFairWalkIsExact(t *testing.T) {
	// From 1, a fair walk takes n-1 steps on average to reach 0 or n.
	const n = 400
	nodes := make([]node, n-1)
	for i := range nodes {
		nodes[i].moves = [][]edge{{{i - 1, -1}, {i + 1, -1}}}
	}
	nodes[n-2].moves[0][1].to = over
	solution := solved(t, newGraphGame(1, nodes...))
	assert.InDelta(t, 1-n, solution.Value[0], solution.Accuracy)
	assert.Less(t, solution.Accuracy, 1e-3)
}

func TestAStallIsWorthNothingAndAWonGameEnds(t *testing.T) {
	wait, win := []edge{{0, 0}}, []edge{{over, 1}}
	assert.Equal(t, []float64{0, 0}, solved(t, newGraphGame(2, node{1, [][]edge{win, wait}})).Value)

	game := newGraphGame(2, node{0, [][]edge{wait, win}})
	solution, d := solved(t, game), env.New(game).Decision()
	values, err := solution.ActionValues(d.State)
	require.NoError(t, err)
	assert.Equal(t, []float64{1, 1}, values)
	require.NoError(t, solution.Agent().Act([]*env.Decision{d}))
	assert.Equal(t, env.Action(1), d.Action)
	assert.Equal(t, []float32{1, -1}, d.Values)
	assert.Equal(t, []float64{0, -1}, exploit(t, solution, always(0)).Returns)
}

func TestASoloAgentsReturnIsExactOrUnbounded(t *testing.T) {
	miss, try := []edge{{0, -1}}, []edge{{0, -1}, {over, 0}}
	solution := solved(t, newGraphGame(1, node{0, [][]edge{miss, try}}))
	assert.InDelta(t, -1, solution.Value[0], 1e-12)
	random := exploit(t, solution, agents.Random())
	assert.InDelta(t, -3, random.Returns[0], 1e-12)
	assert.InDelta(t, 2, random.Exploitability, 1e-12)
	stuck := exploit(t, solution, always(0))
	assert.Equal(t, math.Inf(1), stuck.Exploitability)
	assert.Contains(t, stuck.Unbounded, "never finish")
}

func TestRockPaperScissorsIsMixedEvenly(t *testing.T) {
	game := toy.RockPaperScissors()
	solution, d := solved(t, game), env.New(game).Decision()
	assert.InDeltaSlice(t, []float64{0, 0}, solution.Value, 1e-7)
	require.NoError(t, solution.Agent().Act([]*env.Decision{d}))
	assert.InDeltaSlice(t, []float32{1. / 3, 1. / 3, 1. / 3}, d.Policy, 1e-6)
	assert.InDelta(t, 1, exploit(t, solution, always(0)).Exploitability, 1e-9)
	assert.InDelta(t, 0.4, exploit(t, solution, agents.Epsilon(always(0), 0.6)).Exploitability, 1e-6)
}

func TestAimingIsWorthWhatTheOddsAre(t *testing.T) {
	game := open(t, "król:players=1")
	solution := solved(t, game)
	assert.InDelta(t, -3.873, solution.Value[0], 0.1)
	values, err := solution.ActionValues(env.New(game).State())
	require.NoError(t, err)
	assert.Len(t, values, 256)
	assert.InDelta(t, solution.Value[0], slices.Max(values), 1e-9)
}

func TestAnAgentMustStateItsPolicyAndKeepNoMemory(t *testing.T) {
	solution := solved(t, toy.Nim(9))
	for cause, agent := range map[string]each{
		"does not state": func(d *env.Decision) { d.Action = d.Legal[0] },
		"remembers":      func(d *env.Decision) { always(0)(d); d.Memory = 1 },
		"sum of 1":       func(d *env.Decision) { always(0)(d); d.Policy[1] = float32(math.NaN()) },
	} {
		_, err := solution.Exploitability(t.Context(), agent)
		assert.ErrorContains(t, err, cause)
		assert.True(t, input.Caused(err))
	}
}

func TestRefusalsGiveTheirReason(t *testing.T) {
	skipIfShort(t)
	for _, c := range []struct {
		game    env.Game
		options solve.Options
		kind    error
		cause   string
	}{
		{open(t, "checkers"), solve.Options{MaxStates: 2000}, solve.ErrTooLarge, "more than 2000 states"},
		{open(t, "król 3"), solve.Options{MaxStates: 1e6}, solve.ErrTooLarge, "a lower target"},
		{open(t, "król 3"), solve.Options{MaxTime: time.Millisecond}, solve.ErrTooLarge, "more than 1ms"},
		{open(t, "król 3"), solve.Options{MaxWork: 1e6}, solve.ErrTooLarge, "more than 1e+06 operations"},
		{open(t, "troniki"), solve.Options{MaxWork: 1e6}, solve.ErrTooLarge, "more than 1e+06 operations"},
		{open(t, "król 3:throw=aim"), solve.Options{}, solve.ErrTooLarge, "ways on from each"},
		{open(t, "król 3:fair=true"), solve.Options{}, solve.ErrTooLarge, "fair=false"},
		{open(t, "troniki:players=3"), solve.Options{}, solve.ErrUnsolvable, "players=2"},
		{open(t, "król:players=3"), solve.Options{}, solve.ErrUnsolvable, "only chance"},
		{toy.Race(3, 100), solve.Options{}, solve.ErrUnsolvable, "no single value"},
		{newGraphGame(1, node{0, [][]edge{{{over, 0}}, {{0, 1}}}}), solve.Options{}, solve.ErrUnsolvable, "for ever"},
	} {
		_, err := solve.Solve(t.Context(), c.game, c.options)
		assert.ErrorIs(t, err, c.kind)
		assert.ErrorContains(t, err, c.cause)
		assert.True(t, input.Caused(err))
	}
}

func TestMaxWorkAloneDecidesWhetherAGameIsSolved(t *testing.T) {
	game := open(t, "skarbunek:players=1")
	solves := func(maxWork int) bool {
		_, err := solve.Solve(t.Context(), game, solve.Options{MaxWork: int64(maxWork + 1)})
		return err == nil
	}
	const step = 1 << 19
	needed := step * sort.Search(64, func(i int) bool { return solves(i * step) })
	require.Positive(t, needed)

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(1 << 10))
	assert.True(t, solves(needed))
	assert.False(t, solves(needed-step))
}

func TestCancellingStopsAStateWithManyOutcomes(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	applied := 0
	game := &watched{Game: newGraphGame(1, node{0, [][]edge{slices.Repeat([]edge{{over, 1}}, 500_000)}}), applied: func() {
		applied++
		cancel()
	}}
	_, err := solve.Solve(ctx, game, solve.Options{})
	assert.ErrorIs(t, err, context.Canceled)
	assert.Less(t, applied, 100_000)
}

// watched reports each Apply of a graphGame. Its Size spares it the sampling.
type watched struct {
	env.Game
	applied func()
}

func (w *watched) Size() (float64, string) { return 1, "" }
func (w *watched) NewState() env.State     { return &watchedState{w.Game.NewState(), w.applied} }

type watchedState struct {
	env.State
	applied func()
}

func (s *watchedState) Apply(a env.Action)     { s.applied(); s.State.Apply(a) }
func (s *watchedState) Clone() env.State       { return &watchedState{s.State.Clone(), s.applied} }
func (s *watchedState) CopyFrom(src env.State) { s.State.CopyFrom(src.(*watchedState).State) }

func TestCancellingStopsTheWork(t *testing.T) {
	for _, name := range []string{"król 3", "troniki"} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := solve.Solve(ctx, open(t, name), solve.Options{Progress: func(float64, string) { cancel() }})
		assert.ErrorIs(t, err, context.Canceled)
	}
}
