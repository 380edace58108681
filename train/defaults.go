package train

import (
	"time"

	"github.com/gry/gry/agents/search"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/netio"
)

// DefaultConfig returns the settings that suit an algorithm and the game's
// declared facts. docs/training.md and docs/alphazero.md give the reasons.
func DefaultConfig(game env.Game, algorithm string) Config {
	cfg := Config{
		Algorithm: algorithm, For: Duration{time.Minute}, LearningRate: 0.002, MaxGradNorm: 1,
		Network: NetworkConfig{Kind: "mlp", Hidden: []int{128, 128}, Channels: 32, Blocks: 2},
		PPO: PPOConfig{
			Games: 256, Horizon: 32, Epochs: 2, Minibatch: 512,
			Discount: 1, Lambda: 0.8, Clip: 0.2, Entropy: 0.3, FinalEntropy: 0.05, ValueWeight: 20,
			PastSelves: 4, OpponentShare: 1,
		},
		AlphaZero: AlphaZeroConfig{
			Simulations: 16, Considered: 16, PriorWeight: 0.9, SearchWeight: 0.1,
			Discount: float64(search.DefaultConfig(game.Spec()).Discount), Lambda: 0.9, Opening: 6, Epsilon: 0.02,
			Games: 32, Horizon: 16, Buffer: 1 << 16, Reuse: 8, Minibatch: 256, ValueWeight: 30,
		},
		Clone:      CloneConfig{Epochs: 30, Window: 1 << 16, Minibatch: 256, ValueWeight: 1},
		Evaluation: EvaluationConfig{Snapshots: 12, Games: 200, FinalGames: 1000, SampleGames: 100, ExactStates: 1_000_000},
	}
	spec, ppo, zero := game.Spec(), &cfg.PPO, &cfg.AlphaZero
	switch {
	case spec.Hidden == env.HiddenSimultaneous:
		cfg.LearningRate, cfg.Network.Hidden, cfg.Sharpen = 0.003, []int{256, 128, 64}, true
		ppo.Epochs, ppo.Discount, ppo.Lambda = 1, 0.999, 0.75
		ppo.Entropy, ppo.FinalEntropy, ppo.EntropyTilt, ppo.Anchor = 0.1, 0.02, 1, 0.25
	case spec.Hidden == env.HiddenMore:
		ppo.Epochs, ppo.Discount, ppo.Lambda = 1, 0.99, 0.7
		ppo.Entropy, ppo.FinalEntropy = 0.1, 0.01
		if algorithm == "ppo" {
			cfg.LearningRate, cfg.Network.Hidden = 0.003, []int{256, 128, 64}
		}
	case netio.IsBoardGame(spec):
		ppo.Discount, ppo.Lambda, ppo.FinalEntropy = 0.98, 0.75, 0.1
		zero.Simulations, zero.Considered, zero.PriorWeight = 24, 8, 0.5
		zero.Games, zero.Buffer, zero.Reuse, zero.Minibatch = 256, 1<<18, 3, 512
		if algorithm == "alphazero" {
			cfg.Network.Hidden = []int{512, 256, 128}
		}
	}
	if spec.Players > 2 && spec.Hidden != env.HiddenMore {
		ppo.PastShare = 0.3
	}
	if algorithm == "alphazero" {
		cfg.WeightDecay = 0.05
		if spec.Hidden != env.HiddenNothing {
			cfg.suitHiddenSearch(spec)
		}
	}
	if algorithm == "nnue" {
		cfg.LearningRate, cfg.WeightDecay, cfg.Network.Hidden = 0.01, 0.03, []int{256, 32, 32}
		cfg.NNUE = NNUEConfig{
			Nodes: 80, NodeGrowth: 7, Discount: 0.998, Lambda: 0.72, Opening: 14, Epsilon: 0.025, QuietLimit: 50,
			Games: 128, Horizon: 48, Buffer: 1 << 23, Reuse: 3, Minibatch: 512,
		}
		cfg.Evaluation = EvaluationConfig{Snapshots: 8, Games: 40, FinalGames: 100, SampleGames: 20}
	}
	return cfg
}

// suitHiddenSearch sets AlphaZero's defaults for a game with hidden information.
func (c *Config) suitHiddenSearch(spec *env.Spec) {
	zero := &c.AlphaZero
	c.Sharpen, c.Network.Hidden = false, []int{256, 128, 64}
	zero.SearchWeight = float64(search.DefaultConfig(spec).SearchWeight)
	zero.Games, zero.Horizon = 64, 16
	if spec.Hidden == env.HiddenSimultaneous && spec.Players == 2 && spec.ZeroSum {
		zero.Discount, zero.Lambda, zero.Epsilon, zero.Opening = 0.985, 0.5, 0.25, 4
		zero.PriorWeight, zero.SearchWeight, zero.ReverseKL = 0.5, 30, 1
		zero.Buffer, zero.Reuse, zero.Minibatch = 1<<14, 12, 128
	}
}
