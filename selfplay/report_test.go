package selfplay_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/selfplay"
)

func TestReportsAreKeptButForScriptedAndDoNotDependOnWorkers(t *testing.T) {
	game, err := draughts.New("checkers:max_steps=30")
	require.NoError(t, err)
	searcher, err := agents.AlphaBeta(game, 3)
	require.NoError(t, err)
	scripted, err := agents.Scripted(game)
	require.NoError(t, err)
	digests := map[string]bool{}
	for _, workers := range []int{1, 3} {
		cfg := config(t, 20, workers, selfplay.Player{Name: "alphabeta:depth=3", Agent: searcher}, selfplay.Player{Name: "scripted", Agent: scripted})
		cfg.Game = game
		_, err := selfplay.Record(t.Context(), cfg)
		require.NoError(t, err)
		summary, err := datasets.Verify(t.Context(), cfg.Out, func(env.Identity) (env.Game, error) { return game, nil })
		require.NoError(t, err)
		digests[summary.Digest] = true

		reader, err := datasets.Open(cfg.Out)
		require.NoError(t, err)
		for e, err := range reader.Episodes() {
			require.NoError(t, err)
			for _, step := range e.Steps {
				require.Equal(t, step.Seat == 0 && len(step.Legal) > 1, step.Report != nil)
			}
			first := e.Steps[0].Report
			assert.Equal(t, []any{true, 3, true, true}, []any{first.Scored, first.Depth, first.Nodes > 0, len(first.Line) >= 3})
		}
	}
	assert.Len(t, digests, 1)
}
