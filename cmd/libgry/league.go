package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/league"
)

// The games of a pairing, and the most of a sequential test, as in `gry league`.
const (
	defaultGames     = 200
	defaultTestGames = 100_000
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
			// The name comes from a folder that may be someone else's.
			if parsed, err := option.Parse(name); err == nil && parsed.Has("cmd") {
				return selfplay.Player{}, errors.New("it starts a program, so it must be among the agents")
			}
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

func (r leagueRequest) config(game env.Game) (cfg league.Config, err error) {
	if r.Out == "" || !league.Exists(r.Out) {
		cfg.Opening = league.DefaultOpening(game)
	} else if cfg, err = league.Stored(r.Out); err != nil {
		return cfg, err
	}
	if cfg.Games = cmp.Or(cfg.Games, defaultGames); r.SPRT != nil {
		cfg.Games = defaultTestGames
	}
	override(&cfg.Games, r.Games)
	override(&cfg.Opening, r.Opening)
	override(&cfg.Seed, r.Seed)
	override(&cfg.Anchor, r.Anchor)
	cfg.Game, cfg.Challenger, cfg.SPRT, cfg.Out, cfg.Record = game, r.Challenger, r.SPRT, r.Out, r.Record
	return cfg, nil
}

func override[T any](setting, given *T) {
	if given != nil {
		*setting = *given
	}
}
