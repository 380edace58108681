package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/gry/gry/cmd/internal/task"
	"github.com/gry/gry/selfplay"
)

func (a *app) labelCommand() *cobra.Command {
	var cfg selfplay.LabelConfig
	var agent string
	c := a.command("label DATASET", "Copy a dataset with another agent's policies and values",
		"  gry label data/random --agent engine:nodes=10000 --out data/labelled",
		func(ctx context.Context, args []string) error {
			recorded, err := task.OpenRecorded(args[0], a.warn)
			if err != nil {
				return err
			}
			players, err := a.players(ctx, []string{agent}, recorded.Game)
			if err != nil {
				return err
			}
			bar := a.newProgress()
			cfg.Labeller, cfg.Progress = players[0], bar.counter("episode")
			result, err := recorded.Label(ctx, cfg, a.warn)
			bar.close()
			if result.Episodes == 0 {
				return err
			}
			if result.Labelled < result.Steps {
				a.warn(fmt.Sprintf("%s does not cover %s of the %s, which have no label", agent, grouped(result.Steps-result.Labelled), counted(result.Steps, "step")))
			}
			return errors.Join(err, a.print(result, func(w io.Writer) { writeLabelling(w, result) }))
		})
	c.Flags().StringVar(&agent, "agent", "", "the agent to ask at every step")
	c.Flags().StringVar(&cfg.Out, "out", "", "a new folder for the copy")
	seedFlag(c, &cfg.Seed)
	workersFlag(c, &cfg.Workers)
	requireFlags(c, "agent", "out")
	return c
}

func writeLabelling(w io.Writer, r task.Labelling) {
	fmt.Fprintf(w, "Labelled %s of %s with %s, in %s.\n", counted(r.Episodes, "episode"), plain(r.Game), plain(r.Agent), plain(r.Out))
	fmt.Fprintf(w, "Steps:\t%s, in %.1f s and %s bytes\n", grouped(r.Steps), r.Seconds, grouped(r.Bytes))
	fmt.Fprintf(w, "With a policy:\t%s\nWith values:\t%s\n", grouped(r.Labelled), grouped(r.Valued))
}
