// Package clone is behaviour cloning: it learns to play as a dataset's players, or its labeller, did.
package clone

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/train/learn"
)

// Config mirrors train.CloneConfig, which documents and validates it.
type Config struct {
	Epochs, Window, Minibatch int
	ValueWeight               float64
}

// Clone is a learn.Algorithm. It streams the dataset a window at a time.
type Clone struct {
	spec    *env.Spec
	cfg     Config
	dir     string
	source  *source
	add     func(*learn.Examples, *env.Spec, *datasets.Episode)
	useful  bool // some episode has held a step to learn from
	window  learn.Examples
	order   []int
	batches [16]learn.Examples
}

// New returns the algorithm at the start of the dataset in dir.
func New(setup learn.Setup, cfg Config, dir string) (*Clone, error) {
	reader, err := datasets.Open(dir)
	if err != nil {
		return nil, err
	}
	header, spec := reader.Header(), setup.Game.Spec()
	recorded := *spec
	recorded.Name, recorded.Players, recorded.Actions, recorded.Planes = header.Game.Name, header.Players, header.Actions, header.Planes
	if err := agents.CheckNetwork(&recorded, setup.Network.Config()); err != nil {
		return nil, fmt.Errorf("the dataset %s does not fit %s: %w", dir, spec.Name, err)
	}
	if header.Game.Name != spec.Name {
		setup.Warn(fmt.Sprintf("the dataset %s holds games of %s, not of %s", dir, header.Game.Name, spec.Name))
	} else if header.Game.Version != spec.Version {
		setup.Warn(fmt.Sprintf("the dataset %s holds games under version %d of the rules of %s, not %d", dir, header.Game.Version, spec.Name, spec.Version))
	}
	c := &Clone{spec: spec, cfg: cfg, dir: dir, source: &source{reader: reader}, add: addEpisode}
	if header.Labeller != nil {
		c.add = addLabels
	}
	return c, nil
}

// Plan is part of learn.Algorithm.
func (c *Clone) Plan() learn.Plan {
	return learn.Plan{HeldSteps: c.cfg.Window + min(c.cfg.Window, len(c.batches)*c.cfg.Minibatch)}
}

// Close lets go of the dataset.
func (c *Clone) Close() error {
	c.source.close()
	return nil
}

// Learn makes one shuffled pass over the next window.
func (c *Clone) Learn(ctx context.Context, it *learn.Iteration) error {
	if err := c.fillWindow(ctx, it); err != nil {
		return err
	}
	c.order = c.order[:0]
	for row := range c.window.Len() {
		c.order = append(c.order, row)
	}
	it.Rand.Shuffle(len(c.order), func(i, j int) { c.order[i], c.order[j] = c.order[j], c.order[i] })
	size := c.cfg.Minibatch
	return learn.Minibatches(it, c.batches[:], (len(c.order)+size-1)/size,
		func(i int, batch *learn.Examples) {
			batch.Reset()
			for _, row := range c.order[i*size : min((i+1)*size, len(c.order))] {
				batch.CopyRow(&c.window, row)
			}
		},
		func(batch *learn.Examples) error { return batch.Step(ctx, it, float32(c.cfg.ValueWeight)) })
}

// fillWindow reads episodes until the window is full or the dataset ends.
func (c *Clone) fillWindow(ctx context.Context, it *learn.Iteration) error {
	for c.window.Reset(); c.window.Len() < c.cfg.Window; {
		if err := ctx.Err(); err != nil {
			return err
		}
		episode, err := c.source.next()
		if err != nil {
			return err
		}
		if episode != nil {
			it.Episodes++
			c.take(episode)
		} else if !c.useful {
			return input.Errorf("the dataset %s holds no step to learn from", c.dir)
		} else if c.window.Len() > 0 {
			break
		}
	}
	it.Steps = c.window.Len()
	if c.cfg.Epochs > 0 {
		it.Done = c.source.epochs() / float64(c.cfg.Epochs)
	}
	return nil
}

func (c *Clone) take(episode *datasets.Episode) {
	c.add(&c.window, c.spec, episode)
	c.useful = c.useful || c.window.Len() > 0
}

type savedState struct {
	Position position `json:"position"`
}

// State is part of learn.Stateful.
func (c *Clone) State() (json.RawMessage, error) { return json.Marshal(savedState{c.source.at}) }

// Restore is part of learn.Stateful.
func (c *Clone) Restore(data json.RawMessage) error {
	var state savedState
	if err := json.Unmarshal(data, &state); err != nil {
		return err
	}
	for c.source.at.Episode < state.Position.Episode {
		episode, err := c.source.next()
		if err != nil {
			return err
		}
		if episode == nil {
			return errors.New("the dataset has become shorter")
		}
		if !c.useful { // the rest of this pass may hold no step
			c.take(episode)
		}
	}
	c.source.at = state.Position
	return nil
}
