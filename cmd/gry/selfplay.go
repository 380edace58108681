package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/gry/gry/cmd/internal/task"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/selfplay"
)

type recording struct {
	task.Recording
	workerStats
}

func (a *app) selfplayCommand() *cobra.Command {
	var cfg selfplay.Config
	var agents []string
	var episodes int
	var openings string
	var c *cobra.Command
	var coordinator *coordinator
	c = a.gameCommand("selfplay", "Record games as a dataset", "  gry selfplay checkers --agent scripted --episodes 1000 --out data/scripted",
		func(ctx context.Context, game env.Game) (err error) {
			if cfg.Resume {
				game = task.Continued(game, cfg.Out, a.warn)
			}
			cfg.Game = game
			if cfg.Openings, err = task.ReadOpenings(ctx, game, ifGiven(c, "openings", &openings)); err != nil {
				return err
			}
			if cfg.Players, err = a.players(ctx, agents, game); err != nil {
				return err
			}
			var done func()
			if cfg.Cluster, done, err = coordinator.open(ctx); err != nil {
				return err
			}
			defer done()
			if cfg.Cluster != nil && cfg.Workers != 0 {
				a.warn("--workers does nothing here: the coordinator plays no games, and each gry worker has its own")
			}
			bar := a.newProgress()
			result, err := task.Record(ctx, cfg, ifGiven(c, "episodes", &episodes), bar.counter("episode"))
			bar.close()
			if result.Episodes == 0 {
				return err
			}
			a.warnOfDuplicates(result.Diversity, result.Episodes, true)
			r := recording{result, coordinator.workerStats()}
			return errors.Join(err, a.print(r, r.write))
		})
	c.Flags().StringArrayVar(&agents, "agent", nil, "an agent: one takes every seat, several take one each")
	c.Flags().IntVar(&episodes, "episodes", task.DefaultEpisodes, "games that the dataset is to hold")
	c.Flags().StringVar(&cfg.Out, "out", "", "a new folder for the dataset")
	c.Flags().BoolVar(&cfg.Resume, "resume", false, "complete or extend the dataset in --out")
	c.Flags().IntVar(&cfg.Opening, "opening", 0, "random steps that open each game")
	openingsFlag(c, &openings, "the games start at them in turn")
	seedFlag(c, &cfg.Seed)
	workersFlag(c, &cfg.Workers)
	coordinator = a.coordinatorFlags(c)
	requireFlags(c, "agent", "out")
	return c
}

func (r recording) write(w io.Writer) {
	fmt.Fprintf(w, "Recorded %s of %s in %s.\n", counted(r.Episodes, "episode"), plain(r.Game), plain(r.Out))
	if r.Resumed > 0 {
		fmt.Fprintf(w, "New:\t%s\n", counted(r.Episodes-r.Resumed, "episode"))
	}
	writeDistinct(w, r.Diversity)
	fmt.Fprintf(w, "Steps:\t%s, in %.1f s and %s bytes\n", grouped(r.Steps), r.Seconds, grouped(r.Bytes))
	fmt.Fprintf(w, "Truncated:\t%s\n", counted(r.Truncated, "episode"))
	decimal.Fprintf(w, "Mean return by seat:\t%.3f\n", r.MeanReturn)
	r.workerStats.write(w)
}
