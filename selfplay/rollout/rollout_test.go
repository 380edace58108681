package rollout_test

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/search"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/troniki"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/models"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/rollout"
)

type agentFunc func(*env.Decision) error

func (f agentFunc) Act(batch []*env.Decision) error {
	for _, d := range batch {
		if err := f(d); err != nil {
			return err
		}
	}
	return nil
}

// counter keeps a memory and draws at random.
var counter = agentFunc(func(d *env.Decision) error {
	turns, _ := d.Memory.(int)
	d.Memory, d.Action = turns+1, d.Legal[(turns+d.Rand.IntN(3)/2)%len(d.Legal)]
	return nil
})

func against(agent env.Agent) []selfplay.Player {
	return []selfplay.Player{{Name: "other", Agent: agent}}
}

func network(t *testing.T, game env.Game, seed uint64) *models.Network {
	shape := agents.NetworkConfig(game.Spec())
	shape.Hidden = []int{16}
	net, err := models.New(shape, seed)
	require.NoError(t, err)
	return net
}

func newActors(t *testing.T, game env.Game, config rollout.Config, workers int) *rollout.Actors {
	actors, err := rollout.New(game, config, rollout.Options{Seed: 5, Workers: workers})
	require.NoError(t, err)
	return actors
}

func collect(t *testing.T, actors *rollout.Actors, game env.Game, iteration uint64) *rollout.Rollout {
	played := new(rollout.Rollout)
	job := rollout.Job{Iteration: iteration, Evaluator: network(t, game, iteration), Past: []models.Evaluator{network(t, game, 0), network(t, game, 99)}}
	require.NoError(t, actors.Collect(t.Context(), job, played))
	return played
}

func stepsOf(played *rollout.Rollout) (steps []rollout.Step) {
	for _, segment := range played.Segments {
		steps = append(steps, segment.Steps...)
	}
	return steps
}

func TestSlotsPlayTheEpisodesOfABatch(t *testing.T) {
	const games, horizon = 5, 40
	game := toy.Race(3, 7)
	played := collect(t, newActors(t, game, rollout.Config{Games: games, Horizon: horizon}, 2), game, 1)
	assert.Equal(t, []int{games * horizon, games * horizon}, []int{played.Len(), played.Played})

	batch, err := env.NewBatch(game, games)
	require.NoError(t, err)
	buffers, size, ended := batch.NewBuffers(), game.Spec().ObservationSize(), 0
	require.NoError(t, batch.Reset(5, buffers))
	for at := range horizon {
		var actions []env.Action
		for i, segment := range played.Segments {
			step := segment.Steps[at]
			observation, legal := segment.Input(at)
			require.Equal(t, buffers.Observations[i*size:][:size], observation)
			require.Equal(t, step.Policy[step.Choice], step.Probability)
			actions = append(actions, legal[step.Choice])
		}
		require.NoError(t, batch.Step(actions, buffers))
		for i, segment := range played.Segments {
			step := segment.Steps[at]
			require.Equal(t, buffers.Rewards[i*3:][:3], step.Rewards[:3])
			require.Equal(t, buffers.Terminated[i] || buffers.Truncated[i], step.Last)
			require.Equal(t, buffers.Terminated[i], step.Next == rollout.Values{}, "only a terminated episode has no bootstrap value")
			if step.Last {
				ended++
			} else if at+1 < horizon {
				require.Equal(t, segment.Steps[at+1].Values, step.Next)
			}
		}
	}
	assert.Len(t, played.Episodes, ended)
}

func TestTheLearnerIsPaidWhatComesOnItsOpponentsSteps(t *testing.T) {
	game := toy.Nim(30)
	played := collect(t, newActors(t, game, rollout.Config{Games: 8, Horizon: 30, Opponents: against(agents.Random()), OpponentShare: 1}, 1), game, 1)
	var returns, wanted []float64
	for _, step := range stepsOf(played) {
		if step.Last {
			returns = append(returns, float64(step.Rewards[step.Seat]))
		}
	}
	for _, e := range played.Episodes {
		wanted = append(wanted, e.Return)
	}
	assert.Equal(t, wanted, returns)
	assert.Subset(t, returns, []float64{-1, 1})
	assert.Greater(t, played.Played, played.Len())
}

// mobility values a state by its number of legal actions.
type mobility struct{ models.Evaluator }

