package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/gry/gry/datasets/pdn"
	"github.com/gry/gry/env/catalog"
)

func (a *app) importCommand() *cobra.Command {
	var out string
	options := pdn.Options{Warn: a.warn}
	c := a.command("import GAME FILE.pdn...", "Make a dataset of recorded draughts games", "  gry import international games.pdn --out data/games",
		func(ctx context.Context, args []string) error {
			game, err := catalog.Open(args[0])
			if err != nil {
				return err
			}
			report, err := pdn.Import(ctx, game, args[1:], out, options)
			if err != nil {
				return err
			}
			return a.print(report, func(w io.Writer) {
				fmt.Fprintf(w, "Imported %s, %s; skipped %s.\nGame: %s\nWritten to: %s\n",
					counted(report.Episodes, "episode"), counted(report.Steps, "step"), grouped(report.Skipped), report.Game, plain(out))
			})
		})
	c.Flags().StringVar(&out, "out", "", "a new or empty folder, or that of an unfinished import of the same files")
	c.Flags().StringVar(&options.Encoding, "encoding", "auto", "the files' encoding, such as utf-8, latin-1, windows-1251 or cp866")
	c.Flags().StringVar(&options.FirstScore, "first-score", "", "the `colour` that wins 1-0: white or black (default: the side that starts)")
	requireFlags(c, "out")
	return c
}
