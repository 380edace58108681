package task

import (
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

	Challenger, Record bool
}

// Config resolves the settings. The caller adds the players.
func (s LeagueSettings) Config(game env.Game) (league.Config, error) {
	cfg, err := league.Defaults(game, s.Out, s.SPRT)
	override(&cfg.Games, s.Games)
	override(&cfg.Opening, s.Opening)
	override(&cfg.Seed, s.Seed)
	override(&cfg.Anchor, s.Anchor)
	cfg.Challenger, cfg.Record = s.Challenger, s.Record
	return cfg, err
}

func override[T any](setting, given *T) {
	if given != nil {
		*setting = *given
	}
}
