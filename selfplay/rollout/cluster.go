package rollout

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/gry/gry/agents/search"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/remote"
	"github.com/gry/gry/models"
	"github.com/gry/gry/selfplay/internal/actor"
)

const (
	jobKind     = "rollout"
	weightsFile = "weights"
)

// remotePlan is the part of a Config and Options that travels.
type remotePlan struct {
	Seed                                 uint64
	Games, Horizon, Simulations, Opening int
	Search                               search.Config
	Epsilon                              float64
	Quantize                             bool
	Openings                             []string
	Engine                               *EngineConfig
}

// remoteJob is a segment of some consecutive slots.
type remoteJob struct {
	Iteration uint64
	First     int
	Positions []SlotState
}

// answer is the learner's, with the action that was played.
type answer struct {
	Action                 env.Action
	Policy, Values, Extras []float32
}

// remoteResult holds the answers by slot.
type remoteResult [][]answer

func (r remoteResult) Steps() (steps int) {
	for _, answers := range r {
		steps += len(answers)
	}
	return steps
}

// Idle returns how long the cluster has had no worker so far. It is safe to call during Collect.
func (a *Actors) Idle() time.Duration {
	if run := a.run.Load(); run != nil {
		return (*run).Idle()
	}
	return 0
}

// collectOnCluster has workers find the learner's answers, and then plays them here.
func (a *Actors) collectOnCluster(ctx context.Context, job Job, c *lineup) error {
	run, err := a.publish(ctx, job)
	if err != nil {
		return err
	}
	const minSize, maxSize = 12, maxJobSlots // a job's message should be worth its cost
	size := min(max(len(a.slots)/(2*max(run.Threads(), 1)), minSize), maxSize)
	var jobs []remoteJob
	for group := range slices.Chunk(a.slots, size) {
		sent := remoteJob{Iteration: job.Iteration, First: group[0].number}
		for _, s := range group {
			sent.Positions = append(sent.Positions, s.state(false))
		}
		jobs = append(jobs, sent)
	}
	c.agents[learner] = scripted{}
	return remote.Stream(ctx, run, slices.Values(jobs), func(job remoteJob, result remoteResult) error {
		group := a.slots[job.First:][:len(job.Positions)]
		if len(result) != len(group) {
			return actor.ErrMisfit
		}
		for i, s := range group {
			s.script = result[i]
			if len(s.script) != a.config.Horizon {
				return actor.ErrMisfit
			}
		}
		return a.worker(0).play(ctx, c, group)
	})
}

// publish begins the run if need be, and shares the job's weights in place of the last.
func (a *Actors) publish(ctx context.Context, job Job) (remote.Run, error) {
	net, ok := job.Evaluator.(*models.Network)
	if !ok {
		return nil, input.Errorf("only a *models.Network can play on a cluster, not a %T", job.Evaluator)
	}
	if a.run.Load() == nil {
		c := &a.config
		plan := remotePlan{a.options.Seed, c.Games, c.Horizon, c.Simulations, c.Opening, c.Search, c.Epsilon, a.options.Quantize, c.Openings, c.Engine}
		run, err := remote.Begin(ctx, a.options.Cluster, remote.Plan{Kind: jobKind, Game: a.spec.Identity, Settings: plan})
		if err != nil {
			return nil, err
		}
		a.run.Store(&run)
	}
	data, err := (&models.Checkpoint{Network: net, Meta: weightsLabel(job.Iteration)}).MarshalBinary()
	if err != nil {
		return nil, err
	}
	run := *a.run.Load()
	return run, run.Share(ctx, weightsFile, data)
}

func weightsLabel(iteration uint64) []byte { return strconv.AppendUint(nil, iteration, 10) }

// scripted gives the answer that worker.Prepare has put in each decision's Memory.
type scripted struct{}

func (scripted) Act(batch []*env.Decision) error {
	for _, d := range batch {
		given := d.Memory.(*answer)
		d.Action, d.Policy = given.Action, append(d.Policy, given.Policy...)
		d.Values, d.Extras = append(d.Values, given.Values...), append(d.Extras, given.Extras...)
	}
	return nil
}
