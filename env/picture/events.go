package picture

import (
	"cmp"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/scene"
)

// progress is a state, with what led to it summed up.
type progress struct {
	state   env.State
	steps   int
	returns [env.MaxPlayers]float64
}

func (p *progress) apply(a env.Action, players int) {
	if p.state.Turn() >= 0 {
		p.steps++
	}
	p.state.Apply(a)
	p.state.AddRewards(p.returns[:players])
}

// frame replays the recent actions, and keeps what the viewer may know.
func (p *Picture) frame() *frame {
	now, events := p.replay()
	f := &frame{
		View:  scene.View{Turn: now.state.Turn(), Names: p.Names, Events: events},
		title: p.spec.Name, players: p.spec.Players, viewer: p.Viewer, steps: now.steps, result: p.result(now),
	}
	if f.result != nil {
		f.Turn = env.Nobody
	}
	if state, ok := now.state.(env.Varier); ok {
		f.title = cmp.Or(state.Variant(), f.title)
	}
	if illustrator, ok := scene.Of(now.state); ok {
		f.drawing, _ = illustrator.Scene(p.Viewer).(scene.Drawing)
	}
	if f.drawing == nil {
		f.drawing = text(now.state.(env.Renderer).Render(p.Viewer))
		if p.spec.Hidden != env.HiddenNothing {
			f.Events = nil // nothing says which of its actions and outcomes are secret
		}
	}
	return f
}

// replay returns the present, and the recent steps that are face up.
func (p *Picture) replay() (now progress, events []scene.Event) {
	now = p.past
	now.state = now.state.Clone()
	faceUp := 0
	for _, a := range p.recent {
		if now.state.Turn() >= 0 {
			events = append(events, p.event(now.state.Clone(), a))
		} else if len(events) > 0 {
			last := &events[len(events)-1]
			last.Outcomes = append(last.Outcomes, now.state.(env.Renderer).ActionName(a))
		}
		now.apply(a, p.spec.Players)
		if len(events) == 0 || env.Concealed(now.state) {
			continue
		}
		faceUp = len(events)
		if gesture, ok := events[faceUp-1].Gesture.(scene.Remarker); ok && now.state.Turn() != env.Chance {
			events[faceUp-1].Remark = gesture.Remark(now.state)
		}
	}
	return now, events[:faceUp]
}

func (p *Picture) event(before env.State, a env.Action) scene.Event {
	event := scene.Event{Seat: before.Turn(), Name: before.(env.Renderer).ActionName(a), Joined: env.Concealed(before)}
	if state, ok := before.(env.PositionWriter); ok && state.MidMove() {
		event.Joined = true
	}
	if illustrator, ok := scene.Of(before); ok {
		event.Gesture, event.Before = illustrator.Gesture(a), func() any { return illustrator.Scene(p.Viewer) }
	}
	return event
}

// result returns nil while the game goes on.
func (p *Picture) result(now progress) *result {
	if state, ok := now.state.(env.Interrupter); ok && state.Interruption() != "" {
		return &result{how: state.Interruption()}
	}
	switch turn := now.state.Turn(); {
	case p.declared != nil:
		return p.declared
	case turn == env.Nobody:
		return &result{returns: now.returns[:p.spec.Players]}
	case turn != env.Chance && now.steps >= p.spec.MaxSteps:
		return &result{how: "max_steps"}
	}
	return nil
}
