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
	// backlog, times that number, bounds the games that are going or wait for their turn to be encoded.
	backlog = 3
	window  = backlog * wide
)

const (
	// A runner that records consults the budget when it has no game going, and
	// after so many steps, or as many as could take so many bytes.
	stepsBetweenCharges = 512
	bytesBetweenCharges = 1 << 20
	// maxIdleSlot is the most that a recorder may hold for its slot to be kept for another game.
	maxIdleSlot = 16 << 10
)

// Runner plays a list of matches on a Loop. Each thread needs its own. The
// loop's Names also name the agents in recorded episodes.
type Runner struct {
	Loop
	// First is the number of the first match of the next Play, in errors and
	// as the Index of its episode.
	First int
	// Fingerprints holds those of the episodes that the last Play recorded. The caller may keep it.
	Fingerprints []datasets.Fingerprint
	// Referee has it follow games by whole moves, for MoveStats and the matches'
	// time controls and adjudication.
	Referee bool

	game        env.Game
	free        []*Slot
	chargeEvery int // in steps

	// These belong to one Play. A slot's Index is that of its match.
	matches  []Match
	outcomes []Outcome
	started  int
	going    int
	// timed has games played one at a time, so that each decision is measured alone. The last to start is in latest.
	timed  bool
	latest *Slot

	// These belong to a Play that records.
	encoder  *datasets.Encoder
	account  *account
	permit   permit
	steps    int           // since the last charge
	encoded  int           // the matches that the encoder has
	inFlight [window]*Slot // the later ones that have started, by match, modulo window
	paused   []*Slot       // those that the permit holds back

	// episodeSize is a running mean of what recorded episodes take at their end.
	episodeSize int
}

// New returns a runner for matches of game between agents.
func New(game env.Game, agents []env.Agent) *Runner {
	spec := game.Spec()
	maxStepBytes := 2*spec.ObservationSize() + 5*spec.Actions + 1
	r := &Runner{game: game, chargeEvery: min(stepsBetweenCharges, bytesBetweenCharges/maxStepBytes)}
	r.SetAgents(agents)
	return r
}

