package league

import (
	"cmp"
	"context"
	"time"

	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/threads"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/internal/actor"
	"github.com/gry/gry/selfplay/internal/matchjob"
	"github.com/gry/gry/selfplay/internal/opening"
	"github.com/gry/gry/selfplay/league/internal/store"
)

// A league is rated in memory, which these limits keep to a few gigabytes.
const (
	maxAgents = 500
	maxGames  = 20_000_000
)

// The games of a pairing, and the maximum of a sequential test, that [Defaults] gives.
const (
	DefaultGames     = 200
	DefaultTestGames = 100_000
)

// Config describes a league.
type Config struct {
	Game env.Game
	// Players are told apart by ID. Two with one ID are two entrants that play alike.
	Players []selfplay.Player
	// Checkpoints places players, by name, in their training runs; see [Checkpoints].
	Checkpoints map[string]Checkpoint
	// Games is the number of games for each pairing or, solo, for each player.
	// Those of a last, partial round count in a Pair's record, but in no score or rating.
	Games int
	// Challenger plays only the pairings of the first player.
	Challenger bool
	// SPRT, if set, tests the first of two players against the second, and stops
	// before Games once it can tell.
	SPRT *SPRT
	// Openings, if set, holds the positions of an [env.Positioner] at which the rounds
	// start, in turn, in an order that follows from Seed. Opening's steps come after.
	Openings []string
	// Opening is the number of random steps that open each round; see [DefaultOpening].
	Opening int
	// LengthenOpening has a new league without Openings add random steps wherever
	// those of Opening lead to the same position as in an earlier round.
	LengthenOpening bool
	Seed            uint64
	// Anchor names the agent whose Elo is 0. Without it, a mean is; see [Rating].
	Anchor string
	// TimeControls, if set, holds one for all Players or, for time odds, one for
	// each. Without it, the agents of the league in Out keep theirs, and a new one
	// gets the one that they share. See [Config.Timed].
	TimeControls []TimeControl
	// TimeMargin is what a move may take beyond its clock, or beyond its move time
	// and a tenth, before it is an overrun. 0 means 5 ms.
	TimeMargin time.Duration
	// Adjudication, if set, ends games by the agents' scores; see [DefaultAdjudication].
	Adjudication *Adjudication
	// Tablebase, if set, ends a game once it proves the result, unless it already
	// holds the position after the opening. It cannot serve a Cluster.
	Tablebase *tablebase.Tablebase
	// Endgames, with a Tablebase, is the size for [SampleEndgames] on which to
	// measure each agent that lacks the figure. 0 measures none.
	Endgames int

	// Out, if set, is the folder of a persistent league. If it holds one, that
	// must have the same Game, Seed, Openings, Opening, TimeMargin and
	// Adjudication, and Players join its agents. It uses as many of the
	// Tablebase's pieces as it began with, and keeps its version of the rules.
	Out string
	// Record keeps a new league's games as a dataset in Out, from then on.
	Record bool
	// Recall, if set, builds an earlier agent of the league that is not among
	// Players and has games to play. Without it, such agents sit out. So does one
	// whose name has the option cmd, for the folder may be someone else's.
	Recall func(ctx context.Context, name string) (selfplay.Player, error)
	// Solve, if set, gives the solution by which to measure each agent's
	// exploitability, or nil for none. It is called only if a figure is lacking.
	Solve func(ctx context.Context) (*solve.Solution, error)

	// Workers is the number of threads, or 0 for one on each core. Only under
	// a limit in seconds can it change the result.
	Workers int
	// Cluster, if set, plays the games in place of this machine.
	Cluster selfplay.Cluster
	// Progress, if set, is called with the games played and all that were missing.
	Progress func(played, total int)
	// EndgameProgress is the same for the endgames of the agents that are measured.
	EndgameProgress func(played, total int)
	// Warn, if set, is called with each warning, such as an agent that sits out.
	Warn func(message string)

	storedTimed bool // the league in Out has time controls
}

// Defaults returns the Config to start from, with Game, Out and SPRT as given.
// If out holds a league, it has the Games, openings, Seed, TimeMargin,
// Adjudication, Endgames and Anchor with which that was last run, except that a test always gets [DefaultTestGames].
func Defaults(game env.Game, out string, test *SPRT) (Config, error) {
	cfg := Config{Game: game, Out: out, SPRT: test, Games: DefaultGames, Endgames: DefaultEndgames}
	if !Exists(out) {
		cfg.Opening, cfg.LengthenOpening = DefaultOpening(game), true
	} else if err := cfg.inherit(); err != nil {
		return cfg, err
	}
	if test != nil {
		cfg.Games = DefaultTestGames
	}
	return cfg, nil
}

func (cfg *Config) inherit() error {
	settings, err := store.ReadSettings(cfg.Out)
	cfg.Games = cmp.Or(settings.Games, cfg.Games) // a league that has only run tests stores none
	cfg.Endgames = cmp.Or(settings.EndgameSize, cfg.Endgames)
	cfg.Openings, cfg.Opening, cfg.Seed = settings.Openings, settings.Opening, settings.Seed
	cfg.TimeMargin, cfg.Adjudication, cfg.storedTimed = settings.TimeMargin, (*Adjudication)(settings.Adjudication), store.Timed(settings.Entrants)
	for _, entrant := range settings.Entrants {
		if entrant.ID == settings.Anchor {
			cfg.Anchor = entrant.Label()
		}
	}
	return err
}

func (cfg Config) validate() error {
	switch {
	case cfg.Game == nil:
		return input.Errorf("a league needs a game")
	case cfg.Games < 1 || cfg.Games > maxGames:
		return input.Errorf("a league plays from 1 to %d games for each pairing, not %d", maxGames, cfg.Games)
	case cfg.Record && cfg.Out == "":
		return input.Errorf("a league needs an output folder to record its games in")
	case cfg.Challenger && len(cfg.Players) == 0:
		return input.Errorf("the challenger is the first agent named, and none is")
	case cfg.SPRT != nil && len(cfg.Players) != 2:
		return input.Errorf("a sequential test takes two agents, not %d", len(cfg.Players))
	}
	spec := cfg.Game.Spec()
	if err := cmp.Or(spec.Validate(), threads.Check(cfg.Workers), cfg.SPRT.validate(spec.Players),
		cfg.Adjudication.validate(spec.Players), cfg.validateTablebase(), checkEndgameSize(cfg.Endgames), cfg.validateTimeControls()); err != nil {
		return err
	}
	if err := opening.Check(cfg.Game, cfg.Openings, cfg.Opening); err != nil {
		return err
	}
	for _, player := range cfg.Players {
		if player.Agent == nil || player.Name == "" {
			return input.Errorf("the player %s needs a name and an agent", input.Quote(player.Name))
		}
	}
	if cfg.Cluster != nil {
		_, err := remotePlayers(cfg.Players)
		return err
	}
	return nil
}

func (cfg Config) freshSettings() store.Settings {
	spec := cfg.Game.Spec()
	return store.Settings{
		Game: spec.Identity, ReturnScale: spec.ReturnScale, Record: cfg.Record, TablebasePieces: cfg.tablebasePieces(),
		Format: matchjob.Format{
			Seats: spec.Players, Seed: cfg.Seed, Opening: cfg.Opening, MaxOpening: cfg.maxOpening(), Openings: cfg.Openings,
			TimeMargin: cfg.TimeMargin, Adjudication: (*actor.Adjudication)(cfg.Adjudication),
		},
	}
}

func (cfg Config) warn(message string) {
	if cfg.Warn != nil {
		cfg.Warn(message)
	}
}
