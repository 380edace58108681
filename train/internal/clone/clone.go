// Package clone learns to play as a dataset's players did.
package clone

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/train/internal/learn"
)

// Config mirrors train.CloneConfig, which documents and validates it.
type Config struct {
	Epochs, Window, Minibatch int
	ValueWeight               float64
}

// Learner is a learn.Learner. It streams the dataset a window at a time.
type Learner struct {
	learn.Setup
	cfg           Config
	source        *source
	iterations    uint64
	window, batch learn.Examples
	order         []int
}

// New returns a learner at the start of the dataset in dir.
func New(setup learn.Setup, cfg Config, dir string, warn func(string)) (*Learner, error) {
	reader, err := datasets.Open(dir)
	if err != nil {
		return nil, err
	}
	header, spec := reader.Header(), setup.Game.Spec()
	recorded := *spec
	recorded.Name, recorded.Players, recorded.Actions, recorded.Planes = header.Game.Name, header.Players, header.Actions, header.Planes
	if err := agents.CheckNetwork(&recorded, setup.Net.Config()); err != nil {
		return nil, fmt.Errorf("the dataset %s does not fit %s: %w", dir, spec.Name, err)
	}
	if header.Game.Name != spec.Name {
		warn(fmt.Sprintf("the dataset %s holds games of %s, not of %s", dir, header.Game.Name, spec.Name))
	}
	return &Learner{Setup: setup, cfg: cfg, source: &source{dir: dir, reader: reader}}, nil
}

// Close lets go of the dataset.
func (l *Learner) Close() { l.source.close() }

// Iterate makes one shuffled pass over the next window.
func (l *Learner) Iterate(_ context.Context, _ float64, learningRate float32) (learn.Report, error) {
	report, err := l.fillWindow()
	if err != nil {
		return report, err
	}
	l.iterations++
	l.order = l.order[:0]
	for row := range l.window.Len() {
		l.order = append(l.order, row)
	}
	seed.Rand(^l.Seed, l.iterations).Shuffle(len(l.order), func(i, j int) { l.order[i], l.order[j] = l.order[j], l.order[i] })
	for from := 0; from < len(l.order); from += l.cfg.Minibatch {
		l.batch.Reset()
		for _, row := range l.order[from:min(from+l.cfg.Minibatch, len(l.order))] {
			l.batch.CopyRow(&l.window, row)
		}
		if err := l.batch.Teach(l.Trainer, learningRate, float32(l.cfg.ValueWeight), report.Metrics, 1/float64(len(l.order))); err != nil {
			return report, err
		}
	}
	return report, nil
}

// fillWindow reads episodes until the window is full or the dataset ends.
func (l *Learner) fillWindow() (learn.Report, error) {
	report := learn.Report{Metrics: map[string]float64{}}
	for l.window.Reset(); l.window.Len() < l.cfg.Window; {
		episode, err := l.source.next()
		if err != nil {
			return report, err
		}
		if episode != nil {
			report.Episodes++
			addEpisode(&l.window, l.Game.Spec(), episode)
		} else if report.Episodes > 0 {
			break
		}
	}
	report.Steps = l.window.Len()
	if l.cfg.Epochs > 0 {
		report.Done = l.source.epochs() / float64(l.cfg.Epochs)
	}
	return report, nil
}

type savedState struct {
	Iterations uint64   `json:"iterations"`
	Position   position `json:"position"`
}

// State is part of learn.Learner.
func (l *Learner) State() (json.RawMessage, error) {
	return json.Marshal(savedState{l.iterations, l.source.at})
}

// Restore is part of learn.Learner.
func (l *Learner) Restore(data json.RawMessage) error {
	var state savedState
	if err := json.Unmarshal(data, &state); err != nil {
		return err
	}
	for l.source.at.Episode < state.Position.Episode {
		episode, err := l.source.next()
		if err != nil {
			return err
		}
		if episode == nil {
			return errors.New("the dataset has become shorter")
		}
	}
	l.iterations, l.source.at = state.Iterations, state.Position
	return nil
}
