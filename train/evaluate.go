package train

import (
	"context"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/league"
	"github.com/gry/gry/train/internal/curve"
)

// curveGames is the number of games against each baseline behind a point of the curve.
const curveGames = 200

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

// evaluate plays the baselines, on deals that neither training nor an earlier evaluation has seen.
func (r *run) evaluate(ctx context.Context, games int) error {
	agent, err := agents.Network(r.game, r.net, agents.DefaultTemperature(r.game))
	if err != nil {
		return err
	}
	result, err := league.Run(ctx, league.Config{
		Game: r.game, Players: append([]selfplay.Player{{Name: string(r.dir), Agent: agent}}, baselines(r.game)...),
		Games: games, Challenger: true, Opening: league.DefaultOpening(r.game),
		Seed: seed.Derive(r.cfg.Seed+1, uint64(r.now.Steps)), Workers: r.cfg.Workers,
	})
	if err != nil {
		return err
	}
	r.now.Baselines = result.Pairs
	r.history = append(r.history, r.now)
	return nil
}

// finish measures the final network, draws the curve and records a sample of games.
func (r *run) finish(ctx context.Context, result *Result) error {
	if r.cfg.FinalGames > 0 {
		if err := r.evaluate(ctx, r.cfg.FinalGames); err != nil {
			return err
		}
		result.Baselines = r.now.Baselines
	}
	if err := r.curve().Save(r.dir.Curve()); err != nil {
		return err
	}
	result.Curve = r.dir.Curve()
	if r.cfg.SampleGames == 0 {
		return nil
	}
	// Sampling the policy keeps the games from being all the same.
	agent, err := agents.Network(r.game, r.net, 1)
	if err != nil {
		return err
	}
	result.Games = r.dir.Games()
	_, err = selfplay.Record(ctx, selfplay.Config{
		Game: r.game, Players: []selfplay.Player{{Name: "net:temperature=1", Agent: agent}},
		Episodes: r.cfg.SampleGames, Seed: r.cfg.Seed, Workers: r.cfg.Workers, Out: result.Games,
	})
	return err
}

func (r *run) curve() curve.Chart {
	chart := curve.Chart{Title: r.game.Spec().Name, YLabel: "score (0.5 is even), with its 95% interval", Scores: true}
	for i, baseline := range r.history[0].Baselines {
		line := curve.Line{Name: "against " + baseline.B}
		for _, at := range r.history {
			pair := at.Baselines[i]
			line.Points = append(line.Points, curve.Point{Seconds: at.Seconds, Value: pair.Score, Low: pair.ScoreLow, High: pair.ScoreHigh})
		}
		chart.Lines = append(chart.Lines, line)
	}
	return chart
}
