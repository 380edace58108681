package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/gry/gry/datasets/pdn"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/selfplay/openings"
)

type openingSet struct {
	Game     string  `json:"game"`
	Agent    string  `json:"agent"`
	Openings int     `json:"openings"`
	Judged   int     `json:"judged"`
	Seconds  float64 `json:"seconds"`
	Out      string  `json:"out"`
}

func (a *app) openingsCommand() *cobra.Command {
	var cfg openings.Config
	var agent, out string
	c := a.gameCommand("openings", "Make a set of balanced draughts openings", "  gry openings russian --count 500 --out russian.fen",
		func(ctx context.Context, game env.Game) error {
			if _, ok := game.(*draughts.Game); !ok { // before the judge, which may have its own complaint
				return input.Errorf("openings need a game of draughts with fixed rules, which %s is not", game.Spec().Name)
			}
			if err := prepareNewFile(out); err != nil {
				return err
			}
			judges, err := a.players(ctx, []string{agent}, game)
			if err != nil {
				return err
			}
			start, bar := time.Now(), a.newProgress()
			cfg.Game, cfg.Judge, cfg.Progress = game, judges[0], bar.counter("opening")
			set, err := openings.Generate(ctx, cfg)
			bar.close()
			if err != nil {
				return err
			}
			if err := pdn.WriteOpenings(out, set.Positions); err != nil {
				return err
			}
			r := openingSet{game.Spec().Name, agent, len(set.Positions), set.Judged, time.Since(start).Seconds(), out}
			return a.print(r, func(w io.Writer) {
				fmt.Fprintf(w, "Wrote %s of %s to %s.\n", counted(r.Openings, "opening"), plain(r.Game), plain(r.Out))
				fmt.Fprintf(w, "Judged:\t%s, by %s, in %.1f s\n", counted(r.Judged, "position"), plain(r.Agent), r.Seconds)
			})
		})
	c.Flags().IntVar(&cfg.Count, "count", 100, "openings to find")
	c.Flags().StringVar(&agent, "agent", openings.DefaultAgent, "the agent that judges whether a position is balanced")
	c.Flags().StringVar(&out, "out", "", "a new `file`: PDN if its name ends in .pdn, and otherwise FEN lines")
	seedFlag(c, &cfg.Seed)
	workersFlag(c, &cfg.Workers)
	requireFlags(c, "out")
	return c
}

// prepareNewFile refuses a path that is taken, and makes its folder.
func prepareNewFile(path string) error {
	if _, err := os.Lstat(filepath.Clean(path)); err == nil {
		return input.Errorf("%s already exists; choose a new file", input.Quote(path))
	}
	if err := safefile.MkdirAll(filepath.Dir(path)); err != nil {
		return input.Errorf("cannot write %s: %w", path, safefile.Cause(err))
	}
	return nil
}
