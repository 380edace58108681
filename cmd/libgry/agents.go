package main

import (
	"cmp"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	agentcatalog "github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/threads"
	"github.com/gry/gry/selfplay"
)

// pythonKind starts the ID of a Python callable.
const pythonKind = "python"

// agentSpec is an agent as Python names it.
type agentSpec struct {
	// Label is its name in results.
	Label string
	// Name is as on the command line, or nil for a Python callable.
	Name *string
	// ID, if not empty, is the user's word for what a callable holds.
	ID string
}

// agentSet is the agents of a job, or of an environment and its clones.
type agentSet struct {
	opener *agentcatalog.Opener
	// players has no Agent where Python plays.
	players []selfplay.Player
	users   atomic.Int32
}

func openAgents(j *job, game env.Game, specs []agentSpec, timed bool) (*agentSet, error) {
	c := &agentSet{opener: &agentcatalog.Opener{Game: game, Warn: j.warn, Timed: timed}}
	c.users.Store(1)
	for _, r := range specs {
		// A callable without an ID may have changed, so no stored result may pass for its own.
		player := selfplay.Player{Name: r.Label, ID: pythonKind + ":" + cmp.Or(r.ID, r.Label+"@"+rand.Text())}
		if r.Name != nil {
			var err error
			if player.Agent, player.ID, err = c.opener.OpenIdentified(j.ctx, *r.Name); err != nil {
				return nil, errors.Join(err, c.close())
			}
		}
		c.players = append(c.players, player)
	}
	return c, nil
}

// instant reports whether every agent answers at once, so that a step needs no job.
func (c *agentSet) instant() bool { return c.count("random", "scripted", "optimal") == len(c.players) }

// leagueWorkers resolves the default. A worker plays few games at a time, so it
// takes many to give a Python policy large batches. An agent that plays by
// the clock must not be crowded, and each worker of a tree search holds trees.
func (c *agentSet) leagueWorkers(asked int) int {
	searches := func(p selfplay.Player) bool {
		return p.Agent != nil && (strings.Contains(p.ID, "sims=") || strings.Contains(p.ID, "time="))
	}
	if asked != 0 || c.opener.Timed || c.count(pythonKind) == 0 || c.count("hub") > 0 || slices.ContainsFunc(c.players, searches) {
		return asked
	}
	return max(64, threads.Count(0))
}

func (c *agentSet) count(kinds ...string) (players int) {
	for _, p := range c.players {
		if kind, _, _ := strings.Cut(p.ID, ":"); slices.Contains(kinds, kind) {
			players++
		}
	}
	return players
}

// playersFor returns the players, with agents that stop with j and ask Python through it.
func (c *agentSet) playersFor(j *job) []selfplay.Player {
	players := slices.Clone(c.players)
	for i, p := range players {
		if p.Agent == nil {
			players[i].Agent = &policy{j, c.opener.Game.Spec(), i, p.Name}
		} else {
			players[i].Agent = jobAgent{j, p.Agent}
		}
	}
	return players
}

func (c *agentSet) close() error {
	if c.users.Add(-1) > 0 {
		return nil
	}
	return c.opener.Close()
}

// jobAgent is an agent that stops with its job.
type jobAgent struct {
	job   *job
	agent env.Agent
}

func (b jobAgent) Act(batch []*env.Decision) error {
	if err := b.job.ctx.Err(); err != nil {
		return err
	}
	for _, d := range batch {
		if d.Context == nil {
			d.Context = b.job.ctx
		}
	}
	// The caller may be a goroutine that has no guard of its own.
	return threads.Catch(func() error { return b.agent.Act(batch) })
}

func agentsOf(players []selfplay.Player) []env.Agent {
	agents := make([]env.Agent, len(players))
	for i, p := range players {
		agents[i] = p.Agent
	}
	return agents
}
