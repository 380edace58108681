package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSolveReportsValueAndExploitability(t *testing.T) {
	odds := succeed(t, "solve krol:throw=odds,players=3")
	assert.Len(t, odds["value"], 3)
	assert.InDelta(t, 0.100985, odds["value"].([]any)[0], 1e-6)
	assert.Less(t, odds["accuracy"], 1e-9)
	assert.EqualValues(t, 192, odds["states"])
	assert.Contains(t, odds, "exploitability")
	assert.Nil(t, odds["exploitability"])

	assert.InDelta(t, 0, succeed(t, "solve krol --agent optimal")["exploitability"], 1e-9)
	solo := succeed(t, "solve krol3:players=1 --agent random")
	assert.InDelta(t, solo["value"].([]any)[0].(float64)-solo["agent_return"].([]any)[0].(float64), solo["exploitability"], 1e-9)
	assert.Greater(t, solo["exploitability"], 1.0)

	stdout, _, _ := gry(t, "solve", "król:throw=odds", "--agent", "random")
	assert.Contains(t, stdout, "[0.109988 -0.109988], exact to the digits shown")
}

func TestExactFiguresSayThatTheyIgnoreTheStepLimit(t *testing.T) {
	const game = "krol:max_steps=1"
	assert.Equal(t, succeed(t, "solve krol:players=1")["value"], succeed(t, "solve krol:players=1,max_steps=1")["value"])
	for _, line := range []string{"solve", "league --agent optimal --agent random --games 2 --out league", "train --steps 200 --out run"} {
		t.Chdir(t.TempDir())
		assert.InDelta(t, 1, succeed(t, line, game)["ignored_max_steps"], 0, line)
		t.Chdir(t.TempDir())
		stdout, _, _ := gry(t, append(strings.Fields(line), game)...)
		assert.Regexp(t, "(?i)without (its|the) step limit", stdout)
	}
}

func TestSolveRefusesWithTheReason(t *testing.T) {
	refuse(t, "solve troniki:players=4", "players=2")
	refuse(t, "solve checkers", "gry tablebase GAME")
	refuse(t, "league international --agent optimal --agent random", "optimal:tablebase=DIR")
	refuse(t, "solve krol3:target=100000", "a lower target")
	refuse(t, "solve krol:throw=odds,players=3 --agent random", "one or two seats")
	refuse(t, "solve krol3 --agent optimall", "optimal")
	refuse(t, "league krol:players=3 --agent optimal --agent random", "no single value")
}

func TestSolveWritesTheStrategyToANewFile(t *testing.T) {
	t.Chdir(t.TempDir())
	refuse(t, "solve krol --strategy best.csv", "must end in .txt")
	refuse(t, "solve troniki:players=3 --strategy best.txt", "players=2")
	assertNothingWritten(t)
	for path, start := range map[string]string{"best.txt": "Best play in", "best.jsonl": `{"seat":0,"state":"Seat 0 is on`} {
		strategy := succeed(t, "solve krol:players=1 --strategy", path)["strategy"]
		assert.Subset(t, strategy, map[string]any{"out": path, "complete": true})
		refuse(t, "solve krol --strategy "+path, "already in use")
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.True(t, strings.HasPrefix(string(text), start), path)
	}
}

func TestOptimalRecordsGamesWorthTheValue(t *testing.T) {
	played := succeed(t, "selfplay krol3:players=1 --agent optimal --episodes 4000 --out", filepath.Join(t.TempDir(), "games"))
	assert.InDelta(t, -13.598, played["mean_return"].([]any)[0], 0.5)
}

func TestAnErrorBoundIsRoundedUp(t *testing.T) {
	assert.Equal(t, "to within 0.002", within(0.00101))
}
