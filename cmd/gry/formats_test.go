package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/train"
)

// inGolden works in a copy of files that a release wrote. Every later one must
// open them, so neither they nor the figures that the tests expect may change.
func inGolden(t *testing.T, folder string) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", folder))))
	t.Chdir(dir)
}

func firstEpisode(t *testing.T, dir string) *datasets.Episode {
	reader, err := datasets.Open(dir)
	require.NoError(t, err)
	episode, err := reader.Episode(0)
	require.NoError(t, err)
	return episode
}

func TestDatasetsOfFormat1ReplayAndGrow(t *testing.T) {
	inGolden(t, "format-1")
	for dir, digest := range map[string]string{
		"datasets/draughts":       "b7c8248bcd47b82edd3f3f0d44b3761636374a5b2e89d9dd77a545272d93d42e",
		"datasets/imported":       "c1288bda027579bdd47cfced002ad461efcad90ac6cd57ebb98f5eef2080a8fb",
		"datasets/krol":           "df8ea5bb99a716978b7fed29a3f8ad742115a40118112d5ef74b8cca6328d71b",
		"datasets/skarbunek":      "f2874efaf3fb5d6542ad7a576662d11141ab93f0b88f25ba1565295c8fd67198",
		"datasets/troniki":        "837b14b12e7a824e8cdbbcd8045dce756dffa90b61e70ede2f2d12a705e3e6b2",
		"runs/ppo/games":          "070a54b32ef3db2e61ac0ab3305122e766ff619fcd9fa639b215cb1699191ff4",
		"runs/alphazero/selfplay": "cff10cabd6a1071f064a43a982ce735f2a43442fa1070307486b2033bae56c48",
		"league/games":            "12a0675a861530661245a50a36cab357b8d244069a21399e8538a9446ff769db",
	} {
		assert.Equal(t, digest, succeed(t, "verify", dir)["digest"], dir)
	}
	imported := firstEpisode(t, "datasets/imported")
	assert.Equal(t, []any{"W:W31,32,33:B18,19,20", []float64{1, -1}}, []any{imported.Start, imported.Returns})
	assert.Contains(t, imported.Tags, datasets.Tag{Key: "Event", Value: "Próba"})

	// This also shows that the scenario's file means what it did.
	grown := succeed(t, "selfplay skarbunek:scenario=cave.toml --agent scripted --episodes 3 --resume --out datasets/skarbunek")
	assert.InDelta(t, 2, grown["resumed"], 0)
	assert.InDelta(t, 3, succeed(t, "verify datasets/skarbunek")["episodes"], 0)
}

func TestCheckpointsOfFormat1GiveTheSameAnswers(t *testing.T) {
	inGolden(t, "format-1")
	for _, c := range []struct {
		game, path     string
		policy, values []float32
	}{
		{"krol 3:target=20", "runs/ppo", []float32{1}, []float32{0.121410, -0.160194}},
		{"checkers:max_steps=30", "runs/alphazero", []float32{0.143071, 0.140931, 0.141596, 0.145392, 0.144064, 0.145226, 0.139721}, []float32{0.013903, -0.010836}},
	} {
		out := filepath.Join(t.TempDir(), "games")
		succeed(t, "selfplay --episodes 1", c.game, "--agent", c.path+":temperature=1", "--out", out)
		first := firstEpisode(t, out).Steps[0]
		assert.InDeltaSlice(t, c.policy, first.Policy, 1e-5, c.path)
		assert.InDeltaSlice(t, c.values, first.Values, 1e-5, c.path)
	}
	assert.InDelta(t, 0.11243888, succeed(t, "solve --agent runs/ppo:temperature=1", "krol 3:target=20")["exploitability"], 1e-5)
}

func TestRunsOfFormat1ResumeAndRepeat(t *testing.T) {
	inGolden(t, "format-1")
	for run, game := range map[string]string{"runs/ppo": "krol 3:target=20", "runs/alphazero": "checkers:max_steps=30"} {
		before := succeed(t, "info", run)
		assert.InDelta(t, 2, before["snapshots"], 0)
		assert.Contains(t, before["metrics"], "value_loss")
		// Each version draws games of its own, and PPO's steps include those of past selves in them.
		again := succeed(t, "train --config "+run+"/config.toml --out "+run+"-again", game)
		was, err := train.SavedConfig(run)
		require.NoError(t, err)
		now, err := train.SavedConfig(run + "-again")
		require.NoError(t, err)
		assert.Equal(t, was, now)
		assert.GreaterOrEqual(t, again["steps"], float64(was.Steps))
		if was.Algorithm == "alphazero" {
			assert.Equal(t, before["steps"], again["steps"])
		}
		assert.Greater(t, succeed(t, "train --resume --steps 400 --out "+run, game)["steps"], before["steps"])
	}
	assert.Greater(t, succeed(t, "verify runs/alphazero/selfplay")["episodes"], 6.0)
	assert.Len(t, succeed(t, "league --games 2 --checkpoints runs/alphazero checkers:max_steps=30")["ratings"], 3, "the old snapshots, and the new network")
}

func TestAFinishedRunOfFormat1CountsItsRatedGames(t *testing.T) {
	inGolden(t, "format-1")
	assert.Equal(t, []any{2.0, 2.0}, column(succeed(t, "train --resume --out runs/ppo", "krol 3:target=20"), "baselines", "rated_games"))
}

func TestARunOfFormat1KeepsItsGamesInProgressAndItsDiscount(t *testing.T) {
	inGolden(t, "format-1")
	succeed(t, "train --resume --steps 600 --out runs/alphazero checkers:max_steps=30")
	reader, err := datasets.Open("runs/alphazero/selfplay")
	require.NoError(t, err)
	var spans []string
	for e, err := range reader.Episodes() {
		require.NoError(t, err)
		spans = append(spans, e.Tags[0].Value)
		for _, step := range e.Steps {
			require.Len(t, step.Policy, len(step.Legal))
			require.Len(t, step.Values, 2)
		}
	}
	assert.Contains(t, spans, "4-5", "a game that began before the checkpoint")

	for _, path := range []string{"runs/ppo", "runs/ppo/snapshots/step-000000000259.gry"} {
		checkpoint, err := catalog.LoadCheckpoint(path)
		require.NoError(t, err)
		assert.InDelta(t, 1, max(rundir.ParseMeta(checkpoint.Meta).Discount, rundir.SnapshotDiscount(path)), 0, path)
	}
}

func TestALeagueOfFormat1KeepsItsGamesAndKnowsItsAgents(t *testing.T) {
	inGolden(t, "format-1")
	stored := succeed(t, "info league")
	best := stored["ratings"].([]any)[0].(map[string]any)
	assert.InDelta(t, 291.19, best["elo"], 0.01)
	assert.InDelta(t, 18, stored["games"], 0)

	joined := succeed(t, "league --out league --agent runs/ppo --agent scripted --agent optimal", "krol 3:target=20")
	assert.Equal(t, []any{18.0, 36.0}, []any{joined["played"], joined["games"]})
	assert.InDelta(t, 36, succeed(t, "verify league")["episodes"], 0)
}
