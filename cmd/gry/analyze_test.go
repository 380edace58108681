package main

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func analyzedMove(t *testing.T, result map[string]any, key string, value any) map[string]any {
	t.Helper()
	moves := result["moves"].([]any)
	at := slices.IndexFunc(moves, func(m any) bool { return m.(map[string]any)[key] == value })
	require.GreaterOrEqual(t, at, 0, result)
	return moves[at].(map[string]any)
}

func TestAnalyzeProvesAPositionAndFindsAFilesBlunder(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "tablebase checkers --pieces 2 --out tables")
	lost := map[string]any{"value": -1.0, "result": "loss", "distance": 2.0, "line": []any{"6-10", "15x6"}}
	for _, source := range []string{"--tablebase tables", "--agent optimal:tablebase=tables", "--agent optimal --tablebase tables"} {
		result := succeed(t, "analyse checkers --fen W:WK6:BK15 "+source)
		assert.Subset(t, analyzedMove(t, result, "move", "6-10"), lost)
		assert.Subset(t, result["moves"].([]any)[0], map[string]any{"value": 0.0, "result": "draw"})
		assert.Contains(t, result["agent"], ":tablebase=tables")
	}
	solved := succeed(t, "analyze checkers:repetition=0,quiet_limit=0 --fen W:WK6:BK15 --agent optimal")
	assert.Equal(t, []any{true, "draw"}, []any{solved["exact"], solved["moves"].([]any)[0].(map[string]any)["result"]})
	assert.Len(t, succeed(t, "analyze international --agent", hubAgent(t, "--agent alphabeta,depth=1"))["moves"], 9)

	require.NoError(t, os.WriteFile("game.pdn", []byte("[FEN \"W:WK1:BK19\"]\n1. 1-6 19-15 2. 6-10 15x6 *\n"), 0o600))
	reviewed := succeed(t, "analyze checkers game.pdn --tablebase tables --out annotated.pdn")
	require.Len(t, reviewed["blunders"], 1)
	assert.Subset(t, reviewed["blunders"].([]any)[0], map[string]any{"game": 1.0, "line": 2.0, "ply": 3.0, "move": "6-10"})
	assert.InDelta(t, 4, succeed(t, "import checkers annotated.pdn --out games")["steps"], 0)
	assert.Subset(t, analyzedMove(t, succeed(t, "analyze games --step 2 --tablebase tables"), "played", true), lost)

	for line, shown := range map[string]string{
		"game.pdn":         `6-10 +-1.00 loss in 2 +6-\d+ +\+0.00 draw`,
		"--fen=W:WK6:BK15": `6-10 +-1.0000 +loss in 2 +6-10 15x6`,
	} {
		stdout, _, _ := gry(t, "analyze", "checkers", line, "--tablebase=tables")
		assert.Regexp(t, shown, stdout)
	}
	refuse(t, "analyze checkers game.pdn --out annotated.pdn", "already in use")
	refuse(t, "analyze russian --tablebase tables", "is for checkers")
	refuse(t, "analyze game.pdn", "after its game")
	refuse(t, "analyze games --step 4", "has 4 steps")
	refuse(t, "analyze games --episode 1", "no episode 1")
}

func TestAnalyzeShowsARecordedStepsExactValues(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "selfplay krol --agent random --episodes 2 --out two")
	result := succeed(t, "analyze two --episode 1 --step 0 --agent random")
	assert.Equal(t, []any{true, 0.0}, []any{result["exact"], result["seat"]})
	assert.InDelta(t, 1/float64(len(result["moves"].([]any))), analyzedMove(t, result, "played", true)["probability"], 1e-6)

	stdout, stderr, _ := gry(t, "analyze", "skarbunek")
	assert.Contains(t, stdout, "by mcts")
	assert.Contains(t, stderr, "--agent optimal tries for longer")

	succeed(t, "selfplay troniki:players=3 --agent random --episodes 1 --out three")
	refuse(t, "analyze three --step 1", "name a trained network")
	refuse(t, "analyze three --step 1 --agent scripted", "gives no values")
}

func TestAnalyzeNamesBadInput(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, cause := range map[string]string{
		"analyze checkers --agent random":          "by random: the agent gives no values",
		"analyze checkers --fen W:W99:B1":          "99",
		"analyze checkers --fen=":                  "FEN is empty",
		"analyze checkers --out x.pdn":             "for a PDN file",
		"analyze checkers --workers -1":            "workers",
		"analyze checkers none.pdn --out x.pdn":    "cannot read none.pdn",
		"analyze checkers none.pdn --fen W:W21:B1": "leave it out",
		"analyze checkers data --step 1":           "a dataset alone",
		"analyze troniki --fen W:W21:B1":           "draughts",
		"analyze troniki none.pdn":                 "only draughts",
		"analyze troniki --tablebase tables":       "for draughts",
	} {
		refuse(t, line, cause)
	}
	assertNothingWritten(t)
}
