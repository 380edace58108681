package datasets

import (
	"context"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/toy"
)

func digestOf(t *testing.T, game env.Game, episodes []*Episode, perShard int) string {
	summary, err := Verify(t.Context(), store(t, NewHeader(game, nil, 1), episodes, perShard), always(game))
	require.NoError(t, err)
	require.Equal(t, len(episodes), summary.Episodes)
	return summary.Digest
}

func TestTheDigestFollowsContentAndNotFiles(t *testing.T) {
	for _, game := range []env.Game{race, toy.Race(1, 50), toy.Race(8, 50), toy.Nim(11), toy.RockPaperScissors()} {
		episodes := play(t, game, 20)
		want := digestOf(t, game, episodes, 99)
		assert.Equal(t, want, digestOf(t, game, episodes, 7))
		assert.NotEqual(t, want, digestOf(t, game, episodes[:19], 99))
		episodes[3].Steps[0].Values = make([]float32, game.Spec().Players)
		assert.NotEqual(t, want, digestOf(t, game, episodes, 99))
	}
}

// This digest changes only with the format, the seeds or the toy game.
func TestTheDigestIsStable(t *testing.T) {
	assert.Equal(t, "a1c3c3513861c58d9a9f74395543181bceb1ce7ee202c57295ef8e6bb3d438fb", digestOf(t, race, play(t, race, 20), 99))
}

func TestTamperingBehindValidChecksumsIsCaught(t *testing.T) {
	episodes := play(t, race, 50)
	honest := episodes[slices.IndexFunc(episodes, func(e *Episode) bool {
		return e.End == Terminated && e.Steps[0].Action == toy.Leap
	})]
	for want, tamper := range map[string]func(*Episode){
		"step 0: the chance outcomes": func(e *Episode) { e.Steps[0].Action = toy.Walk },
		"step 1: the rewards":         func(e *Episode) { e.Steps[1].Rewards[2] = 1e-6 },
		"step 1: the observation":     func(e *Episode) { e.Steps[1].Observation[0] ^= 1 },
		"step 0: the legal actions":   func(e *Episode) { e.Steps[0].Legal = []env.Action{toy.Leap} },
		"was to act":                  func(e *Episode) { e.Steps[0].Seat = (e.Steps[0].Seat + 1) % 3 },
		"the first chance":            func(e *Episode) { e.Chance[0]++ },
		"already over":                func(e *Episode) { e.Steps = append(e.Steps, e.Steps[0]) },
		"unfinished, not terminated":  func(e *Episode) { e.Steps = e.Steps[:1] },
		"terminated, not truncated":   func(e *Episode) { e.End = Truncated },
		"the reason":                  func(e *Episode) { e.Reason = "max_steps" },
		"the returns":                 func(e *Episode) { e.Returns[0]++ },
		"the final seat":              func(e *Episode) { e.FinalSeat = 0 },
		"final observation of seat 2": func(e *Episode) { e.FinalObservations[2][0] ^= 1 },
		"the rules drawn":             func(e *Episode) { e.Rules = "other" },
		"from a given position":       func(e *Episode) { e.Start = "somewhere" },
	} {
		e := honest.Clone()
		tamper(e)
		requireRefusal(t, store(t, NewHeader(race, nil, 1), []*Episode{episodes[0].Clone(), e}, 1),
			"shard-000001.gry: episode 1 does not replay", want)
	}
}

func TestATamperedActionIsCaughtWithoutChance(t *testing.T) {
	nim := toy.Nim(11)
	episodes := play(t, nim, 1)
	episodes[0].Steps[0].Action = (episodes[0].Steps[0].Action + 1) % 3
	_, err := Verify(t.Context(), store(t, NewHeader(nim, nil, 1), episodes, 9), always(nim))
	assert.ErrorContains(t, err, "episode 0 does not replay: step 1")
}

func TestOtherRulesAreRefused(t *testing.T) {
	header := NewHeader(race, nil, 1)
	header.Game.Version += 4
	requireRefusal(t, store(t, header, nil, 1), "recorded under version 5", "this program has version 1")
	requireRefusal(t, store(t, NewHeader(toy.Nim(5), nil, 1), nil, 1), "seats, actions or observations")
}

func TestVerifyStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Verify(ctx, raceDataset(t, 1), always(race))
	assert.ErrorIs(t, err, context.Canceled)
}

// setUpNim starts with as many stones as a position says.
type setUpNim struct{ env.Game }

func (setUpNim) StateAt(position string) (env.State, error) {
	stones, err := strconv.Atoi(position)
	return toy.Nim(stones).NewState(), err
}

func TestImportedEpisodesVerify(t *testing.T) {
	game := setUpNim{toy.Nim(11)}
	recorder := NewRecorder(game)
	require.Error(t, recorder.StartAt("no number"))
	var episodes []*Episode
	for steps, start := range []string{"7", "", "2"} {
		require.NoError(t, recorder.StartAt(start))
		recorder.Reset(0)
		for range steps {
			d := recorder.Env().Decision()
			require.ErrorIs(t, recorder.Step(d), env.ErrIllegalAction)
			d.Action = 0
			require.NoError(t, recorder.Step(d))
		}
		e := recorder.Episode()
		require.Len(t, e.Steps, steps)
		require.Equal(t, start == "2", e.End == Terminated)
		e.End, e.Reason, e.Returns = Resigned, "lost on time", []float64{1, -1}
		episodes = append(episodes, e.Clone())
	}
	require.ErrorIs(t, recorder.Step(recorder.Env().Decision()), env.ErrEpisodeOver)
	assert.NotEmpty(t, digestOf(t, game, episodes, 9))
}
