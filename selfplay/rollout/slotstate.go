package rollout

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
)

// SlotState is a slot's episode in progress. Replaying its actions brings back
// its chance, and its opponents' random streams and memories.
type SlotState struct {
	Episode int
	Actions []env.Action
	// Began is the iteration of the first action.
	Began uint64
	// Opponents is as in [Episode]. If it is empty, they are drawn again.
	Opponents []int
	// Policies and Values hold those of each action, with Config.Record.
	Policies, Values [][]float32
}

// SlotStates returns every slot's, valid until the next Collect.
func (a *Actors) SlotStates() (states []SlotState) {
	for _, s := range a.slots {
		states = append(states, s.state(s.config.Record))
	}
	return states
}

// Restore sets the games to the SlotStates of actors with the same game, config
// and seed. The next Collect replays them.
func (a *Actors) Restore(states []SlotState) error {
	if len(states) != len(a.slots) {
		return input.Errorf("there are %d games in progress, not %d", len(states), len(a.slots))
	}
	for i, p := range states {
		p.Actions = slices.Clone(p.Actions)
		a.slots[i].due = &p
	}
	return nil
}

func (s *slot) state(annotated bool) SlotState {
	if s.due != nil {
		p := *s.due
		if !annotated {
			p.Policies, p.Values = nil, nil
		}
		return p
	}
	p := SlotState{Episode: s.Episode, Actions: s.actions, Began: s.began, Opponents: s.opponents()}
	if annotated {
		for _, step := range s.Recorder.Steps() {
			p.Policies, p.Values = append(p.Policies, step.Policy), append(p.Values, step.Values)
		}
	}
	return p
}

// resume readies the slot for a segment, and replays the state that is due.
func (s *slot) resume(ctx context.Context, c *lineup) error {
	s.join(c)
	p := s.due
	if p == nil {
		return nil
	}
	s.skipped = 0
	if err := s.start(p.Episode, p.Opponents); err != nil {
		return err
	}
	for i := range p.Actions {
		if err := s.replay(ctx, c, p, i); err != nil {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			return fmt.Errorf("cannot replay episode %d to where it stood: %w", p.Episode, err)
		}
	}
	s.actions, s.began, s.due = append(s.actions, p.Actions...), p.Began, nil
	copy(s.credited[:], s.Env.Returns())
	return nil
}

func (s *slot) replay(ctx context.Context, c *lineup, p *SlotState, step int) error {
	d := s.Env.Decision()
	if s.opponentActs() {
		d.Context = ctx
		s.useEpisodeRand(d)
		if err := c.agents[s.Agent()].Act([]*env.Decision{d}); err != nil {
			return err
		}
	}
	d.Action, d.Forfeit = p.Actions[step], ""
	if step < len(p.Policies) && step < len(p.Values) {
		d.Policy, d.Values = append(d.Policy[:0], p.Policies[step]...), append(d.Values[:0], p.Values[step]...)
	}
	if err := s.Step(d); err != nil {
		return err
	}
	if s.Done() {
		return errors.New("it is already over")
	}
	return ctx.Err()
}
