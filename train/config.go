package train

import (
	"runtime"
	"time"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/train/internal/ppo"
)

// Config holds a run's settings. Start from [DefaultConfig].
type Config struct {
	// Algorithm is "ppo".
	Algorithm string
	// Duration is how long to train, unless Steps is set.
	Duration time.Duration
	// Steps, if above 0, is how many steps to train for, rounded up to a whole
	// rollout. Such a run repeats exactly on one machine.
	Steps int
	Seed  uint64
	// Workers is the number of threads, or 0 for one on each core.
	Workers int
	// Hidden holds the widths of the network's layers.
	Hidden []int
	// LearningRate is Adam's at the start. It falls to 0 at the end.
	LearningRate float64
	// MaxGradNorm bounds the norm of each step's gradient.
	MaxGradNorm float64
	// FinalGames is the number of games against each baseline after training.
	FinalGames int
	// SampleGames is the number of the final network's games kept as a dataset.
	SampleGames int

	PPO PPOConfig
}

// PPOConfig holds the settings of proximal policy optimisation.
type PPOConfig struct {
	// Games is the number of games played side by side.
	Games int
	// Horizon is the number of steps of each game in one rollout.
	Horizon int
	// Epochs is the number of passes over a rollout.
	Epochs int
	// Minibatch is the number of steps in one gradient step.
	Minibatch int
	// Discount shrinks a reward for each step that it lies ahead.
	Discount float64
	// Lambda blends the network's values, at 0, with the rewards that followed, at 1.
	Lambda float64
	// Clip bounds how far one rollout may change an action's probability, as a ratio.
	Clip float64
	// Entropy weighs the bonus for a varied policy at the start, and FinalEntropy at the end.
	Entropy, FinalEntropy float64
	// ValueWeight weighs the values' squared error against the policy's loss.
	ValueWeight float64
}

// DefaultConfig returns settings that suit the game's declared facts.
func DefaultConfig(game env.Game) Config {
	cfg := Config{
		Algorithm: "ppo", Duration: time.Minute, Hidden: []int{128, 128},
		LearningRate: 0.002, MaxGradNorm: 1, FinalGames: 1000, SampleGames: 100,
		PPO: PPOConfig{
			Games: 256, Horizon: 32, Epochs: 2, Minibatch: 512,
			Discount: 0.98, Lambda: 0.75, Clip: 0.2, Entropy: 0.3, FinalEntropy: 0.1, ValueWeight: 20,
		},
	}
	if game.Spec().Players == 1 {
		cfg.PPO.Discount = 1 // the rewards already count the turns
	}
	return cfg
}

func (c Config) validate() error {
	if c.Algorithm != "ppo" {
		return input.Unknown("algorithm", c.Algorithm, []string{"ppo"})
	}
	if c.Steps < 0 || c.Steps == 0 && c.Duration <= 0 {
		return input.Errorf("training needs a time or a number of steps above 0")
	}
	for _, setting := range []struct {
		name               string
		value, least, most float64
	}{
		{"workers", float64(c.Workers), 0, 1024},
		{"learning_rate", c.LearningRate, 1e-9, 1e9},
		{"max_grad_norm", c.MaxGradNorm, 1e-9, 1e9},
		{"final_games", float64(c.FinalGames), 0, 1e7},
		{"sample_games", float64(c.SampleGames), 0, 1e7},
		{"ppo.games", float64(c.PPO.Games), 1, 1 << 14},
		{"ppo.horizon", float64(c.PPO.Horizon), 1, 1 << 10},
		{"ppo.epochs", float64(c.PPO.Epochs), 1, 100},
		{"ppo.minibatch", float64(c.PPO.Minibatch), 1, 1 << 16},
		{"ppo.discount", c.PPO.Discount, 0, 1},
		{"ppo.lambda", c.PPO.Lambda, 0, 1},
		{"ppo.clip", c.PPO.Clip, 1e-9, 10},
		{"ppo.entropy", c.PPO.Entropy, 0, 100},
		{"ppo.final_entropy", c.PPO.FinalEntropy, 0, 100},
		{"ppo.value_weight", c.PPO.ValueWeight, 0, 1000},
	} {
		if !(setting.value >= setting.least && setting.value <= setting.most) {
			return input.Errorf("%s must be from %g to %g, not %g", setting.name, setting.least, setting.most, setting.value)
		}
	}
	return nil
}

func (c Config) ppo() ppo.Config {
	workers := c.Workers
	if workers == 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	return ppo.Config{
		Games: c.PPO.Games, Horizon: c.PPO.Horizon, Epochs: c.PPO.Epochs, Minibatch: c.PPO.Minibatch,
		LearningRate: c.LearningRate, Discount: c.PPO.Discount, Lambda: c.PPO.Lambda, Clip: c.PPO.Clip,
		Entropy: c.PPO.Entropy, FinalEntropy: c.PPO.FinalEntropy, ValueWeight: c.PPO.ValueWeight,
		MaxGradNorm: c.MaxGradNorm, Seed: c.Seed, Workers: workers,
	}
}
