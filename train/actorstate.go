package train

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"

	"github.com/klauspost/compress/zstd"

	"github.com/gry/gry/models"
	"github.com/gry/gry/selfplay/rollout"
)

// actorState is what a checkpoint keeps of the actors.
type actorState struct {
	positions []rollout.SlotState
	pending   pending
}

// storedActors and then each storedSegment are written as gob in a zstd frame,
// so the names of their fields, and of rollout.SlotState's, are a format.
type storedActors struct {
	Positions []rollout.SlotState
	Iteration uint64
	Progress  float64
	Segments  int
	Episodes  []rollout.Episode
	Played    int
}

type storedSegment struct {
	Inputs models.Batch
	Steps  []storedStep
	// Numbers holds each step's Probability, its Values, Rewards and Next for each seat, its Policy and its Extras.
	Numbers []float32
}

type storedStep struct {
	Seat, Choice, Policy, Extras int // the last two are lengths
	Last                         bool
}

func (s *storedSegment) set(segment *rollout.Segment, players int) {
	s.Inputs, s.Steps, s.Numbers = segment.Inputs, s.Steps[:0], s.Numbers[:0]
	for i := range segment.Steps {
		step := &segment.Steps[i]
		s.Steps = append(s.Steps, storedStep{step.Seat, step.Choice, len(step.Policy), len(step.Extras), step.Last})
		for _, numbers := range [][]float32{{step.Probability}, step.Values[:players], step.Rewards[:players], step.Next[:players], step.Policy, step.Extras} {
			s.Numbers = append(s.Numbers, numbers...)
		}
	}
}

func (s *storedSegment) segment(players int) (rollout.Segment, error) {
	segment, left := rollout.Segment{Inputs: s.Inputs}, s.Numbers
	take := func(count int) (taken []float32) {
		taken, left = left[:count:count], left[count:]
		return taken
	}
	for _, stored := range s.Steps {
		if min(stored.Policy, stored.Extras) < 0 || len(left) < 1+3*players+stored.Policy+stored.Extras {
			return segment, errors.New("its rollout is damaged")
		}
		step := rollout.Step{Seat: stored.Seat, Choice: stored.Choice, Last: stored.Last, Probability: take(1)[0]}
		for _, values := range []*rollout.Values{&step.Values, &step.Rewards, &step.Next} {
			copy(values[:], take(players))
		}
		step.Policy, step.Extras = take(stored.Policy), take(stored.Extras)
		segment.Steps = append(segment.Steps, step)
	}
	return segment, nil
}

func (a *actorState) encode(players int) ([]byte, error) {
	var packed bytes.Buffer
	compressor, err := zstd.NewWriter(&packed, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(2), zstd.WithWindowSize(1<<17))
	if err != nil {
		return nil, err
	}
	encoder, played := gob.NewEncoder(compressor), &a.pending.Rollout
	err = encoder.Encode(storedActors{a.positions, a.pending.Iteration, a.pending.Progress, len(played.Segments), played.Episodes, played.Played})
	var stored storedSegment
	for i := 0; i < len(played.Segments) && err == nil; i++ {
		stored.set(&played.Segments[i], players)
		err = encoder.Encode(&stored)
	}
	err = errors.Join(err, compressor.Close())
	return packed.Bytes(), err
}

func decodeActors(data []byte, players int) (a actorState, err error) {
	decompressor, err := zstd.NewReader(bytes.NewReader(data), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return a, err
	}
	defer decompressor.Close()
	decoder := gob.NewDecoder(decompressor)
	var head storedActors
	if err := decoder.Decode(&head); err != nil {
		return a, err
	}
	a = actorState{head.Positions, pending{rollout.Rollout{Episodes: head.Episodes, Played: head.Played}, head.Iteration, head.Progress}}
	for range head.Segments {
		var stored storedSegment
		if err := decoder.Decode(&stored); err != nil {
			return a, err
		}
		segment, err := stored.segment(players)
		if err != nil {
			return a, err
		}
		a.pending.Rollout.Segments = append(a.pending.Rollout.Segments, segment)
	}
	return a, nil
}

func (r *run) saveActors() (err error) {
	if r.actors == nil {
		return nil
	}
	if err := r.recording.sync(); err != nil {
		return err
	}
	r.Recorded = r.recording.episodes
	r.Actors, err = (&actorState{r.actors.SlotStates(), r.pending}).encode(r.Game.Spec().Players)
	return err
}

func (r *run) restoreActors() error {
	saved, err := r.savedActors()
	if err != nil || r.actors == nil {
		return err
	}
	if r.timed() && len(r.opponents) > 0 {
		// Replaying a slow opponent's moves could take all the time, and such a run need not repeat.
		for i, p := range saved.positions {
			saved.positions[i] = rollout.SlotState{Episode: p.Episode + len(saved.positions)}
		}
	}
	if err := r.actors.Restore(saved.positions); err != nil {
		return err
	}
	r.pending, r.recording.episodes = saved.pending, r.Recorded
	r.countRatedGames()
	if r.Now.Done >= 1 {
		r.pending = pending{} // the run has been made shorter
	}
	if r.Recorded == 0 {
		return nil
	}
	if err := r.recording.open(); err != nil {
		return fmt.Errorf("%w; put the recorded games back, or start a new run with --init", err)
	}
	return nil
}

func (r *run) savedActors() (saved actorState, err error) {
	if r.Version == 1 {
		return r.migrateVersion1()
	}
	if r.Actors == nil {
		return saved, nil
	}
	return decodeActors(r.Actors, r.Game.Spec().Players)
}
