// Package recordjob plays and compresses a dataset's episodes, here or on a worker.
package recordjob

import (
	"context"
	"time"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/selfplay/internal/actor"
)

// MaxEpisodes bounds a job.
const MaxEpisodes = 8192

// Job is a run of consecutive episodes.
type Job struct{ First, Episodes int }

// Result is the output of a job.
type Result struct {
	Blocks       []datasets.Block
	Outcomes     []actor.Outcome
	Fingerprints []datasets.Fingerprint
	Took         time.Duration
}

// Steps counts those of all episodes.
func (r Result) Steps() int { return actor.Steps(r.Outcomes) }

// Size returns the bytes of the blocks.
func (r Result) Size() (size int) {
	for _, block := range r.Blocks {
		size += len(block)
	}
	return size
}

// Worker plays jobs, one at a time.
type Worker struct {
	seats   []int
	header  datasets.Header
	runner  *actor.Runner
	encoder *datasets.Encoder
	matches []actor.Match
}

// NewWorker returns a worker for the header's seed and its agents, which take the seats in turn.
func NewWorker(game env.Game, header datasets.Header, agents []env.Agent) *Worker {
	w := &Worker{header: header, runner: actor.New(game, agents)}
	w.runner.Names = header.Agents
	for seat := range header.Players {
		w.seats = append(w.seats, seat%len(agents))
	}
	return w
}

// Play plays a job.
func (w *Worker) Play(ctx context.Context, job Job) (r Result, err error) {
	if w.encoder == nil {
		if w.encoder, err = datasets.NewEncoder(w.header); err != nil {
			return r, err
		}
	}
	began := time.Now()
	w.runner.First, w.matches = job.First, w.matches[:0]
	for i := range job.Episodes {
		w.matches = append(w.matches, actor.Match{Seed: env.EpisodeSeed(w.header.Seed, job.First+i), Seats: w.seats})
	}
	r.Outcomes, err = w.runner.Play(ctx, w.matches, w.encoder)
	r.Blocks, r.Fingerprints = w.encoder.Flush(), w.runner.Fingerprints
	r.Took = time.Since(began)
	return r, err
}
