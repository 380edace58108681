package alphazero

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/gry/gry/env"
)

type savedState struct {
	Iterations uint64      `json:"iterations"`
	Games      []savedGame `json:"games"`
	Segments   []*segment  `json:"segments"`
	// Recorded counts the dataset's episodes.
	Recorded int `json:"recorded"`
}

// savedGame holds a game in progress as its actions and, if it is being
// recorded, the search's policy and values for each.
type savedGame struct {
	Episode  int          `json:"episode"`
	Actions  []env.Action `json:"actions"`
	Policies [][]float32  `json:"policies,omitempty"`
	Values   [][]float32  `json:"values,omitempty"`
}

// State is part of learn.Learner. It first stores the files that the state refers to.
func (l *Learner) State() (json.RawMessage, error) {
	if err := cmp.Or(l.buffer.save(l.Workers), l.archive.sync()); err != nil {
		return nil, err
	}
	state := savedState{Iterations: l.iterations, Segments: l.buffer.segments, Recorded: l.archive.episodes}
	for _, g := range l.games {
		saved := savedGame{Episode: g.episode, Actions: g.actions}
		if l.cfg.Record {
			for _, step := range g.recorder.Episode().Steps {
				saved.Policies, saved.Values = append(saved.Policies, step.Policy), append(saved.Values, step.Values)
			}
		}
		state.Games = append(state.Games, saved)
	}
	return json.Marshal(state)
}

// Tidy is part of learn.Keeper.
func (l *Learner) Tidy(finished bool) error {
	if finished {
		return cmp.Or(l.buffer.prune(), l.archive.finish())
	}
	return l.buffer.prune()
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
	l.iterations, l.archive.episodes = state.Iterations, state.Recorded
	for i, saved := range state.Games {
		if err := l.games[i].replay(saved); err != nil {
			return err
		}
	}
	if err := l.buffer.load(state.Segments, l.cfg.Games*l.cfg.Horizon); err != nil || state.Recorded == 0 {
		return err
	}
	return l.archive.open()
}

func (g *playing) replay(saved savedGame) error {
	if err := g.start(saved.Episode); err != nil {
		return err
	}
	for i, action := range saved.Actions {
		d := g.env.Decision()
		if d.Action = action; i < min(len(saved.Policies), len(saved.Values)) {
			d.Policy, d.Values = saved.Policies[i], saved.Values[i]
		}
		if err := g.play(d); err != nil {
			return err
		}
		if g.env.Done() {
			return errors.New("a saved game is already over")
		}
	}
	return nil
}
