package agents

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gry/gry/env"
)

// pollInterval is the nodes between two looks at the clock: some tens of microseconds.
const pollInterval = 256

// rootResult is the outcome of one iteration: the equally best actions, in the
// order searched, each with its principal variation.
type rootResult struct {
	value, depth int
	actions      []env.Action
	lines        [][]env.Action
}

func (r *rootResult) add(action env.Action, rest []env.Action) {
	n := len(r.actions)
	if n == len(r.lines) {
		r.lines = append(r.lines, nil)
	}
	r.actions, r.lines[n] = append(r.actions, action), append(append(r.lines[n][:0], action), rest...)
}

// decide answers a decision that has several legal actions.
func (s *alphaBetaSearch) decide(d *env.Decision, limits env.Limits) error {
	s.seat, s.ctx, s.limits = d.Seat, cmp.Or(d.Context, context.Background()), limits
	s.nodes, s.halted, s.best.depth = 0, false, 0
	for _, f := range s.frames {
		f.killer = -1
	}
	s.frame(0).state.CopyFrom(d.State)
	s.order = append(s.order[:0], d.Legal...)
	if limits == (env.Limits{Depth: limits.Depth}) {
		s.iterate(limits.Depth)
	} else {
		s.deepen()
	}
	if s.halted && s.ctx.Err() != nil {
		return s.ctx.Err()
	}
	// The draw among ties must not depend on the order of the search.
	s.order = slices.DeleteFunc(append(s.order[:0], d.Legal...), func(a env.Action) bool { return !slices.Contains(s.best.actions, a) })
	d.Action = anyOf(d, s.order)
	appendUniform(d, s.order)
	line := append(d.Report.Line[:0], s.best.lines[slices.Index(s.best.actions, d.Action)]...)
	d.Report = env.Report{Score: scoreOf(s.best.value), Scored: true, Line: line, Depth: s.best.depth, Nodes: s.nodes}
	return nil
}

// deepen is iterative deepening. It ends early at a win or loss that no deeper search can change.
func (s *alphaBetaSearch) deepen() {
	s.began = time.Now()
	for depth := 1; depth <= s.limits.Depth; depth++ {
		s.iterate(depth)
		if s.halted || max(s.best.value, -s.best.value) >= win-depth {
			return
		}
		for _, action := range slices.Backward(s.best.actions) {
			at := slices.Index(s.order, action)
			s.order = slices.Insert(slices.Delete(s.order, at, at+1), 0, action)
		}
	}
}

// iterate searches the root to a depth. If it is halted, it counts only where
// an action has beaten the first, which was the best of the last iteration.
func (s *alphaBetaSearch) iterate(depth int) {
	r := &s.next
	r.value, r.depth, r.actions = -infinity, depth, r.actions[:0]
	for _, action := range s.order {
		clear(s.visited)
		s.moves++
		// The window opens just below the best so far, so that ties are exact.
		value := s.valueAfter(action, place{depth: depth, move: s.moves}, r.value-1, infinity)
		if s.halted {
			r.depth--
			break
		}
		if value > r.value {
			r.value, r.actions = value, r.actions[:0]
		}
		if value == r.value {
			r.add(action, s.frames[1].line)
		}
	}
	if !s.halted || len(r.actions) > 0 && r.actions[0] != s.order[0] {
		s.best, s.next = s.next, s.best
	}
}

// countNode halts the search at a limit. Only the context halts the first iteration.
func (s *alphaBetaSearch) countNode() {
	s.nodes++
	answerable := s.best.depth > 0
	if answerable && s.limits.Nodes > 0 && s.nodes >= s.limits.Nodes {
		s.halted = true
	} else if s.nodes%pollInterval == 0 {
		s.halted = s.ctx.Err() != nil || answerable && (s.limits.Stopped() || s.limits.Time > 0 && time.Since(s.began) >= s.limits.Time)
	}
}

// scoreOf turns a value, in hundredths of a man, into an env.Report's score.
func scoreOf(value int) float64 {
	// Hub programs take any score above 90 men for a proven win.
	const maxEstimate, proven = 8999, 100 * env.WinScore
	switch {
	case value > win/2:
		value += proven - win
	case value < -win/2:
		value -= proven - win
	default:
		value = min(max(value, -maxEstimate), maxEstimate)
	}
	return float64(value) / 100
}
