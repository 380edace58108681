package search

import (
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
)

// method is how a game is searched.
type method int8

const (
	byTree     method = iota // nothing is hidden
	byMatrix                 // two seats, zero-sum, and only simultaneous plays are hidden: rounds.go
	bySampling               // the rest: sample.go
)

func methodOf(spec *env.Spec) method {
	switch {
	case spec.Hidden == env.HiddenNothing:
		return byTree
	case spec.Hidden == env.HiddenSimultaneous && spec.Players == 2 && spec.ZeroSum:
		return byMatrix
	}
	return bySampling
}

// checkAbilities refuses a game whose states lack what its kind of hidden information requires.
func checkAbilities(game env.Game) error {
	switch spec := game.Spec(); spec.Hidden {
	case env.HiddenNothing:
	case env.HiddenSimultaneous:
		if _, ok := game.NewState().(env.Concealer); !ok {
			return input.Errorf("search cannot play %s: its plays are simultaneous, and its states are no env.Concealer", spec.Name)
		}
	default:
		if _, ok := game.NewState().(env.Resampler); !ok {
			return input.Errorf("search cannot play %s: it hides information, and its states are no env.Resampler", spec.Name)
		}
	}
	return nil
}

// expandHiddenRoot starts with a new root, which is the turn of the tree's seat.
func (s *Searcher) expandHiddenRoot(t *Tree) error {
	if env.Concealed(t.state) {
		return input.Errorf("a play lies face down; give NewSeatTree the state from before it")
	}
	state := s.scratch(0)
	if s.method == bySampling {
		t.walk.open(t.Rand)
		state.CopyFrom(s.determinize(t, 0))
	} else {
		state.CopyFrom(t.state)
	}
	if !s.skipTo(state, t.seat) {
		return input.Errorf("seat %d has no turn in this round of %s", t.seat, s.spec.Name)
	}
	t.path, t.firstNew, t.leaf, t.waiting = t.path[:0], 0, 0, true
	if !t.shared {
		t.clear()
		t.addNode(t.seat, s.rewards[:s.players], 0)
	}
	t.nodes[0] = node{first: int32(len(t.edges)), pending: -1, turn: int8(t.seat)}
	s.expandDecision(t, 0, 0, maxLeaves, 0)
	return nil
}

// skipTo lays plays face down until seat is to act, and reports whether it then
// is. Any plays will do, since that seat cannot tell them apart.
func (s *Searcher) skipTo(state env.State, seat int) bool {
	for state.Turn() != seat {
		if state.Turn() < 0 {
			return false
		}
		s.legal = state.Legal(s.legal[:0])
		state.Apply(s.legal[0])
		if !env.Concealed(state) {
			return false
		}
	}
	return true
}

// queueValues is queue where no policy is wanted.
func (s *Searcher) queueValues(state env.State) int32 {
	if s.valuesIgnoreLegal {
		return s.queue(state, anyAction)
	}
	s.legal = state.Legal(s.legal[:0])
	return s.queue(state, s.legal)
}

var anyAction = []env.Action{0}
