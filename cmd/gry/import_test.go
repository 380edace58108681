package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestExportedGamesImportAgain(t *testing.T) {
	t.Chdir(t.TempDir())
	played := succeed(t, "selfplay warcaby:capture=huff --agent random --episodes 5 --out played")
	succeed(t, "export played --format pdn --out games.pdn")
	imported := succeed(t, "import warcaby games.pdn games.pdn --out twice")
	assert.EqualValues(t, 10, imported["episodes"])
	assert.EqualValues(t, 0, imported["skipped"])
	assert.Equal(t, 2*played["steps"].(float64), imported["steps"])
	assert.Equal(t, imported["steps"], succeed(t, "verify twice")["steps"])
	refuse(t, "export played --format pdn --out games.pdn", "already in use")
	refuse(t, "import warcaby games.pdn --out twice", "already in use")
}

func TestImportReportsWhatItSkips(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("a.pdn", []byte("1. 11-15 *\n1. 34-30 *\n"), 0o666))
	refuse(t, "import checkers a.pdn b.pdn --out data", "cannot read b.pdn")
	refuse(t, "import checkers a.pdn --encoding morse --out data", "encoding")
	_, stderr, status := gry(t, "import", "turkish", "a.pdn", "--out", "data")
	assert.Equal(t, exitBadInput, status)
	assert.Contains(t, stderr, "no game was imported")
	assert.NoDirExists(t, "data")

	stdout, stderr, status := gry(t, "import", "checkers", "a.pdn", "--out", "data")
	assert.Zero(t, status)
	assert.Contains(t, stdout, "skipped 1")
	assert.Regexp(t, `a.pdn: game 2, line 2, move "34-30": .*would replay as international\n`, stderr)
}
