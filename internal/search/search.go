// Package search is Monte Carlo tree search with a Gumbel root, for games that
// hide nothing. It serves the searching agents and AlphaZero's self-play.
//
// The root shares its simulations out by sequential halving (Danihelka and
// others, "Policy improvement by planning with Gumbel", 2022). Below it, PUCT
// picks the actions. Values are held for every seat, in units of the game's
// ReturnScale, and each seat seeks its own.
package search

import (
	"context"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/netio"
)

// MaxSimulations is the most that one decision may take.
const MaxSimulations = 100_000

// Settings shape a search.
type Settings struct {
	Simulations int
	// Considered is the most actions that the root compares.
	Considered int
	// Noise scales the Gumbel noise: 1 samples the improved policy, 0 draws nothing.
	Noise float32
	// PriorWeight scales the root's logits, and ValueWeight its values, in the improved policy.
	PriorWeight, ValueWeight float32
	// Exploration is PUCT's constant.
	Exploration float32
	// Discount shrinks a reward for each step that it lies ahead.
	Discount float32
}

// Defaults returns the settings for a network's best play.
func Defaults(spec *env.Spec, simulations int) Settings {
	s := Settings{Simulations: simulations, Considered: 16, PriorWeight: 1, ValueWeight: 0.1, Exploration: 0.6, Discount: 1}
	if netio.IsBoardGame(spec) {
		s.Discount = 0.99 // so that a won game gets finished
	}
	return s
}

// Check refuses a game that cannot be searched, in the name of the searcher.
func Check(spec *env.Spec, searcher string) error {
	switch spec.Hidden {
	case env.HiddenNothing:
		return nil
	case env.HiddenSimultaneous:
		return input.Errorf("%s cannot play %s: its plays are simultaneous, and a tree search would let one seat see the other's", searcher, spec.Name)
	}
	return input.Errorf("%s cannot play %s: it has hidden information, which a tree search would look at", searcher, spec.Name)
}

// Evaluator judges the leaves of many trees at once.
type Evaluator interface {
	// Add queues a state in which a seat is to act. It may change the state.
	Add(state env.State, legal []env.Action, t *Tree)
	// Run judges the queued states.
	Run() error
	// Answer fills values by seat, and returns the priors of the row's legal
	// actions, or nil if they are equal.
	Answer(row int, values []float32) (priors []float32)
	// Reset empties the queue.
	Reset()
}

// Searcher searches many trees side by side, so that each call of its
// evaluator serves them all. A tree's result does not depend on the others.
// It is not safe for concurrent use.
type Searcher struct {
	Settings
	game      env.Game
	players   int
	perReward float64 // 1 / ReturnScale
	evaluator Evaluator
	rows      int // queued in the evaluator

	states   []env.State // scratch, by the number of chance nodes above
	legal    []env.Action
	outcomes []env.Outcome
	rewards  [env.MaxPlayers]float64
	going    []*Tree
	spare    store
	seen     []byte
}

// New returns a searcher of a game that passes Check.
func New(game env.Game, evaluator Evaluator, settings Settings) *Searcher {
	spec := game.Spec()
	return &Searcher{
		Settings: settings, game: game, players: spec.Players, perReward: 1 / spec.ReturnScale,
		evaluator: evaluator, seen: make([]byte, spec.ObservationSize()),
	}
}

// Search spends the simulations on each tree, and leaves its Result. Where one
// action is legal it only looks one step ahead, for the value. ctx may be nil.
// After an error, the trees must be Reset.
func (s *Searcher) Search(ctx context.Context, trees []*Tree) error {
	s.evaluator.Reset()
	s.going, s.rows = s.going[:0], 0
	for _, t := range trees {
		if len(t.nodes) == 0 {
			s.plant(t)
			s.going = append(s.going, t)
		}
	}
	if err := s.absorb(); err != nil {
		return err
	}
	s.going = append(s.going[:0], trees...)
	for _, t := range trees {
		s.openContest(t)
	}
	for len(s.going) > 0 {
		if ctx != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		waiting := s.going[:0]
		for _, t := range s.going {
			if action, ok := s.nextCandidate(t); ok {
				s.descend(t, action)
				waiting = append(waiting, t)
			} else {
				s.conclude(t)
			}
		}
		s.going = waiting
		if err := s.absorb(); err != nil {
			return err
		}
	}
	return nil
}

// absorb has the queued leaves judged, and backs their values up.
func (s *Searcher) absorb() error {
	if s.rows > 0 {
		if err := s.evaluator.Run(); err != nil {
			return err
		}
	}
	for _, t := range s.going {
		s.settleGrowth(t)
		s.backUp(t)
	}
	s.evaluator.Reset()
	s.rows = 0
	return nil
}

func (s *Searcher) scratch(level int) env.State {
	for len(s.states) <= level {
		s.states = append(s.states, s.game.NewState())
	}
	return s.states[level]
}
