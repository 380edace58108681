// Package league plays agents against each other and rates them.
//
// Every pair of agents meets in rounds. A round plays each seating of the pair
// on one deal and one opening, so that luck and the seat's advantage cancel.
// Rounds, not games, are the samples behind every interval.
package league

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/threads"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/internal/runner"
)

// Config describes a league.
type Config struct {
	Game    env.Game
	Players []selfplay.Player
	// Games is the number of games for each pairing. Those of a last, partial
	// round count in a Pair, but in no rating or interval.
	Games int
	// Challenger plays only the pairings of the first player.
	Challenger bool
	// Opening is the number of random steps that open each round; see [DefaultOpening].
	Opening int
	Seed    uint64
	// Workers is the number of threads, or 0 for one on each core. It never changes the result.
	Workers int
	// Progress, if set, hears of the games played and the games in all.
	Progress func(played, total int)
}

// Result is a finished league.
type Result struct {
	Game string `json:"game"`
	// Ratings holds the players, strongest first.
	Ratings []Rating `json:"ratings"`
	Pairs   []Pair   `json:"pairs"`
}

// Rating is a player's Elo, where the players' mean is 0, with its 95% interval.
type Rating struct {
	Agent string  `json:"agent"`
	Elo   float64 `json:"elo"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Pair is the record of A against B. Wins, Draws, Losses and Truncated sum to
// the games played. In a solo game, the higher return on the same seed wins.
type Pair struct {
	A      string `json:"a"`
	B      string `json:"b"`
	Wins   int    `json:"wins"`
	Draws  int    `json:"draws"`
	Losses int    `json:"losses"`
	// Truncated games score as draws.
	Truncated int `json:"truncated"`
	// Repeats counts the games of rounds that only repeated an earlier one, with
	// nothing drawn at random. Ratings and intervals leave them out.
	Repeats int `json:"repeats"`
	// Score is A's mean return mapped to 0 to 1, with its 95% interval.
	Score     float64 `json:"score"`
	ScoreLow  float64 `json:"score_low"`
	ScoreHigh float64 `json:"score_high"`
	// ReturnA and ReturnB are the mean returns of each player's seats.
	ReturnA float64 `json:"return_a"`
	ReturnB float64 `json:"return_b"`
}

// Run plays the league.
func Run(ctx context.Context, cfg Config) (*Result, error) {
	if err := cfg.validate(); err != nil {
		return nil, err
	}
	var agents []env.Agent
	var names []string
	for _, player := range cfg.Players {
		agents, names = append(agents, player.Agent), append(names, player.Name)
	}
	plan := newSchedule(cfg)
	tallies := make([]tally, len(plan.pairings))
	played := 0
	newWorker := func() func(context.Context, int) ([]runner.Outcome, error) {
		r := runner.New(cfg.Game, agents)
		r.Names = names
		return func(ctx context.Context, job int) ([]runner.Outcome, error) {
			_, r.First, _ = plan.job(job)
			return r.Play(ctx, plan.matches(job), nil)
		}
	}
	err := runner.Ordered(ctx, plan.jobs(), cfg.Workers, newWorker, func(job int, outcomes []runner.Outcome) error {
		pairing, _, _ := plan.job(job)
		for round := range slices.Chunk(outcomes, len(plan.seatings)) {
			games := plan.score(round)
			tallies[pairing].addRound(games, round, len(round) == len(plan.seatings))
			played += len(games)
		}
		if cfg.Progress != nil {
			cfg.Progress(played, cfg.Games*len(plan.pairings))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	result := &Result{Game: cfg.Game.Spec().Name}
	for i, p := range plan.pairings {
		result.Pairs = append(result.Pairs, tallies[i].pair(cfg.Players[p.a].Name, cfg.Players[p.b].Name))
	}
	if result.Ratings, err = rate(cfg.Players, plan.pairings, tallies); err != nil {
		return nil, fmt.Errorf("rating the players: %w", err)
	}
	return result, nil
}

func (cfg Config) validate() error {
	const mostGames = 1_000_000_000
	switch {
	case cfg.Game == nil:
		return input.Errorf("a league needs a game")
	case len(cfg.Players) < 2:
		return input.Errorf("a league needs at least two agents, not %d", len(cfg.Players))
	case cfg.Games < 1 || cfg.Games > mostGames:
		return input.Errorf("a league plays from 1 to %d games for each pairing, not %d", mostGames, cfg.Games)
	case cfg.Opening < 0:
		return input.Errorf("the opening cannot have %d steps", cfg.Opening)
	}
	if err := cmp.Or(cfg.Game.Spec().Validate(), threads.Check(cfg.Workers)); err != nil || cfg.Opening == 0 {
		return err
	}
	if length := randomLength(cfg.Game, cfg.Opening+1); length <= cfg.Opening {
		return input.Errorf("an opening of %d steps leaves the agents nothing to play: a random game of %s takes about %d", cfg.Opening, cfg.Game.Spec().Name, length)
	}
	return nil
}
