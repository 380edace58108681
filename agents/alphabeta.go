package agents

import (
	"context"
	"slices"
	"sync"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
)

// Searchable is a state of a two-seat game that AlphaBeta can search. A whole
// move may take several actions.
type Searchable interface {
	env.State
	// Estimate judges the position for seat, well within ±1,000,000.
	Estimate(seat int) int
	// MidMove reports whether a whole move is under way.
	MidMove() bool
	// Captures reports whether a legal action starts an exchange, which the
	// quiescence search resolves before it trusts Estimate.
	Captures(a env.Action) bool
	// Hash identifies the position, with the move under way.
	Hash() uint64
}

// MaxDepth is the deepest that AlphaBeta searches.
const MaxDepth = 20

// AlphaBeta returns an agent that looks depth whole moves ahead, resolves
// pending captures by quiescence search, and picks at random among equally good actions.
func AlphaBeta(game env.Game, depth int) (env.Agent, error) {
	spec := game.Spec()
	if _, ok := game.NewState().(Searchable); !ok || spec.Players != 2 || spec.Hidden != env.HiddenNothing {
		return nil, input.Errorf("alphabeta cannot play %s: it needs a two-seat board game such as draughts", spec.Name)
	}
	if depth < 1 || depth > MaxDepth {
		return nil, input.Errorf("alphabeta needs a depth from 1 to %d, not %d", MaxDepth, depth)
	}
	agent := &alphaBeta{depth: depth}
	agent.searches.New = func() any { return &alphaBetaSearch{game: game, visited: map[visit]struct{}{}} }
	return agent, nil
}

type alphaBeta struct {
	depth    int
	searches sync.Pool
}

func (a *alphaBeta) Act(batch []*env.Decision) error {
	s := a.searches.Get().(*alphaBetaSearch)
	defer a.searches.Put(s)
	for _, d := range batch {
		best := d.Legal
		if len(best) > 1 {
			best = s.bestActions(d, a.depth)
			if s.abandoned != nil {
				return s.abandoned
			}
		}
		d.Action = anyOf(d, best)
		for _, action := range d.Legal {
			var p float32
			if slices.Contains(best, action) {
				p = 1 / float32(len(best))
			}
			d.Policy = append(d.Policy, p)
		}
	}
	return nil
}

const (
	win      = 1 << 24
	infinity = 1 << 25
	// quiescenceBudget bounds the states searched past one leaf. Ordinary exchanges
	// take tens; house rules with optional captures can take millions.
	quiescenceBudget = 5000
	// Paths of one move can meet again only from this many actions on.
	shortestTransposition = 2
)

// alphaBetaSearch is the scratch of one alpha-beta search. Values are the root seat's.
type alphaBetaSearch struct {
	game    env.Game
	seat    int
	frames  []*frame
	best    []env.Action
	rewards [2]float64
	budget  int
	moves   int // whole moves begun, which numbers them for visited
	visited map[visit]struct{}

	ctx       context.Context
	abandoned error
}

type frame struct {
	state   Searchable
	actions []env.Action
	killer  env.Action // the last best action at this ply, which is tried first
}

// visit is a state in the middle of one whole move.
type visit struct {
	move int
	hash uint64
}

// place says where in the search a state stands.
type place struct {
	ply   int // actions from the root
	depth int // whole moves left; below zero, captures only
	move  int // the number of the whole move under way
	taken int // its actions so far
}

func (s *alphaBetaSearch) frame(ply int) *frame {
	for len(s.frames) <= ply {
		s.frames = append(s.frames, &frame{state: s.game.NewState().(Searchable), killer: -1})
	}
	return s.frames[ply]
}

func (s *alphaBetaSearch) bestActions(d *env.Decision, depth int) []env.Action {
	s.seat, s.best, s.ctx, s.abandoned = d.Seat, s.best[:0], d.Context, nil
	for _, f := range s.frames {
		f.killer = -1
	}
	s.frame(0).state.CopyFrom(d.State)
	bestValue := -infinity
	for _, action := range d.Legal {
		clear(s.visited)
		s.moves++
		// The window opens just below the best so far, so that ties are exact.
		value := s.valueAfter(action, place{depth: depth, move: s.moves}, bestValue-1, infinity)
		if value > bestValue {
			bestValue, s.best = value, s.best[:0]
		}
		if value == bestValue {
			s.best = append(s.best, action)
		}
	}
	return s.best
}

func (s *alphaBetaSearch) valueAfter(action env.Action, at place, alpha, beta int) int {
	parent, child := s.frames[at.ply].state, s.frame(at.ply+1).state
	child.CopyFrom(parent)
	child.Apply(action)
	at.ply++
	at.taken++
	if !child.MidMove() {
		s.moves++
		at.depth, at.move, at.taken = at.depth-1, s.moves, 0
		if at.depth == 0 {
			s.budget = quiescenceBudget
		}
	} else if at.taken >= shortestTransposition && child.Turn() == parent.Turn() {
		key := visit{at.move, child.Hash()}
		if _, seen := s.visited[key]; seen {
			return s.worstFor(child.Turn()) // another path of this move has counted it
		}
		s.visited[key] = struct{}{}
	}
	return s.value(at, alpha, beta)
}

func (s *alphaBetaSearch) worstFor(seat int) int {
	if seat == s.seat {
		return -infinity
	}
	return infinity
}

func (s *alphaBetaSearch) value(at place, alpha, beta int) int {
	f := s.frames[at.ply]
	turn := f.state.Turn()
	if turn < 0 {
		return s.finalValue(f.state, at.ply)
	}
	if at.depth > 1 && s.ctx != nil {
		s.abandoned = s.ctx.Err()
		if s.abandoned != nil {
			return 0
		}
	}
	f.actions = f.state.Legal(f.actions[:0])
	best := s.worstFor(turn)
	if at.depth <= 0 {
		s.budget--
		if s.budget < 0 {
			return f.state.Estimate(s.seat)
		}
		if !f.state.MidMove() && f.keepCaptures() {
			best = f.state.Estimate(s.seat)
		}
	}
	if i := slices.Index(f.actions, f.killer); i > 0 {
		f.actions[0], f.actions[i] = f.actions[i], f.actions[0]
	}
	for _, action := range f.actions {
		if turn == s.seat {
			alpha = max(alpha, best)
		} else {
			beta = min(beta, best)
		}
		if alpha >= beta {
			break
		}
		value := s.valueAfter(action, at, alpha, beta)
		if turn == s.seat && value > best || turn != s.seat && value < best {
			best, f.killer = value, action
		}
	}
	return best
}

// keepCaptures drops the quiet actions, and reports whether there were any.
func (f *frame) keepCaptures() bool {
	all := len(f.actions)
	f.actions = slices.DeleteFunc(f.actions, func(a env.Action) bool { return !f.state.Captures(a) })
	return len(f.actions) < all
}

// finalValue prefers a quick win and a slow loss.
func (s *alphaBetaSearch) finalValue(state Searchable, ply int) int {
	if interrupter, ok := state.(env.Interrupter); state.Turn() == env.Chance || ok && interrupter.Interruption() != "" {
		return state.Estimate(s.seat)
	}
	s.rewards = [2]float64{}
	state.AddRewards(s.rewards[:])
	switch reward := s.rewards[s.seat]; {
	case reward > 0:
		return win - ply
	case reward < 0:
		return ply - win
	}
	return 0
}
