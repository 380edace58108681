package catalog

import (
	"fmt"
	"os"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/engine"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/internal/twin"
	"github.com/gry/gry/models"
)

// LoadCheckpoint reads a checkpoint file, or the latest checkpoint of a run's folder.
func LoadCheckpoint(path string) (*models.Checkpoint, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		if err := rundir.Dir(path).CheckRun(); err != nil {
			return nil, err
		}
		path = rundir.Dir(path).Checkpoint()
	}
	checkpoint, err := models.Load(path)
	if err != nil && rundir.IsONNX(path) {
		err = fmt.Errorf("%w; an ONNX model can only play, as the agent onnx", err)
	}
	return checkpoint, err
}

// LoadNetwork reads the policy network of a run or checkpoint, which must fit a game.
// warn, if set, hears if it was trained on other rules.
func LoadNetwork(path string, game env.Game, warn func(message string)) (*models.Network, error) {
	checkpoint, err := LoadCheckpoint(path)
	if err != nil {
		return nil, err
	}
	meta, check := rundir.ParseMeta(checkpoint.Meta), policyCheck(checkpoint.Network.Config())
	seen, misfit := twin.Fit(game, meta.Game.Name, check)
	if other, ok := seen.(twin.Game); ok {
		misfit = check(game.Spec())
		if advice := other.Advice(); advice != "" {
			misfit = fmt.Errorf("%w; give the game %s", misfit, advice)
		}
	}
	if err := checkOrigin(path, meta, game, misfit, warn); err != nil {
		return nil, err
	}
	return checkpoint.Network, nil
}

// LoadEngineNetwork is LoadNetwork for a network of the engine.
func LoadEngineNetwork(path string, game env.Game, warn func(message string)) (*models.Network, error) {
	e := engineRequest{request: &request{Opener: &Opener{Game: game, Warn: warn}}, net: path}
	return e.loadNetwork()
}

// load reads a checkpoint in the opener's way, once for a request.
func (r *request) load(path string) (_ *models.Checkpoint, err error) {
	switch {
	case r.loaded != nil:
	case r.Checkpoints != nil:
		r.loaded, err = r.Checkpoints(path)
	case r.Networks != nil:
		r.loaded = new(models.Checkpoint)
		r.loaded.Network, err = r.Networks(path)
	case r.Confined:
		err = input.Errorf("the network %s is not allowed here, as it opens a path", input.Quote(path))
	default:
		r.loaded, err = LoadCheckpoint(path)
	}
	return r.loaded, err
}

func policyCheck(shape models.Config) func(*env.Spec) error {
	return func(spec *env.Spec) error {
		err := agents.CheckNetwork(spec, shape)
		if err != nil && engine.IsNetwork(shape) {
			return input.Errorf("the network is the engine's, from --algo nnue, and has no policy")
		}
		return err
	}
}

func checkFit(path string, checkpoint *models.Checkpoint, game env.Game, check func(models.Config) error, warn func(message string)) error {
	return checkOrigin(path, rundir.ParseMeta(checkpoint.Meta), game, check(checkpoint.Network.Config()), warn)
}

// checkOrigin adds to misfit what a network was trained on, or else warns if those were other rules.
func checkOrigin(path string, meta rundir.Meta, game env.Game, misfit error, warn func(message string)) error {
	origin := path
	if meta.Game.Name != "" {
		origin += " was trained on " + meta.Game.Name
	}
	if misfit != nil {
		return fmt.Errorf("%s: %w", origin, misfit)
	}
	switch spec := game.Spec(); {
	case warn == nil || meta.Game.Name == "":
	case meta.Game.Name != spec.Name && !twin.Within(game, meta.Game):
		warn(fmt.Sprintf("%s, and is to play %s", origin, spec.Name))
	case meta.Game.Name == spec.Name && meta.Game.Version != spec.Version && meta.Game.Version != 0:
		warn(fmt.Sprintf("%s under version %d of its rules, and is to play version %d", origin, meta.Game.Version, spec.Version))
	}
	return nil
}
