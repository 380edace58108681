package train_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/rollout"
	"github.com/gry/gry/train"
	"github.com/gry/gry/train/learn"
)

// listener notes the iterations that it is given, and keeps them as its state.
type listener struct {
	plan  learn.Plan
	heard []uint64
}

func (l *listener) Plan() learn.Plan                   { return l.plan }
func (l *listener) State() (json.RawMessage, error)    { return json.Marshal(l.heard) }
func (l *listener) Restore(data json.RawMessage) error { return json.Unmarshal(data, &l.heard) }
func (l *listener) Learn(_ context.Context, it *learn.Iteration) error {
	l.heard = append(l.heard, it.Number)
	return nil
}

func withListener(t *testing.T, plan learn.Plan) (train.Job, *listener) {
	job, l := short(t, toy.Nim(9), 40), &listener{plan: plan}
	job.Config.Algorithm, job.Config.Params = "mine", map[string]float64{"beta": 2}
	job.Algorithm = func(setup learn.Setup) (learn.Algorithm, error) {
		assert.Equal(t, job.Config.Params, setup.Params)
		l.heard = nil
		return l, nil
	}
	return job, l
}

func TestAnAlgorithmHearsEveryRolloutOnceAcrossAResume(t *testing.T) {
	job, l := withListener(t, learn.Plan{Rollouts: &rollout.Config{Games: 2, Horizon: 5}})
	ctx, cancel := context.WithCancel(t.Context())
	job.Progress = func(p train.Progress) {
		if p.Steps == 20 {
			cancel()
		}
	}
	_, err := train.Run(ctx, job)
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, []uint64{1}, l.heard, "the second waits in the checkpoint")

	job.Resume = true
	job.Config, err = train.SavedConfig(job.Out)
	require.NoError(t, err)
	run(t, job)
	assert.Equal(t, []uint64{1, 2, 3, 4}, l.heard)

	job.Config.Params = map[string]float64{"beta": 3}
	_, err = train.Run(t.Context(), job)
	assert.ErrorContains(t, err, "cannot resume with map[beta:3]")
}

func TestAnAlgorithmMayBringItsOwnOpponents(t *testing.T) {
	own := []selfplay.Player{{Name: "own", Agent: agents.Random()}}
	job, _ := withListener(t, learn.Plan{Rollouts: &rollout.Config{Games: 2, Horizon: 5, Opponents: own, OpponentShare: 1}})
	result := run(t, job)
	assert.Positive(t, result.Episodes)
	assert.Empty(t, result.Opponents)
}

func TestAPlanThatCannotWorkIsRefused(t *testing.T) {
	for want, adjust := range map[string]func(*train.Job, *learn.Plan){
		"would never end":          func(_ *train.Job, p *learn.Plan) { p.Rollouts = nil },
		"needs Snapshots":          func(_ *train.Job, p *learn.Plan) { p.Rollouts.PastShare = 0.5 },
		"against opponents":        func(j *train.Job, _ *learn.Plan) { j.Config.Opponents = []string{"random"} },
		"name of its own":          func(j *train.Job, _ *learn.Plan) { j.Config.Algorithm = "ppo" },
		"an algorithm of your own": func(j *train.Job, _ *learn.Plan) { j.Config.Algorithm, j.Algorithm = "ppo", nil },
	} {
		job, l := withListener(t, learn.Plan{Rollouts: &rollout.Config{Games: 2, Horizon: 5}})
		adjust(&job, &l.plan)
		_, err := train.Run(t.Context(), job)
		assert.ErrorContains(t, err, want)
	}
}
