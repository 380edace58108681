package train

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/models"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/league"
)

// This file holds what differs between a policy network and the engine's.

func (r *run) firstNetwork() (*models.Network, error) {
	if r.Config.Init != "" {
		return r.adoptNetwork()
	}
	if r.features != nil {
		return models.New(r.features.NetworkConfig(r.Config.Network.Hidden), r.Config.Seed)
	}
	shape := agents.NetworkConfig(r.Game.Spec())
	shape.Hidden = r.Config.Network.Hidden
	if r.Config.Network.Kind == "resnet" {
		shape.Channels, shape.Blocks = r.Config.Network.Channels, r.Config.Network.Blocks
	}
	return models.New(shape, r.Config.Seed)
}

// adoptNetwork loads the network to start from, and makes the config tell its shape.
func (r *run) adoptNetwork() (*models.Network, error) {
	net, err := r.loadNetwork(r.Config.Init)
	if err != nil {
		return nil, err
	}
	shape, told := net.Config(), &r.Config.Network
	told.Hidden = shape.Hidden
	if shape.Blocks > 0 {
		told.Kind, told.Channels, told.Blocks = "resnet", shape.Channels, shape.Blocks
	} else if told.Kind == "resnet" {
		return nil, input.Errorf("%s holds an MLP, which cannot start a resnet", r.Config.Init)
	}
	return net, nil
}

// loadNetwork reads one of the kind that the run trains.
func (r *run) loadNetwork(path string) (*models.Network, error) {
	if r.features == nil {
		return catalog.LoadNetwork(path, r.Game, r.Warn)
	}
	net, err := catalog.LoadEngineNetwork(path, r.Game, r.Warn)
	if err == nil && !reflect.DeepEqual(net.Config().Inputs, r.features.NetworkConfig(nil).Inputs) {
		return nil, input.Errorf("%s can play %s, but learns only from games with its own observe_rules and superking", path, r.Game.Spec().Name)
	}
	return net, err
}

// agent returns the network as it is evaluated.
func (r *run) agent() (env.Agent, error) {
	if r.features != nil {
		return r.newEngine(r.net)
	}
	return agents.Policy(r.Game, r.net, agents.DefaultTemperature(r.Game))
}

// sampleConfig returns the players of the sample games, which must not all be the same.
func (r *run) sampleConfig() (cfg selfplay.Config, err error) {
	player := selfplay.Player{Name: "net:temperature=1"}
	if r.features == nil {
		player.Agent, err = agents.Policy(r.Game, r.net, 1)
	} else {
		player.Name, cfg.Opening = fmt.Sprintf("nnue:nodes=%d", engineNodes), league.DefaultOpening(r.Game)
		player.Agent, err = r.agent()
	}
	cfg.Game, cfg.Players = r.Game, []selfplay.Player{player}
	return cfg, err
}

// checkFinite keeps a network that has just blown up from replacing a good
// one: its weights may still be finite where its answers are not.
func (r *run) checkFinite() error {
	var in models.Batch
	var out models.Output
	observation := make([]byte, r.Game.Spec().ObservationSize())
	env.New(r.Game).Observe(0, observation)
	if r.features != nil {
		inputs := make([]byte, r.features.Size())
		r.features.Encode(inputs, observation)
		observation = inputs
	}
	in.Append(observation, []env.Action{0})
	if err := r.net.Evaluate(&in, &out); err != nil {
		return err
	}
	for _, x := range slices.Concat(out.LogProbs, out.Values) {
		if square := float64(x * x); math.IsNaN(square) || math.IsInf(square, 0) {
			return r.stopped(models.ErrNotFinite)
		}
	}
	return nil
}
