package train_test

import (
	"context"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/train"
)

// briefCheckers has games so short that evaluations cost little.
const briefCheckers = "checkers:max_steps=8"

func buildTables(t *testing.T, game env.Game, pieces int, dir string) string {
	_, err := tablebase.Build(t.Context(), tablebase.Config{Game: game, Pieces: pieces, Dir: dir})
	require.NoError(t, err)
	return dir
}

func TestEveryAlgorithmMeasuresEndgamesAndLearnsTheSame(t *testing.T) {
	game := open(t, briefCheckers)
	tables, clone := buildTables(t, game, 2, t.TempDir()), short(t, game, 1000)
	clone.Config.Algorithm, clone.Config.Data = "clone", record(t, game, agents.Random(), 20)
	for _, job := range []train.Job{short(t, game, 1000), shortAlphaZero(t, game, 200), shortNNUE(t, game, 500), clone} {
		name := job.Config.Algorithm
		job.Config.Evaluation = train.EvaluationConfig{Snapshots: 1, Games: 2, FinalGames: 2}
		plain := run(t, job)
		assert.Nil(t, plain.Endgames, name)
		job.Config.Tablebase, job.Out = tables, t.TempDir()
		result := run(t, job)
		assert.Equal(t, weights(t, plain.Out), weights(t, result.Out), name)

		curves := rundir.Dir(job.Out).Curves()
		for key, want := range map[string]float64{"kept/wins": result.Endgames.Wins.Value, "kept/draws": result.Endgames.Draws.Value} {
			require.Len(t, curves[key], 2, name)
			assert.InDelta(t, want, curves[key][1].Value, 0, name)
		}
		page, err := os.ReadFile(result.Report)
		require.NoError(t, err)
		for _, text := range []string{result.Endgames.String(), "perfect play", "s draws"} {
			assert.Contains(t, string(page), text, name)
		}
	}
}

func TestARunWithATablebaseResumesExactlyFromAnotherFolder(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	t.Chdir(t.TempDir())
	whole := short(t, open(t, briefCheckers), 4000)
	whole.Config.Tablebase = buildTables(t, whole.Game, 2, "tables")
	whole.Config.Evaluation = train.EvaluationConfig{Snapshots: 2, Games: 2, FinalGames: 2}
	want := run(t, whole)

	broken := whole
	ctx, cancel := context.WithCancel(t.Context())
	broken.Out, broken.Progress = t.TempDir(), func(train.Progress) { cancel() }
	_, err := train.Run(ctx, broken)
	require.ErrorIs(t, err, context.Canceled)
	t.Chdir(t.TempDir())
	broken.Resume = true
	assert.Equal(t, want.Endgames, run(t, broken).Endgames)
	assert.Equal(t, weights(t, whole.Out), weights(t, broken.Out))
	assert.Len(t, rundir.Dir(broken.Out).Curves()["kept/wins"], 3)

	broken.Config.Tablebase = buildTables(t, whole.Game, 3, "larger")
	assert.Equal(t, want.Endgames, run(t, broken).Endgames)
}

func TestARunResumesOnlyWithItsOwnEndgames(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	without := short(t, open(t, briefCheckers), 1)
	without.Config.Evaluation = train.EvaluationConfig{Snapshots: 1}
	with := without
	with.Config.Tablebase, with.Out = buildTables(t, with.Game, 3, t.TempDir()), t.TempDir()
	smaller := buildTables(t, with.Game, 2, t.TempDir())
	refuses := func(job train.Job, tables, cause string) {
		job.Resume, job.Config.Tablebase = true, tables
		_, err := train.Run(t.Context(), job)
		assert.ErrorContains(t, err, cause)
	}
	run(t, with)
	refuses(with, "", "endgames of up to 3 pieces")
	refuses(with, smaller, "endgames of up to 3 pieces")
	run(t, without)
	refuses(without, smaller, "the run has no tablebase")
}
