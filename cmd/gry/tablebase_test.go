package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestATablebaseIsBuiltExtendedAndPlayedFrom(t *testing.T) {
	t.Chdir(t.TempDir())
	refuse(t, "tablebase krol --pieces 2 --out tables", "for draughts")
	refuse(t, "tablebase checkers --pieces 9 --out tables", "2 to 8 pieces")
	refuse(t, "tablebase canadian --pieces 8 --out tables", "GiB of disk")
	assertNothingWritten(t)

	assert.Len(t, succeed(t, "tablebase checkers --pieces 2 --out tables")["classes"], 1)
	classes := succeed(t, "tablebase checkers --pieces 3 --out tables")["classes"].([]any)
	assert.Subset(t, classes[2], map[string]any{"own": 2.0, "enemy": 1.0, "wins": 97740.0, "draws": 261.0, "losses": 15.0})
	assert.Equal(t, classes, succeed(t, "info tables")["classes"])
	refuse(t, "tablebase russian --pieces 3 --out tables", "is for checkers")
	require.NoError(t, os.WriteFile("notes.txt", nil, 0o600))
	refuse(t, "tablebase checkers --pieces 2 --out .", "already in use")

	for _, agent := range []string{"optimal:tablebase=tables", "engine:nodes=1,tablebase=tables"} {
		played := succeed(t, "selfplay checkers:fen=W:WK29,K30:BK1 --episodes 3 --agent "+agent+" --out "+agent[:3])
		assert.Equal(t, []any{1.0, -1.0}, played["mean_return"])
		refuse(t, "league russian --agent random --agent "+agent, "is for checkers")
	}
	refuse(t, "league checkers --agent random --agent optimal:tablebase=tables", "does not hold")
	refuse(t, "league checkers --agent random --agent engine:tablebase=nowhere", "no tablebase at")
}
