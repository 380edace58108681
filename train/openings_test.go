package train_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/datasets/pdn"
	"github.com/gry/gry/train"
)

func TestARunWithOpeningsResumesExactlyWithoutTheirFile(t *testing.T) {
	set, file := []string{"W:W21,22:B1,2", "B:W23,24:B3,4", "W:W25,K26:B5,6"}, filepath.Join(t.TempDir(), "set.fen")
	require.NoError(t, pdn.WriteOpenings(file, set))
	whole := short(t, open(t, "checkers"), 6000)
	whole.Config.Openings, whole.Config.Opponents, whole.Config.PPO.OpponentShare = file, []string{"random"}, 0.5
	whole.Config.Evaluation = train.EvaluationConfig{Snapshots: 1}
	run(t, whole)

	broken := whole
	broken.Out = t.TempDir()
	for range 3 {
		ctx, cancel := context.WithCancel(t.Context())
		broken.Progress = func(train.Progress) { cancel() }
		_, err := train.Run(ctx, broken)
		require.ErrorIs(t, err, context.Canceled)
		require.NoError(t, os.RemoveAll(file))
		broken.Resume = true
	}
	run(t, broken)
	assert.Equal(t, weights(t, whole.Out), weights(t, broken.Out))

	broken.Config.Openings = file + ".pdn"
	require.NoError(t, pdn.WriteOpenings(broken.Config.Openings, set))
	run(t, broken)
	require.NoError(t, pdn.WriteOpenings(file, set[:2]))
	for _, other := range []string{"", file} {
		broken.Config.Openings = other
		_, err := train.Run(t.Context(), broken)
		assert.ErrorContains(t, err, "cannot resume with a different set")
	}
}
