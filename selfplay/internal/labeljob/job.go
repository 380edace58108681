// Package labeljob plays recorded episodes again on the actor loop, and records
// another agent's answers beside the actions that were played.
package labeljob

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/selfplay/internal/actor"
	"github.com/gry/gry/selfplay/internal/recordjob"
)

// Episodes are replayed side by side, to batch their decisions, until a group has so many episodes or steps.
const groupEpisodes, groupSteps = 64, 1 << 14

// Job is a run of consecutive episodes.
type Job []Script

// Counts are those of one episode's steps.
type Counts struct{ Steps, Labelled, Valued int }

// Result is the output of a job. Its Outcomes hold only their Steps.
type Result struct {
	recordjob.Result
	Counts []Counts
}

// replay is an episode under way.
type replay struct {
	*actor.Slot
	script *Script
	counts Counts
	source rand.PCG
	random *rand.Rand
}

// Worker labels jobs, one at a time.
type Worker struct {
	game    env.Game
	header  datasets.Header
	seed    uint64
	partial env.PartialAgent // nil if the agent covers every state
	loop    actor.Loop
	encoder *datasets.Encoder
	replays []*replay // by a slot's Index
}

// NewWorker returns a worker for the header's Labeller, which is agent.
func NewWorker(game env.Game, header datasets.Header, agent env.Agent) *Worker {
	// No episode has this number, so a label's randomness tells nothing of a deal with the same seed.
	w := &Worker{game: game, header: header, seed: seed.Derive(header.Labeller.Seed, math.MaxUint64), partial: partialOf(agent)}
	w.loop.SetAgents([]env.Agent{checked{agent}})
	w.loop.Names = []string{header.Labeller.Agent}
	return w
}

// Label does a job.
func (w *Worker) Label(ctx context.Context, job Job) (r Result, err error) {
	if w.encoder == nil {
		if w.encoder, err = datasets.NewEncoder(w.header); err != nil {
			return r, err
		}
	}
	began := time.Now()
	for len(job) > 0 {
		size := 0
		for steps := 0; size < min(len(job), groupEpisodes) && steps < groupSteps; size++ {
			steps += len(job[size].actions)
		}
		if err := w.labelGroup(ctx, job[:size]); err != nil {
			return r, err
		}
		for _, p := range w.replays[:size] {
			r.Outcomes, r.Counts = append(r.Outcomes, actor.Outcome{Steps: p.counts.Steps}), append(r.Counts, p.counts)
		}
		job = job[size:]
	}
	r.Blocks, r.Took = w.encoder.Flush(), time.Since(began)
	return r, nil
}

func (w *Worker) labelGroup(ctx context.Context, scripts []Script) error {
	for i := range scripts {
		if err := w.start(i, &scripts[i]); err != nil {
			return err
		}
	}
	for !w.loop.Idle() {
		if err := w.loop.Serve(ctx, w); err != nil {
			return err
		}
	}
	for _, p := range w.replays[:len(scripts)] {
		if p.Recorder.Fingerprint().Hash != p.script.hash {
			return p.misfit()
		}
		if err := w.encode(p); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// encode backs up no values for an agent that gives none, which would get them only just before the end.
func (w *Worker) encode(p *replay) error {
	if p.counts.Valued == 0 || p.counts.Valued == p.counts.Labelled {
		return w.encoder.AddRecorded(p.Recorder, p.script.annotate)
	}
	e := p.Recorder.Episode()
	p.script.annotate(e)
	p.counts.Valued += backUpValues(e)
	return w.encoder.Add(e)
}

func (w *Worker) start(index int, script *Script) error {
	if index == len(w.replays) {
		p := &replay{Slot: actor.NewSlot(w.game)}
		p.Index, p.Seats, p.Record = index, make([]int, w.header.Players), true
		p.Recorder.KeepReports, p.Recorder.Labelling = true, true
		p.random = rand.New(&p.source)
		w.replays = append(w.replays, p)
	}
	p := w.replays[index]
	p.script, p.Episode, p.counts = script, script.notes.Index, Counts{Steps: len(script.actions)}
	if err := p.Reset(script.notes.Seed, script.notes.Start); err != nil {
		return input.Errorf("episode %d does not replay: %w", p.Episode, err)
	}
	return w.Stepped(p.Slot)
}

func (p *replay) misfit() error {
	return input.Errorf("episode %d does not follow the rules; gry verify says more", p.Episode)
}

// Prepare is part of actor.Driver. It gives each step a random stream of its own.
func (w *Worker) Prepare(s *actor.Slot, d *env.Decision) {
	p := w.replays[s.Index]
	p.source = seed.Stream(seed.Derive(w.seed, uint64(s.Episode)), uint64(s.Env.Steps()))
	d.Rand = p.random
}

// Answered is part of actor.Driver. It puts the action that was played in place of the agent's.
func (w *Worker) Answered(s *actor.Slot, d *env.Decision) {
	p := w.replays[s.Index]
	if len(d.Policy) == 0 {
		d.Policy = append(d.Policy, make([]float32, len(d.Legal))...)
		d.Policy[slices.Index(d.Legal, d.Action)] = 1
	}
	p.counts.Labelled++
	if len(d.Values) > 0 {
		p.counts.Valued++
	}
	if played := p.script.actions[s.Env.Steps()]; played != d.Action {
		d.Action, d.Memory = played, nil // which may hold a plan that follows the agent's action
	}
}

// Stepped is part of actor.Driver. It plays on to the next step that the agent covers.
func (w *Worker) Stepped(s *actor.Slot) error {
	p := w.replays[s.Index]
	for _, played := range p.script.actions[s.Env.Steps():] {
		if !slices.Contains(s.Env.Legal(), played) {
			return p.misfit()
		}
		if w.partial == nil || w.partial.Covers(s.Env.Decision()) {
			w.loop.Enqueue(s)
			return nil
		}
		d := s.Env.Decision()
		d.Action, d.Memory = played, nil
		if err := s.Step(d); err != nil {
			return err
		}
	}
	return nil
}
