package catalog

import (
	"errors"
	"sync"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/twin"
)

// throughTwin shows each decision to an agent as the game's twin observes it.
type throughTwin struct {
	twin      twin.Game
	agent     env.Agent
	trainedOn string
	views     sync.Pool // of *[]view
}

// view is the part of a decision that differs in the twin.
type view struct {
	state       env.State
	observation []byte
}

func (v *view) swap(d *env.Decision) {
	v.state, d.State = d.State, v.state
	v.observation, d.Observation = d.Observation, v.observation
}

func newThroughTwin(seen twin.Game, agent env.Agent, trainedOn string) *throughTwin {
	t := &throughTwin{twin: seen, agent: agent, trainedOn: trainedOn}
	t.views.New = func() any { return new([]view) }
	return t
}

func (t *throughTwin) Unwrap() env.Agent { return t.agent }

// TrainedOn is what a worker needs to choose the same twin.
func (t *throughTwin) TrainedOn() string { return t.trainedOn }

func (t *throughTwin) Act(batch []*env.Decision) error {
	views := t.views.Get().(*[]view)
	defer t.views.Put(views)
	for len(*views) < len(batch) {
		*views = append(*views, view{t.twin.NewState(), make([]byte, t.twin.Spec().ObservationSize())})
	}
	for i, d := range batch {
		if d.State == nil {
			return errors.New("a network of another observation needs the decision's State")
		}
		v := (*views)[i]
		t.twin.Adopt(v.state, d.State)
		v.state.Observe(d.Seat, v.observation)
	}
	swap := func() {
		for i, d := range batch {
			(*views)[i].swap(d)
		}
	}
	swap()
	defer swap()
	return t.agent.Act(batch)
}
