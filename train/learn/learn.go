// Package learn is the contract between a training run and its algorithm.
//
// An [Algorithm] says what experience it wants, and turns it into gradient
// steps. The run does the rest: the actors, the run's folder, metrics,
// evaluation and resuming. Give train.Job.Algorithm one of your own.
//
// Acting and learning overlap at a fixed lag. While the actors play rollout k+1
// with a copy of the weights, Learn takes rollout k; Plan.ActAfter says at which
// gradient step the copy is made. Neither side sees the other's work until both
// are done, so a run does not depend on how they are scheduled.
package learn

import (
	"context"
	"encoding/json"

	"github.com/gry/gry/env"
	"github.com/gry/gry/models"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/rollout"
)

// Setup is what an algorithm is built from.
type Setup struct {
	Game env.Game
	// Network is the one that Iteration.Step improves. Only Learn may use it.
	Network *models.Network
	Seed    uint64
	// Params holds the config's table params.
	Params map[string]float64
	// Opponents are those that the config names, for the Plan's Rollouts. Any of the algorithm's own go after them.
	Opponents []selfplay.Player
	// Dir is the run's folder. It may not exist before the first Learn or State.
	Dir  string
	Warn func(message string)
}

// Algorithm learns from experience. It may also be [Stateful], a [Pruner] or an io.Closer.
type Algorithm interface {
	// Plan is asked once, before anything is learned.
	Plan() Plan
	// Learn makes one iteration's gradient steps. Once ctx ends it should return
	// ctx's error, as Iteration.Step does, in a state that can be saved.
	Learn(ctx context.Context, it *Iteration) error
}

// Plan is what an algorithm needs of the run.
type Plan struct {
	// Rollouts is nil for an offline algorithm, which brings its own data.
	Rollouts *rollout.Config
	// ActAfter is how many gradient steps an iteration makes before the actors copy
	// the weights and start, unless it ends sooner. Its other steps are the lag.
	ActAfter int
	// Snapshots is how many of the latest ones play as past selves, and are in each Iteration.
	Snapshots int
	// Discount is the γ of the value targets, for searches with the network. 0 leaves the search's own.
	Discount float64
	// HeldSteps counts those that the algorithm keeps in memory, for the run's memory bound.
	// HeldBytes is what it keeps in a form of its own.
	HeldSteps, HeldBytes int
}

// Stateful is an Algorithm that remembers something between iterations, beside
// the network and its optimiser.
type Stateful interface {
	// State returns all that Restore needs for a new algorithm to go on exactly
	// as this one would. It first writes any files that the state refers to.
	State() (json.RawMessage, error)
	Restore(state json.RawMessage) error
}

// Pruner is an Algorithm with files of its own.
type Pruner interface {
	// Prune follows each saved checkpoint, and deletes what only earlier ones needed.
	Prune() error
}
