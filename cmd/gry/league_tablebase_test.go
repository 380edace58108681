package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestALeagueIsAdjudicatedAndMeasuredByATablebase(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "tablebase checkers --pieces 3 --out tables")
	const line = `league checkers:fen="W:WK29,K30:BK1,K2" --agent random --agent engine:depth=2,tablebase=tables --games 10 --out l`
	result := succeed(t, line, "--tablebase", "tables", "--endgames", "50", "--record")
	assert.EqualValues(t, 3, result["tablebase_pieces"])
	assert.Contains(t, column(result, "adjudicated", "reason"), "a win by the tablebase")
	assert.EqualValues(t, 10, succeed(t, "verify l/games")["episodes"])
	assert.Subset(t, column(result, "ratings", "endgames")[0].(map[string]any)["draws"], map[string]any{"value": 1.0, "kept": 50.0, "positions": 50.0})
	assert.Equal(t, result["ratings"], succeed(t, line, "--tablebase", "tables")["ratings"])
	stdout, _, _ := gry(t, "info", "./l")
	assert.Regexp(t, `Wins kept.*\nengine\S+ +1\.000 .* 1\.000 .*\nrandom +0\.`, stdout)
	assert.Contains(t, contents(t, "l/report.html"), "Draws kept")

	const two = " --agent random --agent scripted "
	for line, cause := range map[string]string{
		line: "give one with --tablebase",
		line + " --tablebase tables --endgames -1":     "from 0 to 100000",
		"league checkers" + two + "--endgames 5":       "needs --tablebase",
		"league checkers" + two + "--tablebase absent": "no tablebase at",
		"league russian" + two + "--tablebase tables":  "is for checkers",
		"league krol" + two + "--tablebase tables":     "for draughts",
		"train krol --tablebase tables":                "for draughts",
		"train checkers --tablebase absent":            "no tablebase at",
	} {
		refuse(t, line, cause)
	}
	assert.NoDirExists(t, "runs")
	_, stderr, status := gry(t, strings.Fields("league checkers"+two+"--tablebase tables --listen "+freeAddress(t))...)
	assert.Equal(t, exitBadInput, status)
	assert.Contains(t, stderr, "workers open no path")
}

func TestALeagueGivesARunsOwnFigureForItsEndgames(t *testing.T) {
	t.Chdir(t.TempDir())
	const game = "checkers:max_steps=6"
	succeed(t, "tablebase checkers --pieces 2 --out tables")
	require.NoError(t, os.WriteFile("brief.toml", []byte("[evaluation]\ngames = 0\nfinal_games = 2\nsample_games = 0"), 0o600))
	trained := succeed(t, "train "+game+" --steps 1 --config brief.toml --tablebase tables --out run")
	require.NotNil(t, trained["endgames"])
	rated := succeed(t, "league "+game+" --checkpoints run --agent random --games 2 --tablebase tables --out l")
	assert.Contains(t, column(rated, "ratings", "endgames"), trained["endgames"])
	assert.Contains(t, contents(t, "l/report.html"), "Wins kept in endgames")
}
