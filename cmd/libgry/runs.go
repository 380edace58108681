package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/selfplay"
)

// runRequest is what every run takes.
type runRequest struct {
	Game    env.Identity
	Agents  []role
	Workers int
}

// withCast runs do while the request's agents are open.
func (r runRequest) withCast(j *job, do func(env.Game, *cast) (any, error)) (result any, err error) {
	game, err := catalog.Rebuild(r.Game)
	if err != nil {
		return nil, err
	}
	c, err := openCast(j, game, r.Agents)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, c.close()) }()
	return do(game, c)
}

// defaultEpisodes is as in `gry selfplay`.
const defaultEpisodes = 1000

type recordRequest struct {
	runRequest
	Episodes *int
	Seed     uint64
	Resume   bool
	Out      string
}

// total is the episodes asked for or else, in a resumed run, those that it set out to play.
func (r recordRequest) total() int {
	if r.Episodes != nil {
		return *r.Episodes
	}
	if r.Resume {
		if reader, err := datasets.Open(r.Out); err == nil { // Record reports any error
			return cmp.Or(reader.Planned(), defaultEpisodes)
		}
	}
	return defaultEpisodes
}

func record(j *job, r recordRequest) (any, error) {
	return r.withCast(j, func(game env.Game, c *cast) (any, error) {
		start, total := time.Now(), r.total()
		result, err := selfplay.Record(j.ctx, selfplay.Config{
			Game: game, Players: c.playersFor(j), Episodes: total, Seed: r.Seed, Workers: r.Workers, Out: r.Out, Resume: r.Resume,
			Progress: func(episodes, _ int) { j.report(episodes, total) },
		})
		anonymous := func(r role) bool { return r.Name == nil && r.ID == "" }
		if r.Resume && result.Episodes == 0 && input.Caused(err) && slices.ContainsFunc(r.Agents, anonymous) {
			err = fmt.Errorf("%w (a policy without gry_id always counts as changed)", err)
		}
		var agents []string
		for _, player := range c.players {
			agents = append(agents, player.Name)
		}
		return map[string]any{
			"game": game.Spec().Name, "agents": agents, "episodes": result.Episodes, "resumed": result.Resumed,
			"steps": result.Steps, "truncated": result.Truncated, "mean_return": result.MeanReturn,
			"bytes": result.Bytes, "seconds": time.Since(start).Seconds(), "out": r.Out,
		}, err
	})
}

func exploitability(j *job, r runRequest) (any, error) {
	start := time.Now()
	return r.withCast(j, func(game env.Game, c *cast) (any, error) {
		spec := game.Spec()
		solution, err := c.solution(j.ctx)
		if err != nil {
			return nil, err
		}
		e, err := solution.Exploitability(j.ctx, c.playersFor(j)[0].Agent)
		result := map[string]any{
			"game": spec.Name, "value": solution.Value, "accuracy": solution.Accuracy, "states": solution.States,
			"seconds": time.Since(start).Seconds(), "agent": c.players[0].Name,
			"exploitability": e.Exploitability, "agent_return": e.Returns, "agent_accuracy": e.Accuracy, "reason": e.Unbounded,
		}
		if e.Unbounded != "" {
			result["exploitability"] = nil
		}
		return result, err
	})
}

// solution solves the game to measure exploitability, and refuses before the long work what it cannot measure.
func (c *cast) solution(ctx context.Context) (*solve.Solution, error) {
	if spec := c.opener.Game.Spec(); spec.Players > 2 {
		return nil, input.Errorf("exploitability needs one or two seats, and %s has %d", spec.Name, spec.Players)
	}
	return c.opener.Solution(ctx)
}
