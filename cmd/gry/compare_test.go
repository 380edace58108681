package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func groupsOf(result map[string]any, key string) (values []any) {
	for _, group := range result["groups"].([]any) {
		values = append(values, group.(map[string]any)[key])
	}
	return values
}

func TestASweepIsTrainedResumedAndCompared(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a folder's name cannot hold a tag")
	}
	inProject(t)
	const sweep = "train troniki --config quick.toml --set ppo.horizon=4 --steps 600 --sweep network.hidden=[4],[8,4] --out runs "
	assert.Len(t, succeed(t, sweep+"--seeds 1,2")["runs"], 4)
	refuse(t, sweep+"--seeds 1-3", "add --resume")
	assert.Len(t, succeed(t, sweep+"--seeds 1-3 --resume")["runs"], 6)
	const hostile = "z<img src=x>"
	require.NoError(t, os.CopyFS(hostile, os.DirFS("runs/network.hidden=4/seed-1")))

	result := succeed(t, "compare runs ./runs --out report", hostile)
	assert.Equal(t, []any{"network.hidden"}, result["differing"])
	assert.Equal(t, []any{"network.hidden=[4]", "network.hidden=[8,4]"}, groupsOf(result, "name"))
	assert.Equal(t, []any{[]any{1.0, 2.0, 3.0}, []any{1.0, 2.0, 3.0}}, groupsOf(result, "seeds"))
	assert.Equal(t, "score/scripted", result["metrics"].([]any)[0])
	require.Len(t, result["warnings"], 1)
	assert.Contains(t, result["warnings"].([]any)[0], "not independent")
	entropy := func(group int) map[string]any {
		return groupsOf(result, "final")[group].(map[string]any)["entropy"].(map[string]any)
	}
	difference := entropy(1)["difference"].(map[string]any)
	assert.InDelta(t, entropy(1)["mean"].(float64)-entropy(0)["mean"].(float64), difference["mean"], 1e-12)
	assert.Less(t, difference["low"], difference["high"])
	assert.FileExists(t, filepath.Join("report", "curve.png"))
	page, err := os.ReadFile(filepath.Join("report", "report.html"))
	require.NoError(t, err)
	assert.Contains(t, string(page), "z&lt;img src=x&gt;")
	assert.NotContains(t, string(page), "<img")

	refuse(t, "compare runs --out report", "already in use")
	refuse(t, "compare runs --metric entrpy", "did you mean entropy")
	refuse(t, "compare runs --by step", "did you mean steps")
	refuse(t, "compare report", "holds none")
	refuse(t, "compare nowhere", "cannot read")
}

func TestABadSweepTrainsNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	for flags, cause := range map[string]string{
		"--seeds 1,1":                                  "twice",
		"--seeds 3-1":                                  "such as 1,2,3",
		"--seeds 0-99999999":                           "at most 1000",
		"--sweep ppo.clip":                             "KEY=VALUE,VALUE",
		"--sweep ppo.clp=1,2":                          "did you mean ppo.clip",
		"--sweep ppo.lambda=0.5,2":                     "from 0 to 1",
		"--sweep steps=100,1e2":                        "the same run",
		"--sweep steps=100 --steps 10":                 "overrides steps=100",
		"--sweep for=1s,2s --steps 10":                 "overrides for=1s",
		"--sweep for=1s,2s --set steps=10":             "overrides for=1s",
		"--sweep opponents=random --opponent scripted": "overrides opponents=random",
	} {
		refuse(t, "train troniki --out runs "+flags, cause)
	}
	refuse(t, "train troniki --seeds 1,2", "need --out")
	assertNothingWritten(t)
}

func TestRunsAreGroupedByTheContentOfTheirData(t *testing.T) {
	inProject(t)
	const record, clone = "selfplay troniki --agent random --episodes 5 --out ", "train troniki --config quick.toml --steps 1 --algo clone "
	succeed(t, record+"data")
	succeed(t, clone+"--data data --seed 1 --out runs/a")
	require.NoError(t, os.Rename("data", "moved"))
	succeed(t, clone+"--data moved --seed 2 --workers 1 --out runs/b")
	succeed(t, record+"data --seed 1")
	succeed(t, clone+"--data data --seed 3 --out runs/c")
	result := succeed(t, "compare runs")
	assert.Equal(t, []any{[]any{1.0, 2.0}, []any{3.0}}, groupsOf(result, "seeds"))
	assert.Regexp(t, `^data=data \(\w{8}\)$`, groupsOf(result, "name")[1])
}

func TestRunsOfFormat1AreCompared(t *testing.T) {
	stdout, stderr, status := gry(t, strings.Fields("compare testdata/format-1/runs --by seconds --out "+t.TempDir())...)
	require.Zero(t, status, stderr)
	assert.Contains(t, stdout, "alphazero")
	assert.Contains(t, stderr, "has one run, and so no interval")
}
