package rollout

import (
	"context"
	"fmt"
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/threads"
	"github.com/gry/gry/models"
	"github.com/gry/gry/selfplay/internal/actor"
)

// A search of a game with hidden information asks about every successor, and neighbouring games share many.
const cacheBytes, hiddenCacheBytes = 256 << 10, 4 << 20

// worker is a rollout worker: it drives one thread's actor loop through a
// segment of each slot of a group.
type worker struct {
	*setup
	*lineup
	loop  actor.Loop
	group []*slot // by Slot.Index

	// These describe the step under way.
	action env.Action
	err    error

	cache       *models.Cache
	cached      *lineup // whose answers it holds
	bootstraps  evaluation
	observation []byte
}

func (w *worker) play(ctx context.Context, c *lineup, group []*slot) error {
	return threads.Catch(func() error {
		w.lineup, w.group, w.loop.Names = c, group, c.names
		w.loop.Clear()
		agents, err := w.ownAgents(c)
		if err != nil {
			return err
		}
		w.loop.SetAgents(agents)
		for i, s := range group {
			if err := s.resume(ctx, c); err != nil {
				return err
			}
			s.Index = i
			w.loop.Enqueue(s.Slot)
		}
		for err == nil && !w.loop.Idle() {
			err = w.loop.Serve(ctx, w)
		}
		for _, s := range group {
			clear(s.memory[:]) // which neither a checkpoint nor a job could hold
		}
		if err != nil && ctx.Err() == nil {
			return err
		}
		if failure := w.bootstrap(group...); failure != nil {
			return failure
		}
		return err
	})
}

// ownAgents gives a searching learner the worker's own cache, emptied for the
// rollout. Most hits are a game's own transpositions, and a small cache that no
// other core touches costs least.
func (w *worker) ownAgents(c *lineup) (agents []env.Agent, err error) {
	if _, replaying := c.agents[learner].(scripted); replaying || w.config.Simulations == 0 {
		return c.agents, nil
	}
	if w.cache == nil {
		size := cacheBytes
		if w.spec.Hidden != env.HiddenNothing {
			size = hiddenCacheBytes
		}
		w.cache = models.NewCache(c.evaluator, size)
	}
	if w.cached != c {
		w.cache.Reset(c.evaluator)
		w.cached = c
	}
	agents = slices.Clone(c.agents)
	agents[learner], err = w.config.newLearner(w.game, w.cache, c.iteration)
	return agents, err
}

// Prepare gives the learner and past selves the segment's random stream and
// memory, so that a game resumes without the weights that played it so far.
func (w *worker) Prepare(at *actor.Slot, d *env.Decision) {
	s := w.group[at.Index]
	s.useEpisodeRand(d)
	if !s.opponentActs() {
		d.Rand, d.Memory = s.rand, *s.memoryOf(d.Seat)
	}
	if s.script != nil {
		d.Memory = &s.script[len(s.segment.Steps)]
	}
}

// Answered explores, and adds the learner's step to the segment.
func (w *worker) Answered(at *actor.Slot, d *env.Decision) {
	s := w.group[at.Index]
	if !s.opponentActs() {
		*s.memoryOf(d.Seat), d.Memory = d.Memory, nil
	}
	w.err = nil
	if s.Agent() == learner && d.Forfeit == "" {
		if s.script == nil && w.explores(s) {
			d.Action = d.Legal[s.rand.IntN(len(d.Legal))]
		}
		w.err = w.addStep(s, d)
	}
	w.action = d.Action
}

func (w *worker) explores(s *slot) bool {
	return len(s.actions) < s.opening || w.config.Epsilon > 0 && s.rand.Float64() < w.config.Epsilon
}

