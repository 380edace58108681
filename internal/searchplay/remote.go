package searchplay

import (
	"context"
	"errors"
	"strconv"
	"sync"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/remote"
	"github.com/gry/gry/internal/search"
	"github.com/gry/gry/models"
)

// MostHorizon is the longest stretch.
const MostHorizon = 1 << 12

const weightsFile = "weights"

// Kind is the worker's side of a training.
var Kind = remote.Kind{Name: "alphazero", Prepare: prepare}

// Plan describes a training to a cluster.
func Plan(game env.Game, settings Settings) remote.Plan {
	return remote.Plan{Kind: Kind.Name, Game: game.Spec().Identity, Settings: settings}
}

// Publish makes net the network of an iteration's jobs, in place of the last.
func Publish(ctx context.Context, run remote.Run, iteration uint64, net *models.Network) error {
	data, err := (&models.Checkpoint{Network: net, Meta: label(iteration)}).MarshalBinary()
	if err != nil {
		return err
	}
	return run.Share(ctx, weightsFile, data)
}

func label(iteration uint64) []byte { return strconv.AppendUint(nil, iteration, 10) }

func prepare(_ context.Context, a remote.Assignment) (func() remote.Player, error) {
	var settings Settings
	if err := remote.Decode(a.Settings, &settings); err != nil {
		return nil, err
	}
	if settings.Horizon > MostHorizon || settings.Search.Simulations > search.MaxSimulations {
		return nil, errors.New("the run's settings are out of range")
	}
	latest := &weights{Assignment: a}
	return func() remote.Player {
		table := NewTable(a.Game, settings)
		return remote.NewPlayer(func(ctx context.Context, job Job) (Moves, error) {
			if len(job.Positions) > largestTable {
				return nil, errors.New("the job has too many games")
			}
			net, err := latest.of(ctx, job.Iteration)
			if err == nil {
				err = table.Begin(job, net)
			}
			for step := 0; step < settings.Horizon && err == nil; step++ {
				err = table.Step(ctx)
			}
			return table.Moves, err
		})
	}, search.Check(a.Game.Spec(), "alphazero")
}

// weights holds the latest network, which a worker's threads share.
type weights struct {
	remote.Assignment
	mutex sync.Mutex
	held  models.Checkpoint
}

// of returns the network of an iteration, and never another's.
func (w *weights) of(ctx context.Context, iteration uint64) (*models.Network, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	wanted := string(label(iteration))
	if string(w.held.Meta) != wanted {
		data, err := w.File(ctx, weightsFile)
		if err == nil {
			err = w.held.UnmarshalBinary(data)
		}
		if err != nil {
			return nil, err
		}
	}
	if string(w.held.Meta) != wanted {
		return nil, remote.ErrGone
	}
	return w.held.Network, agents.CheckNetwork(w.Game.Spec(), w.held.Network.Config())
}
