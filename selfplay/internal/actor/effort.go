package actor

import "time"

// maxDepth bounds the depth that an agent can claim, so that no sum overflows.
const maxDepth = 1 << 16

// Effort is what an agent's answers have cost.
type Effort struct {
	Steps int
	Time  time.Duration
	// Moves is kept only by a Runner that referees.
	Moves MoveStats
}

// MoveStats sums up whole moves. A league's log stores its fields in this order.
type MoveStats struct {
	Count int64
	Time  time.Duration
	// Longest is that of the moves of timed games, which are measured alone.
	Longest                     time.Duration
	Overruns, Fallbacks, Scored int64
	// DepthSum is over the WithDepth moves that reported one.
	WithDepth, DepthSum int64
	// NodeTime is that of the moves that reported Nodes.
	Nodes    float64
	NodeTime time.Duration
}

// Add sums two efforts.
func (e Effort) Add(more Effort) Effort {
	e.Steps += more.Steps
	e.Time += more.Time
	s, m := &e.Moves, &more.Moves
	s.Count += m.Count
	s.Time += m.Time
	s.Longest = max(s.Longest, m.Longest)
	s.Overruns += m.Overruns
	s.Fallbacks += m.Fallbacks
	s.Scored += m.Scored
	s.WithDepth += m.WithDepth
	s.DepthSum += m.DepthSum
	s.Nodes += m.Nodes
	s.NodeTime += m.NodeTime
	return e
}

// TakeEffort returns an agent's effort since it was last taken.
func (l *Loop) TakeEffort(agent int) (effort Effort) {
	effort, l.queues[agent].effort = l.queues[agent].effort, Effort{}
	return effort
}

func (s *MoveStats) count(m *move, alone bool) {
	s.Count++
	s.Time += m.spent
	if alone {
		s.Longest = max(s.Longest, m.spent)
	}
	if m.overrun {
		s.Overruns++
	}
	if m.fallback {
		s.Fallbacks++
	}
	if m.scored {
		s.Scored++
	}
	if m.depth > 0 {
		s.WithDepth++
		s.DepthSum += int64(min(m.depth, maxDepth))
	}
	if m.nodes > 0 {
		s.Nodes += m.nodes
		s.NodeTime += m.spent
	}
}
