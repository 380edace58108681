package solve

import (
	"context"
	"math"
	"time"

	"github.com/gry/gry/agents/solve/internal/graph"
	"github.com/gry/gry/env"
)

// Options limit and report the work of [Solve]. The zero value is ready to use.
type Options struct {
	// MaxStates and MaxTime, if above 0, refuse a game past them with
	// ErrTooLarge. An env.Sizer is refused at once, on its own estimate.
	MaxStates int
	MaxTime   time.Duration
	// MaxWork, if above 0, refuses a game that takes more operations than this.
	// They count transitions, bytes observed and terms summed, and a billion take
	// about a second. Unlike MaxTime, it gives the same answer on any number of
	// threads and under any load; to keep it so, GOMEMLIMIT is then ignored.
	MaxWork int64
	// Progress, if set, often hears the share done and a short note, also
	// during Exploitability. It is never called twice at once by one of them.
	Progress func(done float64, note string)
}

// Solution is a solved game. It is safe for concurrent use.
type Solution struct {
	// Value holds each seat's expected return under best play.
	Value []float64
	// Accuracy bounds the error of each Value.
	Accuracy float64
	// States counts the turns that can arise, with no play face down.
	States int

	space   *space
	options Options
	// seats gives the value of a state to each seat; in a zero-sum game, to all but the last.
	seats   []func(id int32) float64
	choices *graph.Walker // if nothing is hidden
	rounds  *rounds       // if plays are simultaneous
}

// Solve solves game. Its error wraps ErrTooLarge or ErrUnsolvable and says why,
// or is that of ctx.
func Solve(ctx context.Context, game env.Game, options Options) (*Solution, error) {
	b := newBudget(ctx, game, options)
	if err := admit(game, b); err != nil {
		return nil, err
	}
	s := &Solution{space: newSpace(game), options: options}
	solve := s.solveTurns
	if game.Spec().Hidden == env.HiddenSimultaneous {
		solve = s.solveRounds
	}
	if err := solve(b); err != nil {
		return nil, err
	}
	if !s.space.keyed {
		if err := checkObservations(s.space, b); err != nil {
			return nil, err
		}
	}
	s.States = int(s.space.count)
	for seat := range game.Spec().Players {
		s.Value = append(s.Value, s.value(root, seat))
	}
	return s, nil
}

// admit refuses what can be refused from the game's declared facts.
func admit(game env.Game, b *budget) error {
	spec := game.Spec()
	decides := spec.Hidden == env.HiddenSimultaneous
	if lottery, ok := game.(env.Lottery); ok {
		pure, _ := lottery.PureChance()
		decides = decides || !pure
	}
	switch {
	case spec.Hidden == env.HiddenMore:
		return b.unsolvable("it hides more than a simultaneous play%s", aside(b.advice))
	case decides && !opposed(spec):
		return noSingleValue(game, b)
	case math.IsInf(b.estimate, 1):
		return b.tooLarge("its states are too many to number")
	case b.estimate > float64(b.MaxStates):
		return b.tooLarge("it has up to %.3g states, and the limit is %.3g", b.estimate, float64(b.MaxStates))
	case b.estimate == 0 && surelyExceeds(b.ctx, game, b.MaxStates):
		return b.tooLarge("it has more than %d states", b.MaxStates)
	}
	return b.check()
}

// opposed reports whether best play has one value even if there are decisions.
func opposed(spec *env.Spec) bool { return spec.Players == 1 || spec.Players == 2 && spec.ZeroSum }

func noSingleValue(game env.Game, b *budget) error {
	if players := game.Spec().Players; players > 2 {
		return b.unsolvable("with %d seats that make decisions it has no single value; try players=2, or options that leave only chance (in Król, throw=odds and finish=first)", players)
	}
	return b.unsolvable("its seats make decisions and its returns do not sum to zero, so it has no single value")
}

func aside(advice string) string {
	if advice == "" {
		return ""
	}
	return "; " + advice
}

func (s *Solution) value(id int32, seat int) float64 {
	if seat < len(s.seats) {
		return s.seats[seat](id)
	}
	rest := 0.0
	for _, other := range s.seats {
		rest -= other(id)
	}
	return rest
}

// reader returns a stepper that only looks states up.
func (s *Solution) reader(seat int) *stepper {
	return newStepper(s.space, &budget{name: s.space.game.Spec().Name, unlimited: true}, seat)
}

// ActionValues returns, for each legal action in order, what the seat to act
// can expect from taking it with best play after. In a simultaneous play it is
// the value against the other seat's optimal mix. state must be a seat's turn
// with no play face down, and one that the game's start leads to.
func (s *Solution) ActionValues(state env.State) ([]float64, error) {
	return s.actionValues(state, state.Turn())
}

// DecisionValues is ActionValues for a decision, which may be the second of a simultaneous play.
func (s *Solution) DecisionValues(d *env.Decision) ([]float64, error) {
	return s.actionValues(d.State, d.Seat)
}

func (s *Solution) actionValues(state env.State, seat int) ([]float64, error) {
	reader := s.reader(max(seat, 0))
	if seat < 0 || state == nil {
		return nil, reader.budget.unsolvable("no seat is to act in this state")
	}
	id, err := reader.number(state)
	if err != nil {
		return nil, err
	}
	if s.rounds != nil {
		return s.rounds.actionValues(id, seat), nil
	}
	var values []float64
	for _, action := range state.Legal(nil) {
		branches, err := reader.play(state, action)
		if err != nil {
			return nil, err
		}
		values = append(values, expectation(branches, func(id int32) float64 { return s.value(id, seat) }))
	}
	return values, nil
}

func expectation(branches []branch, value func(id int32) float64) float64 {
	sum := 0.0
	for _, b := range branches {
		sum += b.p * b.reward
		if b.to != graph.End {
			sum += b.p * value(b.to)
		}
	}
	return sum
}
