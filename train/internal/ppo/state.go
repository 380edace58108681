package ppo

import (
	"encoding/json"
	"errors"

	"github.com/gry/gry/env"
)

// savedState holds each game in progress as its actions. Replaying them brings
// back its chance, and its rivals' random streams and memories.
type savedState struct {
	Iterations uint64      `json:"iterations"`
	Games      []savedGame `json:"games"`
}

type savedGame struct {
	Episode int          `json:"episode"`
	Actions []env.Action `json:"actions"`
}

// State is part of learn.Learner.
func (l *Learner) State() (json.RawMessage, error) {
	state := savedState{Iterations: l.iterations}
	for _, t := range l.tables {
		for _, g := range t.games {
			state.Games = append(state.Games, savedGame{g.episode, g.actions})
		}
	}
	return json.Marshal(state)
}

// Restore is part of learn.Learner.
func (l *Learner) Restore(data json.RawMessage) error {
	var state savedState
	if err := json.Unmarshal(data, &state); err != nil {
		return err
	}
	if len(state.Games) != l.cfg.Games {
		return errors.New("it holds another number of games")
	}
	l.iterations = state.Iterations
	for i, saved := range state.Games {
		t := l.tables[i/tableSize]
		if err := t.replay(t.games[i%tableSize], saved); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) replay(g *playing, saved savedGame) error {
	t.start(g, saved.Episode)
	for _, action := range saved.Actions {
		if d := g.Decision(); d != nil && g.roles[d.Seat] != learning {
			if err := t.agent(g.roles[d.Seat]).Act([]*env.Decision{d}); err != nil {
				return err
			}
		}
		if err := t.play(g, action); err != nil {
			return err
		}
	}
	if g.Done() || g.roles[g.Seat()] != learning {
		return errors.New("a saved game does not stop at the learner's turn")
	}
	return nil
}
