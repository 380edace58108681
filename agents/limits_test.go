package agents_test

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/agents/search"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/models"
)

// forks has a choice of first jump, and a choice of second jump after each.
const forks = `checkers:fen="B:W6,7,14,15,16,29,30,31,32:B1,2,3,4,5"`

func openDraughts(t testing.TB, name string) *draughts.Game {
	game, err := draughts.New(name)
	require.NoError(t, err)
	return game
}

// openAgent gives net:path=… an untrained network of the size that training makes.
func openAgent(t testing.TB, game env.Game, name string) (agent env.Agent, id string) {
	opener := catalog.Opener{Game: game, Networks: func(string) (*models.Network, error) {
		config := agents.NetworkConfig(game.Spec())
		config.Hidden = []int{512, 256, 128}
		return models.New(config, 1)
	}}
	agent, id, err := opener.OpenIdentified(t.Context(), name)
	require.NoError(t, err)
	return agent, id
}

func actWithin(t testing.TB, agent env.Agent, e *env.Env, limits env.Limits) *env.Decision {
	d := e.Decision()
	d.Limits = limits
	require.NoError(t, agent.Act([]*env.Decision{d}))
	return d
}

// playMove plays a whole move, and returns its actions and the first's report.
func playMove(t testing.TB, agent env.Agent, e *env.Env, limits env.Limits) (actions []env.Action, first env.Report) {
	for len(actions) == 0 || !e.Done() && e.State().(*draughts.State).MidMove() {
		d := actWithin(t, agent, e, limits)
		if len(actions) == 0 {
			first = d.Report
			first.Line = slices.Clone(first.Line)
		}
		actions = append(actions, d.Action)
		_, err := e.Step(d.Action)
		require.NoError(t, err)
	}
	return actions, first
}

func TestTimeLiftsOnlyTheDefaultLimitAndChangesNoOtherID(t *testing.T) {
	game := openDraughts(t, "checkers")
	for name, want := range map[string]string{
		"alphabeta": "alphabeta:depth=4", "alphabeta:time=0": "alphabeta:depth=4", "mcts": "mcts:sims=1000",
		"alphabeta:time=0.5": "alphabeta:depth=20,time=0.5", "alphabeta:time=0.5,depth=4": "alphabeta:depth=4,time=0.5",
		"mcts:time=0.5": "mcts:time=0.5", "mcts:time=0.5,sims=1000": "mcts:sims=1000,time=0.5",
	} {
		_, id := openAgent(t, game, name)
		assert.Equal(t, want, id)
		_, id = openAgent(t, game, id)
		assert.Equal(t, want, id, "a worker builds it from its ID")
	}
}

func TestADecisionsTimeLiftsOnlyADefaultLimit(t *testing.T) {
	game := openDraughts(t, "checkers")
	limits := env.Limits{Clock: time.Hour, Nodes: 5000}
	for name, lifted := range map[string]bool{"alphabeta": true, "alphabeta:epsilon=0.1": true, "alphabeta:depth=4": false} {
		_, id, err := (&catalog.Opener{Game: game, Timed: true}).OpenIdentified(t.Context(), name)
		require.NoError(t, err)
		assert.Equal(t, name, id)
		agent, _ := openAgent(t, game, id)
		assert.Equal(t, lifted, actWithin(t, agent, env.New(game), limits).Report.Depth > 4, name)
		assert.Equal(t, 4, act(t, agent, env.New(game)).Report.Depth, name)
	}

	// 1,000 simulations of this game take about a millisecond.
	short := openDraughts(t, "checkers:max_steps=2")
	for name, lifted := range map[string]bool{"mcts": true, "mcts:sims=1000": false} {
		agent, _ := openAgent(t, short, name)
		assert.Equal(t, lifted, actWithin(t, agent, env.New(short), env.Limits{Time: time.Second / 2}).Report.Nodes > 1000, name)
	}

	_, err := (&catalog.Opener{Game: game, Timed: true}).Open(t.Context(), "mcts:time=1")
	assert.ErrorContains(t, err, "has a time of its own")
}

