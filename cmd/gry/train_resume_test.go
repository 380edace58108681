package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// inProject makes a working folder, and returns the folder above it.
func inProject(t *testing.T) string {
	root := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(root, "project"), 0o777))
	t.Chdir(filepath.Join(root, "project"))
	require.NoError(t, os.WriteFile("quick.toml", []byte(quickConfig+"[clone]\nwindow = 100\n"), 0o600))
	return root
}

func TestAResumedRunFindsItsDataAndOpponents(t *testing.T) {
	root := inProject(t)
	const record, start = "selfplay troniki --agent random --episodes 5 --out ", "train troniki --config quick.toml --steps 1 "
	succeed(t, record+"data")
	succeed(t, start+"--algo clone --data data --out runs/clone")
	succeed(t, start+"--init runs/clone --opponent runs/clone:epsilon=0.5 --opponent net:path=runs/clone/checkpoint.gry --out runs/ppo")
	resume := func(project string) {
		t.Helper()
		succeed(t, "train --resume --out "+project+"/runs/clone")
		pairs := succeed(t, "train --resume --out "+project+"/runs/ppo")["baselines"].([]any)
		assert.Equal(t, "net:path=runs/clone/checkpoint.gry", pairs[len(pairs)-1].(map[string]any)["b"])
	}

	require.NoError(t, os.Chdir(root)) // t.Chdir would hold the folder open, and Windows would not rename it
	succeed(t, record+"data --seed 1") // a namesake
	resume("project")
	require.NoError(t, os.Rename("project", "moved"))
	resume("moved")

	require.NoError(t, os.Rename("moved/data", "kept"))
	_, stderr, status := gry(t, strings.Fields("train --resume --out moved/runs/clone")...)
	assert.Equal(t, exitBadInput, status)
	assert.Contains(t, stderr, "is not what the run has trained with")
	succeed(t, "train --resume --out moved/runs/clone --data kept")
	succeed(t, "selfplay troniki --agent random --episodes 9 --resume --out kept")
	_, stderr, status = gry(t, strings.Fields("train --resume --out moved/runs/clone --steps 500")...)
	assert.Zero(t, status)
	assert.Contains(t, stderr, "has grown from 5 to 9 episodes")

	_, stderr, status = gry(t, strings.Fields("train --resume --out moved/runs/ppo")...)
	assert.Equal(t, exitBadInput, status, "its opponent has trained on")
	assert.Contains(t, stderr, "is not what the run has trained with")
}

func TestAResumedRunNeedsNoScenarioFile(t *testing.T) {
	const scenarios = "../../env/skarbunek/internal/scenario/builtin/*.toml"
	files, err := filepath.Glob(scenarios)
	require.NoError(t, err)
	text, err := os.ReadFile(files[0])
	require.NoError(t, err)
	root := inProject(t)
	require.NoError(t, os.WriteFile("map.toml", append(text, "\n# mine\n"...), 0o600))
	game := succeed(t, "train skarbunek:scenario=map.toml,throw=aim --config quick.toml --steps 1 --out run")["game"]
	t.Chdir(root)
	assert.Equal(t, game, succeed(t, "train skarbunek:scenario=map.toml,throw=aim --resume --out project/run")["game"])
	assert.Equal(t, game, succeed(t, "train --resume --out project/run")["game"])
	refuse(t, "train skarbunek:scenario=map.toml,throw=aim --out project/other", "map.toml")
}
