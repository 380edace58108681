package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agentcatalog "github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env/catalog"
)

// hubAgent names the engine that this test binary is when it runs as gry hub.
func hubAgent(t *testing.T, args string) string {
	t.Setenv("GRY_TEST_AS", "gry")
	self, err := os.Executable()
	require.NoError(t, err)
	return "hub:cmd=" + self + " hub " + args
}

func TestHubPlaysAMatchAgainstItself(t *testing.T) {
	t.Chdir(t.TempDir())
	strong, weak := hubAgent(t, "--agent alphabeta:depth=1,depth=3"), hubAgent(t, "--agent random,depth=1")
	digests := map[any]bool{}
	for _, workers := range []string{"1", "3"} {
		recorded := succeed(t, "selfplay international --episodes 4 --workers "+workers+" --out "+workers, "--agent", strong, "--agent", weak)
		assert.Equal(t, []any{1.0, -1.0}, recorded["mean_return"])
		digests[succeed(t, "verify "+workers)["digest"]] = true
	}
	assert.Len(t, digests, 1)

	games, err := datasets.Open("1")
	require.NoError(t, err)
	for episode, err := range games.Episodes() {
		require.NoError(t, err)
		assert.Equal(t, datasets.Terminated, episode.End, episode.Reason)
	}

	pair := succeed(t, "league international --games 4", "--agent", strong, "--agent", weak)["pairs"].([]any)[0].(map[string]any)
	assert.Equal(t, []any{strong, 4.0}, []any{pair["a"], pair["wins"]})
}

func TestHubAgentsAreIdentifiedByContent(t *testing.T) {
	game, err := catalog.Open("international")
	require.NoError(t, err)
	opener := agentcatalog.Opener{Game: game}
	defer func() { assert.NoError(t, opener.Close()) }()
	id := func(args string) string {
		_, id, err := opener.OpenIdentified(t.Context(), hubAgent(t, args))
		require.NoError(t, err)
		return id
	}
	base := id("--agent random")
	assert.Regexp(t, `^hub:cmd=[0-9a-f]{64},time=1,`, base)
	assert.Equal(t, base, id(" --agent 'random',time=1"))
	assert.NotEqual(t, base, id("--agent random,time=2"))

	opener.Confined = true
	for name, cause := range map[string]string{hubAgent(t, ""): "not allowed", "net:PATH=.": "not allowed", ".": "unknown agent"} {
		_, err := opener.Open(t.Context(), name)
		assert.ErrorContains(t, err, cause)
	}
	_, err = opener.Open(t.Context(), "alphabeta:depth=1")
	assert.NoError(t, err)
}

func TestHubGivesTheVersionOfGry(t *testing.T) {
	hubAgent(t, "")
	self, err := os.Executable()
	require.NoError(t, err)
	engine := exec.CommandContext(t.Context(), self, "hub", "--agent", "random")
	engine.Stdin = strings.NewReader("hub\n")
	out, err := engine.Output()
	require.NoError(t, err)
	assert.Contains(t, string(out), "id name=gry version="+release+"\n")
}

func TestHubRefusesBadInput(t *testing.T) {
	refuse(t, "hub --agent randon", "did you mean random")
	refuse(t, "hub checkers russian --agent random", "unexpected argument")
	refuse(t, "hub troniki --agent optimal", "only draughts")
	refuse(t, "hub warcaby:capture=huff --agent random", "huffed")
	refuse(t, "league international --agent random --agent hub", "needs a program")
	refuse(t, "league international --agent random --agent hub:cmd=./absent", "cannot start")
}
