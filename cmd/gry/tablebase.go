package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/env"
)

type builtTablebase struct {
	Game    string            `json:"game"`
	Pieces  int               `json:"pieces"`
	Classes []tablebase.Class `json:"classes"`
	Seconds float64           `json:"seconds"`
	Out     string            `json:"out"`
}

func (a *app) tablebaseCommand() *cobra.Command {
	var cfg tablebase.Config
	c := a.gameCommand("tablebase", "Solve every draughts endgame of up to so many pieces", "  gry tablebase checkers --pieces 4 --out tables/checkers",
		func(ctx context.Context, game env.Game) error {
			start, bar := time.Now(), a.newProgress()
			cfg.Game, cfg.Progress = game, func(done, total int64) { bar.update(float64(done)/float64(total), "solving endgames") }
			t, err := tablebase.Build(ctx, cfg)
			bar.close()
			if err != nil {
				return err
			}
			r := builtTablebase{game.Spec().Name, t.Pieces(), t.Classes(), time.Since(start).Seconds(), cfg.Dir}
			return a.print(r, r.write)
		})
	c.Flags().IntVar(&cfg.Pieces, "pieces", 0, "the most pieces on the board, counting both sides'")
	c.Flags().StringVar(&cfg.Dir, "out", "", "a new `folder`, or a tablebase of the same rules to finish, extend or repair")
	workersFlag(c, &cfg.Workers)
	requireFlags(c, "pieces", "out")
	return c
}

func (r builtTablebase) write(w io.Writer) {
	var cursed, bytes int64
	fmt.Fprintln(w, "To move\tAgainst\tWins\tDraws\tLosses\tCursed\tLongest")
	for _, c := range r.Classes {
		fmt.Fprintf(w, "%d\t%d\t%s\t%s\t%s\t%s\t%d\n", c.Own, c.Enemy, grouped(c.Wins), grouped(c.Draws), grouped(c.Losses), grouped(c.Cursed), c.Longest)
		cursed, bytes = cursed+c.Cursed, bytes+c.ResultBytes+c.DistanceBytes
	}
	if cursed > 0 {
		fmt.Fprintln(w, "\nThe counts ignore the draw counters. Cursed wins and losses are those that a counter may turn into draws.")
	}
	fmt.Fprintf(w, "\n%s holds %s up to %d pieces, in %.1f MiB. It took %.1f s.\n", plain(r.Out), plain(r.Game), r.Pieces, float64(bytes)/(1<<20), r.Seconds)
}
