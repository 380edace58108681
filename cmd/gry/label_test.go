package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestALabelledCopyNamesItsPlayersAndItsLabeller(t *testing.T) {
	t.Chdir(t.TempDir())
	const record = "selfplay checkers --agent random --episodes 5"
	played := succeed(t, record+" --out played")
	labelled := succeed(t, "label played --agent engine:nodes=50 --seed 2 --out copy")
	assert.Subset(t, labelled, map[string]any{"episodes": 5.0, "steps": played["steps"], "labelled": played["steps"]})
	assert.InEpsilon(t, played["steps"], labelled["valued"], 0.02)
	assert.Equal(t, played["steps"], succeed(t, "verify copy")["steps"])

	info := succeed(t, "info copy")
	assert.Equal(t, []any{"random"}, info["agents"])
	assert.Subset(t, info["labeller"], map[string]any{"agent": "engine:nodes=50", "seed": 2.0})
	assert.NotContains(t, succeed(t, "info played"), "labeller")
	succeed(t, "export copy --format parquet --out table")
	assert.Contains(t, contents(t, "table/README.md"), "labelled by engine:nodes=50")

	succeed(t, "export copy --format pdn --out copy.pdn")
	succeed(t, "import checkers copy.pdn --out imported")
	succeed(t, "label imported --agent alphabeta:depth=1 --out again")
	succeed(t, "export again played --format pdn --out again.pdn")
	for file, labeller := range map[string]string{"copy.pdn": "engine:nodes=50", "again.pdn": "alphabeta:depth=1"} {
		assert.Equal(t, 5, strings.Count(contents(t, file), "[Annotator "), file)
		assert.Contains(t, contents(t, file), `[Annotator "`+labeller+`"]`)
	}

	refuse(t, record+" --resume --out copy", "those of the labeller")
	refuse(t, "label played --agent random --out copy", "already in use")
	refuse(t, "label played --agent randon --out other", "did you mean random")
	refuse(t, "label nowhere --agent random --out other", "nowhere")
	assert.NoDirExists(t, "other")
}

func TestATablebaseLabelsTheEndgamesOfImportedGames(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("game.pdn", []byte(`[FEN "W:W18,30:B14,4"] 1. 18x9 4-8 2. 9-5 0-1`), 0o600))
	succeed(t, "import checkers game.pdn --out games")
	succeed(t, "tablebase checkers --pieces 3 --out tables")
	labelled := succeed(t, "label games --agent optimal:tablebase=tables --out copy")
	assert.Subset(t, labelled, map[string]any{"steps": 3.0, "labelled": 2.0, "valued": 2.0})
	assert.Equal(t, succeed(t, "info games")["endings"], succeed(t, "info copy")["endings"])
}
