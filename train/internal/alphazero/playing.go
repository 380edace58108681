package alphazero

import (
	"math/rand/v2"
	"slices"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/search"
	"github.com/gry/gry/internal/seed"
)

// playing is a game in progress. Between steps, a seat is to act in it.
type playing struct {
	learner  *Learner
	spec     *env.Spec
	recorder *datasets.Recorder
	env      *env.Env
	episode  int
	opening  int // the episode's first steps that are played at random
	actions  []env.Action

	// These belong to one iteration.
	source                  rand.PCG
	tree                    search.Tree
	stretch                 stretch
	finished, finishedSteps int
	episodes                []*datasets.Episode
}

func newPlaying(l *Learner) *playing {
	g := &playing{learner: l, spec: l.Game.Spec(), recorder: datasets.NewRecorder(l.Game)}
	g.env, g.tree.Rand = g.recorder.Env(), rand.New(&g.source)
	return g
}

// start begins an episode, or the first after it that has a step.
func (g *playing) start(episode int) error {
	const mostEmpty = 1000
	for range mostEmpty {
		episodeSeed := env.EpisodeSeed(g.learner.Seed, episode)
		if g.recorder.Reset(episodeSeed); !g.env.Done() {
			g.episode, g.actions = episode, g.actions[:0]
			g.opening = seed.Rand(episodeSeed, seed.Opening).IntN(g.learner.cfg.Opening + 1)
			g.tree.Reset(g.env.State())
			return nil
		}
		episode += g.learner.cfg.Games
	}
	return input.Errorf("%s is over before its first step", g.spec.Name)
}

// beginStretch drops the tree, which an older network grew and no checkpoint holds.
func (g *playing) beginStretch(source rand.PCG) {
	g.source, g.finished, g.finishedSteps, g.episodes = source, 0, 0, nil
	g.tree.Reset(g.env.State())
	g.stretch.reset()
}

// step plays the result of the tree's search.
func (g *playing) step(searcher *search.Searcher) error {
	d, random := g.env.Decision(), g.tree.Rand
	d.Action = g.tree.Action
	if len(g.actions) < g.opening || random.Float64() < g.learner.cfg.Epsilon {
		d.Action = d.Legal[random.IntN(len(d.Legal))]
	}
	d.Policy = append(d.Policy, g.tree.Policy...)
	for _, value := range g.tree.Value[:g.spec.Players] {
		d.Values = append(d.Values, value*float32(g.spec.ReturnScale))
	}
	row := g.stretch.add(d, &g.tree.Result)
	faith := d.Policy[slices.Index(d.Legal, d.Action)] / slices.Max(d.Policy)
	if err := g.play(d); err != nil {
		return err
	}
	if !g.env.Done() {
		row.faith = faith
		searcher.Follow(&g.tree, d.Action, g.env.Drawn(), g.env.State())
		return nil
	}
	g.finished, g.finishedSteps = g.finished+1, g.finishedSteps+g.env.Steps()
	if g.learner.cfg.Record {
		e := g.recorder.Episode().Clone()
		e.Opening = min(g.opening, len(e.Steps))
		g.episodes = append(g.episodes, e)
	}
	return g.start(g.episode + g.learner.cfg.Games)
}

func (g *playing) play(d *env.Decision) (err error) {
	g.actions = append(g.actions, d.Action)
	if g.learner.cfg.Record {
		return g.recorder.Step(d)
	}
	_, err = g.env.Step(d.Action)
	return err
}
