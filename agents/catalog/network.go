package catalog

import (
	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/internal/rundir"
)

// networkRequest holds the options of the kinds that play a network.
type networkRequest struct {
	*request
	path        string
	temperature float64
}

func (r *request) networkKinds() []kind {
	n := &networkRequest{request: r}
	return []kind{
		{"net", "A trained network. The path of a run or checkpoint alone means the same.",
			option.Set{
				option.Text("path", "A run's folder, or a checkpoint file.", &n.path),
				option.Number("temperature", "0 takes the likeliest action; 1, the default with hidden information, samples the policy.", &n.temperature, 0, 100),
			}, n.network},
	}
}

func (n *networkRequest) network() (env.Agent, error) {
	if n.path == "" {
		return nil, input.Errorf("the agent net needs a run or checkpoint: net:path=DIR")
	}
	net, err := rundir.LoadFor(n.path, n.Game.Spec(), n.Warn)
	if err != nil {
		return nil, err
	}
	n.contents["path"] = net.Digest()
	if !n.named.Has("temperature") {
		n.temperature = agents.DefaultTemperature(n.Game)
	}
	return agents.Network(n.Game, net, n.temperature)
}
