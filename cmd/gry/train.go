package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/train"
)

type trainFlags struct {
	command     *cobra.Command
	given       train.Config
	out, config string
	resume      bool
	coordinator *coordinator
}

func (a *app) trainCommand() *cobra.Command {
	var f trainFlags
	c := a.gameCommand("train", "Learn a game, then play the baselines",
		"  gry train checkers --for 5m\n  gry train checkers --algo alphazero --for 30m\n  gry train checkers --algo clone --data data/scripted\n  gry train checkers --resume --out runs/checkers",
		func(ctx context.Context, game env.Game) (err error) {
			if f.given.Data != "" {
				f.given.Data = a.datasetIn(f.given.Data)
			}
			job := train.Job{Game: game, Out: f.out, Resume: f.resume, Warn: a.warn}
			switch {
			case f.out != "":
			case f.resume:
				job.Out = latestRunFolder(game)
			default:
				job.Out = reserveRunFolder(game)
				defer func() { // these go only if they are empty, after a refusal
					_ = os.Remove(job.Out)
					_ = os.Remove(runsFolder)
				}()
			}
			if job.Config, err = f.resolve(job); err != nil {
				return err
			}
			var done func()
			if job.Cluster, done, err = f.coordinator.open(ctx); err != nil {
				return err
			}
			defer done()
			return a.train(ctx, job, f.coordinator)
		})
	f.command = c
	flags := c.Flags()
	flags.StringVar(&f.given.Algorithm, "algo", "ppo", "ppo learns by self-play; alphazero, with tree search; nnue, with the draughts engine; clone, from --data")
	flags.DurationVar(&f.given.For.Duration, "for", time.Minute, "how long to train, such as 90s or 5m")
	flags.IntVar(&f.given.Steps, "steps", 0, "train for this many steps instead; such a run repeats exactly")
	flags.StringVar(&f.given.Network.Kind, "net", "mlp", "the network: mlp, or resnet for a board game")
	flags.StringVar(&f.given.Init, "init", "", "start from the network of this run or checkpoint")
	flags.StringVar(&f.given.Data, "data", "", "the dataset that clone learns from")
	flags.StringArrayVar(&f.given.Opponents, "opponent", nil, "a fixed agent to train against; may be repeated")
	openingsFlag(c, &f.given.Openings, "each training game starts at a random one")
	flags.StringVar(&f.given.Tablebase, "tablebase", "", "a `folder` from gry tablebase: measure how often the network keeps a won or drawn endgame")
	flags.IntVar(&f.given.AlphaZero.Simulations, "sims", 0, "alphazero's simulations for each decision (default: by the game)")
	flags.BoolVar(&f.given.AlphaZero.Record, "record", false, "keep the self-play games of alphazero or nnue as a dataset in the run's folder")
	flags.StringVar(&f.config, "config", "", "a TOML file of settings; flags override it")
	flags.StringVar(&f.out, "out", "", "a new folder for the run (default: the first free of runs/GAME, runs/GAME-2, ...)")
	flags.BoolVar(&f.resume, "resume", false, "continue the run in --out (default: the one of those folders that was saved last)")
	c.MarkFlagsMutuallyExclusive("for", "steps")
	seedFlag(c, &f.given.Seed)
	workersFlag(c, &f.given.Workers)
	f.coordinator = a.coordinatorFlags(c)
	return c
}

// resolve lays the config file, then the flags, over the game's defaults or the resumed run's settings.
func (f *trainFlags) resolve(job train.Job) (cfg train.Config, err error) {
	if f.resume {
		if cfg, err = train.SavedConfig(job.Out); err != nil {
			return cfg, err
		}
		return f.overlay(cfg)
	}
	// The defaults depend on the algorithm, which the file or a flag may name.
	if cfg, err = f.overlay(train.DefaultConfig(job.Game, "ppo")); err != nil {
		return cfg, err
	}
	return f.overlay(train.DefaultConfig(job.Game, cfg.Algorithm))
}

func (f *trainFlags) overlay(cfg train.Config) (_ train.Config, err error) {
	if f.config != "" {
		err = cfg.Load(f.config)
	}
	if f.command.Flags().Changed("steps") && f.given.Steps < 1 {
		err = input.Errorf("--steps must be at least 1, not %d", f.given.Steps)
	}
	for flag, apply := range map[string]func(){
		"algo":      func() { cfg.Algorithm = option.Fold(f.given.Algorithm) },
		"for":       func() { cfg.For, cfg.Steps = f.given.For, 0 },
		"steps":     func() { cfg.Steps = f.given.Steps },
		"net":       func() { cfg.Network.Kind = option.Fold(f.given.Network.Kind) },
		"init":      func() { cfg.Init = f.given.Init },
		"data":      func() { cfg.Data = f.given.Data },
		"opponent":  func() { cfg.Opponents = f.given.Opponents },
		"openings":  func() { cfg.Openings = f.given.Openings },
		"tablebase": func() { cfg.Tablebase = f.given.Tablebase },
		"sims":      func() { cfg.AlphaZero.Simulations = f.given.AlphaZero.Simulations },
		"seed":      func() { cfg.Seed = f.given.Seed },
		"workers":   func() { cfg.Workers = f.given.Workers },
	} {
		if f.command.Flags().Changed(flag) {
			apply()
		}
	}
	if record := f.given.AlphaZero.Record; f.command.Flags().Changed("record") {
		cfg.AlphaZero.Record, cfg.NNUE.Record = record && cfg.Algorithm != "nnue", record && cfg.Algorithm == "nnue"
	}
	if err == nil && f.command.Flags().Changed("sims") && cfg.Algorithm != "alphazero" {
		err = input.Errorf("--sims goes with --algo alphazero")
	}
	return cfg, err
}

