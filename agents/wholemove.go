package agents

import (
	"slices"
	"time"

	"github.com/gry/gry/env"
)

// moveUnderWay is a seat's Memory between the actions of one whole move.
type moveUnderWay struct {
	memory any // the agent's own
	spent  time.Duration
	// line is the rest of the last search's principal variation, from the state with this hash.
	line   []env.Action
	hash   uint64
	values []float32
}

// actByWholeMoves has act answer a batch, so that a time limit covers a whole
// move. ownTime is the agent's limit, if it has one.
func actByWholeMoves(batch []*env.Decision, ownTime time.Duration, act func([]*env.Decision) error) error {
	timed := func(d *env.Decision) bool {
		_, underWay := d.Memory.(*moveUnderWay)
		return underWay || d.Limits.MoveTime() > 0 || d.Limits.Stop != nil
	}
	if ownTime == 0 && !slices.ContainsFunc(batch, timed) {
		return act(batch)
	}
	for i := range batch {
		if err := actInMove(batch[i:i+1], ownTime, act); err != nil {
			return err
		}
	}
	return nil
}

func actInMove(one []*env.Decision, ownTime time.Duration, act func([]*env.Decision) error) error {
	d, began := one[0], time.Now()
	state, ok := d.State.(Searchable)
	if !ok {
		return act(one)
	}
	move := new(moveUnderWay)
	if earlier, ok := d.Memory.(*moveUnderWay); ok {
		d.Memory = earlier.memory
		if state.MidMove() {
			move = earlier
		}
	}
	imposed := d.Limits
	limit := imposed.Or(env.Limits{Time: ownTime}).MoveTime()
	// A second search in less time than the first would know less.
	hurried := imposed.Stopped() || limit > 0 && move.spent > limit/2
	if hurried && len(move.line) > 0 && move.hash == state.Hash() {
		d.Action, d.Values = move.line[0], append(d.Values, move.values...)
		appendUniform(d, move.line[:1])
	} else {
		if limit > 0 {
			d.Limits.Time = max(limit-move.spent, time.Nanosecond)
		}
		err := act(one)
		d.Limits = imposed
		if err != nil {
			return err
		}
		move.keep(d, state)
	}
	next := state.Clone().(Searchable)
	next.Apply(d.Action)
	move.memory, move.hash, move.spent = d.Memory, next.Hash(), move.spent+time.Since(began)
	move.line = move.line[min(1, len(move.line)):]
	if next.Turn() == d.Seat && next.MidMove() {
		d.Memory = move
	}
	return nil
}

// keep notes a search's line. After a forced action the earlier line still holds, and is the deeper.
func (m *moveUnderWay) keep(d *env.Decision, state Searchable) {
	if len(d.Legal) > 1 || len(m.line) == 0 || m.hash != state.Hash() {
		m.line, m.values = slices.Clone(d.Report.Line), slices.Clone(d.Values)
	}
}
