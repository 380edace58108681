package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/selfplay"
)

type labelling struct {
	Game  string `json:"game"`
	Agent string `json:"agent"`
	selfplay.LabelResult
	Seconds float64 `json:"seconds"`
	Out     string  `json:"out"`
}

func (a *app) labelCommand() *cobra.Command {
	var cfg selfplay.LabelConfig
	var agent string
	c := a.command("label DATASET", "Copy a dataset with another agent's policies and values",
		"  gry label data/random --agent engine:nodes=10000 --out data/labelled",
		func(ctx context.Context, args []string) (err error) {
			if cfg.Dataset, err = a.recordedIn(args[0]); err != nil {
				return err
			}
			reader, err := datasets.Open(cfg.Dataset)
			if err != nil {
				return err
			}
			if cfg.Game, err = catalog.Rebuild(reader.Header().Game); err != nil {
				return fmt.Errorf("cannot label %s: %w", cfg.Dataset, err)
			}
			players, err := a.players(ctx, []string{agent}, cfg.Game)
			if err != nil {
				return err
			}
			a.warnOfState(cfg.Dataset, reader.Summary(), nil)
			bar, start := a.newProgress(), time.Now()
			cfg.Labeller, cfg.Progress = players[0], bar.counter("episodes")
			result, err := selfplay.Label(ctx, cfg)
			bar.close()
			if result.Episodes == 0 {
				return err
			}
			if result.Labelled < result.Steps {
				a.warn(fmt.Sprintf("%s does not cover %s of the %s steps, which have no label", agent, grouped(result.Steps-result.Labelled), grouped(result.Steps)))
			}
			r := labelling{cfg.Game.Spec().Name, agent, result, time.Since(start).Seconds(), cfg.Out}
			return errors.Join(err, a.print(r, r.write))
		})
	c.Flags().StringVar(&agent, "agent", "", "the agent to ask at every step")
	c.Flags().StringVar(&cfg.Out, "out", "", "a new folder for the copy")
	seedFlag(c, &cfg.Seed)
	workersFlag(c, &cfg.Workers)
	requireFlags(c, "agent", "out")
	return c
}

func (r labelling) write(w io.Writer) {
	fmt.Fprintf(w, "Labelled %s episodes of %s with %s, in %s.\n", grouped(r.Episodes), plain(r.Game), plain(r.Agent), plain(r.Out))
	fmt.Fprintf(w, "Steps:\t%s, in %.1f s and %s bytes\n", grouped(r.Steps), r.Seconds, grouped(r.Bytes))
	fmt.Fprintf(w, "With a policy:\t%s\nWith values:\t%s\n", grouped(r.Labelled), grouped(r.Valued))
}
