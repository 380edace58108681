package task

import (
	"context"

	"github.com/gry/gry/env"
	"github.com/gry/gry/selfplay/league"
)

// LeagueSettings is what a user asks of a league. Where a pointer is nil, the
// league in Out decides, or else a default.
type LeagueSettings struct {
	Games, Opening *int
	Seed           *uint64
	Anchor         *string
	SPRT           *league.SPRT
	Out            string
	// Openings is the path of a file of openings.
	Openings *string

	Challenger, Record bool
}

// Config resolves the settings. The caller adds the players.
func (s LeagueSettings) Config(ctx context.Context, game env.Game) (league.Config, error) {
	cfg, err := league.Defaults(game, s.Out, s.SPRT)
	if err != nil {
		return cfg, err
	}
	if s.Openings != nil {
		if cfg.Openings, err = ReadOpenings(ctx, game, s.Openings); err != nil {
			return cfg, err
		}
		if !league.Exists(s.Out) {
			cfg.Opening = 0
		}
	}
	if s.Opening != nil {
		cfg.LengthenOpening = false
	}
	override(&cfg.Games, s.Games)
	override(&cfg.Opening, s.Opening)
	override(&cfg.Seed, s.Seed)
	override(&cfg.Anchor, s.Anchor)
	cfg.Challenger, cfg.Record = s.Challenger, s.Record
	return cfg, nil
}

func override[T any](setting, given *T) {
	if given != nil {
		*setting = *given
	}
}