func (a *app) train(ctx context.Context, job train.Job, coordinator *coordinator) error {
	bar := a.newProgress()
	job.Progress = func(p train.Progress) {
		note := ""
		if p.Exploitability != nil {
			note = fmt.Sprintf(", exploitability %.3f", *p.Exploitability)
		} else if len(p.Baselines) > 0 {
			strongest := p.Baselines[len(p.Baselines)-1]
			note = fmt.Sprintf(", %.2f against %s", strongest.Score, strongest.B)
		}
		bar.update(p.Done, "%.1fM steps%s", float64(p.Steps)/1e6, note)
	}
	result, err := train.Run(ctx, job)
	bar.close()
	if result == nil {
		return err
	}
	shown := struct {
		*train.Result
		workerStats
	}{result, coordinator.workerStats()}
	return errors.Join(err, a.print(shown, func(w io.Writer) {
		writeTraining(w, result, job.Game.Spec().Players)
		shown.write(w)
		if job.Cluster != nil {
			fmt.Fprintf(w, "\nThe workers' weights were at most %s gradient steps old.\n", grouped(result.WeightsAge))
		}
	}))
}

func writeTraining(w io.Writer, r *train.Result, players int) {
	fmt.Fprintf(w, "Trained on %s for %.0f s: %s steps, %s games.\n\n", plain(r.Game), r.Seconds, grouped(r.Steps), grouped(r.Episodes))
	if len(r.Baselines) > 0 {
		fmt.Fprintln(w, "Against\t"+pairColumns)
		for _, pair := range r.Baselines {
			fmt.Fprintf(w, "%s\t%s\n", plain(pair.B), pairCells(pair))
		}
		fmt.Fprintln(w)
	}
	switch {
	case r.Exploitability != nil && players == 1:
		fmt.Fprintf(w, "Without the step limit, its exact mean return is %.3f; perfect play gets %.3f.\n\n", r.Value[0]-*r.Exploitability, r.Value[0])
	case r.Exploitability != nil:
		fmt.Fprintf(w, "Without the step limit, its exact exploitability is %.4f; perfect play has 0.\n\n", *r.Exploitability)
	}
	if r.Endgames != nil {
		fmt.Fprintf(w, "%v\n\n", r.Endgames)
	}
	if r.Sharpness > 1 {
		fmt.Fprintf(w, "The policy's logits were scaled by %g, which made it least exploitable.\n\n", r.Sharpness)
	}
	for _, file := range [][2]string{{"Checkpoint", r.Checkpoint}, {"Report", r.Report}, {"Learning curve", r.Curve}, {"Sample games", r.Games}} {
		if file[1] != "" {
			fmt.Fprintf(w, "%s:\t%s\n", file[0], plain(file[1]))
		}
	}
}

const runsFolder = "runs"

var notInFolderName = regexp.MustCompile(`[^a-z0-9]+`)

// runFolder returns the game's nth default folder, counting from 1.
func runFolder(game env.Game, n int) string {
	base, _, _ := strings.Cut(option.Fold(game.Spec().Name), ":")
	base = notInFolderName.ReplaceAllString(base, "_") // never "-", which numbers the folders
	folder := filepath.Join(runsFolder, base[:min(len(base), 40)])
	if n > 1 {
		folder += fmt.Sprint("-", n)
	}
	return folder
}

// reserveRunFolder makes the first free default folder, so that two commands
// started together get two. If it cannot, the run itself will say why.
func reserveRunFolder(game env.Game) string {
	_ = os.Mkdir(runsFolder, 0o777)
	for n := 1; ; n++ {
		if folder := runFolder(game, n); !errors.Is(os.Mkdir(folder, 0o777), fs.ErrExist) {
			return folder
		}
	}
}

// latestRunFolder returns the game's default folder whose checkpoint was saved last.
func latestRunFolder(game env.Game) string {
	first := runFolder(game, 1)
	others, _ := filepath.Glob(first + "-[0-9]*")
	latest, saved := first, time.Time{}
	for _, folder := range append(others, first) {
		if info, err := os.Stat(rundir.Dir(folder).Checkpoint()); err == nil && info.ModTime().After(saved) {
			latest, saved = folder, info.ModTime()
		}
	}
	return latest
}
