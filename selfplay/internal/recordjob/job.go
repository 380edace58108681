// Package recordjob plays and compresses a dataset's episodes, here or on a worker.
package recordjob

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/selfplay/internal/actor"
	"github.com/gry/gry/selfplay/internal/opening"
)

// MaxEpisodes bounds a job.
const MaxEpisodes = 8192

// Job is a run of consecutive episodes.
type Job struct{ First, Episodes int }

// Openings says how the episodes begin.
type Openings struct {
	// Starts is held by episode.
	Starts opening.Order
	// Steps is the number of random steps from there.
	Steps int
}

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
	seats    []int
	openings Openings
	header   datasets.Header
	runner   *actor.Runner
	encoder  *datasets.Encoder
	matches  []actor.Match
}

// NewWorker returns a worker for the header's seed and its agents, which take the seats in turn.
func NewWorker(game env.Game, header datasets.Header, openings Openings, agents []env.Agent) *Worker {
	agents = slices.Clone(agents)
	for i, name := range header.Agents {
		if base, _, _ := strings.Cut(name, ":"); base == "scripted" {
			agents[i] = unreported{agents[i]}
		}
	}
	w := &Worker{header: header, openings: openings, runner: actor.New(game, agents)}
	w.runner.Names = header.Agents
	for seat := range header.Players {
		w.seats = append(w.seats, seat%len(agents))
	}
	return w
}

// unreported drops an agent's reports. Those of scripted, which in draughts looks
// two moves ahead, would add a fifth to its datasets and tell little.
type unreported struct{ env.Agent }

func (u unreported) Act(batch []*env.Decision) error {
	err := u.Agent.Act(batch)
	for _, d := range batch {
		d.Report = env.Report{Line: d.Report.Line[:0]}
	}
	return err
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
	for i := job.First; i < job.First+job.Episodes; i++ {
		w.matches = append(w.matches, actor.Match{Seed: env.EpisodeSeed(w.header.Seed, i), Seats: w.seats, Start: w.openings.Starts.At(i), Opening: w.openings.Steps})
	}
	r.Outcomes, err = w.runner.Play(ctx, w.matches, w.encoder)
	r.Blocks, r.Fingerprints = w.encoder.Flush(), w.runner.Fingerprints
	r.Took = time.Since(began)
	return r, err
}
