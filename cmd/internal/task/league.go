package task

import (
	"context"
	"fmt"

	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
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
	// MoveTimes or Clocks holds a time control for all the agents, or one for each.
	MoveTimes  []string `json:"move_time"`
	Clocks     []string `json:"clock"`
	TimeMargin *string  `json:"time_margin"`
	Adjudicate *bool
	Thresholds Thresholds
	// Tablebase is the path of a folder, which a league does not store.
	Tablebase *string
	Endgames  *int

	Challenger, Record bool
}

// Config resolves the settings. The caller adds the players and the tablebase.
func (s LeagueSettings) Config(ctx context.Context, game env.Game) (league.Config, error) {
	cfg, err := league.Defaults(game, s.Out, s.SPRT)
	if err != nil {
		return cfg, err
	}
	if cfg.TimeControls, err = s.timeControls(); err != nil {
		return cfg, err
	}
	if s.TimeMargin != nil {
		if cfg.TimeMargin, err = league.ParseTime(*s.TimeMargin); err != nil {
			return cfg, fmt.Errorf("time margin: %w", err)
		}
	}
	if cfg.Adjudication, err = s.adjudication(cfg.Adjudication); err != nil {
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
	if s.Endgames != nil && s.Tablebase == nil {
		return cfg, input.Errorf("--endgames needs --tablebase")
	}
	if s.Opening != nil {
		cfg.LengthenOpening = false
	}
	override(&cfg.Games, s.Games)
	override(&cfg.Opening, s.Opening)
	override(&cfg.Endgames, s.Endgames)
	override(&cfg.Seed, s.Seed)
	override(&cfg.Anchor, s.Anchor)
	cfg.Challenger, cfg.Record = s.Challenger, s.Record
	return cfg, nil
}

// OpenTablebase returns nil if none was asked for. The opener's agents share its cache.
func (s LeagueSettings) OpenTablebase(opener *catalog.Opener) (*tablebase.Tablebase, error) {
	if s.Tablebase == nil {
		return nil, nil
	}
	return opener.Tablebase(*s.Tablebase)
}

func override[T any](setting, given *T) {
	if given != nil {
		*setting = *given
	}
}

// Thresholds holds those of adjudication that a user gave.
type Thresholds struct {
	WinScore  *float64 `json:"win_score"`
	WinMoves  *int     `json:"win_moves"`
	DrawScore *float64 `json:"draw_score"`
	DrawMoves *int     `json:"draw_moves"`
	DrawAfter *int     `json:"draw_after"`
}

// adjudication applies the settings to that of the league in Out, if it has one.
func (s LeagueSettings) adjudication(stored *league.Adjudication) (*league.Adjudication, error) {
	adjudicate := stored != nil
	override(&adjudicate, s.Adjudicate)
	if !adjudicate {
		if s.Thresholds != (Thresholds{}) {
			return nil, input.Errorf("--win-score, --win-moves, --draw-score, --draw-moves and --draw-after need --adjudicate")
		}
		return nil, nil
	}
	a := league.DefaultAdjudication()
	override(&a, stored)
	override(&a.WinScore, s.Thresholds.WinScore)
	override(&a.WinMoves, s.Thresholds.WinMoves)
	override(&a.DrawScore, s.Thresholds.DrawScore)
	override(&a.DrawMoves, s.Thresholds.DrawMoves)
	override(&a.DrawAfter, s.Thresholds.DrawAfter)
	return &a, nil
}

func (s LeagueSettings) timeControls() (controls []league.TimeControl, err error) {
	if len(s.MoveTimes) > 0 && len(s.Clocks) > 0 {
		return nil, input.Errorf("give a move time or a clock, not both")
	}
	for _, text := range s.MoveTimes {
		moveTime, err := league.ParseTime(text)
		if err != nil {
			return nil, fmt.Errorf("move time: %w", err)
		}
		controls = append(controls, league.TimeControl{MoveTime: moveTime})
	}
	for _, text := range s.Clocks {
		control, err := league.ParseClock(text)
		if err != nil {
			return nil, err
		}
		controls = append(controls, control)
	}
	return controls, nil
}