func TestATimedAgentSearchesUntilItsTimeIsUp(t *testing.T) {
	game := openDraughts(t, "international")
	for _, name := range []string{"alphabeta:", "mcts:", "net:path=x,"} {
		agent, _ := openAgent(t, game, name+"time=0.02")
		began := time.Now()
		d := act(t, agent, env.New(game))
		assert.GreaterOrEqual(t, time.Since(began), 20*time.Millisecond, name)
		assert.Contains(t, d.Legal, d.Action, name)
		assert.Positive(t, d.Report.Nodes, name)
	}
}

func TestIterativeDeepeningEndsWithTheSameChoiceAsOneSearch(t *testing.T) {
	for _, name := range []string{"checkers", "russian", "checkers:capture=huff,huff=opponent-choice,rows=2"} {
		game := openDraughts(t, name)
		agent, _ := openAgent(t, game, "alphabeta:depth=4")
		for e := env.New(game); !e.Done() && e.Steps() < 150; {
			want, got := act(t, agent, e.Clone()), actWithin(t, agent, e, env.Limits{Time: time.Hour})
			require.Equal(t, []any{want.Action, want.Policy, want.Report.Score}, []any{got.Action, got.Policy, got.Report.Score}, name)
			_, err := e.Step(got.Action)
			require.NoError(t, err)
		}
	}
}

func TestAlphaBetasLineLeadsToItsScore(t *testing.T) {
	game := openDraughts(t, "checkers")
	agent, _ := openAgent(t, game, "alphabeta:depth=1")
	checked := 0
	for e := env.New(game); !e.Done(); {
		d := actWithin(t, agent, e, env.Limits{Depth: 3})
		state := d.State.Clone().(*draughts.State)
		for _, action := range d.Report.Line {
			require.Contains(t, state.Legal(nil), action)
			state.Apply(action)
		}
		if len(d.Legal) > 1 && state.Turn() >= 0 && !slices.ContainsFunc(state.Legal(nil), state.Captures) {
			require.Equal(t, []any{d.Action, 3}, []any{d.Report.Line[0], d.Report.Depth})
			require.InDelta(t, float64(state.Estimate(d.Seat))/100, d.Report.Score, 1e-9)
			checked++
		}
		_, err := e.Step(d.Action)
		require.NoError(t, err)
	}
	assert.Greater(t, checked, 10)
}

func TestAHaltedAlphaBetaPlaysNoWorseThanItsLastIteration(t *testing.T) {
	game := openDraughts(t, "checkers")
	agent, _ := openAgent(t, game, "alphabeta:depth=20")
	improved := 0
	for e := env.New(game); !e.Done() && e.Steps() < 60; {
		for nodes := 60; nodes < 600 && len(e.Legal()) > 1; nodes += 20 {
			d := actWithin(t, agent, e.Clone(), env.Limits{Nodes: nodes})
			require.LessOrEqual(t, d.Report.Nodes, nodes)
			last := actWithin(t, agent, e.Clone(), env.Limits{Depth: d.Report.Depth})
			if last.Policy[slices.Index(d.Legal, d.Action)] > 0 {
				continue
			}
			deeper := func(a env.Action) float64 { return minimax(d.State, a, d.Seat, d.Report.Depth+1, 0) }
			beaten := func(a env.Action) bool {
				return last.Policy[slices.Index(d.Legal, a)] > 0 && deeper(a) < deeper(d.Action)
			}
			require.True(t, slices.ContainsFunc(d.Legal, beaten))
			improved++
		}
		_, err := e.Step(act(t, agents.Random(), e).Action)
		require.NoError(t, err)
	}
	assert.Positive(t, improved)
}

func TestAProvenWinEndsTheSearchAndScoresItsDistance(t *testing.T) {
	game := openDraughts(t, `checkers:capture=optional,fen="B:W18:B14"`)
	for _, name := range []string{"alphabeta:time=3600", "mcts:time=3600"} {
		agent, _ := openAgent(t, game, name)
		assert.InDelta(t, 99.99, act(t, agent, env.New(game)).Report.Score, 1e-9, name)
	}
}

func TestStopGivesAMoveWhereTheContextGivesAnError(t *testing.T) {
	game := openDraughts(t, "international")
	for _, name := range []string{"alphabeta:", "mcts:", "net:path=x,"} {
		agent, _ := openAgent(t, game, name+"time=3600")
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
		defer cancel()
		d := actWithin(t, agent, env.New(game), env.Limits{Stop: ctx.Done()})
		assert.True(t, d.Report.Scored, name)
		assert.Equal(t, d.Action, d.Report.Line[0], name)

		d = env.New(game).Decision()
		d.Context = ctx
		assert.ErrorIs(t, agent.Act([]*env.Decision{d}), context.DeadlineExceeded, name)
	}
}

