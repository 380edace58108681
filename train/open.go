package train

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"

	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/agents/engine"
	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/internal/threads"
	"github.com/gry/gry/models"
	"github.com/gry/gry/selfplay/rollout"
	"github.com/gry/gry/train/internal/alphazero"
	"github.com/gry/gry/train/internal/clone"
	"github.com/gry/gry/train/internal/nnue"
	"github.com/gry/gry/train/internal/ppo"
	"github.com/gry/gry/train/learn"
)

// open builds the run and takes its folder. A new run touches the folder only
// once all else is found in order. Call release even after an error.
func (r *run) open(ctx context.Context) (release func(), err error) {
	var folder *safefile.Folder
	r.keepRulesVersion()
	r.opener = &catalog.Opener{Game: r.Game, Warn: r.Warn}
	release = func() {
		_ = r.opener.Close() // the run no longer needs its engines
		if closer, ok := r.algorithm.(io.Closer); ok {
			_ = closer.Close() // all that counts has been saved
		}
		if r.actors != nil {
			r.actors.Close()
		}
		r.recording.close()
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
	r.baselines = r.chooseBaselines()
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

func (r *run) checkJob() (err error) {
	if r.Game == nil {
		return input.Errorf("training needs a game")
	}
	if err := cmp.Or(r.Game.Spec().Validate(), threads.Check(r.Config.Workers), r.Config.validate(r.Algorithm != nil)); err != nil {
		return err
	}
	r.Config.Workers = threads.Count(r.Config.Workers)
	spec := r.Game.Spec()
	if spec.Players == 1 && len(r.Config.Opponents) > 0 {
		return input.Errorf("%s has one seat, and none for an opponent", spec.Name)
	}
	if r.Cluster != nil && r.Algorithm == nil && r.Config.Algorithm != "alphazero" && r.Config.Algorithm != "nnue" {
		return input.Errorf("only the algorithms alphazero and nnue train on a cluster: give --algo alphazero or --algo nnue")
	}
	if r.Config.Algorithm == "nnue" {
		if r.features, err = engine.NewFeatures(r.Game); err != nil {
			return fmt.Errorf("the algorithm nnue trains the engine's network: %w", err)
		}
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
	if r.Openings, err = r.readOpenings(ctx); err != nil {
		return err
	}
	if r.Endgames, err = r.sampleEndgames(ctx, tablebase.MaxPieces); err != nil {
		return err
	}
	if r.net, err = r.firstNetwork(); err != nil {
		return err
	}
	if err := r.build(ctx); err != nil {
		return err
	}
	return r.checkMemory()
}

// build makes the trainer, the algorithm and the actors for the run's network.
func (r *run) build(ctx context.Context) (err error) {
	cfg := &r.Config
	options := models.TrainerConfig{Threads: cfg.Workers, MaxGradNorm: float32(cfg.MaxGradNorm), WeightDecay: float32(cfg.WeightDecay)}
	if r.features != nil {
		options.LaterRate = nnue.LaterRate
	}
	if r.trainer, err = models.NewTrainer(r.net, options); err != nil {
		return err
	}
	if err := r.openSources(ctx); err != nil {
		return err
	}
	algorithm, err := r.newAlgorithm(learn.Setup{
		Game: r.Game, Network: r.net, Seed: cfg.Seed, Params: maps.Clone(cfg.Params), Opponents: r.opponents, Dir: r.Out, Warn: r.Warn,
	})
	if err != nil {
		return err
	}
	if algorithm == nil {
		return input.Errorf("Job.Algorithm returned no algorithm")
	}
	r.algorithm, r.plan = algorithm, algorithm.Plan()
	rollouts := r.plan.Rollouts
	switch {
	case len(r.opponents) > 0 && (rollouts == nil || len(rollouts.Opponents) == 0):
		return input.Errorf("the algorithm %s does not train against opponents", input.Quote(cfg.Algorithm))
	case r.plan.Snapshots < 0 || !(r.plan.Discount >= 0 && r.plan.Discount <= 1):
		return input.Errorf("a plan takes 0 or more Snapshots and a Discount from 0 to 1, not %d and %g", r.plan.Snapshots, r.plan.Discount)
	case rollouts == nil && r.Cluster != nil:
		return input.Errorf("the algorithm %s plays no games, so it has no use for a cluster", input.Quote(cfg.Algorithm))
	case rollouts == nil && len(r.Openings) > 0:
		return input.Errorf("the algorithm %s plays no games, so it has no use for openings", input.Quote(cfg.Algorithm))
	case rollouts == nil:
		return nil
	case rollouts.PastShare > 0 && r.plan.Snapshots == 0:
		return input.Errorf("a plan with a PastShare needs Snapshots, which are the past selves")
	}
	r.recording.dir, r.recording.header = r.dir.SelfPlay(), datasets.NewHeader(r.Game, []string{cmp.Or(rollouts.Name, cfg.Algorithm)}, cfg.Seed)
	played := *rollouts
	if len(r.Openings) > 0 {
		played.Openings = r.Openings
	}
	r.actors, err = rollout.New(r.Game, played, rollout.Options{Seed: cfg.Seed, Workers: cfg.Workers, Quantize: !cfg.FullPrecision, Cluster: r.Cluster})
	return err
}

func (r *run) newAlgorithm(setup learn.Setup) (learn.Algorithm, error) {
	switch cfg := &r.Config; {
	case r.Algorithm != nil:
		return r.Algorithm(setup)
	case cfg.Algorithm == "clone":
		return clone.New(setup, clone.Config(cfg.Clone), r.Sources.Data.Location)
	case cfg.Algorithm == "alphazero":
		return alphazero.New(setup, alphazero.Config(cfg.AlphaZero)), nil
	case cfg.Algorithm == "nnue":
		return nnue.New(setup, r.features, nnue.Config(cfg.NNUE)), nil
	default:
		return ppo.New(setup, ppo.Config(cfg.PPO)), nil
	}
}
