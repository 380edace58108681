package catalog

import (
	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/models"
)

// networkRequest holds the options of the kinds that play a network or a tree search.
type networkRequest struct {
	*request
	path        string
	temperature float64
	sims        int
}

func (r *request) networkKinds() []kind {
	n, mcts := &networkRequest{request: r}, &networkRequest{request: r, sims: 1000}
	return []kind{
		{"mcts", "Tree search with random rollouts, for games that hide nothing.",
			option.Set{
				option.Int("sims", "Simulations for each decision.", &mcts.sims, 1, agents.MaxSimulations),
				option.Number("temperature", "0 takes the best action; 1 samples the search's policy.", &mcts.temperature, 0, 100),
			}, func() (env.Agent, error) { return agents.MCTS(r.Game, mcts.sims, mcts.temperature) }},
		{"net", "A trained network. The path of a run or checkpoint alone means the same.",
			option.Set{
				option.Text("path", "A run's folder, or a checkpoint file.", &n.path),
				option.Number("temperature", "0 takes the likeliest action; 1, the default with hidden information, samples the policy.", &n.temperature, 0, 100),
				option.Int("sims", "Simulations of tree search for each decision; 0 plays the policy alone.", &n.sims, 0, agents.MaxSimulations),
			}, n.network},
	}
}

func (n *networkRequest) network() (env.Agent, error) {
	if n.path == "" {
		return nil, input.Errorf("the agent net needs a run or checkpoint: net:path=DIR")
	}
	net, err := n.load()
	if err != nil {
		return nil, err
	}
	n.contents["path"] = net.Digest()
	if usual := agents.DefaultTemperature(n.Game); !n.named.Has("temperature") {
		n.temperature = usual
	} else if n.temperature == 0 && usual != 0 {
		n.contents["temperature"] = "0.0" // an ID without it would name the usual one
	}
	if n.sims > 0 {
		return agents.NetworkSearch(n.Game, net, n.sims, n.temperature)
	}
	return agents.Network(n.Game, net, n.temperature)
}

func (n *networkRequest) load() (*models.Network, error) {
	if n.Networks != nil {
		return n.Networks(n.path)
	}
	return LoadNetwork(n.path, n.Game.Spec(), n.Warn)
}
