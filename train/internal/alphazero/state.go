package alphazero

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/searchplay"
)

type savedState struct {
	Iterations uint64                `json:"iterations"`
	Games      []searchplay.Position `json:"games"`
	Segments   []*segment            `json:"segments"`
	// Playing holds the search's policy and values for each action of Games, if the run records.
	Playing *segment `json:"playing,omitempty"`
	// Recorded counts the dataset's episodes.
	Recorded int `json:"recorded"`
}

// State is part of learn.Learner. It first stores the files that the state refers to.
func (l *Learner) State() (json.RawMessage, error) {
	state := savedState{Iterations: l.iterations, Segments: l.buffer.segments, Recorded: l.archive.episodes}
	playing := &segment{Name: fmt.Sprintf("playing-%09d", l.iterations)}
	for _, g := range l.games {
		state.Games = append(state.Games, g.Position)
		for _, step := range g.Recorder.Episode().Steps {
			playing.rows.Add(step.Observation, step.Legal, step.Policy, step.Values, true)
			state.Playing = playing
		}
	}
	l.buffer.playing = state.Playing
	if err := cmp.Or(l.buffer.save(l.Workers), l.archive.sync()); err != nil {
		return nil, err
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
	l.buffer.segments, l.buffer.playing = state.Segments, state.Playing
	if err := cmp.Or(l.buffer.load(), l.replay(state)); err != nil || state.Recorded == 0 {
		return err
	}
	if err := l.archive.open(); err != nil {
		return fmt.Errorf("%w; put the recorded games back, or start a new run with --init", err)
	}
	return nil
}

func (l *Learner) replay(state savedState) error {
	row, players := 0, l.Game.Spec().Players
	annotate := func(d *env.Decision) {
		if state.Playing != nil && row < state.Playing.Rows {
			x := &state.Playing.rows
			from, to := x.Inputs.Span(row)
			d.Policy, d.Values = append(d.Policy, x.Policy[from:to]...), append(d.Values, x.Values[row*players:][:players]...)
		}
		row++
	}
	for i, position := range state.Games {
		if err := l.games[i].GoTo(position, annotate); err != nil {
			return err
		}
	}
	return nil
}
