package rollout

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/internal/remote"
	"github.com/gry/gry/models"
)

// maxJobSlots bounds a job.
const maxJobSlots = 96

func init() { remote.Register(remote.Kind{Name: jobKind, Prepare: prepare}) }

// assignment is a run as the threads of a cluster's worker share it.
type assignment struct {
	remote.Assignment
	*setup

	mutex  sync.Mutex
	latest *lineup
}

func prepare(_ context.Context, given remote.Assignment) (func() remote.Player, error) {
	var p remotePlan
	if err := remote.Decode(given.Settings, &p); err != nil {
		return nil, err
	}
	a := &assignment{Assignment: given, setup: &setup{
		config:  Config{Games: p.Games, Horizon: p.Horizon, Simulations: p.Simulations, Search: p.Search, Opening: p.Opening, Epsilon: p.Epsilon, DropPolicies: true},
		options: Options{Seed: p.Seed, Quantize: p.Quantize},
		game:    given.Game, spec: given.Game.Spec(),
	}}
	a.config.Openings, a.config.Engine = p.Openings, p.Engine
	return a.newPlayer, a.config.check(a.game, a.options)
}

func (a *assignment) newPlayer() remote.Player {
	w := &worker{setup: a.setup}
	var slots []*slot
	return remote.NewPlayer(func(ctx context.Context, job remoteJob) (remoteResult, error) {
		if len(job.Positions) > maxJobSlots {
			return nil, errors.New("the job has too many games")
		}
		c, err := a.lineupOf(ctx, job.Iteration)
		if err != nil {
			return nil, err
		}
		result := make(remoteResult, len(job.Positions))
		for i := range job.Positions {
			if i == len(slots) {
				slots = append(slots, &slot{setup: a.setup, segment: new(Segment)})
			}
			s := slots[i]
			s.beginSegment(s.segment)
			s.number, s.due, s.answers = job.First+i, &job.Positions[i], &result[i]
		}
		for group := range slices.Chunk(slots[:len(result)], maxGroupSize) {
			if err := w.play(ctx, c, group); err != nil {
				return nil, err
			}
		}
		return result, nil
	})
}

// lineupOf returns the learner with the weights of an iteration, and never another's.
func (a *assignment) lineupOf(ctx context.Context, iteration uint64) (*lineup, error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.latest != nil && a.latest.iteration == iteration {
		return a.latest, nil
	}
	data, err := a.File(ctx, weightsFile)
	if err != nil {
		return nil, err
	}
	var weights models.Checkpoint
	if err := weights.UnmarshalBinary(data); err != nil {
		return nil, err
	}
	if !bytes.Equal(weights.Meta, weightsLabel(iteration)) {
		return nil, remote.ErrGone
	}
	if err := agents.CheckNetwork(a.spec, weights.Network.Config()); err != nil && a.config.Engine == nil {
		return nil, err // the engine makes its own check
	}
	a.latest, err = a.newLineup(Job{Iteration: iteration, Evaluator: weights.Network})
	return a.latest, err
}
