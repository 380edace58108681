package train

import (
	"slices"
	"time"

	"github.com/gry/gry/env"
)

// DefaultConfig returns the settings that suit the game's declared facts.
// docs/training.md gives the reasons.
func DefaultConfig(game env.Game) Config {
	cfg := Config{
		Algorithm: "ppo", For: Duration{time.Minute}, LearningRate: 0.002, MaxGradNorm: 1,
		Network: NetworkConfig{Kind: "mlp", Hidden: []int{128, 128}, Channels: 32, Blocks: 2},
		PPO: PPOConfig{
			Games: 256, Horizon: 32, Epochs: 2, Minibatch: 512,
			Discount: 1, Lambda: 0.8, Clip: 0.2, Entropy: 0.3, FinalEntropy: 0.05, ValueWeight: 20,
			PastSelves: 4, OpponentShare: 1,
		},
		Clone:      CloneConfig{Epochs: 30, Window: 1 << 16, Minibatch: 256, ValueWeight: 1},
		Evaluation: EvaluationConfig{Snapshots: 12, Games: 200, FinalGames: 1000, SampleGames: 100, ExactStates: 1_000_000},
	}
	spec, ppo := game.Spec(), &cfg.PPO
	switch {
	case spec.Hidden == env.HiddenSimultaneous:
		cfg.LearningRate, cfg.Network.Hidden, cfg.Sharpen = 0.003, []int{256, 128, 64}, true
		ppo.Epochs, ppo.Discount, ppo.Lambda = 1, 0.999, 0.75
		ppo.Entropy, ppo.FinalEntropy, ppo.Anchor = 0.1, 0.02, 0.25
	case spec.Hidden == env.HiddenMore:
		// The next seat's values lack this seat's secrets, so they are trusted little.
		ppo.Discount, ppo.Lambda, ppo.FinalEntropy = 0.99, 0.95, 0.1
	case spec.Players > 1 && slices.ContainsFunc(spec.Planes, isBoard):
		ppo.Discount, ppo.Lambda, ppo.FinalEntropy = 0.98, 0.75, 0.1
	}
	if spec.Players > 2 {
		ppo.PastShare = 0.3
	}
	return cfg
}

func isBoard(plane env.Plane) bool { return len(plane.Shape) == 2 }
