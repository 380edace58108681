package openings

import (
	"context"
	"fmt"
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/selfplay/internal/actor"
)

const (
	playouts = 4
	// A playout stops at the first quiet position from playoutSteps on, or at twice as many.
	playoutSteps = 20
	// Leads are in hundredths of a man.
	maxLead = 50
	winLead = 300
)

// judge is the actor.Driver of one thread's playouts.
type judge struct {
	Config
	loop actor.Loop
	// leads sums those of the side to move, by Slot.Index.
	leads []int
}

func newJudge(cfg Config) *judge {
	j := &judge{Config: cfg, loop: actor.Loop{Names: []string{cfg.Judge.Name}}}
	j.loop.SetAgents([]env.Agent{cfg.Judge.Agent})
	return j
}

func (j *judge) balanced(ctx context.Context, positions []string) (balanced []bool, err error) {
	j.leads = make([]int, len(positions))
	j.loop.Clear()
	for i, fen := range positions {
		for playout := range playouts {
			s := actor.NewSlot(j.Game)
			s.Index, s.Episode, s.Seats = i, playout, []int{0, 0}
			if err := s.Reset(env.EpisodeSeed(j.Seed, playout), fen); err != nil {
				return nil, err
			}
			if err := j.Stepped(s); err != nil {
				return nil, err
			}
		}
	}
	for !j.loop.Idle() {
		if err := j.loop.Serve(ctx, j); err != nil {
			return nil, err
		}
	}
	for _, lead := range j.leads {
		balanced = append(balanced, max(lead, -lead) < maxLead*playouts)
	}
	return balanced, nil
}

// Prepare is part of actor.Driver.
func (j *judge) Prepare(*actor.Slot, *env.Decision) {}

// Answered is part of actor.Driver.
func (j *judge) Answered(*actor.Slot, *env.Decision) {}

// Stepped plays on, or counts the playout's lead.
func (j *judge) Stepped(s *actor.Slot) error {
	switch e := s.Env; {
	case s.Forfeit != nil:
		return fmt.Errorf("%s gave a game up: %s", j.Judge.Name, s.Forfeit.Reason)
	case e.Terminated():
		j.leads[s.Index] += int(winLead * e.Returns()[0])
	case e.Truncated(), e.Steps() >= 2*playoutSteps, e.Steps() >= playoutSteps && quiet(e):
		j.leads[s.Index] += e.State().(*draughts.State).Estimate(0)
	default:
		j.loop.Enqueue(s)
	}
	return nil
}

// quiet reports whether a move is to begin, and none captures.
func quiet(e *env.Env) bool {
	state := e.State().(*draughts.State)
	return !state.MidMove() && !slices.ContainsFunc(e.Legal(), state.Captures)
}
