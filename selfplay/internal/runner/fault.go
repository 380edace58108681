package runner

import (
	"context"
	"fmt"
	"strconv"

	"github.com/gry/gry/internal/threads"
)

// Fault is an agent's error, panic or illegal action.
type Fault struct {
	// Agent is an index into the runner's agents, and Name is from Runner.Names, if set.
	Agent int
	Name  string
	Seat  int
	// Episode counts from Runner.First.
	Episode int
	// Others is the number of other games in a failed batch, if no decision of
	// it fails alone. Seat and Episode are then those of its first.
	Others int
	Err    error
}

func (f *Fault) Error() string {
	name, others := strconv.Itoa(f.Agent), ""
	if f.Name != "" {
		name = strconv.Quote(f.Name)
	}
	if f.Others > 0 {
		others = fmt.Sprintf(", or in one of the %d games batched with it", f.Others)
	}
	return fmt.Sprintf("agent %s in seat %d of episode %d%s: %v", name, f.Seat, f.Episode, others, f.Err)
}

func (f *Fault) Unwrap() error { return f.Err }

func (r *Runner) fault(agent int, t *table, err error) *Fault {
	f := &Fault{Agent: agent, Seat: t.env.Seat(), Episode: r.First + t.match, Err: err}
	if agent < len(r.Names) {
		f.Name = r.Names[agent]
	}
	return f
}

// blame finds the game at fault in a failed batch, by asking about each alone.
func (r *Runner) blame(ctx context.Context, agent int, batch []*table, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if len(batch) > 1 {
		for i, t := range batch {
			if alone := r.queues[agent].ask(ctx, batch[i:i+1]); alone != nil && sameCause(alone, err) {
				return r.fault(agent, t, err)
			}
		}
	}
	f := r.fault(agent, batch[0], err)
	f.Others = len(batch) - 1
	return f
}

// sameCause compares messages without the stacks of panics, which differ by caller.
func sameCause(a, b error) bool {
	first, _ := threads.SplitStack(a)
	second, _ := threads.SplitStack(b)
	return first == second
}
