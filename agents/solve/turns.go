package solve

import (
	"fmt"
	"slices"

	"github.com/gry/gry/agents/solve/internal/graph"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/seed"
)

// turns shows package graph a game that hides nothing. A move's label is its
// place among the legal actions.
type turns struct {
	*stepper
	walker graph.Walker
	// policy, if set, plays fixedSeat.
	policy    policy
	fixedSeat int
	// progress, if set, hears how many states have been expanded.
	progress func(states int)

	expanded  int
	lotteries []lottery
}

// lottery stands for all the actions that have the same one or two results, and
// differ only in their chances. Only the two extremes can be strictly best.
type lottery struct {
	low, high           [2]branch
	lowLabel, highLabel int
}

func (t *turns) solve() (*graph.Walker, error) {
	t.walker.Expand, t.walker.Spend = t.expand, t.spend
	err := t.walker.Solve(root)
	t.walker.Release()
	return &t.walker, err
}

func (t *turns) check() error {
	if t.progress != nil {
		t.progress(t.expanded)
	}
	if t.exploring {
		if err := t.budget.checkBranching(t.expanded, t.followed); err != nil {
			return err
		}
	}
	return t.budget.check()
}

func (t *turns) expand(id int32) (minimise bool, err error) {
	if id == root {
		branches, err := t.begin()
		t.walker.Move(0)
		addBranches(&t.walker, branches, 1)
		return false, err
	}
	const statesBetweenChecks = 256
	t.expanded++
	if t.expanded%statesBetweenChecks == 0 {
		if err := t.check(); err != nil {
			return false, err
		}
	}
	t.load(id)
	mover := t.state.Turn()
	switch {
	case len(t.legal) == 0:
		return false, t.budget.unsolvable("seat %d has a turn with no legal action", mover)
	case len(t.legal) == 1:
		return false, t.addMoves()
	case !opposed(t.space.game.Spec()):
		return false, noSingleValue(t.space.game, t.budget)
	case t.policy != nil && mover == t.fixedSeat:
		return false, t.addMixture(t.policy(id, mover))
	}
	return mover != t.seat, t.addMoves()
}

func addBranches(w *graph.Walker, branches []branch, weight float64) {
	for _, b := range branches {
		if p := weight * b.p; p > 0 {
			w.Branch(b.to, p, b.reward)
		}
	}
}

func (t *turns) addMoves() error {
	const fewActions = 4
	t.lotteries = t.lotteries[:0]
	for label, action := range t.legal {
		branches, err := t.play(t.state, action)
		if err != nil {
			return err
		}
		if len(t.legal) <= fewActions || !t.merge(label, branches) {
			t.walker.Move(label)
			addBranches(&t.walker, branches, 1)
		}
	}
	for _, lottery := range t.lotteries {
		t.walker.Move(lottery.lowLabel)
		addBranches(&t.walker, lottery.low[:], 1)
		if lottery.highLabel != lottery.lowLabel {
			t.walker.Move(lottery.highLabel)
			addBranches(&t.walker, lottery.high[:], 1)
		}
	}
	return nil
}

// merge reports whether it could take the action into lotteries.
func (t *turns) merge(label int, branches []branch) bool {
	const maxLotteries = 16
	var pair [2]branch
	if copy(pair[:], branches) < len(branches) {
		return false
	}
	same := func(a, b branch) bool { return a.to == b.to && a.reward == b.reward }
	for i := range t.lotteries {
		if known := &t.lotteries[i]; same(known.low[0], pair[0]) && same(known.low[1], pair[1]) {
			if pair[0].p < known.low[0].p {
				known.low, known.lowLabel = pair, label
			} else if pair[0].p > known.high[0].p {
				known.high, known.highLabel = pair, label
			}
			return true
		}
	}
	if len(t.lotteries) == maxLotteries {
		return false
	}
	t.lotteries = append(t.lotteries, lottery{pair, pair, label, label})
	return true
}

func (t *turns) addMixture(probabilities []float32) error {
	t.walker.Move(0)
	sum := total(probabilities)
	for i, p := range probabilities {
		if p > 0 {
			branches, err := t.play(t.state, t.legal[i])
			if err != nil {
				return err
			}
			addBranches(&t.walker, branches, float64(p)/sum)
		}
	}
	return nil
}

// solveTurns explores the game once for each seat whose values the others' do not give.
func (s *Solution) solveTurns(b *budget) error {
	spec := s.space.game.Spec()
	passes := spec.Players
	if spec.ZeroSum && passes > 1 {
		passes--
	}
	for seat := range passes {
		t := &turns{stepper: newStepper(s.space, b, seat)}
		t.exploring = seat == 0
		if b.Progress != nil {
			t.progress = func(states int) {
				b.report((float64(seat)+b.share(states))/float64(passes), fmt.Sprintf("solving: %d states", s.space.count))
			}
		}
		walker, err := t.solve()
		if err != nil {
			return b.explain(err)
		}
		s.seats = append(s.seats, func(id int32) float64 { return walker.Result(id).Value })
		s.Accuracy += float64(walker.Result(root).Error)
		s.choices = walker
	}
	return nil
}

// checkObservations plays at random, and refuses a game in which states that
// look alike prove to have different futures, as under a rule about repetition.
func checkObservations(space *space, b *budget) error {
	const steps = 5000
	lookUp := &budget{name: b.name, unlimited: true}
	live, kept := newStepper(space, lookUp, 0), newStepper(space, lookUp, 0)
	refusal := b.unsolvable("its observations leave out something that the future depends on, such as a count of repetitions")
	e, random := env.New(space.game), seed.Rand(0, 0)
	for step := range steps {
		if err := b.ctx.Err(); err != nil {
			return err
		}
		if e.Done() {
			e.Reset(uint64(step))
			continue
		}
		action := e.Legal()[random.IntN(len(e.Legal()))]
		if !env.Concealed(e.State()) {
			id, err := live.number(e.State())
			if err != nil {
				return refusal
			}
			kept.load(id)
			if !slices.Equal(kept.legal, e.Legal()) {
				return refusal
			}
			// A play that stays face down gives no branches on either side.
			have, _ := live.play(e.State(), action)
			want, _ := kept.play(kept.state, action)
			if !slices.Equal(have, want) {
				return refusal
			}
		}
		if _, err := e.Step(action); err != nil {
			return err
		}
	}
	return nil
}
