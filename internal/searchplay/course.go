// Package searchplay plays AlphaZero's self-play games, a stretch at a time,
// in the trainer's process or on a worker. A game's stretch depends only on the
// Settings, the network, and its part of the Job.
package searchplay

import (
	"errors"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/search"
	"github.com/gry/gry/internal/seed"
)

// Settings hold for a whole run.
type Settings struct {
	Seed uint64
	// Games are played side by side, each for Horizon steps in a stretch.
	Games, Horizon int
	// Opening is the most first steps that are random, and Epsilon the share of later ones.
	Opening int
	Epsilon float64
	Search  search.Settings
}

// Position is an episode in progress.
type Position struct {
	Episode int          `json:"episode"`
	Actions []env.Action `json:"actions"`
}

// Course is one of the games played side by side: episode i, then i + Games, and so on.
type Course struct {
	Position
	Env *env.Env
	// Recorder holds the episode's steps if Record is set.
	Recorder *datasets.Recorder
	Record   bool
	// Opening is the number of the episode's first steps that are random.
	Opening int

	settings Settings
	name     string
}

// NewCourse returns a course that has yet to Start.
func NewCourse(game env.Game, settings Settings) *Course {
	recorder := datasets.NewRecorder(game)
	return &Course{Position: Position{Episode: -1}, Env: recorder.Env(), Recorder: recorder, settings: settings, name: game.Spec().Name}
}

// Start begins an episode, or the first after it that has a step.
func (c *Course) Start(episode int) error {
	const mostEmpty = 1000
	for range mostEmpty {
		episodeSeed := env.EpisodeSeed(c.settings.Seed, episode)
		if c.Recorder.Reset(episodeSeed); !c.Env.Done() {
			c.Episode, c.Actions = episode, c.Actions[:0]
			c.Opening = seed.Rand(episodeSeed, seed.Opening).IntN(c.settings.Opening + 1)
			return nil
		}
		episode += c.settings.Games
	}
	return input.Errorf("%s is over before its first step", c.name)
}

// Next begins the course's next episode.
func (c *Course) Next() error { return c.Start(c.Episode + c.settings.Games) }

// Play takes the action in d, the environment's present decision.
func (c *Course) Play(d *env.Decision) (err error) {
	c.Actions = append(c.Actions, d.Action)
	if c.Record {
		return c.Recorder.Step(d)
	}
	_, err = c.Env.Step(d.Action)
	return err
}

// GoTo replays a position. If annotate is set, it may add a policy and values to each decision.
func (c *Course) GoTo(p Position, annotate func(*env.Decision)) error {
	if err := c.Start(p.Episode); err != nil {
		return err
	}
	for _, action := range p.Actions {
		d := c.Env.Decision()
		if d.Action = action; annotate != nil {
			annotate(d)
		}
		if err := c.Play(d); err != nil {
			return err
		}
		if c.Env.Done() {
			return errors.New("a game in progress is already over")
		}
	}
	return nil
}