func (m mobility) Evaluate(b *models.Batch, out *models.Output) error {
	err := m.Evaluator.Evaluate(b, out)
	for i := range out.Values {
		from, to := b.Span(i / 2)
		out.Values[i] = float32(to - from)
	}
	return err
}

func TestABootstrapValueIsOfTheTrueLegalActions(t *testing.T) {
	game, played := toy.Nim(30), new(rollout.Rollout)
	job := rollout.Job{Iteration: 1, Evaluator: mobility{network(t, game, 1)}}
	require.NoError(t, newActors(t, game, rollout.Config{Games: 1, Horizon: 1}, 1).Collect(t.Context(), job, played))
	step := played.Segments[0].Steps[0]
	assert.Greater(t, step.Values[0], float32(1))
	assert.Equal(t, step.Values, step.Next)
}

func TestWholeRoundsLeaveNoPlayOfTheLearnerFaceDown(t *testing.T) {
	game, err := troniki.New("troniki:players=3")
	require.NoError(t, err)
	lengths := func(config rollout.Config) (lengths []int) {
		config.Games, config.Horizon = 20, 1
		for _, segment := range collect(t, newActors(t, game, config, 1), game, 1).Segments {
			lengths = append(lengths, len(segment.Steps))
		}
		return slices.Compact(lengths)
	}
	assert.Equal(t, []int{1}, lengths(rollout.Config{}))
	assert.Equal(t, []int{3}, lengths(rollout.Config{WholeRounds: true}))
	assert.Equal(t, []int{1}, lengths(rollout.Config{WholeRounds: true, Opponents: against(agents.Random()), OpponentShare: 1}),
		"an opponent's face-down play does not prolong the segment")
}

func TestRolloutsDependOnNeitherThreadsNorARestore(t *testing.T) {
	game := toy.Race(3, 30)
	for name, config := range map[string]rollout.Config{
		"opponents": {Opponents: against(counter), OpponentShare: 0.4, PastShare: 0.5},
		"search":    {Simulations: 6, Search: search.DefaultConfig(game.Spec()), Opening: 3, Epsilon: 0.1},
		"own agent": {Agent: func(models.Evaluator) (env.Agent, error) { return counter, nil }, Opponents: against(counter), OpponentShare: 0.5},
	} {
		config.Games, config.Horizon, config.Record = 70, 3, true
		unbroken := newActors(t, game, config, 1)
		positions := unbroken.SlotStates()
		for iteration := uint64(1); iteration < 9; iteration++ {
			restored := newActors(t, game, config, int(iteration)*5)
			require.NoError(t, restored.Restore(positions))
			got, want := collect(t, restored, game, iteration), collect(t, unbroken, game, iteration)
			require.Equal(t, stepsOf(want), stepsOf(got), name)
			require.Equal(t, want.Segments[69].Inputs, got.Segments[69].Inputs, name)
			require.Equal(t, want.Episodes, got.Episodes, name)
			positions = restored.SlotStates()
		}
	}
}

func TestARestoredEpisodeKeepsItsOpponentsUnderOtherWeights(t *testing.T) {
	game := toy.Race(3, 30)
	config := rollout.Config{Games: 1, Horizon: 1, Opponents: slices.Repeat(against(counter), 3), OpponentShare: 1}
	resumed := func(opponents ...int) ([]int, error) {
		actors := newActors(t, game, config, 1)
		require.NoError(t, actors.Restore([]rollout.SlotState{{Opponents: opponents}}))
		err := actors.Collect(t.Context(), rollout.Job{Evaluator: network(t, game, 1), OpponentWeights: []float64{1, 0, 0}}, new(rollout.Rollout))
		return actors.SlotStates()[0].Opponents, err
	}
	for _, c := range [][2][]int{{nil, {0, 0}}, {{2, 1}, {2, 1}}} {
		got, err := resumed(c[0]...)
		require.NoError(t, err)
		assert.Equal(t, c[1], got)
	}
	for _, opponents := range [][]int{{1}, {0, 3}, {-1, 0}} {
		_, err := resumed(opponents...)
		assert.ErrorContains(t, err, "cannot have had")
	}
}

