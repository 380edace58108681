package session

import (
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/scene"
)

// maxEvents is how far back a log goes.
const maxEvents = 100

// Event is one step, with the chance outcomes after it.
type Event struct {
	// Step counts from 1.
	Step int `json:"step"`
	Seat int `json:"seat"`
	// Round is shared by the plays that are turned up together.
	Round int `json:"round"`
	// FaceDown says that the play is not turned up yet.
	FaceDown bool `json:"face_down,omitempty"`
	// Move is nil for a play that the viewer may not see.
	Move     *Choice   `json:"move"`
	Outcomes []string  `json:"outcomes,omitempty"`
	Remark   string    `json:"remark,omitempty"`
	Analysis *Analysis `json:"thought,omitempty"`
}

// eventLog holds the latest events, secrets included.
type eventLog struct {
	events []Event
	round  int
}

func (l *eventLog) cloneLog() eventLog { return eventLog{slices.Clone(l.events), l.round} }

// record plays an action in e.
func (l *eventLog) record(e *env.Env, a env.Action, analysis *Analysis) error {
	state, seat := e.State().Clone(), e.Seat()
	if _, err := e.Step(a); err != nil {
		return err
	}
	move := newChoice(state, a)
	event := Event{Step: e.Steps(), Seat: seat, Round: l.round, FaceDown: true, Move: &move, Analysis: analysis}
	if gesture, ok := move.Gesture.(scene.Remarker); ok {
		event.Remark = gesture.Remark(e.State())
	}
	for _, outcome := range e.Drawn() {
		state.Apply(a)
		event.Outcomes, a = append(event.Outcomes, actionName(state, outcome)), outcome
	}
	l.events = append(l.events[max(0, len(l.events)+1-maxEvents):], event)
	if !env.Concealed(e.State()) {
		l.turnUp()
	}
	return nil
}

func (l *eventLog) turnUp() {
	for i := len(l.events) - 1; i >= 0 && l.events[i].FaceDown; i-- {
		l.events[i].FaceDown = false
	}
	l.round++
}
