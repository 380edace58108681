package solve

import (
	"github.com/gry/gry/agents/solve/internal/graph"
	"github.com/gry/gry/env"
)

const (
	// Chance that repeats itself, as in rolling again, is followed this deep
	// and then until what is left is negligible.
	surelyFollowed = 32
	negligible     = 1e-18
	// One action may lead through this many chance outcomes: in a row, and in all.
	deepestChance = 5000
	widestChance  = 1 << 20
)

// branch is one way in which an action turns out, up to the next state.
type branch struct {
	to        int32 // a state's number, or graph.End
	p, reward float64
}

// stepper plays actions through all their chance outcomes. Each goroutine has its own.
type stepper struct {
	meter
	space *space
	// seat is whose rewards the branches hold.
	seat int
	// exploring lets it add states to the space.
	exploring bool

	state    env.State // the one last loaded
	legal    []env.Action
	branches []branch
	levels   []level
	rewards  []float64
	views    []byte
	followed int // branches, in all
}

// level is the working space for one depth of chance.
type level struct {
	state    env.State
	outcomes []env.Outcome
}

func newStepper(space *space, budget *budget, seat int) *stepper {
	game := space.game
	return &stepper{space: space, meter: meter{budget: budget}, seat: seat, state: game.NewState(), rewards: make([]float64, game.Spec().Players)}
}

// load sets state and legal.
func (s *stepper) load(id int32) {
	s.space.load(id, s.state)
	s.legal = s.state.Legal(s.legal[:0])
}

// begin returns how the game starts. Like the result of play, it is valid until the next call.
func (s *stepper) begin() ([]branch, error) {
	s.branches = s.branches[:0]
	err := s.follow(s.space.game.NewState(), 0, 1, 0)
	return s.branches, err
}

// play returns the ways in which action turns out.
func (s *stepper) play(from env.State, action env.Action) ([]branch, error) {
	s.branches = s.branches[:0]
	state := s.level(0).state
	state.CopyFrom(from)
	state.Apply(action)
	err := s.follow(state, 0, 1, 0)
	s.followed += len(s.branches)
	return s.branches, err
}

func (s *stepper) level(depth int) *level {
	for depth >= len(s.levels) {
		s.levels = append(s.levels, level{state: s.space.game.NewState()})
	}
	return &s.levels[depth]
}

// earned returns the reward of the last Apply.
func (s *stepper) earned(state env.State) float64 {
	s.rewards[s.seat] = 0
	state.AddRewards(s.rewards)
	return s.rewards[s.seat]
}

// follow may change state.
func (s *stepper) follow(state env.State, depth int, p, reward float64) error {
	if err := s.spend(transitionWork); err != nil {
		return err
	}
	reward += s.earned(state)
	switch state.Turn() {
	case env.Chance:
		return s.followChance(state, depth, p, reward)
	case env.Nobody:
		if stopped, ok := state.(env.Interrupter); ok && stopped.Interruption() != "" {
			return s.budget.unsolvable("play can stop with no result (%s)", stopped.Interruption())
		}
		s.branches = append(s.branches, branch{graph.End, p, reward})
		return nil
	}
	id, err := s.number(state)
	s.branches = append(s.branches, branch{id, p, reward})
	return err
}

func (s *stepper) followChance(state env.State, depth int, p, reward float64) error {
	if depth > deepestChance || len(s.branches) > widestChance {
		return s.budget.tooLarge("chance has too many outcomes between two turns")
	}
	if depth > surelyFollowed && p < negligible {
		return nil
	}
	level := s.level(depth + 1)
	level.outcomes = state.Outcomes(level.outcomes[:0])
	outcomes, spare := level.outcomes, level.state
	for i, outcome := range outcomes {
		next := state
		if i < len(outcomes)-1 {
			next = spare
			next.CopyFrom(state)
		}
		next.Apply(outcome.Action)
		if err := s.follow(next, depth+1, p*outcome.Probability, reward); err != nil {
			return err
		}
	}
	return nil
}

func (s *stepper) number(state env.State) (int32, error) {
	if s.space.game.Spec().Hidden != env.HiddenNothing && env.Concealed(state) {
		return 0, s.budget.unsolvable("a play stays face down for longer than the other seat's one response")
	}
	key := s.space.key(state, &s.views)
	if !s.space.keyed {
		s.pending += hashWork + len(s.views)
	}
	if id := s.space.find(key); id != 0 {
		return id, nil
	}
	if !s.exploring {
		return 0, s.budget.unsolvable("this state is not among those that its start leads to")
	}
	if int(s.space.count) >= s.budget.MaxStates {
		return 0, s.budget.tooLarge("it has more than %d states", s.budget.MaxStates)
	}
	return s.space.add(key, state), nil
}
