package solve

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/gry/gry/agents/solve/internal/graph"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
)

// Why a game is refused. The errors of [Solve] wrap one of them.
var (
	ErrTooLarge   = errors.New("too large to solve")
	ErrUnsolvable = errors.New("cannot be solved")
)

const (
	mostKeyedStates  = 100_000_000
	mostClonedStates = 200_000
	// mostBranches is a few minutes' work.
	mostBranches = 2e9
	mostMemory   = 3 << 30
)

// budget refuses work that is past its limits, and reports on work that is not.
type budget struct {
	Options
	ctx      context.Context
	name     string
	estimate float64 // of the states; 0 if unknown
	advice   string
	start    time.Time
	heap     int64 // at the start
}

func newBudget(ctx context.Context, game env.Game, options Options) *budget {
	b := &budget{Options: options, ctx: ctx, name: game.Spec().Name, start: time.Now(), heap: heapSize()}
	most := mostClonedStates
	if _, ok := game.NewState().(env.Keyer); ok {
		most = mostKeyedStates
	}
	if b.MaxStates <= 0 || b.MaxStates > most {
		b.MaxStates = most
	}
	if sizer, ok := game.(env.Sizer); ok {
		b.estimate, b.advice = sizer.Size()
	}
	return b
}

func (b *budget) tooLarge(format string, args ...any) error {
	advice := b.advice
	if advice == "" {
		advice = "try a start with a few pieces, and no rule that counts moves (in draughts, fen=… with repetition=0,quiet_limit=0,endgame=none)"
	}
	return input.Errorf("%s is %w: %w; %s", b.name, ErrTooLarge, input.Errorf(format, args...), advice)
}

func (b *budget) unsolvable(format string, args ...any) error {
	return input.Errorf("%s %w: %w", b.name, ErrUnsolvable, input.Errorf(format, args...))
}

// explain turns an error of package graph into a refusal.
func (b *budget) explain(err error) error {
	switch {
	case errors.Is(err, graph.ErrTangled):
		return b.tooLarge("%w", err)
	case errors.Is(err, graph.ErrEndless), errors.Is(err, graph.ErrUnsettled):
		return b.unsolvable("%w", err)
	}
	return err
}

// check is safe for concurrent use.
func (b *budget) check() error {
	if err := b.ctx.Err(); err != nil {
		return err
	}
	if b.MaxTime > 0 && time.Since(b.start) > b.MaxTime {
		return b.tooLarge("it takes more than %v", b.MaxTime)
	}
	// A quarter of GOMEMLIMIT is kept back for the growth between two checks.
	if most := min(mostMemory, debug.SetMemoryLimit(-1)/4*3); heapSize()-b.heap > most {
		if runtime.GC(); heapSize()-b.heap > most/10*9 {
			return b.tooLarge("it needs more than %d MiB", most>>20)
		}
	}
	return nil
}

// checkPace refuses a game whose first states show that all of them would take too long.
func (b *budget) checkPace(states, branches int) error {
	const sample = 2000
	if each := float64(branches) / float64(states); states >= sample && each*b.estimate > mostBranches {
		return b.tooLarge("it has up to %.3g states, with about %.0f ways on from each", b.estimate, each)
	}
	return nil
}

func (b *budget) report(done float64, note string) {
	if b.Progress != nil {
		b.Progress(min(done, 1), note)
	}
}

// share returns how much of the game so many states are, as far as is known.
func (b *budget) share(states int) float64 {
	if b.estimate > 0 {
		return min(1, float64(states)/b.estimate)
	}
	return float64(states) / float64(b.MaxStates)
}

func heapSize() int64 {
	sample := [1]metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample[:])
	return int64(sample[0].Value.Uint64())
}
