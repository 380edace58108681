package main

import (
	"context"

	"github.com/gry/gry/env"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/league"
)

// leagueRequest has nil where the league in Out, or else a default, decides.
type leagueRequest struct {
	runRequest
	Games, Opening *int
	Seed           *uint64
	Anchor         *string
	SPRT           *league.SPRT
	Out            string

	Challenger, Record, Exploitability bool
}

func playLeague(j *job, r leagueRequest) (any, error) {
	return r.withCast(j, func(game env.Game, c *cast) (any, error) {
		cfg, err := r.config(game)
		if err != nil {
			return nil, err
		}
		cfg.Players, cfg.Workers, cfg.Progress, cfg.Warn = c.playersFor(j), c.leagueWorkers(r.Workers), j.report, j.warn
		cfg.Recall = func(ctx context.Context, name string) (selfplay.Player, error) {
			agent, id, err := c.opener.OpenIdentified(ctx, name)
			return selfplay.Player{Name: name, Agent: bound{j, agent}, ID: id}, err
		}
		if r.Exploitability {
			if _, err := c.solution(j.ctx); err != nil { // before the games, not after
				return nil, err
			}
			cfg.Solve = c.solution
		}
		return league.Run(j.ctx, cfg)
	})
}

func (r leagueRequest) config(game env.Game) (league.Config, error) {
	cfg, err := league.Defaults(game, r.Out, r.SPRT)
	override(&cfg.Games, r.Games)
	override(&cfg.Opening, r.Opening)
	override(&cfg.Seed, r.Seed)
	override(&cfg.Anchor, r.Anchor)
	cfg.Challenger, cfg.Record = r.Challenger, r.Record
	return cfg, err
}

func override[T any](setting, given *T) {
	if given != nil {
		*setting = *given
	}
}
