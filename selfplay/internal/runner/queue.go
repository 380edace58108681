package runner

import (
	"context"
	"time"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/threads"
)

const (
	// patience is about the longest that one call of an agent should take, so
	// that a cancellation is noticed.
	patience = 50 * time.Millisecond
	// A call is quick if it takes less than instant for each decision, and one more.
	instant = 500 * time.Nanosecond
	// One call that is not quick outweighs slowWeight that are, because a coarse
	// clock misses most. It takes several, because any call may be preempted.
	slowWeight = 16
	costlyFrom = 4 * slowWeight
)

// queue holds the games that wait for one agent, and what is known of its speed.
// That changes how games are batched, and never how they go.
type queue struct {
	agent     env.Agent
	tables    []*table
	serving   []*table
	decisions []*env.Decision
	limit     int // of a batch
	slowness  int
	effort    Effort
}

// Effort is what an agent's answers have cost.
type Effort struct {
	Steps int
	Time  time.Duration
}

// TakeEffort returns an agent's effort since it was last taken.
func (r *Runner) TakeEffort(agent int) (effort Effort) {
	effort, r.queues[agent].effort = r.queues[agent].effort, Effort{}
	return effort
}

func (q *queue) costly() bool { return q.slowness >= costlyFrom }

// ask leaves the agent's answers in q.decisions.
func (q *queue) ask(ctx context.Context, batch []*table) error {
	q.decisions = q.decisions[:0]
	for _, t := range batch {
		d := t.env.Decision()
		d.Context = ctx
		q.decisions = append(q.decisions, d)
	}
	began := time.Now()
	err := threads.Catch(func() error { return q.agent.Act(q.decisions) })
	q.observe(len(batch), time.Since(began))
	return err
}

func (q *queue) observe(decisions int, took time.Duration) {
	q.effort.Steps += decisions
	q.effort.Time += took
	if took > patience {
		q.limit = max(1, decisions/2)
	} else if took < patience/2 && decisions == q.limit {
		q.limit = min(2*q.limit, wide)
	}
	if took < instant*time.Duration(decisions+1) {
		q.slowness = max(q.slowness-1, 0)
	} else {
		q.slowness = min(q.slowness+slowWeight, 2*costlyFrom)
	}
}
