package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
)

// inRules1 works in a copy of what the first release wrote under version 1 of
// italian, which drew at a position's third occurrence, and of pool, which had no quiet_limit.
func inRules1(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "rules-1"))))
	t.Chdir(dir)
}

func warnings(t *testing.T, line string) string {
	t.Helper()
	_, stderr, status := gry(t, strings.Fields(line)...)
	require.Zero(t, status, stderr)
	return stderr
}

func printed(t *testing.T, line string) string {
	t.Helper()
	stdout, stderr, status := gry(t, strings.Fields(line)...)
	require.Zero(t, status, stderr)
	return stdout
}

const goesOn = "was begun under version 1 of the rules of italian"

func TestDatasetsOfEarlierRulesVerifyAndGrowUnderThem(t *testing.T) {
	inRules1(t)
	const record = " --agent alphabeta:depth=2,epsilon=0.02 --episodes 8 --out "
	const steps = 1111.0 // as the release played all 8 episodes
	assert.Contains(t, warnings(t, "selfplay italian --resume"+record+"fixed"), goesOn)
	assert.InDelta(t, steps, succeed(t, "verify fixed")["steps"], 0)
	assert.InDelta(t, steps, succeed(t, "selfplay italian:repetition=3"+record+"same")["steps"], 0)
	assert.NotEqual(t, steps, succeed(t, "selfplay italian"+record+"corrected")["steps"])
	refuse(t, "selfplay italian:repetition=5 --resume"+record+"fixed", "its game is italian")

	succeed(t, "export fixed --format pdn --out fixed.pdn")
	assert.Equal(t, "italian:repetition=3", succeed(t, "import italian fixed.pdn --out imported")["game"])
	assert.InDelta(t, steps, succeed(t, "verify imported")["steps"], 0)
	succeed(t, "label fixed --agent alphabeta:depth=1 --out labelled")
	succeed(t, "verify labelled")
}

func TestRulesDrawnUnderAnEarlierVersionVerifyAndGrow(t *testing.T) {
	inRules1(t)
	assert.Equal(t, "italian:back_move=true", firstEpisode(t, "drawn-warcaby").Rules, "which is spelt otherwise today")
	for _, dir := range []string{"drawn-italian", "drawn-warcaby"} {
		game := succeed(t, "info", dir)["game"].(string)
		succeed(t, "selfplay --agent random --seed 1 --episodes 9 --resume --out "+dir, game)
		assert.InDelta(t, 9, succeed(t, "verify", dir)["episodes"], 0)
		succeed(t, "export --format pdn --out "+dir+".pdn", dir)
		assert.InDelta(t, 9, succeed(t, "import warcaby "+dir+".pdn --out "+dir+"-again")["episodes"], 0)
	}
	assert.InDelta(t, 6, succeed(t, "import warcaby drawn.pdn --out imported")["episodes"], 0)
	assert.Equal(t, "italian:back_move=true", firstEpisode(t, "imported").Rules)
}

func TestPDNKeepsTheVersionOfItsRules(t *testing.T) {
	inRules1(t)
	const steps = 113.0 // by kings alone, so past today's limit
	assert.InDelta(t, steps, succeed(t, "verify kings")["steps"], 0)
	succeed(t, "import pool kings.pdn --out imported")
	assert.InDelta(t, steps, succeed(t, "verify imported")["steps"], 0)
	assert.Contains(t, printed(t, "info imported"), "(rules version 1)")

	succeed(t, "selfplay pool --agent random --episodes 1 --out new")
	succeed(t, "export new --format pdn --out new.pdn")
	assert.Equal(t, "pool", succeed(t, "import pool new.pdn --out again")["game"])
	assert.Contains(t, printed(t, "info again"), "pool (rules version 2)")

	for version, reason := range map[string]string{"3": "this program has version 2", "0": "not a number from 1", "new": "not a number from 1"} {
		require.NoError(t, os.WriteFile("bad.pdn", []byte(`[GryGame "pool"][GryVersion "`+version+`"] 1. 11-15 *`), 0o600))
		refuse(t, "import pool bad.pdn --out bad", reason)
	}
}

func TestATablebaseOfEarlierRulesGrowsUnderThem(t *testing.T) {
	t.Chdir(t.TempDir())
	old, err := catalog.Rebuild(env.Identity{Name: "pool", Version: 1})
	require.NoError(t, err)
	_, err = tablebase.Build(t.Context(), tablebase.Config{Game: old, Pieces: 2, Dir: "tables"})
	require.NoError(t, err)
	assert.Contains(t, warnings(t, "tablebase pool --pieces 3 --out tables"), "was begun under version 1 of the rules of pool")
	assert.InDelta(t, 3, succeed(t, "info tables")["pieces"], 0)
}

func TestARunAndALeagueOfEarlierRulesGoOnUnderThem(t *testing.T) {
	inRules1(t)
	assert.Contains(t, warnings(t, "selfplay italian --agent run --episodes 1 --out new"), "under version 1 of its rules, and is to play version 2")
	assert.NotContains(t, warnings(t, "selfplay italian:repetition=3 --agent run --episodes 1 --out old"), "was trained on")

	assert.Contains(t, warnings(t, "train italian --resume --steps 128 --out run"), goesOn)
	succeed(t, "train --resume --steps 192 --out run")
	assert.Contains(t, warnings(t, "league italian --agent run --agent engine:depth=2 --out league"), goesOn)
	for _, dir := range []string{"run/games", "league/games"} {
		succeed(t, "verify", dir)
		assert.Contains(t, printed(t, "info "+dir), "italian (rules version 1)")
	}
}
