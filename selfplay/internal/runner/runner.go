// Package runner plays games between agents, for self-play and leagues alike.
package runner

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/seed"
)

// The number of games kept going, and so the largest batch. Agents that answer
// at once gain nothing from large batches, and few games stay in the cache.
const (
	narrow = 8
	wide   = 64
	// backlog, times that number, bounds the games that are going or wait for their turn to be recorded.
	backlog = 3
	window  = backlog * wide
)

// Runner keeps many games going, and batches their decisions by agent. Each
// worker needs its own.
type Runner struct {
	// Names, if set, names the agents in errors and in recorded episodes.
	Names []string
	// First is the number of the first match of the next Play, in errors and
	// as the Index of its episode.
	First int

	game   env.Game
	queues []queue // by agent
	free   []*table

	// These belong to one Play.
	matches  []Match
	seated   []int // the agents that play, who may be few of a league's many
	outcomes []Outcome
	record   func(int, *datasets.Episode) error
	started  int
	going    int
	recorded int
	ended    [window]*table // by match, modulo window
}

// table is a game in progress.
type table struct {
	recorder *datasets.Recorder
	env      *env.Env
	match    int
	path     uint64
}

// New returns a runner for matches of game between agents.
func New(game env.Game, agents []env.Agent) *Runner {
	r := &Runner{game: game, queues: make([]queue, len(agents))}
	for i, agent := range agents {
		r.queues[i] = queue{agent: agent, limit: 1}
	}
	return r
}

// Play plays the matches. Unless record is nil, it is called for each match in
// order, with an episode that it may change but not keep. An agent's error,
// panic or illegal action gives a *Fault.
func (r *Runner) Play(ctx context.Context, matches []Match, record func(i int, e *datasets.Episode) error) ([]Outcome, error) {
	if err := r.prepare(matches, record); err != nil {
		return nil, err
	}
	for r.going > 0 || r.started < len(matches) {
		for r.started < len(matches) && r.hasRoom() {
			if err := r.start(ctx); err != nil {
				return nil, err
			}
		}
		for _, agent := range r.seated {
			if err := r.serve(ctx, agent); err != nil {
				return nil, err
			}
		}
	}
	return r.outcomes, nil
}

func (r *Runner) prepare(matches []Match, record func(int, *datasets.Episode) error) error {
	players := r.game.Spec().Players
	absent := func(agent int) bool { return agent < 0 || agent >= len(r.queues) }
	r.outcomes, r.seated = make([]Outcome, len(matches)), r.seated[:0]
	returns := make([]float64, len(matches)*players)
	for i, match := range matches {
		if len(match.Seats) != players || slices.ContainsFunc(match.Seats, absent) {
			return fmt.Errorf("episode %d: %v does not fill %d seats from %d agents", r.First+i, match.Seats, players, len(r.queues))
		}
		r.outcomes[i].Returns = returns[i*players:][:players:players]
		for _, agent := range match.Seats {
			if !slices.Contains(r.seated, agent) {
				r.seated = append(r.seated, agent)
			}
		}
	}
	r.matches, r.record, r.started, r.going, r.recorded, r.ended = matches, record, 0, 0, 0, [window]*table{}
	for _, i := range r.seated {
		r.queues[i].tables = r.queues[i].tables[:0] // a failed Play leaves some
	}
	return nil
}

func (r *Runner) hasRoom() bool {
	width := narrow
	for _, i := range r.seated {
		if r.queues[i].costly() {
			width = wide
		}
	}
	return r.going < width && (r.record == nil || r.started < r.recorded+backlog*width)
}

// start begins the next match and plays its opening.
func (r *Runner) start(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	t, match := r.freeTable(), &r.matches[r.started]
	t.match, t.path = r.started, 0
	r.started++
	r.going++
	t.recorder.Reset(match.Seed)
	t.traceChance()
	var random *rand.Rand
	for t.env.Steps() < match.Opening && !t.env.Done() {
		if random == nil {
			random = seed.Rand(match.Seed, seed.Opening)
		}
		d := t.env.Decision()
		d.Action = d.Legal[random.IntN(len(d.Legal))]
		if err := r.step(t, d); err != nil {
			return err
		}
	}
	return r.route(t)
}

func (r *Runner) freeTable() *table {
	if last := len(r.free) - 1; last >= 0 {
		t := r.free[last]
		r.free = r.free[:last]
		return t
	}
	recorder := datasets.NewRecorder(r.game)
	return &table{recorder: recorder, env: recorder.Env()}
}

// serve has an agent answer every game that waits for it.
func (r *Runner) serve(ctx context.Context, agent int) error {
	q := &r.queues[agent]
	q.tables, q.serving = q.serving[:0], q.tables
	for waiting := q.serving; len(waiting) > 0; {
		if err := ctx.Err(); err != nil {
			return err
		}
		batch := waiting[:min(q.limit, len(waiting))]
		waiting = waiting[len(batch):]
		if err := q.ask(ctx, batch); err != nil {
			return r.blame(ctx, agent, batch, err)
		}
		for i, t := range batch {
			if reason := q.decisions[i].Forfeit; reason != "" {
				r.outcomes[t.match].Forfeit = &Forfeit{Seat: t.env.Seat(), Reason: reason}
			} else if err := r.step(t, q.decisions[i]); err != nil {
				return r.fault(agent, t, err)
			}
			if err := r.route(t); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Runner) step(t *table, d *env.Decision) (err error) {
	if r.record != nil {
		err = t.recorder.Step(d)
	} else {
		_, err = t.env.Step(d.Action)
	}
	if err == nil {
		t.path = seed.Derive(t.path, uint64(d.Action))
		t.traceChance()
	}
	return err
}

func (t *table) traceChance() {
	for _, outcome := range t.env.Drawn() {
		t.path = seed.Derive(t.path, uint64(outcome))
	}
}

// route queues a game for its next agent, or ends it.
func (r *Runner) route(t *table) error {
	o := &r.outcomes[t.match]
	if !t.env.Done() && o.Forfeit == nil {
		q := &r.queues[r.matches[t.match].Seats[t.env.Seat()]]
		q.tables = append(q.tables, t)
		return nil
	}
	r.going--
	copy(o.Returns, t.env.Returns())
	if o.Forfeit != nil {
		o.Forfeit.declare(o.Returns, r.game.Spec().ReturnScale)
	}
	o.Steps, o.Truncated, o.Drew, o.Path = t.env.Steps(), t.env.Truncated(), t.env.UsedRandomness(), t.path
	if r.record == nil {
		r.free = append(r.free, t)
		return nil
	}
	r.ended[t.match%window] = t
	return r.recordDue()
}

func (r *Runner) recordDue() error {
	for ; r.ended[r.recorded%window] != nil; r.recorded++ {
		t, match := r.ended[r.recorded%window], &r.matches[r.recorded]
		e := t.recorder.Episode()
		e.Index, e.Opening = r.First+t.match, min(max(match.Opening, 0), len(e.Steps))
		if o := &r.outcomes[t.match]; o.Forfeit != nil {
			e.End, e.Reason = datasets.Forfeited, o.Forfeit.Reason
			copy(e.Returns, o.Returns)
		}
		if len(r.Names) == len(r.queues) {
			for _, agent := range match.Seats {
				e.Agents = append(e.Agents, r.Names[agent])
			}
		}
		if err := r.record(t.match, e); err != nil {
			return err
		}
		r.ended[r.recorded%window], r.free = nil, append(r.free, t)
	}
	return nil
}