func TestEachDecisionOfABatchHasItsOwnLimits(t *testing.T) {
	game := openDraughts(t, "checkers")
	agent, _ := openAgent(t, game, "mcts:sims=20")
	var batch []*env.Decision
	for _, nodes := range []int{0, 50, 5} {
		d := env.New(game).Decision()
		d.Limits.Nodes = nodes
		batch = append(batch, d)
	}
	require.NoError(t, agent.Act(batch))
	assert.Equal(t, []int{20, 50, 5}, []int{batch[0].Report.Nodes, batch[1].Report.Nodes, batch[2].Report.Nodes})
}

// slowEvaluator takes a millisecond a call.
type slowEvaluator struct{ models.Evaluator }

func (s slowEvaluator) Evaluate(b *models.Batch, out *models.Output) error {
	time.Sleep(time.Millisecond)
	return s.Evaluator.Evaluate(b, out)
}

func TestAMultipleJumpTakesItsTimeOnce(t *testing.T) {
	game := openDraughts(t, forks)
	const own = 100 * time.Millisecond
	agent, err := agents.Search(game, slowEvaluator{untrained(t, game)}, search.DefaultConfig(game.Spec()), search.Limits{Time: own}, 0)
	require.NoError(t, err)
	for imposed, want := range map[time.Duration]time.Duration{0: own, 3 * own: 3 * own} {
		synctest.Test(t, func(t *testing.T) {
			e, began := env.New(game), time.Now()
			actions, report := playMove(t, agent, e, env.Limits{Time: imposed})
			require.Greater(t, len(actions), 1)
			assert.Equal(t, report.Line[:len(actions)], actions)
			assert.Equal(t, want, time.Since(began))

			e, began = env.New(game), time.Now()
			playMove(t, agents.Epsilon(agent, 1), e, env.Limits{Time: imposed})
			assert.InDelta(t, want, time.Since(began), float64(3*time.Millisecond), "an overruled line leaves a short search")
		})
	}
}

func TestAnOverruledActionHasNoLine(t *testing.T) {
	game := openDraughts(t, "international")
	for _, name := range []string{"alphabeta:depth=2,epsilon=1", "mcts:sims=10,temperature=100"} {
		agent, _ := openAgent(t, game, name)
		e, dropped := env.New(game), 0
		for seed := range uint64(10) {
			e.Reset(seed)
			if d := act(t, agent, e); len(d.Report.Line) == 0 {
				dropped++
			} else {
				assert.Equal(t, d.Action, d.Report.Line[0], name)
			}
		}
		assert.Positive(t, dropped, name)
	}
}

// BenchmarkMoveTime plays games at 10 ms a move, and times each whole move that
// has a choice. A move may end early at a proven result, or at the deepest search.
func BenchmarkMoveTime(b *testing.B) {
	const limit, margin = 10 * time.Millisecond, 2 * time.Millisecond
	game := openDraughts(b, "international")
	for _, name := range []string{"alphabeta:", "mcts:", "net:path=untrained,"} {
		name += "time=0.01"
		b.Run(name, func(b *testing.B) {
			agent, _ := openAgent(b, game, name)
			e, games := env.New(game), 0
			var longest time.Duration
			var late, early float64
			for b.Loop() {
				for e.Done() || len(e.Legal()) == 1 {
					if e.Done() {
						games++
						e.Reset(env.EpisodeSeed(1, games))
					} else {
						playMove(b, agents.Random(), e, env.Limits{})
					}
				}
				began := time.Now()
				playMove(b, agent, e, env.Limits{})
				took := time.Since(began)
				longest = max(longest, took)
				if took > limit+margin {
					late++
				} else if took < limit-margin {
					early++
				}
			}
			b.ReportMetric(100-100*late/float64(b.N), "%by-12ms")
			b.ReportMetric(100*early/float64(b.N), "%before-8ms")
			b.ReportMetric(longest.Seconds()*1000, "max-ms")
		})
	}
}
