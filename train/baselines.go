package train

import (
	"context"
	"fmt"
	"slices"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/engine"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/models"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/league"
)

// engineNodes limits the engine's search, as a baseline and with a run's network.
const engineNodes = 1000

var engineName = fmt.Sprintf("engine:nodes=%d", engineNodes)

func (r *run) newEngine(net *models.Network) (env.Agent, error) {
	return engine.New(r.Game, engine.Config{Network: net, Limits: env.Limits{Nodes: engineNodes}})
}

// chooseBaselines returns the fixed agents that every evaluation meets, weakest first.
func (r *run) chooseBaselines() (players []selfplay.Player) {
	add := func(name string) func(env.Agent, error) {
		return func(agent env.Agent, err error) {
			if err == nil {
				players = append(players, selfplay.Player{Name: name, Agent: agent})
			}
		}
	}
	if r.features != nil { // the engine beats the weaker ones at once
		add("scripted")(agents.Scripted(r.Game))
		add(engineName + ",net=none")(r.newEngine(nil))
		return players
	}
	add("random")(agents.Random(), nil)
	add("alphabeta:depth=1")(agents.AlphaBeta(r.Game, 1))
	add("scripted")(agents.Scripted(r.Game))
	return players
}

// challengeEngine plays the strong baseline of a draughts run's final report. It
// costs far more than a policy's other baselines, so it gets a tenth of their games.
func (r *run) challengeEngine(ctx context.Context, agent env.Agent, games int) ([]league.Pair, error) {
	_, isDraughts := r.Game.(*draughts.Game)
	if !isDraughts || slices.Contains(r.Config.Opponents, engineName) {
		return nil, nil
	}
	net, err := engine.ShippedNetwork(r.Game)
	if err != nil || net == nil && r.features != nil { // then it is among the baselines
		return nil, err
	}
	opponent, err := r.newEngine(net)
	if err != nil {
		return nil, err
	}
	if r.features == nil {
		games = max(games/20, 1) * 2
	}
	return r.challenge(ctx, agent, []selfplay.Player{{Name: engineName, Agent: opponent}}, games)
}
