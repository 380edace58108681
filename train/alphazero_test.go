package train_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agentcatalog "github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/models"
	"github.com/gry/gry/train"
)

func shortAlphaZero(t *testing.T, game env.Game, steps int) train.Job {
	job := short(t, game, steps)
	job.Config.Algorithm, job.Config.LearningRate = "alphazero", 0.01
	z := &job.Config.AlphaZero
	z.Simulations, z.Games, z.Horizon, z.Minibatch, z.Buffer = 8, 32, 8, 64, 1024
	return job
}

func TestAlphaZeroLearnsThePolicyAndValuesOfPerfectPlay(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	for _, game := range []env.Game{toy.Nim(20), toy.Race(1, 100), toy.Race(2, 100)} {
		job := shortAlphaZero(t, game, 20_000)
		assert.Less(t, *run(t, job).Exploitability, 0.02, game.Spec().Name)

		// The race's first seat is drawn, so its value is the mean over who starts.
		solution, err := solve.Solve(t.Context(), game, solve.Options{})
		require.NoError(t, err)
		if game.Spec().Players == 1 || !game.Spec().Chance {
			assert.InDeltaSlice(t, solution.Value, firstPolicy(t, job).Values, 0.15, game.Spec().Name)
		}
	}
}

func TestAlphaZeroLearnsWithThreeSeats(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	job := shortAlphaZero(t, toy.Race(3, 100), 15_000)
	job.Config.Evaluation.FinalGames = 3000
	assert.Greater(t, run(t, job).Baselines[0].ScoreLow, 0.51)
}

func TestAlphaZeroDoesNotTakeATimeLimitForTheEnd(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	// Episodes of two steps would show a return of -2 at worst.
	game := toy.Race(1, 2)
	job := shortAlphaZero(t, game, 20_000)
	job.Config.AlphaZero.Simulations = 64
	run(t, job)
	assert.Less(t, firstPolicy(t, job).Values[0], float32(-2.2))
}

func TestAlphaZeroLearnsAMixedEquilibrium(t *testing.T) {
	// Rock beats scissors twice over, so paper is played half the time.
	job := shortAlphaZero(t, toy.Matrix([][]float64{{0, -1, 2}, {1, 0, -1}, {-2, 1, 0}}), 4000)
	job.Config.AlphaZero.SearchWeight = 30
	assert.Less(t, *run(t, job).Exploitability, 0.02)
	assert.InDeltaSlice(t, []float32{0.25, 0.5, 0.25}, firstPolicy(t, job).Policy, 0.01)
}

func TestAlphaZeroWithHiddenInformationRepeatsAndResumesExactly(t *testing.T) {
	for _, name := range []string{"troniki", "troniki:players=3"} {
		whole := shortAlphaZero(t, open(t, name), 300)
		z := &whole.Config.AlphaZero
		z.Games, z.Horizon, z.Reuse, z.Record = 12, 5, 2, true // an odd horizon ends in mid-round
		whole.Config.Workers, whole.Config.Evaluation = 1, train.EvaluationConfig{Snapshots: 1}
		run(t, whole)

		broken := whole
		broken.Out, broken.Config.Workers = t.TempDir(), 3
		interruptAt(t, broken, 60)
		broken.Resume = true
		run(t, broken)
		assert.Equal(t, weights(t, whole.Out), weights(t, broken.Out), name)
		assert.Equal(t, recordedGames(t, whole).Digest, recordedGames(t, broken).Digest, name)
	}
}

func recordedGames(t *testing.T, job train.Job) datasets.Summary {
	summary, err := datasets.Verify(t.Context(), rundir.Dir(job.Out).SelfPlay(), func(env.Identity) (env.Game, error) { return job.Game, nil })
	require.NoError(t, err)
	return summary
}

func TestAResumedAlphaZeroHasTheSameWeightsAndGames(t *testing.T) {
	whole := shortAlphaZero(t, toy.Race(3, 12), 10_000)
	whole.Config.AlphaZero.Record = true
	want := run(t, whole)

	broken := whole
	broken.Out = t.TempDir()
	for stopAt := 256; stopAt < 9000; stopAt *= 2 {
		interruptAt(t, broken, stopAt)
		broken.Resume = true
	}
	// An old checkpoint with the files of a later one is what a kill in mid-save leaves.
	older := t.TempDir()
	require.NoError(t, os.CopyFS(older, os.DirFS(broken.Out)))
	broken.Progress = nil
	run(t, broken)
	stale, err := filepath.Glob(filepath.Join(rundir.Dir(older).Replay(), "*"))
	require.NoError(t, err)
	for _, path := range append(stale, rundir.Dir(older).Checkpoint()) {
		require.NoError(t, os.Rename(path, broken.Out+strings.TrimPrefix(path, older)))
	}
	run(t, broken)
	assert.Equal(t, weights(t, whole.Out), weights(t, broken.Out))
	games := recordedGames(t, broken)
	assert.Equal(t, recordedGames(t, whole).Digest, games.Digest)
	assert.Equal(t, want.Episodes, games.Episodes)
	assert.False(t, games.Unfinished)

	reader, err := datasets.Open(rundir.Dir(broken.Out).SelfPlay())
	require.NoError(t, err)
	for e, err := range reader.Episodes() {
		require.NoError(t, err)
		for _, step := range e.Steps {
			require.Len(t, step.Values, 3)
			require.InDelta(t, 1, step.Policy[0]+step.Policy[1], 1e-5)
		}
	}
}

