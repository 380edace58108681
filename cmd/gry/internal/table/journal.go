package table

import (
	"slices"

	"github.com/gry/gry/env"
)

// keptEvents is how far back a log goes.
const keptEvents = 100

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
	Move     *Choice  `json:"move"`
	Outcomes []string `json:"outcomes,omitempty"`
	Remark   string   `json:"remark,omitempty"`
	Thought  *Thought `json:"thought,omitempty"`
}

// remarker is a gesture that can say what it has brought about.
type remarker interface{ Remark(after env.State) string }

// journal holds the latest events, secrets included.
type journal struct {
	events []Event
	round  int
}

func (j *journal) copyJournal() journal { return journal{slices.Clone(j.events), j.round} }

// record plays an action in e.
func (j *journal) record(e *env.Env, a env.Action, thought *Thought) error {
	state, seat := e.State().Clone(), e.Seat()
	if _, err := e.Step(a); err != nil {
		return err
	}
	move := newChoice(state, a)
	event := Event{Step: e.Steps(), Seat: seat, Round: j.round, FaceDown: true, Move: &move, Thought: thought}
	if gesture, ok := move.Gesture.(remarker); ok {
		event.Remark = gesture.Remark(e.State())
	}
	for _, outcome := range e.Drawn() {
		state.Apply(a)
		event.Outcomes, a = append(event.Outcomes, actionName(state, outcome)), outcome
	}
	j.events = append(j.events[max(0, len(j.events)+1-keptEvents):], event)
	if concealer, ok := e.State().(env.Concealer); !ok || !concealer.Concealed() {
		j.turnUp()
	}
	return nil
}

func (j *journal) turnUp() {
	for i := len(j.events) - 1; i >= 0 && j.events[i].FaceDown; i-- {
		j.events[i].FaceDown = false
	}
	j.round++
}
