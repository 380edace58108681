// Package learn is the contract between a run and its algorithm.
package learn

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/remote"
	"github.com/gry/gry/models"
)

// ErrAbandoned says that a learner stopped in mid-iteration, where its state cannot be saved.
var ErrAbandoned = errors.New("the iteration was abandoned")

// Setup is what every algorithm gets.
type Setup struct {
	Game env.Game
	// Net is improved in place, through Trainer.
	Net     *models.Network
	Trainer *models.Trainer
	Seed    uint64
	Workers int
	// Cluster, if set, does the self-play.
	Cluster remote.Cluster
}

// Learner is an algorithm at work.
type Learner interface {
	// Iterate learns from one more portion of experience. progress runs from 0
	// to 1 over the training. If ctx ends, an iteration that may take long gives
	// up with ErrAbandoned.
	Iterate(ctx context.Context, progress float64, learningRate float32) (Report, error)
	// State returns all that Restore needs, beside the network and its
	// optimiser, for a new learner to go on exactly as this one would.
	State() (json.RawMessage, error)
	Restore(state json.RawMessage) error
	Close()
}

// Keeper is a Learner whose state refers to files of its own.
type Keeper interface {
	// Tidy follows each saved checkpoint, and may delete what only earlier ones needed.
	Tidy(finished bool) error
}

// Report describes one iteration.
type Report struct {
	Steps, Episodes int
	// Done is the progress by the algorithm's own measure, if it has one.
	Done float64
	// Idle is the time spent with no worker, which is not training time.
	Idle time.Duration
	// WeightsAge counts the gradient steps made since the weights that played these steps.
	WeightsAge int
	Metrics    map[string]float64
}

// ValueLoss returns half the mean squared error of one row's values, and
// writes weight times its gradient to grad.
func ValueLoss(values, targets, grad []float32, weight float32) (loss float32) {
	seats := float32(len(values))
	for i, value := range values {
		miss := value - targets[i]
		loss += miss * miss / (2 * seats)
		grad[i] = weight * miss / seats
	}
	return loss
}
