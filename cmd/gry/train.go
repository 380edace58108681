package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/train"
)

func (a *app) trainCommand() *cobra.Command {
	var flags train.Config
	var out string
	var c *cobra.Command
	c = a.gameCommand("train", "Learn a game by self-play, then play the baselines", "  gry train checkers --for 5m",
		func(ctx context.Context, game env.Game) error {
			if c.Flags().Changed("steps") && flags.Steps < 1 {
				return input.Errorf("--steps must be at least 1, not %d", flags.Steps)
			}
			cfg := train.DefaultConfig(game)
			cfg.Algorithm, cfg.Duration, cfg.Steps = option.Fold(flags.Algorithm), flags.Duration, flags.Steps
			cfg.Seed, cfg.Workers = flags.Seed, flags.Workers
			if out == "" {
				out = freeRunFolder(game)
			}
			return a.train(ctx, game, cfg, out)
		})
	c.Flags().StringVar(&flags.Algorithm, "algo", "ppo", "the learning algorithm: ppo")
	c.Flags().DurationVar(&flags.Duration, "for", time.Minute, "how long to train, such as 90s or 5m")
	c.Flags().IntVar(&flags.Steps, "steps", 0, "train for this many steps instead; such a run repeats exactly")
	c.Flags().StringVar(&out, "out", "", "a new folder for the run (default: the first free of runs/GAME, runs/GAME-2, ...)")
	c.MarkFlagsMutuallyExclusive("for", "steps")
	seedFlag(c, &flags.Seed)
	workersFlag(c, &flags.Workers)
	return c
}

func (a *app) train(ctx context.Context, game env.Game, cfg train.Config, out string) error {
	bar := a.newProgress()
	result, err := train.Run(ctx, game, cfg, out, func(p train.Progress) {
		note := ""
		if len(p.Baselines) > 0 {
			strongest := p.Baselines[len(p.Baselines)-1]
			note = fmt.Sprintf(", %.2f against %s", strongest.Score, strongest.B)
		}
		bar.update(p.Done, "%.1fM steps%s", float64(p.Steps)/1e6, note)
	})
	bar.close()
	if result == nil {
		return err
	}
	return errors.Join(err, a.print(result, func(w io.Writer) { writeTraining(w, result) }))
}

func writeTraining(w io.Writer, r *train.Result) {
	fmt.Fprintf(w, "Trained on %s for %.0f s: %s steps, %s games.\n\n", plain(r.Game), r.Seconds, grouped(r.Steps), grouped(r.Episodes))
	if len(r.Baselines) > 0 {
		fmt.Fprintln(w, "Against\t"+pairColumns)
		for _, pair := range r.Baselines {
			fmt.Fprintf(w, "%s\t%s\n", plain(pair.B), pairCells(pair))
		}
		fmt.Fprintln(w)
	}
	for _, file := range [][2]string{{"Checkpoint", r.Checkpoint}, {"Learning curve", r.Curve}, {"Sample games", r.Games}} {
		if file[1] != "" {
			fmt.Fprintf(w, "%s:\t%s\n", file[0], plain(file[1]))
		}
	}
}

var notInFolderName = regexp.MustCompile(`[^a-z0-9]+`)

// freeRunFolder names a folder under runs/ that does not exist yet.
func freeRunFolder(game env.Game) string {
	base, _, _ := strings.Cut(option.Fold(game.Spec().Name), ":")
	base = notInFolderName.ReplaceAllString(base, "-")
	first := filepath.Join("runs", base[:min(len(base), 40)])
	for n, folder := 2, first; ; n++ {
		if _, err := os.Lstat(folder); err != nil {
			return folder
		}
		folder = fmt.Sprintf("%s-%d", first, n)
	}
}
