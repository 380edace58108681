package catalog

import (
	"time"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/search"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/internal/twin"
	"github.com/gry/gry/models"
)

// networkRequest holds the options of the kinds that play a network or a tree search.
type networkRequest struct {
	*request
	path        string
	temperature float64
	sims        int
	discount    float64
	// seen is the game as the network observes it: itself, or a twin.
	seen      env.Game
	trainedOn string
}

func (r *request) networkKinds() []kind {
	n, mcts := &networkRequest{request: r}, &networkRequest{request: r, sims: 1000}
	return []kind{
		{"mcts", "Tree search with random rollouts.",
			option.Set{
				option.Int("sims", "Simulations for each decision.", &mcts.sims, 1, agents.MaxSimulations),
				option.Number("temperature", "0 takes the best action; 1, the default with hidden information, samples the search's policy.", &mcts.temperature, 0, 100),
				r.timeOption("Seconds for a move, with no limit on sims unless that is given too."),
			}, mcts.mcts},
		{"net", "A trained network. The path of a run or checkpoint alone means the same.",
			n.options("A run's folder, or a checkpoint file."), n.network},
		{"onnx", "An ONNX model, on ONNX Runtime. The path of a .onnx file alone means the same.",
			n.options("An ONNX file."), n.onnx},
	}
}

func (n *networkRequest) options(pathHelp string) option.Set {
	return option.Set{
		option.Text("path", pathHelp, &n.path),
		option.Number("temperature", "0 takes the likeliest action; 1, the default with hidden information, samples the policy.", &n.temperature, 0, 100),
		option.Int("sims", "Simulations of tree search for each decision; without sims or time, the policy plays alone.", &n.sims, 0, agents.MaxSimulations),
		option.Number("discount", "The search's discount factor γ; by default the one that the run trained with.", &n.discount, 0, 1),
		n.timeOption("Seconds of tree search for a move."),
	}
}

func (n *networkRequest) limits() search.Limits {
	return search.Limits{Simulations: n.sims, Time: duration(n.moveTime)}
}

func (n *networkRequest) mcts() (env.Agent, error) {
	n.defaultTemperature()
	switch {
	case n.named.Has("sims"):
	case n.moveTime > 0:
		n.sims = 0
	default:
		return liftedByTime(func(moveTime time.Duration) (env.Agent, error) {
			if moveTime == 0 {
				return agents.MCTS(n.Game, n.sims, n.temperature)
			}
			return agents.MCTSWithin(n.Game, search.Limits{Time: moveTime}, n.temperature)
		})
	}
	return agents.MCTSWithin(n.Game, n.limits(), n.temperature)
}

func (n *networkRequest) network() (env.Agent, error) {
	if n.path == "" {
		return nil, input.Errorf("the agent net needs a run or checkpoint: net:path=DIR")
	}
	checkpoint, err := n.load(n.path)
	if err != nil {
		return nil, err
	}
	if err := n.fit(rundir.ParseMeta(checkpoint.Meta), policyCheck(checkpoint.Network.Config())); err != nil {
		return nil, err
	}
	n.contents["path"] = checkpoint.Network.Digest()
	return n.play(checkpoint.Network, n.trainedDiscount(checkpoint))
}

// fit chooses how the network sees the game.
func (n *networkRequest) fit(meta rundir.Meta, check func(*env.Spec) error) (misfit error) {
	n.trainedOn = meta.Game.Name
	n.seen, misfit = twin.Fit(n.Game, n.trainedOn, check)
	return checkOrigin(n.path, meta, n.Game, misfit, n.Warn)
}

// play makes the agent of an evaluator, whose trained discount is 0 if it is unknown.
func (n *networkRequest) play(evaluator models.Evaluator, trained float64) (env.Agent, error) {
	agent, err := n.playSeen(evaluator, trained)
	if seen, ok := n.seen.(twin.Game); ok && err == nil {
		agent = newThroughTwin(seen, agent, n.trainedOn)
	}
	return agent, err
}

func (n *networkRequest) defaultTemperature() {
	if usual := agents.DefaultTemperature(n.Game); !n.named.Has("temperature") {
		n.temperature = usual
	} else if n.temperature == 0 && usual != 0 {
		n.contents["temperature"] = "0.0" // an ID without it would name the usual one
	}
}

func (n *networkRequest) playSeen(evaluator models.Evaluator, trained float64) (env.Agent, error) {
	n.defaultTemperature()
	if n.sims == 0 && n.moveTime == 0 {
		if n.named.Has("discount") {
			return nil, input.Errorf("the agent %s uses a discount only in a search: give sims or time too", n.named.Base)
		}
		return agents.Policy(n.seen, evaluator, n.temperature)
	}
	config := search.DefaultConfig(n.Game.Spec())
	if n.named.Has("discount") {
		config.Discount = float32(n.discount)
		if n.discount == 0 {
			n.contents["discount"] = "0.0" // an ID without it would name the run's
		}
	} else if trained > 0 {
		config.Discount = float32(trained)
	}
	return agents.Search(n.seen, evaluator, config, n.limits(), n.temperature)
}

// trainedDiscount is 0 if it is unknown.
func (n *networkRequest) trainedDiscount(checkpoint *models.Checkpoint) float64 {
	meta := rundir.ParseMeta(checkpoint.Meta)
	if meta.Discount == 0 && meta.Run == nil && n.Checkpoints == nil && n.Networks == nil {
		return rundir.SnapshotDiscount(n.path)
	}
	return meta.Discount
}