func TestSeatsShareNoMemoryWhereSomethingIsHidden(t *testing.T) {
	for game, shared := range map[env.Game]bool{toy.Nim(9): true, toy.RockPaperScissors(): false} {
		sawOther := false
		agent := agentFunc(func(d *env.Decision) error {
			sawOther = sawOther || d.Memory == 1-d.Seat
			d.Memory, d.Action = d.Seat, d.Legal[0]
			return nil
		})
		collect(t, newActors(t, game, rollout.Config{Games: 1, Horizon: 9, Agent: func(models.Evaluator) (env.Agent, error) { return agent, nil }}, 1), game, 1)
		assert.Equal(t, shared, sawOther)
	}
}

func TestAForfeitEndsOneEpisodeAndPaysNothing(t *testing.T) {
	game := toy.Nim(20)
	quitter := agentFunc(func(d *env.Decision) error {
		if d.Memory != nil {
			d.Forfeit = "it died"
		}
		d.Memory, d.Action = true, d.Legal[0]
		return nil
	})
	played := collect(t, newActors(t, game, rollout.Config{Games: 2, Horizon: 10, Opponents: against(quitter), OpponentShare: 1}, 1), game, 1)
	assert.Equal(t, `"other" forfeited episode 0: it died`, played.Episodes[0].Forfeit)
	assert.Equal(t, 20, played.Len())
	for _, step := range stepsOf(played) {
		assert.Zero(t, step.Rewards)
		assert.NotZero(t, step.Next)
	}
}

func TestACancelledRolloutKeepsItsStepsAndItsGamesGoOn(t *testing.T) {
	game := toy.Race(2, 100)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var calls atomic.Int64
	thinker := agentFunc(func(d *env.Decision) error {
		if calls.Add(1) == 30 {
			cancel()
		}
		d.Action = d.Legal[0]
		return d.Context.Err()
	})
	actors := newActors(t, game, rollout.Config{Games: 40, Horizon: 10, Opponents: against(thinker), OpponentShare: 1}, 1)
	var played rollout.Rollout
	require.ErrorIs(t, actors.Collect(ctx, rollout.Job{Iteration: 1, Evaluator: network(t, game, 1)}, &played), context.Canceled)
	assert.Equal(t, int64(30), calls.Load())
	assert.Positive(t, played.Len())
	assert.False(t, slices.ContainsFunc(stepsOf(&played), func(s rollout.Step) bool { return !s.Last && s.Next == rollout.Values{} }))

	require.NoError(t, actors.Restore(actors.SlotStates()))
	assert.Equal(t, 400, collect(t, actors, game, 2).Len())
}

func TestFaultsAreNamed(t *testing.T) {
	game := toy.Nim(9)
	for want, misbehave := range map[string]agentFunc{
		`agent "learner" in seat 0 of episode 0: illegal action 7`: func(d *env.Decision) error { d.Action = 7; return nil },
		"1 probabilities for 3 legal actions":                      func(d *env.Decision) error { d.Action, d.Policy = 0, []float32{1}; return nil },
		"rollout_test.go":                                          func(*env.Decision) error { panic("lost") },
		`in the last, "learner" forfeited`:                         func(d *env.Decision) error { d.Forfeit = "no"; return nil },
	} {
		actors := newActors(t, game, rollout.Config{Games: 1, Horizon: 1, Agent: func(models.Evaluator) (env.Agent, error) { return misbehave, nil }}, 1)
		assert.ErrorContains(t, actors.Collect(t.Context(), rollout.Job{Evaluator: network(t, game, 1)}, new(rollout.Rollout)), want)
	}
	_, err := rollout.New(game, rollout.Config{}, rollout.Options{})
	assert.ErrorContains(t, err, "1 to 16384 games")
}

// batchCounter asks for batches of 100, and notes their sizes.
type batchCounter struct{ sizes *[]int }

func (batchCounter) BatchSize() int { return 100 }

func (b batchCounter) Act(batch []*env.Decision) error {
	*b.sizes = append(*b.sizes, len(batch))
	return counter.Act(batch)
}

func TestALearnerGetsTheBatchesThatItAsksFor(t *testing.T) {
	game, sizes := toy.Race(2, 10), new([]int)
	agent := func(models.Evaluator) (env.Agent, error) { return batchCounter{sizes}, nil }
	collect(t, newActors(t, game, rollout.Config{Games: 130, Horizon: 2, Agent: agent}, 1), game, 1)
	assert.Equal(t, []int{100, 100, 30, 30}, *sizes)
}
