package actor

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/toy"
)

func TestAForfeitLosesOneGameAndIsRecorded(t *testing.T) {
	quitter := agentFunc(func(batch []*env.Decision) error {
		for _, d := range batch {
			d.Action = d.Legal[0]
			if d.Memory != nil {
				d.Action, d.Forfeit = -1, "it died"
			}
			d.Memory = true
		}
		return nil
	})
	game, dir := toy.Race(3, 100), t.TempDir()
	writer, err := datasets.Create(dir, datasets.NewHeader(game, nil, 0))
	require.NoError(t, err)
	all := append(matches(2, 0, 0, 1, 0), matches(1, 0, 0, 0, 0)...)
	outcomes, episodes := record(t, New(game, []env.Agent{firstLegal, quitter}), all)
	for i, e := range episodes {
		if i < 2 {
			assert.Equal(t, []any{datasets.Forfeited, "it died", []float64{0.5, -1, 0.5}}, []any{e.End, e.Reason, e.Returns})
		}
		require.NoError(t, writer.Write(e))
	}
	assert.Equal(t, &Forfeit{1, "it died"}, outcomes[0].Forfeit)
	assert.Equal(t, []float64{0.5, -1, 0.5}, outcomes[0].Returns)
	assert.Nil(t, outcomes[2].Forfeit)

	require.NoError(t, writer.Finish())
	summary, err := datasets.Verify(t.Context(), dir, func(env.Identity) (env.Game, error) { return game, nil })
	require.NoError(t, err)
	assert.Equal(t, 3, summary.Episodes)
}
