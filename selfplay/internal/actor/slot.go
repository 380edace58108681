package actor

import (
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/seed"
)

// Slot is an environment that plays one episode after another.
type Slot struct {
	Env *env.Env
	// Recorder holds the episode's steps if Record is set.
	Recorder *datasets.Recorder
	Record   bool
	// Index is the driver's own, and Episode numbers the episode in errors.
	Index, Episode int
	// Seats holds, by seat, an index into the loop's agents.
	Seats []int
	// Forfeit is nil unless an agent has given the episode up.
	Forfeit *Forfeit

	path    uint64 // see Outcome.Path
	referee referee
	ruling  ruling
}

// NewSlot returns a slot that has yet to be Reset.
func NewSlot(game env.Game) *Slot {
	recorder := datasets.NewRecorder(game)
	return &Slot{Env: recorder.Env(), Recorder: recorder}
}

// Reset starts an episode at a position or, if that is empty, at the game's own
// start. Another position than the last replaces Env.
func (s *Slot) Reset(episodeSeed uint64, position string) error {
	if err := s.Recorder.StartAt(position); err != nil {
		return err
	}
	s.Env, s.Forfeit, s.ruling, s.path = s.Recorder.Env(), nil, ruling{}, 0
	for _, c := range position {
		s.path = seed.Derive(s.path, uint64(c))
	}
	s.Recorder.Reset(episodeSeed)
	s.hashChance()
	return nil
}

// Agent returns the index of the agent that is to act.
func (s *Slot) Agent() int { return s.Seats[s.Env.Seat()] }

// Done reports whether the episode has ended, by a forfeit or adjudication too.
func (s *Slot) Done() bool { return s.Forfeit != nil || s.ruling.reason != "" || s.Env.Done() }

// AdjudicateDraw ends an episode of two seats as a draw.
func (s *Slot) AdjudicateDraw(reason string) { s.ruling = ruling{0, reason} }

// Step takes the answer in d, the environment's present decision.
func (s *Slot) Step(d *env.Decision) (err error) {
	switch {
	case d.Forfeit != "":
		s.Forfeit = &Forfeit{Seat: s.Env.Seat(), Reason: d.Forfeit}
		return nil
	case s.Record:
		err = s.Recorder.Step(d)
	default:
		_, err = s.Env.Step(d.Action)
	}
	if err == nil {
		s.path = seed.Derive(s.path, uint64(d.Action))
		s.hashChance()
	}
	return err
}

func (s *Slot) hashChance() {
	for _, outcome := range s.Env.Drawn() {
		s.path = seed.Derive(s.path, uint64(outcome))
	}
}

// Recorded returns the episode that has ended, valid until the next Reset.
// scale is the game's ReturnScale.
func (s *Slot) Recorded(scale float64) *datasets.Episode {
	e := s.Recorder.Episode()
	s.declareEnd(e, scale)
	return e
}

// declareEnd writes a forfeit or an adjudication into the slot's recorded episode.
func (s *Slot) declareEnd(e *datasets.Episode, scale float64) {
	if s.Forfeit != nil {
		e.End, e.Reason = datasets.Forfeited, s.Forfeit.Reason
		s.Forfeit.declare(e.Returns, scale)
	} else if s.ruling.reason != "" {
		e.End, e.Reason = datasets.Adjudicated, s.ruling.reason
		s.ruling.declare(e.Returns, scale)
	}
}
