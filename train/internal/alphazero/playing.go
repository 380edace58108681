package alphazero

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/internal/search"
	"github.com/gry/gry/internal/searchplay"
)

var errMisfit = errors.New("the search's moves do not fit their games")

// playing follows a game that a table plays, here or on a worker, and turns its moves into rows.
type playing struct {
	*searchplay.Course
	learner *Learner

	// These belong to one iteration.
	stretch                 stretch
	finished, finishedSteps int
	episodes                []*datasets.Episode
}

// follow takes a job's moves.
func (l *Learner) follow(job searchplay.Job, moves searchplay.Moves) error {
	if len(moves) != len(job.Positions) {
		return errMisfit
	}
	for i, stretch := range moves {
		if len(stretch) != l.cfg.Horizon {
			return errMisfit
		}
		g := l.games[job.First+i]
		g.finished, g.finishedSteps, g.episodes = 0, 0, nil
		g.stretch.reset()
		for step := range stretch {
			if err := g.step(&stretch[step]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *playing) step(move *search.Result) error {
	d, spec := g.Env.Decision(), g.learner.Game.Spec()
	chosen := slices.Index(d.Legal, move.Action)
	if chosen < 0 || len(move.Policy) != len(d.Legal) {
		return errMisfit
	}
	d.Action, d.Policy = move.Action, append(d.Policy, move.Policy...)
	for _, value := range move.Value[:spec.Players] {
		d.Values = append(d.Values, value*float32(spec.ReturnScale))
	}
	row := g.stretch.add(d, move)
	if err := g.Play(d); err != nil {
		return err
	}
	if !g.Env.Done() {
		row.faith = move.Policy[chosen] / slices.Max(move.Policy)
		return nil
	}
	g.finished, g.finishedSteps = g.finished+1, g.finishedSteps+g.Env.Steps()
	if g.Record {
		g.episodes = append(g.episodes, g.episode())
	}
	return g.Next()
}

// episode returns the one that has just ended, tagged with the iterations whose networks played it.
func (g *playing) episode() *datasets.Episode {
	e := g.Recorder.Episode().Clone()
	e.Opening = min(g.Opening, len(e.Steps))
	last, horizon := int(g.learner.iterations), g.learner.cfg.Horizon
	stepsBefore := (last-1)*horizon + len(g.stretch.rows) - len(e.Steps)
	e.Tags = append(e.Tags, datasets.Tag{Key: "iterations", Value: fmt.Sprintf("%d-%d", stepsBefore/horizon+1, last)})
	return e
}
