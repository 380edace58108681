package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/cmd/internal/task"
	"github.com/gry/gry/env"
)

type tablebaseInfo struct {
	Kind    string            `json:"kind"`
	Game    string            `json:"game"`
	Pieces  int               `json:"pieces"`
	Classes []tablebase.Class `json:"classes"`
	Bytes   int64             `json:"bytes"`
}

type builtTablebase struct {
	tablebaseInfo
	Seconds float64 `json:"seconds"`
	Out     string  `json:"out"`
}

func describeTablebase(dir string, game env.Game, t *tablebase.Tablebase) tablebaseInfo {
	return tablebaseInfo{"tablebase", game.Spec().Name, t.Pieces(), t.Classes(), folderBytes(dir)}
}

func (a *app) tablebaseInfo(dir string) error {
	game, err := tablebase.GameOf(dir)
	if err != nil {
		return err
	}
	t, err := tablebase.Open(dir, game)
	if err != nil {
		return err
	}
	info := describeTablebase(dir, game, t)
	return a.print(info, info.write)
}

func (a *app) tablebaseCommand() *cobra.Command {
	var cfg tablebase.Config
	c := a.gameCommand("tablebase", "Solve every draughts endgame of up to so many pieces", "  gry tablebase checkers --pieces 4 --out tables/checkers",
		func(ctx context.Context, game env.Game) error {
			game = task.Continued(game, cfg.Dir, a.warn)
			start, bar := time.Now(), a.newProgress()
			cfg.Game, cfg.Progress = game, func(done, total int64) { bar.update(float64(done)/float64(total), "solving endgames") }
			t, err := tablebase.Build(ctx, cfg)
			bar.close()
			if err != nil {
				return err
			}
			r := builtTablebase{describeTablebase(cfg.Dir, game, t), time.Since(start).Seconds(), cfg.Dir}
			return a.print(r, func(w io.Writer) {
				r.write(w)
				fmt.Fprintf(w, "\nBuilt in %.1f s, in %s.\n", r.Seconds, plain(r.Out))
			})
		})
	c.Flags().IntVar(&cfg.Pieces, "pieces", 0, "the most pieces on the board, counting both sides'")
	c.Flags().StringVar(&cfg.Dir, "out", "", "a new `folder`, or a tablebase of the same rules to finish, extend or repair")
	workersFlag(c, &cfg.Workers)
	requireFlags(c, "pieces", "out")
	return c
}

func (r tablebaseInfo) write(w io.Writer) {
	var cursed int64
	fmt.Fprintf(w, "A tablebase of %s with up to %d pieces, in %s bytes.\n\n", plain(r.Game), r.Pieces, grouped(r.Bytes))
	fmt.Fprintln(w, "To move\tAgainst\tWins\tDraws\tLosses\tCursed\tLongest")
	for _, c := range r.Classes {
		fmt.Fprintf(w, "%d\t%d\t%s\t%s\t%s\t%s\t%d\n", c.Own, c.Enemy, grouped(c.Wins), grouped(c.Draws), grouped(c.Losses), grouped(c.Cursed), c.Longest)
		cursed += c.Cursed
	}
	if cursed > 0 {
		fmt.Fprintln(w, "\nThe counts ignore the draw counters. Cursed wins and losses are those that a counter may turn into draws.")
	}
}
