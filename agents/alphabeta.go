package agents

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
)

// Searchable is a state of a two-seat game that AlphaBeta can search. A whole
// move may take several actions.
type Searchable interface {
	env.State
	// Estimate judges the position for seat, in hundredths of a man and well within ±1,000,000.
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
	return AlphaBetaWithin(game, env.Limits{Depth: depth})
}

// AlphaBetaWithin is [AlphaBeta] with any limits, of which Depth must be set.
// Under the others it searches by iterative deepening, and always finishes depth 1.
func AlphaBetaWithin(game env.Game, limits env.Limits) (env.Agent, error) {
	spec := game.Spec()
	if _, ok := game.NewState().(Searchable); !ok || spec.Players != 2 || spec.Hidden != env.HiddenNothing {
		return nil, input.Errorf("alphabeta cannot play %s: it needs a two-seat board game such as draughts", spec.Name)
	}
	if limits.Depth < 1 || limits.Depth > MaxDepth {
		return nil, input.Errorf("alphabeta needs a depth from 1 to %d, not %d", MaxDepth, limits.Depth)
	}
	if limits.Time < 0 || limits.Nodes < 0 {
		return nil, input.Errorf("alphabeta's limits cannot be negative")
	}
	agent := &alphaBeta{limits: limits}
	agent.searches.New = func() any { return &alphaBetaSearch{game: game, visited: map[visit]struct{}{}} }
	return agent, nil
}

type alphaBeta struct {
	limits   env.Limits
	searches sync.Pool
}

func (a *alphaBeta) Act(batch []*env.Decision) error {
	return actByWholeMoves(batch, a.limits.Time, a.search)
}

func (a *alphaBeta) search(batch []*env.Decision) error {
	s := a.searches.Get().(*alphaBetaSearch)
	defer a.searches.Put(s)
	for _, d := range batch {
		if len(d.Legal) == 1 {
			d.Action, d.Policy = d.Legal[0], append(d.Policy, 1)
			continue
		}
		limits := d.Limits.Or(a.limits)
		limits.Depth = min(max(limits.Depth, 1), MaxDepth)
		if err := s.decide(d, limits); err != nil {
			return err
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
	rewards [2]float64
	budget  int
	moves   int // whole moves begun, which numbers them for visited
	visited map[visit]struct{}

	order      []env.Action // the root's actions, as they are searched
	best, next rootResult   // of the last iteration, and of the one under way

	ctx    context.Context
	limits env.Limits
	began  time.Time
	nodes  int
	halted bool // values mean nothing from then on
}

type frame struct {
	state   Searchable
	actions []env.Action
	killer  env.Action   // the last best action at this ply, which is tried first
	line    []env.Action // the principal variation from here, without the quiescence search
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
	f.line = f.line[:0]
	s.countNode()
	turn := f.state.Turn()
	if turn < 0 {
		return s.finalValue(f.state, at.ply)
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
		if alpha >= beta || s.halted {
			break
		}
		value := s.valueAfter(action, at, alpha, beta)
		if turn == s.seat && value > best || turn != s.seat && value < best {
			best, f.killer = value, action
			if at.depth > 0 {
				f.line = append(append(f.line[:0], action), s.frames[at.ply+1].line...)
			}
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
