package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/gry/gry/selfplay/cluster"
)

func (a *app) workerCommand() *cobra.Command {
	cfg := cluster.WorkerConfig{Notify: a.note}
	var secrets secretFlags
	c := a.command("worker", "Play the games of a cluster's runs, until stopped", "  gry worker --nats nats://127.0.0.1:4222",
		func(ctx context.Context, _ []string) (err error) {
			if cfg.Secrets, err = secrets.read(); err != nil {
				return err
			}
			worked, err := cluster.Work(ctx, cfg)
			if err != nil {
				return err
			}
			return a.print(worked, func(w io.Writer) {
				fmt.Fprintf(w, "The worker %s did %s, of %s in all.\n", worked.Name, counted(worked.Jobs, "job"), counted(worked.Steps, "step"))
			})
		})
	c.Flags().StringVar(&cfg.URL, "nats", "", "the `URL` that the coordinator prints")
	domainFlag(c, &cfg.Domain)
	secrets.add(c)
	workersFlag(c, &cfg.Workers)
	requireFlags(c, "nats")
	return c
}
