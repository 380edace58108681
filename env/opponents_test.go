package env_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/internal/toy"
)

// agentFunc answers each decision by a function.
type agentFunc func(*env.Decision) error

func (r agentFunc) Act(batch []*env.Decision) (err error) {
	for _, d := range batch {
		err = errors.Join(err, r(d))
	}
	return err
}

func opposed(t testing.TB, game env.Game, size, seat int, opponents ...env.Agent) (*env.Batch, *env.Buffers) {
	batch, err := env.NewBatch(game, size)
	require.NoError(t, err)
	require.NoError(t, batch.Oppose(seat, opponents...))
	return batch, batch.NewBuffers()
}

func TestEachOpposedGameGoesAsASingleOne(t *testing.T) {
	const size, players, runSeed = 5, 3, 9
	game := toy.Race(players, 12)
	opponents := []env.Agent{agents.Random(), agentFunc(func(d *env.Decision) error { d.Action = toy.Leap; return nil })}
	batch, dst := opposed(t, game, size, env.AnySeat, opponents...)
	require.NoError(t, batch.Reset(runSeed, dst))

	var singles [size]*env.Single
	var seats, episodes [size]int
	skipped := 0
	restart := func(i int) {
		for ; ; skipped++ {
			episodeSeed := env.EpisodeSeed(runSeed, i+size*episodes[i])
			episodes[i]++
			seats[i] = seed.Seat(episodeSeed, players)
			var err error
			singles[i], err = env.NewSingle(game, seats[i], opponents...)
			require.NoError(t, err)
			require.NoError(t, singles[i].Reset(episodeSeed))
			if !singles[i].Done() {
				return
			}
		}
	}
	for i := range size {
		restart(i)
	}
	want := make([]byte, game.Spec().ObservationSize())
	for step := range 300 {
		actions, held := make([]env.Action, size), make([]bool, size)
		for i, single := range singles {
			single.Observe(want)
			require.Equal(t, want, dst.Observations[i*len(want):][:len(want)])
			require.EqualValues(t, seats[i], dst.Seats[i])
			actions[i], held[i] = env.Action((step+i)%2), (step+i)%7 == 0
		}
		batch = batch.Clone()
		require.NoError(t, batch.StepExcept(held, actions, dst))
		for i := range singles {
			reward, terminated, truncated, err := 0.0, false, false, error(nil)
			singles[i] = singles[i].Clone()
			if !held[i] {
				reward, terminated, truncated, err = singles[i].Step(actions[i])
			}
			require.NoError(t, err)
			require.Equal(t, []any{float32(reward), terminated, truncated}, []any{dst.Rewards[i*players+seats[i]], dst.Terminated[i], dst.Truncated[i]})
			if singles[i].Done() {
				require.EqualValues(t, seats[i], dst.FinalSeats[i])
				restart(i)
			}
		}
	}
	assert.Positive(t, skipped)
}

func TestAFailingOpponentStopsABatchAndASingleAlikeUntilAReset(t *testing.T) {
	for message, fail := range map[string]agentFunc{
		"it broke":          func(*env.Decision) error { return errors.New("it broke") },
		"it died":           func(d *env.Decision) error { d.Forfeit = "it died"; return nil },
		"illegal action 99": func(d *env.Decision) error { d.Action = 99; return nil },
		"illegal action":    func(*env.Decision) error { return env.ErrIllegalAction },
	} {
		batch, dst := opposed(t, toy.Nim(9), 1, 0, fail)
		require.NoError(t, batch.Reset(0, dst))
		actions := []env.Action{batch.Legal(0)[0]}
		err := batch.Step(actions, dst)
		assert.ErrorContains(t, err, message)
		assert.NotErrorIs(t, err, env.ErrIllegalAction)
		assert.ErrorContains(t, batch.Step(actions, dst), "call Reset")

		single, singleErr := env.NewSingle(toy.Nim(9), 0, fail)
		require.NoError(t, singleErr)
		require.NoError(t, single.Reset(0))
		_, _, _, singleErr = single.Step(actions[0])
		assert.EqualError(t, err, "game 0 of the batch: "+singleErr.Error())
		assert.NotErrorIs(t, singleErr, env.ErrIllegalAction)
		_, _, _, singleErr = single.Step(actions[0])
		assert.ErrorContains(t, singleErr, "call Reset")

		several, severalDst := opposed(t, toy.Nim(9), 3, 1, fail)
		err = several.Reset(0, severalDst)
		assert.ErrorContains(t, err, message)
		assert.NotErrorIs(t, err, env.ErrIllegalAction)

		require.NoError(t, batch.Oppose(0, agents.Random()))
		require.NoError(t, batch.Reset(0, dst))
		assert.NoError(t, batch.Step(actions, dst))
	}
}

func TestOpposeChecksSeatAndOpponents(t *testing.T) {
	batch, dst := opposed(t, toy.Nim(1), 2, 1, agents.Random())
	assert.ErrorContains(t, batch.Reset(0, dst), "before the caller's first turn")
	assert.ErrorContains(t, batch.Oppose(2, agents.Random()), "seats 0 to 1")
	assert.ErrorContains(t, batch.Oppose(0), "needs one opponent")
}

func BenchmarkOpposedStep(b *testing.B) {
	game := toy.Race(3, 12)
	b.Run("single", func(b *testing.B) {
		single, err := env.NewSingle(game, 0, agents.Random())
		for episode := uint64(0); b.Loop() && err == nil; {
			if episode == 0 || single.Done() {
				episode++
				err = single.Reset(episode)
			} else {
				_, _, _, err = single.Step(toy.Leap)
			}
		}
		require.NoError(b, err)
	})
	b.Run("batch of 64", func(b *testing.B) {
		batch, dst := opposed(b, game, 64, env.AnySeat, agents.Random())
		actions, err := slices.Repeat([]env.Action{toy.Leap}, 64), batch.Reset(0, dst)
		for b.Loop() && err == nil {
			err = batch.Step(actions, dst)
		}
		require.NoError(b, err)
	})
}