// Play plays the matches. Unless encoder is nil, it gets their episodes in
// order, and what they take is charged to the job of a [Budget] in ctx. An
// agent's error, panic or illegal action gives a *Fault.
func (r *Runner) Play(ctx context.Context, matches []Match, encoder *datasets.Encoder) ([]Outcome, error) {
	if err := r.prepare(matches, encoder); err != nil {
		return nil, err
	}
	defer func() {
		if r.latest != nil {
			r.latest.referee.end() // after an error
		}
	}()
	if encoder != nil {
		r.account = accountOf(ctx)
		defer func() { r.account.set(encoder.Size()) }()
	}
	for r.going > 0 || r.started < len(matches) {
		if encoder != nil && (r.steps >= r.chargeEvery || r.going == len(r.paused)) {
			if err := r.charge(ctx); err != nil {
				return nil, err
			}
		}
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

// charge tells the budget what the job holds, and waits until it may go on.
func (r *Runner) charge(ctx context.Context) (err error) {
	bytes := r.encoder.Size()
	for i := r.encoded; i < r.started; i++ {
		bytes += r.inFlight[i%window].Recorder.Size()
	}
	r.account.set(bytes)
	need := advanceAll
	if r.going == 0 {
		need = startMore
	}
	r.permit, err = r.account.wait(ctx, need)
	r.steps = 0
	r.paused = slices.DeleteFunc(r.paused, r.tryEnqueue)
	return err
}

// tryEnqueue queues a game for its next agent, if the permit allows.
func (r *Runner) tryEnqueue(s *Slot) bool {
	if r.permit == advanceOldest && s.Index != r.encoded {
		return false
	}
	r.Enqueue(s)
	return true
}

func (r *Runner) prepare(matches []Match, encoder *datasets.Encoder) error {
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
	r.matches, r.started, r.going = matches, 0, 0
	r.encoder, r.permit, r.encoded, r.inFlight, r.paused = encoder, startMore, 0, [window]*Slot{}, nil
	r.Fingerprints, r.timed, r.latest = nil, slices.ContainsFunc(matches, Match.timed), nil
	r.Clear()
	return nil
}

func (r *Runner) hasRoom() bool {
	if r.timed {
		return r.going == 0
	}
	width := narrow
	for _, agent := range r.active {
		if r.queues[agent].slow() {
			width = wide
		}
	}
	if r.encoder == nil || r.going == 0 {
		return r.going < width
	}
	held := r.started - r.encoded
	return r.going < width && held < backlog*width && r.permit == startMore && held*r.episodeSize < r.account.budget.share()
}

// start begins the next match and plays its opening.
func (r *Runner) start(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s, match := r.freeSlot(), &r.matches[r.started]
	s.Index, s.Episode, s.Seats, s.Record = r.started, r.First+r.started, match.Seats, r.encoder != nil
	if s.Record {
		r.inFlight[s.Index%window] = s
	}
	r.started++
	r.going++
	if err := s.Reset(match.Seed, match.Start); err != nil {
		return err
	}
	var random *rand.Rand
	for s.Env.Steps() < match.Opening && !s.Done() {
		if random == nil {
			random = seed.Rand(match.Seed, seed.Opening)
		}
		d := s.Env.Decision()
		d.Action = d.Legal[random.IntN(len(d.Legal))]
		if err := s.Step(d); err != nil {
			return cannotRecord(s, err)
		}
	}
	if r.Referee {
		r.latest = s
		if err := s.referee.begin(match, s.Env.State()); err != nil {
			return err
		}
	}
	return r.Stepped(s)
}

func (r *Runner) freeSlot() *Slot {
	last := len(r.free) - 1
	if last < 0 {
		s := NewSlot(r.game)
		s.Recorder.KeepReports = true
		return s
	}
	s := r.free[last]
	r.free = r.free[:last]
	return s
}

// Prepare is part of Driver.
func (r *Runner) Prepare(s *Slot, d *env.Decision) { s.referee.prepare(d) }

// Answered is part of Driver.
func (r *Runner) Answered(s *Slot, d *env.Decision) {
	if r.Referee {
		agent := s.Agent()
		s.referee.answered(agent, d, r.queues[agent].perDecision)
	}
}

// Stepped queues a game for its next agent, or ends it.
func (r *Runner) Stepped(s *Slot) error {
	r.steps++
	if r.Referee {
		if err := s.referee.stepped(s, r.queues); err != nil {
			return err
		}
	}
	if !s.Done() {
		if !r.tryEnqueue(s) {
			r.paused = append(r.paused, s)
		}
		return nil
	}
	r.going--
	s.referee.end()
	o := &r.outcomes[s.Index]
	copy(o.Returns, s.Env.Returns())
	if s.Forfeit != nil {
		s.Forfeit.declare(o.Returns, r.game.Spec().ReturnScale)
	} else if s.ruling.reason != "" {
		o.Adjudicated = s.ruling.reason
		s.ruling.declare(o.Returns, r.game.Spec().ReturnScale)
	}
	o.Steps, o.Truncated, o.Drew, o.Path, o.Forfeit = s.Env.Steps(), s.Env.Truncated(), s.Env.UsedRandomness(), s.path, s.Forfeit
	if r.encoder == nil {
		r.free = append(r.free, s)
		return nil
	}
	r.episodeSize += (s.Recorder.Size() - r.episodeSize) / 4
	return r.encodeDue()
}

// encodeDue encodes the episodes that have ended and whose turn has come.
func (r *Runner) encodeDue() error {
	for ; r.encoded < r.started && r.inFlight[r.encoded%window].Done(); r.encoded++ {
		s := r.inFlight[r.encoded%window]
		r.inFlight[r.encoded%window] = nil
		if err := r.encode(s); err != nil {
			return err
		}
	}
	return nil
}

func (r *Runner) encode(s *Slot) error {
	recorder := s.Recorder
	r.Fingerprints = append(r.Fingerprints, recorder.Fingerprint())
	if recorder.Size() <= maxIdleSlot {
		r.free = append(r.free, s)
	} else {
		s.Recorder = nil // the loop's queues may still point at the slot
		r.account.budget.encoding <- struct{}{}
		defer func() { <-r.account.budget.encoding }()
	}
	return r.encoder.AddRecorded(recorder, func(e *datasets.Episode) { r.annotate(s, e) })
}

func (r *Runner) annotate(s *Slot, e *datasets.Episode) {
	match, outcome := &r.matches[s.Index], &r.outcomes[s.Index]
	e.Index, e.Opening = s.Episode, min(max(match.Opening, 0), outcome.Steps)
	s.declareEnd(e, r.game.Spec().ReturnScale)
	if len(r.Names) == len(r.queues) {
		for _, agent := range match.Seats {
			e.Agents = append(e.Agents, r.Names[agent])
		}
	}
}
