package train

import (
	"cmp"
	"context"
	"fmt"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/internal/threads"
	"github.com/gry/gry/models"
	"github.com/gry/gry/train/internal/alphazero"
	"github.com/gry/gry/train/internal/clone"
	"github.com/gry/gry/train/internal/learn"
	"github.com/gry/gry/train/internal/ppo"
)

// open builds the run and takes its folder. A new run touches the folder only
// once all else is found in order. Call release even after an error.
func (r *run) open(ctx context.Context) (release func(), err error) {
	var folder *safefile.Folder
	r.opener = &catalog.Opener{Game: r.Game, Warn: r.Warn}
	release = func() {
		_ = r.opener.Close() // the run no longer needs its engines
		if r.learner != nil {
			r.learner.Close()
		}
		if r.trainer != nil {
			r.trainer.Close()
		}
		if folder != nil {
			folder.Release()
		}
	}
	if err := r.checkJob(); err != nil {
		return release, err
	}
	r.baselines = baselines(r.Game)
	if r.Resume {
		if folder, err = safefile.Lock(r.Out); err != nil {
			return release, err
		}
		return release, r.restore(ctx)
	}
	if err := r.begin(ctx); err != nil {
		return release, err
	}
	folder, err = safefile.Claim(r.Out)
	return release, err
}

func (r *run) checkJob() error {
	if r.Game == nil {
		return input.Errorf("training needs a game")
	}
	if err := cmp.Or(r.Game.Spec().Validate(), threads.Check(r.Config.Workers), r.Config.validate()); err != nil {
		return err
	}
	r.Config.Workers = threads.Count(r.Config.Workers)
	spec := r.Game.Spec()
	if spec.Players == 1 && len(r.Config.Opponents) > 0 {
		return input.Errorf("%s has one seat, and none for an opponent", spec.Name)
	}
	if r.Cluster != nil && r.Config.Algorithm != "alphazero" {
		return input.Errorf("only the algorithm alphazero trains on a cluster: give --algo alphazero")
	}
	if lottery, ok := r.Game.(env.Lottery); ok {
		if pure, advice := lottery.PureChance(); pure {
			return input.Errorf("%s holds no decision, so there is nothing to learn; try %s", spec.Name, advice)
		}
	}
	if r.Resume {
		return r.dir.CheckRun()
	}
	return nil
}

func (r *run) begin(ctx context.Context) (err error) {
	r.LastPoint = -1
	if r.net, err = r.firstNetwork(); err != nil {
		return err
	}
	return r.build(ctx)
}

func (r *run) firstNetwork() (*models.Network, error) {
	if r.Config.Init != "" {
		return r.adoptNetwork()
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
	net, err := catalog.LoadNetwork(r.Config.Init, r.Game.Spec(), r.Warn)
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

// build makes the trainer and the algorithm for the run's network.
func (r *run) build(ctx context.Context) (err error) {
	cfg := r.Config
	options := models.TrainerConfig{Threads: cfg.Workers, MaxGradNorm: float32(cfg.MaxGradNorm), WeightDecay: float32(cfg.WeightDecay)}
	if cfg.Algorithm == "alphazero" && r.Cluster == nil {
		options.Threads = alphazero.TrainerThreads(cfg.Workers)
	}
	if r.trainer, err = models.NewTrainer(r.net, options); err != nil {
		return err
	}
	setup := learn.Setup{Game: r.Game, Net: r.net, Trainer: r.trainer, Seed: cfg.Seed, Workers: cfg.Workers, Cluster: r.Cluster}
	var learner learn.Learner
	switch cfg.Algorithm {
	case "clone":
		learner, err = clone.New(setup, clone.Config(cfg.Clone), cfg.Data, r.Warn)
	case "alphazero":
		learner, err = alphazero.New(setup, alphazero.Config(cfg.AlphaZero), alphazero.Folders{Replay: r.dir.Replay(), Games: r.dir.SelfPlay()})
	default:
		learner, err = r.newPPO(ctx, setup)
	}
	if err == nil {
		r.learner = learner
	}
	return err
}

func (r *run) newPPO(ctx context.Context, setup learn.Setup) (*ppo.Learner, error) {
	if err := r.loadPast(); err != nil {
		return nil, err
	}
	rivals := ppo.Rivals{Past: func() []env.Agent { return r.past }, Latest: func() *models.Network { return r.latest }}
	for _, name := range r.Config.Opponents {
		agent, own := r.Agents[name]
		if !own {
			var err error
			if agent, err = r.opener.Open(ctx, name); err != nil {
				return nil, fmt.Errorf("opponent: %w", err)
			}
		}
		rivals.Fixed = append(rivals.Fixed, agent)
	}
	return ppo.New(setup, ppo.Config(r.Config.PPO), rivals)
}
