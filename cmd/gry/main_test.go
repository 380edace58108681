package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func gry(t *testing.T, args ...string) (stdout, stderr string, status int) {
	var out, errs bytes.Buffer
	status = run(t.Context(), args, &out, &errs)
	return out.String(), errs.String(), status
}

// succeed runs a command, given as words, with --json.
func succeed(t *testing.T, line string, more ...string) map[string]any {
	t.Helper()
	stdout, stderr, status := gry(t, append(append(strings.Fields(line), more...), "--json")...)
	require.Zero(t, status, stderr)
	var result map[string]any
	require.NoError(t, json.Unmarshal([]byte(stdout), &result))
	return result
}

func refuse(t *testing.T, line, cause string) {
	t.Helper()
	stdout, stderr, status := gry(t, strings.Fields(line)...)
	assert.Equal(t, exitBadInput, status, line)
	assert.Contains(t, stderr, cause, line)
	assert.Less(t, len(stderr), 400, line)
	assert.Empty(t, stdout, line)
}

func assertNothingWritten(t *testing.T) {
	t.Helper()
	left, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestATrainedRunPlaysAndItsGamesExport(t *testing.T) {
	t.Chdir(t.TempDir())
	trained := succeed(t, "train checkers --steps 1000")
	run := filepath.Join("runs", "checkers")
	assert.Equal(t, run, trained["out"])
	require.Len(t, trained["baselines"], 4)
	assert.Equal(t, "engine:nodes=1000", trained["baselines"].([]any)[3].(map[string]any)["b"])
	assert.FileExists(t, trained["curve"].(string))

	verified := succeed(t, "verify", run)
	exported := succeed(t, "export --format parquet --out games.parquet", trained["games"].(string))
	assert.Equal(t, verified["steps"], exported["steps"])

	pairs := succeed(t, "league checkers --games 4 --agent random --agent", run+":epsilon=0.5")["pairs"].([]any)
	assert.Equal(t, run+":epsilon=0.5", pairs[0].(map[string]any)["b"])

	_, stderr, status := gry(t, "league", "warcaby", "--games=2", "--agent=random", "--agent", run)
	assert.Zero(t, status)
	assert.Contains(t, stderr, "warning: "+run+" was trained on checkers")
	refuse(t, "league international --agent random --agent "+run, "actions")
	refuse(t, "train checkers --out "+run, "already in use")

	checkpoint := trained["checkpoint"].(string)
	data, err := os.ReadFile(checkpoint)
	require.NoError(t, err)
	data[len(data)/2] ^= 1
	require.NoError(t, os.WriteFile(checkpoint, data, 0o600))
	refuse(t, "selfplay checkers --out data --agent "+run, "damaged")
	assert.NoDirExists(t, "data")
}

func TestADatasetHasOneDigestForAnyWorkers(t *testing.T) {
	t.Chdir(t.TempDir())
	digests := map[any]bool{}
	for _, workers := range []string{"1", "2", "7"} {
		recorded := succeed(t, "selfplay checkers --agent random --agent scripted --episodes 60 --seed 3 --workers "+workers+" --out "+workers)
		assert.Greater(t, recorded["mean_return"].([]any)[1], 0.8)
		digests[succeed(t, "verify "+workers)["digest"]] = true
	}
	assert.Len(t, digests, 1)
}

func TestCommandsOnOneGame(t *testing.T) {
	info := succeed(t, "info English")
	assert.Equal(t, []any{"checkers", 2.0}, []any{info["game"], info["players"]})
	assert.InDelta(t, 7361, succeed(t, "perft checkers --depth 5")["nodes"], 0)
	assert.InDelta(t, 7361, succeed(t, "perft checkers --depth 5 --cache=false")["nodes"], 0)
	assert.Positive(t, succeed(t, "bench checkers --for 10ms")["steps_per_second"])
	assert.NotEmpty(t, succeed(t, "list")["games"])

	open := succeed(t, "moves checkers --fen W:W11:B6,7")
	assert.Equal(t, []any{map[string]any{"move": "11x2", "fen": "B:WK2:B6"}}, open["moves"])
	assert.Nil(t, open["result"])
	over := succeed(t, "moves checkers --fen W:W21:B14,17")
	assert.Equal(t, []any{[]any{}, "black"}, []any{over["moves"], over["result"]})
}

func TestBadInputIsNamedAndLeavesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, cause := range map[string]string{
		"trian checkers":                       "train",
		"train":                                "train needs GAME",
		"train chekers":                        "did you mean checkers",
		"train checkers extra":                 `unexpected argument "extra"`,
		"train checkers --algo po":             "did you mean ppo",
		"train checkers --for 0s":              "above 0",
		"train checkers --for 1s --steps 5":    "for steps",
		"train checkers:fen=B:W:B1":            "over before its first step",
		"info warcaby:sise=10":                 "did you mean size",
		"moves checkers --fen W:W99:B1":        "99",
		"perft checkers":                       "depth",
		"perft checkers --depth -1":            "depth",
		"league checkers --agent random":       "at least two agents",
		"league checkers --agent randon":       "did you mean random",
		"league checkers --agent random:eps=1": "did you mean epsilon",
		"league checkers --agent runs/none":    "no run or checkpoint",
		"league checkers --agent .":            "not a training run",
		"verify nowhere":                       "nowhere",
		"export . --format parket --out x":     "did you mean parquet",
	} {
		refuse(t, line, cause)
	}
	assertNothingWritten(t)
}

func TestControlCharactersNeverReachTheTerminal(t *testing.T) {
	t.Chdir(t.TempDir())
	stdout, _, status := gry(t, "selfplay", "checkers", "--agent=random", "--episodes=1", "--out", "a\x1b[2J\tb")
	assert.Zero(t, status)
	assert.Contains(t, stdout, `a\x1b[2J\tb`)
}
