package train

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/league"
)

// baselines returns the fixed agents that can play the game, weakest first.
func baselines(game env.Game) []selfplay.Player {
	players := []selfplay.Player{{Name: "random", Agent: agents.Random()}}
	if agent, err := agents.AlphaBeta(game, 1); err == nil {
		players = append(players, selfplay.Player{Name: "alphabeta:depth=1", Agent: agent})
	}
	if agent, err := agents.Scripted(game); err == nil {
		players = append(players, selfplay.Player{Name: "scripted", Agent: agent})
	}
	return players
}

// evaluateInPassing gives a point of the learning curve, unless such points
// would take much more than a tenth of the run's time.
func (r *run) evaluateInPassing(ctx context.Context) error {
	allowance := time.Second + time.Duration(r.Now.Seconds*float64(time.Second))/10 - r.evaluating
	if allowance <= 0 {
		return nil
	}
	start := time.Now()
	hurried, cancel := context.WithTimeout(ctx, allowance+time.Second)
	defer cancel()
	err := r.evaluate(hurried, r.Config.Evaluation.Games)
	r.evaluating += time.Since(start)
	if errors.Is(err, hurried.Err()) {
		return ctx.Err()
	}
	return err
}

// evaluate plays the baselines, on deals that neither training nor an earlier
// evaluation has seen, and measures the distance from perfect play.
func (r *run) evaluate(ctx context.Context, games int) error {
	if games == 0 {
		return nil
	}
	agent, err := agents.Network(r.Game, r.net, agents.DefaultTemperature(r.Game))
	if err != nil {
		return err
	}
	result, err := league.Run(ctx, league.Config{
		Game: r.Game, Players: append([]selfplay.Player{{Name: r.Out, Agent: agent}}, r.baselines...),
		Games: games, Challenger: true, Opening: league.DefaultOpening(r.Game),
		Seed: seed.Derive(r.Config.Seed+1, uint64(r.Now.Steps)), Workers: r.Config.Workers,
	})
	if err != nil {
		return err
	}
	exploitability, err := r.exact.exploitability(ctx, agent)
	if err != nil {
		return err
	}
	r.Now.Baselines, r.Now.Exploitability = result.Pairs, exploitability
	r.Evaluations = append(r.Evaluations, r.Now)

	values := map[string]float64{}
	for _, pair := range result.Pairs {
		values["score/"+pair.B] = pair.Score
		values["return/"+pair.B] = pair.ReturnA
	}
	if exploitability != nil {
		values["exploitability"] = *exploitability
	}
	r.record(values)
	return nil
}

// evaluated reports whether the latest evaluation is of the network as it is now.
func (r *run) evaluated() bool {
	return len(r.Evaluations) > 0 && r.Evaluations[len(r.Evaluations)-1].Steps == r.Now.Steps
}

// finish measures the final network and records a sample of its games.
func (r *run) finish(ctx context.Context, result *Result) error {
	if zero := r.Config.AlphaZero; r.Config.Algorithm == "alphazero" && r.Now.Steps <= zero.Games*zero.Horizon {
		r.Warn("the run ended after one iteration, which only fills the replay buffer: train for longer, or with fewer sims")
	}
	if err := r.snapshot(); err != nil {
		return err
	}
	if err := r.sharpen(ctx); err != nil {
		return err
	}
	if !r.evaluated() {
		if err := r.evaluate(ctx, r.Config.Evaluation.FinalGames); err != nil {
			return err
		}
	}
	if err := r.save(); err != nil || r.Config.Evaluation.SampleGames == 0 {
		return err
	}
	// Sampling the policy keeps the games from being all the same.
	agent, err := agents.Network(r.Game, r.net, 1)
	if err != nil {
		return err
	}
	// A resumed run replaces the sample of its earlier network.
	if err := os.RemoveAll(r.dir.Games()); err != nil {
		return err
	}
	_, err = selfplay.Record(ctx, selfplay.Config{
		Game: r.Game, Players: []selfplay.Player{{Name: "net:temperature=1", Agent: agent}},
		Episodes: r.Config.Evaluation.SampleGames, Seed: r.Config.Seed, Workers: r.Config.Workers, Out: r.dir.Games(),
	})
	if err == nil {
		result.Games = r.dir.Games()
	}
	return err
}
