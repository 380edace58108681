package analysis

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
	"sync"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/seed"
)

const (
	// maxLeaves is about the most ways in which one action is followed. What is less likely than one of them is sampled.
	maxLeaves = 1024
	// determinizations is the number of states drawn where more than a simultaneous play is hidden.
	determinizations = 256
	// maxForcedSteps are played before the agent is asked, as a search gives little for a forced action.
	maxForcedSteps = 16

	noAction env.Action = -1
)

// lookahead estimates a seat's action values: the rewards on the way, and the
// agent's value at the next turn that shows what the action did.
type lookahead struct {
	*Analyzer
	seat int
	// roots are states that the seat cannot tell from the true one, which is never played on.
	roots []env.State
	// answers holds a func() (*env.Decision, error) for each digest of a seat and its observation.
	answers sync.Map
}

func (a *Analyzer) newLookahead(d *env.Decision) *lookahead {
	l := &lookahead{Analyzer: a, seat: d.Seat}
	if a.spec.Hidden != env.HiddenMore {
		l.roots = []env.State{d.State}
		return l
	}
	r := seed.Rand(a.config.Seed, 1)
	for range determinizations {
		l.roots = append(l.roots, d.Determinize(r))
	}
	return l
}

// walk is a place in the lookahead.
type walk struct {
	rand  *rand.Rand
	state env.State
	// visible is the state from before any face-down play.
	visible env.State
	// pending is the action being valued, until the seat's turn comes.
	pending env.Action
	leaves  float64
	steps   int
}

func (l *lookahead) value(ctx context.Context, action env.Action) (mean float64, err error) {
	n := float64(len(l.roots))
	for i, root := range l.roots {
		// All actions get the same random numbers, which makes their differences less noisy.
		value, err := l.expect(ctx, walk{rand: seed.Rand(l.config.Seed, 2+uint64(i)), state: root.Clone(), pending: action, leaves: maxLeaves / n})
		if err != nil {
			return 0, err
		}
		mean += value / n
	}
	return mean, nil
}

// expect returns the seat's rewards from w on.
func (l *lookahead) expect(ctx context.Context, w walk) (float64, error) {
	if !env.Concealed(w.state) {
		w.visible = w.state
	}
	switch turn := w.state.Turn(); {
	case turn == env.Nobody || w.steps > l.spec.MaxSteps:
		return 0, nil
	case turn == env.Chance:
		return l.average(ctx, w, w.state.Outcomes(nil))
	case turn == l.seat && w.pending != noAction:
		action := w.pending
		w.pending = noAction
		return l.play(ctx, w, action)
	}
	legal := w.state.Legal(nil)
	if len(legal) == 1 && w.steps < maxForcedSteps {
		return l.play(ctx, w, legal[0])
	}
	d, err := l.answer(ctx, w.state, w.visible)
	if err != nil {
		return 0, err
	}
	if w.pending == noAction && (d.Seat == l.seat || l.revealed(w.state)) {
		return l.valueOf(d, l.seat)
	}
	if len(d.Policy) != len(legal) {
		return l.play(ctx, w, d.Action)
	}
	policy := make([]env.Outcome, len(legal))
	for i, action := range legal {
		policy[i] = env.Outcome{Action: action, Probability: float64(d.Policy[i])}
	}
	return l.average(ctx, w, policy)
}

// revealed reports whether every seat has seen the actions so far.
func (l *lookahead) revealed(state env.State) bool {
	concealer, ok := state.(env.Concealer)
	return l.spec.Hidden == env.HiddenNothing || ok && !concealer.Concealed()
}

func (l *lookahead) play(ctx context.Context, w walk, action env.Action) (float64, error) {
	if w.state.Turn() != env.Chance {
		w.steps++
	}
	w.state = w.state.Clone()
	w.state.Apply(action)
	rewards := make([]float64, l.spec.Players)
	w.state.AddRewards(rewards)
	value, err := l.expect(ctx, w)
	return rewards[l.seat] + value, err
}

// average follows each outcome that is due a leaf or more, and a systematic sample of the rest.
func (l *lookahead) average(ctx context.Context, w walk, outcomes []env.Outcome) (float64, error) {
	leaves, due := w.leaves, w.rand.Float64()
	var sum, weight float64
	for _, o := range outcomes {
		w.leaves = leaves * o.Probability
		if w.leaves < 1 {
			due += w.leaves
			if due < 1 {
				continue
			}
			due, w.leaves = due-1, 1
		}
		value, err := l.play(ctx, w, o.Action)
		if err != nil {
			return 0, err
		}
		sum, weight = sum+w.leaves*value, weight+w.leaves
	}
	return sum / max(weight, 1), nil
}

// answer asks the agent once about each view.
func (l *lookahead) answer(ctx context.Context, state, visible env.State) (*env.Decision, error) {
	view := make([]byte, l.spec.ObservationSize())
	state.Observe(state.Turn(), view)
	digest := sha256.Sum256(append(view, byte(state.Turn())))
	answer, _ := l.answers.LoadOrStore(digest, sync.OnceValues(func() (*env.Decision, error) {
		d, err := l.ask(ctx, state, visible, seed.Rand(l.config.Seed, binary.LittleEndian.Uint64(digest[:])))
		if err != nil {
			return nil, err
		}
		return &env.Decision{Seat: d.Seat, Action: d.Action, Policy: d.Policy, Values: d.Values, Report: d.Report}, nil // without a search's tree
	}))
	return answer.(func() (*env.Decision, error))()
}
