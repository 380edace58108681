package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func column(result map[string]any, list, key string) (values []any) {
	for _, row := range result[list].([]any) {
		values = append(values, row.(map[string]any)[key])
	}
	return values
}

func TestALeagueRemembersItsAgentsAndSettings(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "league checkers --agent random --agent alphabeta:depth=1 --games 6 --seed 4 --anchor random --record --out l")
	grown := succeed(t, "league checkers --agent scripted --out l")
	assert.Equal(t, []any{12.0, 18.0, "random"}, []any{grown["played"], grown["games"], grown["anchor"]})
	assert.InDelta(t, 18, succeed(t, "verify l/games")["episodes"], 0)
	atOnce := succeed(t, "league checkers --agent random --agent alphabeta:depth=1 --agent scripted --games 6 --seed 4 --anchor random")
	assert.Equal(t, atOnce["ratings"], grown["ratings"])

	assert.Zero(t, succeed(t, "league checkers --agent ALPHABETA:depth=1,epsilon=0 --out l")["played"])
	assert.InDelta(t, 2, succeed(t, "league checkers --agent random --agent scripted --games 8 --named-only --out l")["played"], 0)
	assert.InDelta(t, 4, succeed(t, "info ./l")["missing_games"], 0)
	stdout, _, _ := gry(t, "info", "./l")
	assert.Regexp(t, `Missing games: +4\n`, stdout)
	assert.InDelta(t, 4, succeed(t, "league checkers --out l")["played"], 0)
	refuse(t, "league checkers --out l --seed 5", "the seed 4, not 5")
	refuse(t, "league warcaby --out l", "the game checkers")
}

func TestARunEntersItsCheckpointsAndNamesStayText(t *testing.T) {
	t.Chdir(t.TempDir())
	run := "<i>\"x\"&'\x1b[2J"
	if runtime.GOOS == "windows" {
		run = "x&'y"
	}
	succeed(t, "train skarbunek:players=1 --steps 2000 --out", run)
	line := "league skarbunek:players=1 --games 4 --agent optimal --out l --checkpoints"
	result := succeed(t, line, run+":temperature=1")
	assert.Contains(t, column(result, "ratings", "agent"), filepath.Join(run, "checkpoint.gry")+":temperature=1")
	assert.Contains(t, column(result, "ratings", "agent"), filepath.Join(run, "snapshots", "step-000000000000.gry")+":temperature=1")
	assert.InDelta(t, 0, column(result, "ratings", "exploitability")[0], 1e-3)

	stdout, _, status := gry(t, "league", "skarbunek:players=1", "--out", "l")
	assert.Zero(t, status)
	assert.Contains(t, stdout, plain(run))
	assert.NotContains(t, stdout, "\x1b")
	page, err := os.ReadFile(result["report"].(string))
	require.NoError(t, err)
	assert.Contains(t, string(page), "Mean return, against training time")
	assert.Contains(t, string(page), "Exploitability, against training time")
	assert.NotContains(t, string(page), "<i>\"")
}

func TestALeaguesBadFlagsAreNamedAndLeaveNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	for flags, cause := range map[string]string{
		"--record":                       "--record needs --out",
		"--elo1 5":                       "need --sprt",
		"--normalized":                   "need --sprt",
		"--sprt --normalized --elo1 101": "within ±100,",
		"--sprt --elo0 30":               "elo0 below elo1",
		"--sprt --elo1 NaN":              "elo0 below elo1",
		"--sprt --alpha 0":               "alpha and beta",
		"--sprt --agent random":          "takes two agents, not 3",
		"--anchor randon --out l":        "did you mean random",
		"--games 0 --out l":              "from 1 to",
		"--opening 9223372036854775807":  "nothing to play",
		"--checkpoints none":             "no run's folder",
		"--checkpoints .":                "not a training run",
	} {
		refuse(t, "league checkers --agent random --agent scripted "+flags, cause)
	}
	assertNothingWritten(t)
}

func TestAChallengerPlaysOnlyItsOwnPairings(t *testing.T) {
	line := "league checkers --agent scripted --agent random --agent alphabeta:depth=1 --games 4 --out"
	out := t.TempDir()
	challenged := succeed(t, line, out, "--challenger")
	assert.Equal(t, []any{"scripted", "scripted"}, column(challenged, "pairs", "a"))
	assert.Equal(t, []any{nil, nil, nil}, column(challenged, "ratings", "nash_weight"))
	whole := succeed(t, line, out)
	assert.Equal(t, []any{4.0, 12.0}, []any{whole["played"], whole["games"]})
}

func TestASequentialTestStopsOnceItCanTell(t *testing.T) {
	for agents, accepted := range map[string]string{"scripted --agent random": "elo1", "random --agent scripted": "elo0"} {
		test := succeed(t, "league checkers --sprt --agent "+agents)["sprt"].(map[string]any)
		assert.Equal(t, accepted, test["accepted"])
		assert.Less(t, test["games"], 1000.0)
	}
}

func TestATestInNormalisedEloIsStoredAndShownWithItsGamePairs(t *testing.T) {
	t.Chdir(t.TempDir())
	line := "league checkers --agent alphabeta:depth=2 --agent alphabeta:depth=1 --sprt --elo1 50 --opening 4 --out l"
	result := succeed(t, line, "--normalized")
	assert.Equal(t, true, result["sprt"].(map[string]any)["normalized"])
	assert.Equal(t, result["sprt"], succeed(t, "info ./l")["sprt"])
	assert.Len(t, column(result, "pairs", "pentanomial")[0], 5)

	stdout, _, _ := gry(t, "info", "./l")
	for _, text := range []string{stdout, contents(t, "l/report.html")} {
		assert.Contains(t, text, "by more than 0 normalised Elo")
		assert.Contains(t, text, fmt.Sprintf("%.2f ± %.2f", column(result, "pairs", "nelo")[0], column(result, "pairs", "nelo_error")[0]))
		assert.Regexp(t, `\[\d+(, \d+){4}\]`, text)
	}

	// A reader of version 1 would take the hypotheses for Elo.
	assert.Regexp(t, `"gry-league",\s+"version": 2`, contents(t, "l/league.json"))
	assert.NotEqual(t, result["sprt"].(map[string]any)["llr"], succeed(t, line)["sprt"].(map[string]any)["llr"])
	assert.Regexp(t, `"gry-league",\s+"version": 1`, contents(t, "l/league.json"))
	refuse(t, "league krol:players=3 --agent random --agent scripted --sprt --normalized", "two seats, not 3")
}

func contents(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}