func (w *worker) addStep(s *slot, d *env.Decision) error {
	choice, legal := slices.BinarySearch(d.Legal, d.Action)
	if !legal {
		return nil // the loop refuses it
	}
	if len(d.Policy) != 0 && len(d.Policy) != len(d.Legal) || len(d.Values) != 0 && len(d.Values) != w.spec.Players {
		return fmt.Errorf("the learner gave %d probabilities for %d legal actions, and %d values for %d seats", len(d.Policy), len(d.Legal), len(d.Values), w.spec.Players)
	}
	if s.answers != nil {
		*s.answers = append(*s.answers, answer{d.Action, slices.Clone(d.Policy), slices.Clone(d.Values), slices.Clone(d.Extras)})
	}
	segment := s.segment
	segment.Inputs.Append(d.Observation, d.Legal)
	step := Step{Seat: d.Seat, Choice: choice, Extras: segment.keep(d.Extras)}
	if len(d.Policy) > 0 {
		step.Probability = d.Policy[choice]
	}
	if !w.config.DropPolicies {
		step.Policy = segment.keep(d.Policy)
	}
	for seat, value := range d.Values {
		step.Values[seat] = value / float32(w.spec.ReturnScale)
	}
	if previous := s.openStep(); previous != nil {
		previous.Next = step.Values
	}
	segment.Steps, s.skipped, s.faceDown = append(segment.Steps, step), 0, w.config.WholeRounds
	return nil
}

// Stepped credits the rewards to the learner's last step, and plays on until
// the learner is to act past the horizon.
func (w *worker) Stepped(at *actor.Slot) error {
	if w.err != nil {
		return w.err
	}
	s := w.group[at.Index]
	if s.Forfeit == nil {
		s.actions = append(s.actions, w.action)
		s.played++
	}
	if s.began == 0 {
		s.began = w.iteration
	}
	step := s.openStep()
	for seat, total := range s.Env.Returns() {
		if step != nil {
			step.Rewards[seat] += float32((total - s.credited[seat]) / w.spec.ReturnScale)
		}
		s.credited[seat] = total
	}
	if w.config.Engine != nil {
		w.config.Engine.adjudicate(at)
	}
	if s.Done() {
		if err := w.endEpisode(s, step); err != nil {
			return err
		}
	}
	s.faceDown = s.faceDown && env.Concealed(s.Env.State())
	if s.Agent() != learner || len(s.segment.Steps) < s.horizon() {
		w.loop.Enqueue(at)
	}
	return nil
}

func (w *worker) endEpisode(s *slot, last *Step) error {
	if last != nil {
		if !s.Env.Terminated() {
			if err := w.bootstrap(s); err != nil {
				return err
			}
		}
		last.Last = true
	}
	s.ended = append(s.ended, s.summary(w.lineup))
	return s.start(s.Episode+w.config.Games, nil)
}

// bootstrapActions returns the legal actions that go with the present state. One
// stands in for them if the values ignore them, or the game has stopped with none.
func (w *worker) bootstrapActions(s *slot) []env.Action {
	if state := s.Env.State(); state.Turn() >= 0 && !models.ValuesIgnoreLegal(w.evaluator) {
		return state.Legal(nil)
	}
	return anyAction
}

var anyAction = []env.Action{0}

// bootstrap sets Next, in each slot's open step, to the value of the present state.
func (w *worker) bootstrap(slots ...*slot) error {
	if w.config.Engine != nil {
		return nil
	}
	if w.observation == nil {
		w.observation = make([]byte, w.spec.ObservationSize())
	}
	e, observer := &w.bootstraps, func(s *slot) int { return max(s.Env.Seat(), 0) }
	e.in.Reset()
	for _, s := range slots {
		s.Env.Observe(observer(s), w.observation)
		e.in.Append(w.observation, w.bootstrapActions(s))
	}
	if err := e.run(w.evaluator, w.spec.Players); err != nil {
		return err
	}
	for row, s := range slots {
		if step := s.openStep(); step != nil {
			step.Next = e.values(row, observer(s), w.spec.Players)
		}
	}
	return nil
}
