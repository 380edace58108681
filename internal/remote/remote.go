// Package remote is the contract between a run, which makes jobs, and a
// cluster, which has them done on other machines. A job is a plain value, and
// gives the same result wherever and however often it is done.
package remote

import (
	"context"
	"errors"
	"time"

	"github.com/gry/gry/env"
)

// MaxJobs bounds the jobs that one run has out at once.
const MaxJobs = 4096

// Cluster takes runs, through [Begin]. It has no exported method, so that
// users can pass one on, and nothing more.
type Cluster interface{ handle() Handle }

// Handle makes a Cluster of the struct that embeds it.
type Handle func(ctx context.Context, plan Plan) (Run, error)

func (h Handle) handle() Handle { return h }

// Begin starts a run on a cluster.
func Begin(ctx context.Context, cluster Cluster, plan Plan) (Run, error) {
	return cluster.handle()(ctx, plan)
}

// Plan is what a worker needs for all the jobs of a run.
type Plan struct {
	// Kind is the name of a Kind.
	Kind string
	Game env.Identity
	// Settings is a value that Encode takes.
	Settings any
	Files    map[string][]byte
}

// Run is a run on a cluster. Its methods retry through any network error.
type Run interface {
	// Do has a job done, and returns its result or its error.
	Do(ctx context.Context, job []byte) ([]byte, error)
	// Share adds a file, or replaces one that no job still needs.
	Share(ctx context.Context, name string, data []byte) error
	// Threads counts those of the present workers.
	Threads() int
	// Idle is how long the run has had no worker.
	Idle() time.Duration
	// End removes all that the cluster holds of the run.
	End()
}

// Kind is the worker's side of one kind of run.
type Kind struct {
	Name string
	// Prepare returns a function that makes a Player for each thread.
	Prepare func(ctx context.Context, a Assignment) (func() Player, error)
}

// Kinds holds those that workers know, by name.
var Kinds = map[string]Kind{}

// Register adds a kind. Call it from init.
func Register(kind Kind) { Kinds[kind.Name] = kind }

// Assignment is a Plan as a worker has it.
type Assignment struct {
	Game     env.Game
	Settings []byte
	// File returns ErrGone if the run has no such file.
	File func(ctx context.Context, name string) ([]byte, error)
}

// ErrGone says that something a job needs is not on the cluster. The job is
// dropped, and a run that still wants it sends it again.
var ErrGone = errors.New("the cluster no longer holds what the job needs")

// Player does one job at a time. steps is a measure of the work, for rates.
type Player func(ctx context.Context, job []byte) (result []byte, steps int, err error)

// NewPlayer returns the Player for jobs of type J, whose results can count their steps.
func NewPlayer[J any, T interface{ Steps() int }](play func(context.Context, J) (T, error)) Player {
	return func(ctx context.Context, data []byte) ([]byte, int, error) {
		var job J
		if err := Decode(data, &job); err != nil {
			return nil, 0, err
		}
		result, err := play(ctx, job)
		if err != nil {
			return nil, 0, err
		}
		data, err = Encode(result)
		return data, result.Steps(), err
	}
}
