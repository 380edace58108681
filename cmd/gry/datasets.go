package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/gry/gry/cmd/internal/task"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/input"
)

func (a *app) verifyCommand() *cobra.Command {
	return a.command("verify DIR", "Check a dataset's checksums, and replay it", "  gry verify runs/checkers/games",
		func(ctx context.Context, args []string) error {
			dir, err := task.RecordedIn(args[0], a.warn)
			if err != nil {
				return err
			}
			summary, err := datasets.Verify(ctx, dir, catalog.Rebuild)
			if err != nil {
				return withSalvageAdvice(dir, err)
			}
			task.WarnOfState(dir, summary, nil, a.warn)
			return a.print(summary, func(w io.Writer) {
				fmt.Fprintf(w, "Verified %s, %s.\nDigest: %s\n", counted(summary.Episodes, "episode"), counted(summary.Steps, "step"), summary.Digest)
			})
		})
}

func withSalvageAdvice(dir string, err error) error {
	if !input.Caused(err) {
		return err
	}
	reader, damage, salvageErr := datasets.Salvage(dir)
	if salvageErr != nil || len(damage) == 0 {
		return err
	}
	intact := reader.Summary()
	return fmt.Errorf("%w\nintact shards: %s, with %s; gry export --skip-damaged exports them", err, grouped(intact.Shards), counted(intact.Episodes, "episode"))
}
