package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/selfplay"
)

type recording struct {
	Game       string    `json:"game"`
	Agents     []string  `json:"agents"`
	Episodes   int       `json:"episodes"`
	Resumed    int       `json:"resumed"`
	Steps      int       `json:"steps"`
	Truncated  int       `json:"truncated"`
	MeanReturn []float64 `json:"mean_return"`
	Bytes      int64     `json:"bytes"`
	Seconds    float64   `json:"seconds"`
	Out        string    `json:"out"`
	crew
}

func (a *app) selfplayCommand() *cobra.Command {
	var cfg selfplay.Config
	var agents []string
	var c *cobra.Command
	var coordinator *coordinator
	c = a.gameCommand("selfplay", "Record games as a dataset", "  gry selfplay checkers --agent scripted --episodes 1000 --out data/scripted",
		func(ctx context.Context, game env.Game) (err error) {
			cfg.Game = game
			if cfg.Players, err = a.players(ctx, agents, game); err != nil {
				return err
			}
			if cfg.Resume && !c.Flags().Changed("episodes") {
				if reader, err := datasets.Open(cfg.Out); err == nil { // Record reports any error
					cfg.Episodes = cmp.Or(reader.Planned(), cfg.Episodes)
				}
			}
			var done func()
			if cfg.Cluster, done, err = coordinator.open(ctx); err != nil {
				return err
			}
			defer done()
			if cfg.Cluster != nil && cfg.Workers != 0 {
				a.warn("--workers does nothing here: the coordinator plays no games, and each gry worker has its own")
			}
			bar, start := a.newProgress(), time.Now()
			cfg.Progress = func(episodes, _ int) {
				bar.update(float64(episodes)/float64(cfg.Episodes), "%s of %s episodes", grouped(episodes), grouped(cfg.Episodes))
			}
			result, err := selfplay.Record(ctx, cfg)
			bar.close()
			if result.Episodes == 0 {
				return err
			}
			r := recording{game.Spec().Name, agents, result.Episodes, result.Resumed, result.Steps, result.Truncated, result.MeanReturn, result.Bytes, time.Since(start).Seconds(), cfg.Out, coordinator.crew()}
			return errors.Join(err, a.print(r, r.write))
		})
	c.Flags().StringArrayVar(&agents, "agent", nil, "an agent: one takes every seat, several take one each")
	c.Flags().IntVar(&cfg.Episodes, "episodes", 1000, "games that the dataset is to hold")
	c.Flags().StringVar(&cfg.Out, "out", "", "a new folder for the dataset")
	c.Flags().BoolVar(&cfg.Resume, "resume", false, "complete or extend the dataset in --out")
	seedFlag(c, &cfg.Seed)
	workersFlag(c, &cfg.Workers)
	coordinator = a.coordinatorFlags(c)
	requireFlags(c, "agent", "out")
	return c
}

func (r recording) write(w io.Writer) {
	fmt.Fprintf(w, "Recorded %s episodes of %s in %s.\n", grouped(r.Episodes), plain(r.Game), plain(r.Out))
	if r.Resumed > 0 {
		fmt.Fprintf(w, "New:\t%s episodes\n", grouped(r.Episodes-r.Resumed))
	}
	fmt.Fprintf(w, "Steps:\t%s, in %.1f s and %s bytes\n", grouped(r.Steps), r.Seconds, grouped(r.Bytes))
	fmt.Fprintf(w, "Truncated:\t%s episodes\n", grouped(r.Truncated))
	fmt.Fprintf(w, "Mean return by seat:\t%.3f\n", r.MeanReturn)
	r.crew.write(w)
}
