package env_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/toy"
)

func observation(game env.Game, e *env.Env, seat int) []byte {
	dst := make([]byte, game.Spec().ObservationSize())
	e.Observe(seat, dst)
	return dst
}

// playOut finishes an episode at random, and returns its actions and chance outcomes.
func playOut(t *testing.T, e *env.Env) (path []env.Action) {
	for !e.Done() {
		d := e.Decision()
		require.NoError(t, agents.Random().Act([]*env.Decision{d}))
		_, err := e.Step(d.Action)
		require.NoError(t, err)
		path = append(append(path, d.Action), e.Drawn()...)
	}
	return path
}

func TestTheSeedAloneFixesAnEpisode(t *testing.T) {
	e := env.New(toy.Race(3, 100))
	paths := map[uint64][]env.Action{}
	for _, seed := range []uint64{1, 2, 1} {
		e.Reset(seed)
		path := playOut(t, e)
		if earlier, ok := paths[seed]; ok {
			assert.Equal(t, earlier, path)
		}
		paths[seed] = path
	}
	assert.NotEqual(t, paths[1], paths[2])
}

func TestChanceFollowsItsProbabilities(t *testing.T) {
	e := env.New(toy.Race(4, 100))
	var starts [4]float64
	for episode := range 8000 {
		e.Reset(env.EpisodeSeed(0, episode))
		starts[e.Seat()] += 1.0 / 8000
	}
	assert.InDeltaSlice(t, []float64{0.25, 0.25, 0.25, 0.25}, starts[:], 0.015)
}

func TestACloneContinuesTheSameWayOnItsOwn(t *testing.T) {
	e := env.New(toy.Race(2, 100))
	d := e.Decision()
	require.NoError(t, agents.Random().Act([]*env.Decision{d}))
	_, err := e.Step(d.Action)
	require.NoError(t, err)
	clone := e.Clone()
	assert.Equal(t, playOut(t, e), playOut(t, clone))
}

func TestTruncationIsNotTermination(t *testing.T) {
	e := env.New(toy.Race(2, 1))
	result, err := e.Step(toy.Walk)
	require.NoError(t, err)
	assert.Equal(t, env.Result{Rewards: []float64{0, 0}, Truncated: true}, result)
	assert.Equal(t, "max_steps", e.Truncation())
	_, err = e.Step(toy.Walk)
	assert.ErrorIs(t, err, env.ErrEpisodeOver)
}

func TestAnAgentGetsTheStateFromBeforeASimultaneousPlay(t *testing.T) {
	e := env.New(toy.RockPaperScissors())
	_, err := e.Step(toy.Paper)
	require.NoError(t, err)
	d := e.Decision()
	assert.Equal(t, 1, d.Seat)
	assert.Equal(t, 0, d.State.Turn())
}

func TestEachDecisionArrivesWithoutLimitsOrAReport(t *testing.T) {
	e := env.New(toy.Nim(3))
	d := e.Decision()
	d.Limits, d.Report = env.Limits{Depth: 1}, env.Report{Score: 1, Scored: true, Line: []env.Action{0}, Depth: 1, Nodes: 1}
	d = e.Decision()
	assert.Zero(t, d.Limits)
	assert.Equal(t, env.Report{Line: []env.Action{}}, d.Report)
}

func TestDrewTellsFixedEpisodesFromRandomOnes(t *testing.T) {
	e := env.New(toy.Nim(5))
	_, err := e.Step(e.Decision().Legal[0])
	require.NoError(t, err)
	assert.False(t, e.UsedRandomness())
	playOut(t, e)
	assert.True(t, e.UsedRandomness())
	assert.True(t, env.New(toy.Race(2, 9)).UsedRandomness())
}

func TestSinglePaysTheRewardThatComesOnAnOpponentsTurn(t *testing.T) {
	single, err := env.NewSingle(toy.Nim(2), 0, agents.Random())
	require.NoError(t, err)
	require.NoError(t, single.Reset(1))
	_, _, _, err = single.Step(2)
	require.ErrorIs(t, err, env.ErrIllegalAction)

	reward, terminated, truncated, err := single.Step(0) // leaves the last stone
	require.NoError(t, err)
	assert.Equal(t, []any{-1.0, true, false}, []any{reward, terminated, truncated})
}

func TestSingleStopsOnlyAtItsOwnSeat(t *testing.T) {
	game := toy.Race(3, 100)
	single, err := env.NewSingle(game, 2, agents.Random())
	require.NoError(t, err)
	seen, mask := make([]byte, game.Spec().ObservationSize()), make([]byte, 2)
	for seed := range uint64(20) {
		require.NoError(t, single.Reset(seed))
		total := 0.0
		for !single.Done() {
			single.Observe(seen)
			single.Mask(mask)
			require.Equal(t, []byte{1, 0, 0, 1, 1}, slices.Concat(seen[len(seen)-3:], mask))
			reward, _, _, err := single.Step(toy.Leap)
			require.NoError(t, err)
			total += reward
		}
		assert.Contains(t, []float64{1, -0.5}, single.Return())
		assert.Contains(t, []float64{single.Return(), 0}, total)
	}
	_, err = env.NewSingle(game, 0)
	assert.ErrorContains(t, err, "needs one opponent")
}

func TestABatchPlaysTheRunsEpisodesAndKeepsTheirEnds(t *testing.T) {
	const size, runSeed = 3, 7
	game := toy.Race(2, 6)
	width := game.Spec().ObservationSize()
	batch, err := env.NewBatch(game, size)
	require.NoError(t, err)
	out := batch.NewBuffers()
	require.NoError(t, batch.Reset(runSeed, out))

	const watched = 1
	twin, episode := env.New(game), watched
	twin.Reset(env.EpisodeSeed(runSeed, episode))
	ends := map[bool]int{}
	for range 200 {
		require.Equal(t, observation(game, twin, twin.Seat()), out.Observations[watched*width:][:width])
		require.NoError(t, batch.Step(slices.Repeat([]env.Action{toy.Leap}, size), out))
		result, err := twin.Step(toy.Leap)
		require.NoError(t, err)
		require.Equal(t, []bool{result.Terminated, result.Truncated}, []bool{out.Terminated[watched], out.Truncated[watched]})
		require.InDeltaSlice(t, result.Rewards, out.Rewards[watched*2:][:2], 0)
		if twin.Done() {
			ends[result.Truncated]++
			require.Equal(t, slices.Concat(observation(game, twin, 0), observation(game, twin, 1)), out.FinalObservations[watched*2*width:][:2*width])
			episode += size
			twin.Reset(env.EpisodeSeed(runSeed, episode))
		}
	}
	assert.Len(t, ends, 2, "both kinds of end came up")
}

func TestAnIllegalActionMovesNoGameOfABatch(t *testing.T) {
	batch, err := env.NewBatch(toy.Nim(2), 2)
	require.NoError(t, err)
	out := batch.NewBuffers()
	require.NoError(t, batch.Reset(0, out))
	require.ErrorIs(t, batch.Step([]env.Action{0, 2}, out), env.ErrIllegalAction)
	assert.Equal(t, []env.Action{0, 1}, batch.Legal(0))

	out.Masks = out.Masks[1:]
	assert.ErrorContains(t, batch.Step([]env.Action{0, 0}, out), "Masks has length 5")
}

func TestABatchRefusesAGameThatIsOverFromTheStart(t *testing.T) {
	batch, err := env.NewBatch(toy.Nim(0), 1)
	require.NoError(t, err)
	assert.ErrorContains(t, batch.Reset(0, batch.NewBuffers()), "over before its first step")
}