func TestARunDoesNotDependOnItsWorkers(t *testing.T) {
	for _, newJob := range []func(*testing.T, env.Game, int) train.Job{short, shortAlphaZero} {
		var first []byte
		for _, workers := range []int{1, 3, 64} {
			job := newJob(t, toy.Race(3, 100), 3000)
			job.Config.Workers, job.Config.Network.Hidden = workers, []int{128, 128}
			run(t, job)
			if first == nil {
				first = weights(t, job.Out)
			}
			assert.Equal(t, first, weights(t, job.Out), "%s on %d workers", job.Config.Algorithm, workers)
		}
	}
}

func TestTheReplayBufferIsBoundedAndChecked(t *testing.T) {
	job := shortAlphaZero(t, toy.Nim(9), 10_000)
	run(t, job)
	files, err := filepath.Glob(filepath.Join(rundir.Dir(job.Out).Replay(), "*"))
	require.NoError(t, err)
	require.Len(t, files, 4)

	data, err := os.ReadFile(files[1])
	require.NoError(t, err)
	data[len(data)/2] ^= 1
	require.NoError(t, os.WriteFile(files[1], data, 0o600))
	job.Resume, job.Config.Steps = true, 12_000
	_, err = train.Run(t.Context(), job)
	assert.ErrorContains(t, err, files[1]+" is damaged")

	require.NoError(t, os.Remove(files[0]))
	_, err = train.Run(t.Context(), job)
	assert.ErrorContains(t, err, files[0])
}

func TestALongIterationIsAbandonedUnsavedWhenTheRunIsStopped(t *testing.T) {
	job := shortAlphaZero(t, open(t, "checkers"), 1)
	z := &job.Config.AlphaZero
	z.Simulations, z.Horizon, job.Config.Evaluation.ExactStates, job.Config.Evaluation.Games = 1000, 4096, 0, 0
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	_, err := train.Run(ctx, job)
	require.ErrorIs(t, err, context.DeadlineExceeded)
	checkpoint, err := models.Load(rundir.Dir(job.Out).Checkpoint())
	require.NoError(t, err)
	meta := rundir.ParseMeta(checkpoint.Meta)
	assert.Zero(t, meta.Steps)
}

func TestAlphaZeroKeepsTheLastGoodCheckpoint(t *testing.T) {
	job := shortAlphaZero(t, toy.Nim(9), 4000)
	job.Config.LearningRate, job.Config.AlphaZero.Reuse = 1e25, 0.01
	_, err := train.Run(t.Context(), job)
	require.ErrorContains(t, err, "try a lower learning_rate")
	assert.InDeltaSlice(t, []float32{0.333, 0.333, 0.333}, firstPolicy(t, job).Policy, 0.05)
}

func TestEveryMissingOrDamagedFileOfARecordingRunIsNamed(t *testing.T) {
	job := shortAlphaZero(t, toy.Race(2, 100), 3000)
	job.Config.AlphaZero.Record = true
	run(t, job)
	files, err := filepath.Glob(filepath.Join(job.Out, "replay", "*"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	job.Resume, job.Config.Steps = true, 4000
	for _, path := range append(files, filepath.Join(job.Out, "replay"), filepath.Join(job.Out, "selfplay")) {
		require.NoError(t, os.Rename(path, path+".away"))
		for range 2 { // missing, and then junk
			_, err := train.Run(t.Context(), job)
			require.ErrorContains(t, err, path)
			assert.True(t, input.Caused(err))
			require.NoError(t, os.RemoveAll(path))
			require.NoError(t, os.WriteFile(path, []byte("junk"), 0o600))
		}
		require.NoError(t, os.Remove(path))
		require.NoError(t, os.Rename(path+".away", path))
	}
	run(t, job)
}

func TestSettingsPastTheMemoryBoundAreRefused(t *testing.T) {
	game := open(t, "krol")
	for want, adjust := range map[string]func(*train.Config){
		"the search trees of 4096 games": func(c *train.Config) { c.AlphaZero.Games, c.AlphaZero.Simulations = 4096, 8000 },
		"the steps that the algorithm":   func(c *train.Config) { c.AlphaZero.Buffer, c.MaxMemory = 1<<22, 4 },
		"the rollouts":                   func(c *train.Config) { c.Algorithm, c.PPO.Horizon, c.MaxMemory = "ppo", 4096, 1 },
	} {
		job := train.Job{Game: game, Config: train.DefaultConfig(game, "alphazero"), Out: t.TempDir()}
		adjust(&job.Config)
		_, err := train.Run(t.Context(), job)
		assert.ErrorContains(t, err, want)
		assert.True(t, input.Caused(err))
		assert.NoFileExists(t, rundir.Dir(job.Out).Checkpoint())
	}
}

func TestASearchUsesTheDiscountOfItsRun(t *testing.T) {
	job := short(t, toy.Nim(9), 1)
	job.Config.PPO.Discount = 0.5
	run(t, job)
	opener := &agentcatalog.Opener{Game: job.Game}
	for name, want := range map[string]float32{
		job.Out + ":sims=500":                         0.25,
		rundir.Dir(job.Out).Snapshot(0) + ":sims=500": 0.25,
		job.Out + ":sims=500,discount=1":              1,
	} {
		agent, err := opener.Open(t.Context(), name)
		require.NoError(t, err)
		d := env.New(job.Game).Decision()
		require.NoError(t, agent.Act([]*env.Decision{d}))
		assert.InDelta(t, want, d.Values[0], 1e-6, "three steps of three stones win")
	}
}
