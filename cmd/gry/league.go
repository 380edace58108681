package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/selfplay/league"
)

func (a *app) leagueCommand() *cobra.Command {
	var cfg league.Config
	var agents []string
	var out string
	var c *cobra.Command
	c = a.gameCommand("league", "Play every pair of agents, and rate them",
		"  gry league checkers --agent runs/checkers --agent scripted --agent random --games 200",
		func(ctx context.Context, game env.Game) (err error) {
			cfg.Game = game
			if cfg.Players, err = a.players(ctx, agents, game); err != nil {
				return err
			}
			if !c.Flags().Changed("opening") {
				cfg.Opening = league.DefaultOpening(game)
			}
			return a.league(ctx, cfg, out)
		})
	c.Flags().StringArrayVar(&agents, "agent", nil, "an agent; give two or more")
	c.Flags().IntVar(&cfg.Games, "games", 200, "games for each pairing")
	c.Flags().BoolVar(&cfg.Challenger, "challenger", false, "play only the first agent against each of the rest")
	c.Flags().IntVar(&cfg.Opening, "opening", 0, "random steps that open each round (default 4, or 0 with chance or hidden plays)")
	c.Flags().StringVar(&out, "out", "", "a new folder for the result")
	seedFlag(c, &cfg.Seed)
	workersFlag(c, &cfg.Workers)
	requireFlags(c, "agent")
	return c
}

func (a *app) league(ctx context.Context, cfg league.Config, out string) error {
	if out != "" {
		folder, err := safefile.Claim(out)
		if err != nil {
			return err
		}
		defer folder.Release()
	}
	bar := a.newProgress()
	cfg.Progress = func(played, total int) {
		bar.update(float64(played)/float64(total), "%s of %s games", grouped(played), grouped(total))
	}
	result, err := league.Run(ctx, cfg)
	bar.close()
	if err != nil {
		return err
	}
	if out != "" {
		err = safefile.Write(filepath.Join(out, "result.json"), func(w io.Writer) error { return writeJSON(w, result) })
	}
	return errors.Join(err, a.print(result, func(w io.Writer) { writeLeague(w, result) }))
}

func writeLeague(w io.Writer, r *league.Result) {
	fmt.Fprintln(w, "Agent\tElo\t95% interval")
	for _, rating := range r.Ratings {
		fmt.Fprintf(w, "%s\t%+.0f\t%+.0f to %+.0f\n", plain(rating.Agent), rating.Elo, rating.Low, rating.High)
	}
	fmt.Fprintln(w, "\nAgent\tAgainst\t"+pairColumns)
	repeats := 0
	for _, pair := range r.Pairs {
		fmt.Fprintf(w, "%s\t%s\t%s\n", plain(pair.A), plain(pair.B), pairCells(pair))
		repeats += pair.Repeats
	}
	if repeats > 0 {
		fmt.Fprintf(w, "\n%s games only repeated earlier ones, and count in no rating or interval. A longer --opening varies them.\n", grouped(repeats))
	}
}

const pairColumns = "Score\t95% interval\tWins\tDraws\tLosses\tTruncated"

func pairCells(p league.Pair) string {
	return fmt.Sprintf("%.3f\t%.3f to %.3f\t%d\t%d\t%d\t%d", p.Score, p.ScoreLow, p.ScoreHigh, p.Wins, p.Draws, p.Losses, p.Truncated)
}
