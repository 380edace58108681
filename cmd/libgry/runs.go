package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/cmd/internal/task"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/league"
)

// runRequest is what every run takes.
type runRequest struct {
	Game env.Identity
	// GameName, if set, is the game as the user named it, by which stored work may go back to earlier rules.
	GameName string `json:"game_name"`
	Agents   []agentSpec
	Workers  int
}

func (r runRequest) game() (env.Game, error) {
	if game, err := catalog.OpenConfined(r.GameName, nil); err == nil {
		return game, nil
	}
	return catalog.Rebuild(r.Game)
}

// withAgents runs do while the request's agents are open.
func (r runRequest) withAgents(j *job, do func(env.Game, *agentSet) (any, error)) (any, error) {
	game, err := r.game()
	if err != nil {
		return nil, err
	}
	return r.withAgentsOf(j, game, false, do)
}

// withAgentsOf is withAgents for a game that is built, and agents that may be under a time control.
func (r runRequest) withAgentsOf(j *job, game env.Game, timed bool, do func(env.Game, *agentSet) (any, error)) (result any, err error) {
	c, err := openAgents(j, game, r.Agents, timed)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, c.close()) }()
	return do(game, c)
}

type recordRequest struct {
	runRequest
	Episodes *int
	Seed     uint64
	Opening  int
	Openings *string
	Resume   bool
	Out      string
}

func record(j *job, r recordRequest) (any, error) {
	game, err := r.game()
	if err != nil {
		return nil, err
	}
	if r.Resume {
		game = task.Continued(game, r.Out, j.warn)
	}
	return r.withAgentsOf(j, game, false, func(game env.Game, c *agentSet) (any, error) {
		cfg := selfplay.Config{Game: game, Players: c.playersFor(j), Seed: r.Seed, Workers: c.recordingWorkers(r.Workers), Out: r.Out, Resume: r.Resume}
		openings, err := task.ReadOpenings(j.ctx, game, r.Openings)
		if err != nil {
			return nil, err
		}
		cfg.Openings, cfg.Opening = openings, r.Opening
		result, err := task.Record(j.ctx, cfg, r.Episodes, j.report)
		anonymous := func(r agentSpec) bool { return r.Name == nil && r.ID == "" }
		if r.Resume && result.Episodes == 0 && input.Caused(err) && slices.ContainsFunc(r.Agents, anonymous) {
			err = fmt.Errorf("%w (a policy without gry_id always counts as changed)", err)
		}
		return result, err
	})
}

type leagueRequest struct {
	runRequest
	task.LeagueSettings
	Exploitability bool
}

func playLeague(j *job, r leagueRequest) (any, error) {
	game, err := r.game()
	if err != nil {
		return nil, err
	}
	game = task.Continued(game, r.Out, j.warn)
	cfg, err := r.Config(j.ctx, game)
	if err != nil {
		return nil, err
	}
	return r.withAgentsOf(j, game, cfg.Timed(), func(_ env.Game, c *agentSet) (any, error) {
		cfg.Players, cfg.Workers, cfg.Progress, cfg.Warn = c.playersFor(j), c.leagueWorkers(r.Workers), j.report, j.warn
		cfg.Recall = func(ctx context.Context, name string) (selfplay.Player, error) {
			player, err := task.OpenPlayer(ctx, c.opener, name)
			player.Agent = jobAgent{j, player.Agent}
			return player, err
		}
		if cfg.Tablebase, err = r.OpenTablebase(c.opener); err != nil {
			return nil, err
		}
		if r.Exploitability { // what cannot be measured is refused before the games
			if err := solve.CheckExploitability(game.Spec()); err != nil {
				return nil, err
			}
			if _, err := c.opener.Solution(j.ctx); err != nil {
				return nil, err
			}
			cfg.Solve = c.opener.Solution
		}
		return league.Run(j.ctx, cfg)
	})
}

// exploitation has the keys that the command leaves out when they are empty.
type exploitation struct {
	*task.Solved
	Agent         string    `json:"agent"`
	Reason        string    `json:"reason"`
	AgentReturn   []float64 `json:"agent_return"`
	AgentAccuracy float64   `json:"agent_accuracy"`
}

func exploitability(j *job, r runRequest) (any, error) {
	result, err := solveGame(j, solveRequest{runRequest: r})
	if err != nil {
		return nil, err
	}
	s := result.(*task.Solved)
	return exploitation{s, s.Agent, s.Reason, s.AgentReturn, s.AgentAccuracy}, nil
}

type solveRequest struct {
	runRequest
	Strategy *string
}

func solveGame(j *job, r solveRequest) (any, error) {
	start := time.Now()
	return r.withAgents(j, func(_ env.Game, c *agentSet) (any, error) {
		var player *selfplay.Player
		if players := c.playersFor(j); len(players) > 0 {
			player = &players[0]
		}
		return task.WithStrategy(j.ctx, c.opener, r.Strategy, func() (*task.Solved, error) { return task.Solve(j.ctx, c.opener, player, start) })
	})
}

type analyzeRequest struct {
	runRequest
	FEN           *string
	Dataset       *string
	Episode, Step int
	Tablebase     string
	Seed          uint64
}

func analyze(j *job, r analyzeRequest) (any, error) {
	a := task.Analysis{Tablebase: r.Tablebase, Seed: r.Seed, Workers: r.Workers, Progress: j.report}
	if len(r.Agents) > 0 {
		a.Agent = r.Agents[0].Label
	}
	// The analysis opens a named agent itself, to share the tablebase with it.
	r.Agents = slices.DeleteFunc(r.Agents, agentSpec.plain)
	return r.withAgents(j, func(_ env.Game, c *agentSet) (any, error) {
		a.Opener = c.opener
		if players := c.playersFor(j); len(players) > 0 {
			a.Own = players[0].Agent
		}
		if r.Dataset == nil {
			return a.Position(j.ctx, r.FEN)
		}
		recorded, err := task.OpenRecorded(*r.Dataset, j.warn)
		if err != nil {
			return nil, err
		}
		episode, err := recorded.Episode(r.Episode)
		if err != nil {
			return nil, err
		}
		return a.Step(j.ctx, episode, r.Step)
	})
}

// plain reports whether the label is all that it takes to open the agent.
func (s agentSpec) plain() bool { return s.Name != nil && *s.Name == s.Label }

type labelRequest struct {
	runRequest
	Dataset, Out string
	Seed         uint64
}

func label(j *job, r labelRequest) (any, error) {
	recorded, err := task.OpenRecorded(r.Dataset, j.warn)
	if err != nil {
		return nil, err
	}
	return r.withAgentsOf(j, recorded.Game, false, func(_ env.Game, c *agentSet) (any, error) {
		cfg := selfplay.LabelConfig{Labeller: c.playersFor(j)[0], Seed: r.Seed, Workers: c.recordingWorkers(r.Workers), Out: r.Out, Progress: j.report}
		return recorded.Label(j.ctx, cfg, j.warn)
	})
}
