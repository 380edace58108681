package train_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/train"
)

// teacherAt covers the games of Nim that have so many stones, and takes them all.
type teacherAt int

func (stones teacherAt) Covers(d *env.Decision) bool {
	return slices.Index(d.Observation, 1) == int(stones)
}

func (stones teacherAt) Act(batch []*env.Decision) error {
	for _, d := range batch {
		d.Action, d.Values = env.Action(stones-1), append(d.Values, -0.5, 0.5)
	}
	return nil
}

func TestCloneLearnsLabelsAndNotTheGamesPlayed(t *testing.T) {
	job := short(t, toy.Nim(3), 40_000)
	played := t.TempDir()
	_, err := selfplay.Record(t.Context(), selfplay.Config{
		Game: job.Game, Players: []selfplay.Player{{Agent: always(0)}}, Episodes: 1000, Opening: 1, Out: played,
	})
	require.NoError(t, err)
	labelledBy := func(teacher teacherAt) string {
		cfg := selfplay.LabelConfig{Dataset: played, Game: job.Game, Labeller: selfplay.Player{Agent: teacher}, Out: t.TempDir()}
		_, err := selfplay.Label(t.Context(), cfg)
		require.NoError(t, err)
		return cfg.Out
	}
	job.Config.Algorithm, job.Config.Data = "clone", labelledBy(3)
	run(t, job)
	d := firstPolicy(t, job)
	assert.Greater(t, d.Policy[2], float32(0.95))
	assert.InDeltaSlice(t, []float32{-0.5, 0.5}, d.Values, 0.05)

	job.Out, job.Config.Data = t.TempDir(), labelledBy(9)
	_, err = train.Run(t.Context(), job)
	assert.ErrorContains(t, err, "no step to learn from")
}
