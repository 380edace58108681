package actor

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
	wide   = maxBatch
	// backlog, times that number, bounds the games that are going or wait for their turn to be recorded.
	backlog = 3
	window  = backlog * wide
)

// Runner plays a list of matches on a Loop. Each thread needs its own. The
// loop's Names also name the agents in recorded episodes.
type Runner struct {
	Loop
	// First is the number of the first match of the next Play, in errors and
	// as the Index of its episode.
	First int

	game env.Game
	free []*Slot

	// These belong to one Play. A slot's Index is that of its match.
	matches  []Match
	outcomes []Outcome
	record   func(int, *datasets.Episode) error
	started  int
	going    int
	recorded int
	ended    [window]*Slot // by match, modulo window
}

// New returns a runner for matches of game between agents.
func New(game env.Game, agents []env.Agent) *Runner {
	r := &Runner{game: game}
	r.SetAgents(agents)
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
		if err := r.Serve(ctx, r); err != nil {
			return nil, err
		}
	}
	return r.outcomes, nil
}

func (r *Runner) prepare(matches []Match, record func(int, *datasets.Episode) error) error {
	players := r.game.Spec().Players
	absent := func(agent int) bool { return agent < 0 || agent >= len(r.queues) }
	r.outcomes = make([]Outcome, len(matches))
	returns := make([]float64, len(matches)*players)
	for i, match := range matches {
		if len(match.Seats) != players || slices.ContainsFunc(match.Seats, absent) {
			return fmt.Errorf("episode %d: %v does not fill %d seats from %d agents", r.First+i, match.Seats, players, len(r.queues))
		}
		r.outcomes[i].Returns = returns[i*players:][:players:players]
	}
	r.matches, r.record, r.started, r.going, r.recorded, r.ended = matches, record, 0, 0, 0, [window]*Slot{}
	r.Clear()
	return nil
}

func (r *Runner) hasRoom() bool {
	width := narrow
	for _, agent := range r.active {
		if r.queues[agent].slow() {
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
	s, match := r.freeSlot(), &r.matches[r.started]
	s.Index, s.Episode, s.Seats, s.Record = r.started, r.First+r.started, match.Seats, r.record != nil
	r.started++
	r.going++
	s.Reset(match.Seed)
	var random *rand.Rand
	for s.Env.Steps() < match.Opening && !s.Done() {
		if random == nil {
			random = seed.Rand(match.Seed, seed.Opening)
		}
		d := s.Env.Decision()
		d.Action = d.Legal[random.IntN(len(d.Legal))]
		if err := s.Step(d); err != nil {
			return err
		}
	}
	return r.Stepped(s)
}

func (r *Runner) freeSlot() *Slot {
	last := len(r.free) - 1
	if last < 0 {
		return NewSlot(r.game)
	}
	s := r.free[last]
	r.free = r.free[:last]
	return s
}

// Prepare is part of Driver.
func (r *Runner) Prepare(*Slot, *env.Decision) {}

// Answered is part of Driver.
func (r *Runner) Answered(*Slot, *env.Decision) {}

// Stepped queues a game for its next agent, or ends it.
func (r *Runner) Stepped(s *Slot) error {
	if !s.Done() {
		r.Enqueue(s)
		return nil
	}
	r.going--
	o := &r.outcomes[s.Index]
	copy(o.Returns, s.Env.Returns())
	if s.Forfeit != nil {
		s.Forfeit.declare(o.Returns, r.game.Spec().ReturnScale)
	}
	o.Steps, o.Truncated, o.Drew, o.Path, o.Forfeit = s.Env.Steps(), s.Env.Truncated(), s.Env.UsedRandomness(), s.path, s.Forfeit
	if r.record == nil {
		r.free = append(r.free, s)
		return nil
	}
	r.ended[s.Index%window] = s
	return r.recordDue()
}

func (r *Runner) recordDue() error {
	for ; r.ended[r.recorded%window] != nil; r.recorded++ {
		s, match := r.ended[r.recorded%window], &r.matches[r.recorded]
		e := s.Recorded(r.game.Spec().ReturnScale)
		e.Index, e.Opening = s.Episode, min(max(match.Opening, 0), len(e.Steps))
		if len(r.Names) == len(r.queues) {
			for _, agent := range match.Seats {
				e.Agents = append(e.Agents, r.Names[agent])
			}
		}
		if err := r.record(s.Index, e); err != nil {
			return err
		}
		r.ended[r.recorded%window], r.free = nil, append(r.free, s)
	}
	return nil
}
