package train_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agentcatalog "github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/agents/engine"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/train"
)

func shortNNUE(t *testing.T, game env.Game, steps int) train.Job {
	cfg := train.DefaultConfig(game, "nnue")
	cfg.Steps, cfg.Workers, cfg.Network.Hidden = steps, 2, []int{32, 16}
	cfg.NNUE.Nodes, cfg.NNUE.Games, cfg.NNUE.Horizon, cfg.NNUE.Minibatch = 20, 16, 32, 128
	cfg.Evaluation = train.EvaluationConfig{Snapshots: 1}
	return train.Job{Game: game, Config: cfg, Out: t.TempDir()}
}

func TestNNUELearnsToBeatMaterialAndIsThenTheEngine(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	job := shortNNUE(t, open(t, "checkers"), 150_000)
	job.Config.Evaluation.FinalGames, job.Config.Evaluation.SampleGames = 40, 2
	pairs := run(t, job).Baselines
	require.Len(t, pairs, 3)
	assert.Equal(t, []string{"scripted", "engine:nodes=1000,net=none", "engine:nodes=1000"}, []string{pairs[0].B, pairs[1].B, pairs[2].B})
	assert.Greater(t, pairs[1].Score, 0.55)
	assert.Less(t, pairs[2].Score, pairs[1].Score)

	opener := agentcatalog.Opener{Game: job.Game}
	agent, id, err := opener.OpenIdentified(t.Context(), job.Out+":depth=3")
	require.NoError(t, err)
	assert.IsType(t, new(engine.Engine), agent)
	_, spelt, err := opener.OpenIdentified(t.Context(), "engine:depth=3,net="+job.Out)
	require.NoError(t, err)
	assert.Equal(t, id, spelt)
}

func TestNNUERepeatsThroughResumesAndOnAnyWorkers(t *testing.T) {
	for _, name := range []string{"turkish", "warcaby:capture=huff,huff=opponent-choice,king=short,superking=true"} {
		whole := shortNNUE(t, open(t, name), 6000)
		whole.Config.NNUE.Record, whole.Config.NNUE.QuietLimit = true, 6
		want := run(t, whole)

		broken := whole
		broken.Out, broken.Config.Workers = t.TempDir(), 5
		for _, stopAt := range []int{1000, 3500} {
			interruptAt(t, broken, stopAt)
			broken.Resume = true
		}
		run(t, broken)
		assert.Equal(t, weights(t, whole.Out), weights(t, broken.Out), name)
		games := recordedGames(t, broken)
		assert.Equal(t, recordedGames(t, whole).Digest, games.Digest, name)
		assert.Equal(t, want.Episodes, games.Episodes, name)
		assert.Positive(t, games.Episodes, name)
	}
}

func TestNNUEAndPolicyNetworksAreNotMixedUp(t *testing.T) {
	checkers := open(t, "checkers")
	policy, value := short(t, checkers, 1), shortNNUE(t, checkers, 1)
	policy.Config.Evaluation = value.Config.Evaluation
	run(t, policy)
	run(t, value)
	from := func(job train.Job, init string) train.Job {
		job.Out, job.Config.Init = t.TempDir(), init
		return job
	}
	russian, warnings := from(shortNNUE(t, open(t, "russian"), 1), value.Out), ""
	russian.Warn = func(message string) { warnings += message }
	run(t, russian)
	assert.Contains(t, warnings, "was trained on checkers, and is to play russian")
	resnet := shortNNUE(t, checkers, 1)
	resnet.Config.Network.Kind = "resnet"
	for want, job := range map[string]train.Job{
		"has no policy":       from(policy, value.Out),
		"has a policy":        from(value, policy.Out),
		"for 32 squares":      from(shortNNUE(t, open(t, "turkish"), 1), value.Out),
		"plays only draughts": shortNNUE(t, open(t, "troniki"), 1),
		"not a resnet":        resnet,
	} {
		_, err := train.Run(t.Context(), job)
		assert.ErrorContains(t, err, want)
		assert.True(t, input.Caused(err), want)
	}
}
