package catalog

import (
	"slices"
	"time"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
)

// searchLimits are the options whose defaults yield to a decision's time.
var searchLimits = []string{"depth", "sims", "nodes", "time"}

// applyTimed leaves the default limits out of the ID, so that an agent that is
// built from it has them lifted too.
func (r *request) applyTimed(kind string) error {
	if !r.Timed {
		return nil
	}
	if r.moveTime > 0 && r.named.Has("time") {
		return input.Errorf("agent %s has a time of its own, and is also given a move time or a clock; leave one of them out", kind)
	}
	for _, key := range searchLimits {
		if !r.named.Has(key) {
			r.contents[key] = "0"
		}
	}
	return nil
}

// liftedByTime returns an agent that has a default limit, except in the decisions
// that bring a time. build makes it with that limit, or with a time in its place.
func liftedByTime(build func(moveTime time.Duration) (env.Agent, error)) (env.Agent, error) {
	untimed, err := build(0)
	if err != nil {
		return nil, err
	}
	timed, err := build(duration(maxSeconds)) // which each decision's time replaces
	return byTime{untimed, timed}, err
}

type byTime struct{ untimed, timed env.Agent }

func (a byTime) Act(batch []*env.Decision) error {
	isTimed := func(d *env.Decision) bool { return d.Limits.MoveTime() > 0 }
	if !slices.ContainsFunc(batch, isTimed) {
		return a.untimed.Act(batch)
	}
	for i, d := range batch {
		agent := a.untimed
		if isTimed(d) {
			agent = a.timed
		}
		if err := agent.Act(batch[i : i+1]); err != nil {
			return err
		}
	}
	return nil
}
