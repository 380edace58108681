package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gry/gry/cmd/internal/task"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/train"
)

type trainFlags struct {
	command     *cobra.Command
	given       train.Config
	out, config string
	set, sweep  []string
	seeds       string
	league      string
	nash        bool
	resume      bool
	coordinator *coordinator
}

func (a *app) trainCommand() *cobra.Command {
	var f trainFlags
	c := a.command("train [GAME]", "Learn a game, then play the baselines",
		"  gry train checkers --for 5m\n  gry train checkers --algo alphazero --for 30m\n  gry train checkers --algo clone --data data/scripted\n  gry train checkers --seeds 1,2,3 --sweep ppo.entropy=0.05,0.3 --out runs/entropy\n  gry train --resume --out runs/checkers",
		func(ctx context.Context, args []string) error { return a.trainAsAsked(ctx, &f, args) })
	f.addShared(c, "how long to train")
	flags := c.Flags()
	flags.StringVar(&f.given.Algorithm, "algo", "ppo", "ppo learns by self-play; alphazero, with tree search; nnue, with the draughts engine; clone, from --data")
	flags.StringVar(&f.given.Network.Kind, "net", "mlp", "the network: mlp, or resnet for a board game")
	flags.StringVar(&f.given.Init, "init", "", "start from the network of this run or checkpoint")
	flags.StringVar(&f.given.Data, "data", "", "the dataset that clone learns from")
	flags.StringArrayVar(&f.given.Opponents, "opponent", nil, "a fixed agent to train against; may be repeated")
	flags.Float64SliceVar(&f.given.OpponentWeights, "weights", nil, "a `list` such as 3,1: each opponent is drawn in proportion to its weight")
	flags.Lookup("weights").Value = numberList{flags.Lookup("weights").Value}
	flags.StringVar(&f.league, "league", "", "a league's `folder`, whose agents are the opponents")
	flags.BoolVar(&f.nash, "nash", false, "draw the agents of --league by their Nash weights")
	flags.Float64Var(&f.given.PFSP, "pfsp", 0, "draw the opponents that beat the learner more often, by (1 - its score) to this `power`; 2 is usual")
	openingsFlag(c, &f.given.Openings, "each training game starts at a random one")
	flags.StringVar(&f.given.Tablebase, "tablebase", "", "a `folder` from gry tablebase: measure how often the network keeps a won or drawn endgame")
	flags.IntVar(&f.given.AlphaZero.Simulations, "sims", 0, "alphazero's simulations for each decision (default: by the game)")
	flags.BoolVar(&f.given.AlphaZero.Record, "record", false, "keep the self-play games of alphazero or nnue as a dataset in the run's folder")
	flags.StringArrayVar(&f.sweep, "sweep", nil, "train a run for each of `KEY=VALUE,VALUE`, in folders below --out; a list goes in brackets; repeat it for all combinations")
	flags.StringVar(&f.seeds, "seeds", "", "train a run for each seed of a `list` such as 1,2,3 or 1-5, in folders below --out")
	flags.StringVar(&f.out, "out", "", "a new folder for the run (default: the first free of runs/GAME, runs/GAME-2, ...)")
	flags.BoolVar(&f.resume, "resume", false, "continue the run in --out (default: the one of those folders that was saved last)")
	c.MarkFlagsMutuallyExclusive("seed", "seeds")
	f.coordinator = a.coordinatorFlags(c)
	return c
}

// numberList is a flag's list that may have spaces after its commas.
type numberList struct{ pflag.Value }

func (l numberList) Set(text string) error {
	if l.Value.Set(strings.Join(option.SplitList(text), ",")) != nil {
		return errors.New("it takes numbers, such as 3,0.5")
	}
	return nil
}

// String is empty for no numbers, so that the help shows no default.
func (l numberList) String() string { return strings.Trim(l.Value.String(), "[]") }

// addShared adds the flags of every command that trains.
func (f *trainFlags) addShared(c *cobra.Command, length string) {
	f.command = c
	flags := c.Flags()
	flags.DurationVar(&f.given.For.Duration, "for", time.Minute, length+", such as 90s or 5m")
	flags.IntVar(&f.given.Steps, "steps", 0, "train for this many steps instead; such a run repeats exactly")
	flags.StringVar(&f.config, "config", "", "a TOML file of settings; --set and other flags override it")
	flags.StringArrayVar(&f.set, "set", nil, "give any key of the config, as `KEY=VALUE`, such as network.hidden=512,256; may be repeated; other flags override it")
	c.MarkFlagsMutuallyExclusive("for", "steps")
	seedFlag(c, &f.given.Seed)
	workersFlag(c, &f.given.Workers)
}

func (f *trainFlags) settings() task.TrainSettings {
	c, given := f.command, &f.given
	return task.TrainSettings{
		Out: f.out, Resume: f.resume, ConfigFile: f.config, SetText: f.set,
		Algorithm: ifGiven(c, "algo", &given.Algorithm),
		For:       ifGiven(c, "for", &given.For),
		Steps:     ifGiven(c, "steps", &given.Steps),
		Network:   ifGiven(c, "net", &given.Network.Kind),
		Sims:      ifGiven(c, "sims", &given.AlphaZero.Simulations),
		Record:    ifGiven(c, "record", &given.AlphaZero.Record),
		Opponents: ifGiven(c, "opponent", &given.Opponents),
		Weights:   ifGiven(c, "weights", &given.OpponentWeights),
		PFSP:      ifGiven(c, "pfsp", &given.PFSP),
		League:    ifGiven(c, "league", &f.league),
		Nash:      f.nash,
		Seed:      ifGiven(c, "seed", &given.Seed),
		Workers:   ifGiven(c, "workers", &given.Workers),
		Init:      ifGiven(c, "init", &given.Init),
		Data:      ifGiven(c, "data", &given.Data),
		Openings:  ifGiven(c, "openings", &given.Openings),
		Tablebase: ifGiven(c, "tablebase", &given.Tablebase),
	}
}

func (a *app) trainAsAsked(ctx context.Context, f *trainFlags, args []string) (err error) {
	var game env.Game
	sweep := task.Sweep{Seeds: ifGiven(f.command, "seeds", &f.seeds), Values: f.sweep}
	several := sweep.Seeds != nil || len(sweep.Values) > 0
	switch {
	case len(args) > 0:
		game, err = f.settings().Game(args[0], a.warn)
	case f.resume && f.out != "" && !several:
		game, err = task.RunGame(f.out)
	default:
		err = input.Errorf("train needs GAME, unless it resumes the one run in --out")
	}
	if err != nil {
		return err
	}
	if several {
		return a.sweep(ctx, f, sweep, game)
	}
	job, release, err := f.settings().Job(ctx, game, a.warn)
	defer release()
	if err != nil {
		return err
	}
	cluster, done, err := f.coordinator.open(ctx)
	if err != nil {
		return err
	}
	result, err := a.train(ctx, job, cluster)
	workers := f.coordinator.workerStats()
	done()
	if result == nil {
		return err
	}
	shown := struct {
		*train.Result
		workerStats
	}{result, workers}
	return errors.Join(err, a.print(shown, func(w io.Writer) {
		writeTraining(w, result, game.Spec().Players)
		shown.write(w)
		if f.coordinator.cluster != nil {
			fmt.Fprintf(w, "\nThe workers' weights were at most %s old.\n", counted(result.WeightsAge, "gradient step"))
		}
	}))
}

func (a *app) train(ctx context.Context, job train.Job, cluster selfplay.Cluster) (*train.Result, error) {
	job.Cluster = cluster
	bar := a.newProgress()
	defer bar.close()
	job.Progress = bar.training
	return train.Run(ctx, job)
}

func (p *progress) training(now train.Progress) {
	note := ""
	if now.Exploitability != nil {
		note = fmt.Sprintf(", exploitability %.3f", *now.Exploitability)
	} else if len(now.Baselines) > 0 {
		strongest := now.Baselines[len(now.Baselines)-1]
		note = fmt.Sprintf(", %.2f against %s", strongest.Score, strongest.B)
	}
	p.update(now.Done, "%.1fM steps%s", float64(now.Steps)/1e6, note)
}

func writeTraining(w io.Writer, r *train.Result, players int) {
	fmt.Fprintf(w, "Trained on %s for %.0f s: %s, %s.\n\n", plain(r.Game), r.Seconds, counted(r.Steps, "step"), counted(r.Episodes, "game"))
	if len(r.Baselines) > 0 {
		fmt.Fprintln(w, "Against\t"+pairColumns)
		for _, pair := range r.Baselines {
			fmt.Fprintf(w, "%s\t%s\n", plain(pair.B), pairCells(pair))
		}
		fmt.Fprintln(w)
	}
	if len(r.Opponents) > 1 {
		fmt.Fprintln(w, "Trained against\tGames\tLatest score\tFinal weight")
		for _, o := range r.Opponents {
			fmt.Fprintf(w, "%s\t%s\t%.3f\t%.3f\n", plain(o.Agent), grouped(o.Episodes), o.Score, o.Weight)
		}
		fmt.Fprintln(w)
	}
	switch {
	case r.Exploitability != nil && players == 1:
		decimal.Fprintf(w, "Without the step limit, its exact mean return is %.3f; perfect play gets %.3f.\n\n", r.Value[0]-*r.Exploitability, r.Value[0])
	case r.Exploitability != nil:
		fmt.Fprintf(w, "Without the step limit, its exact exploitability is %.4f; perfect play has 0.\n\n", *r.Exploitability)
	}
	if r.Endgames != nil {
		fmt.Fprintf(w, "%v\n\n", r.Endgames)
	}
	if r.Sharpness > 1 {
		fmt.Fprintf(w, "The policy's logits were scaled by %g, which made it least exploitable.\n\n", r.Sharpness)
	}
	writePaths(w, [][2]string{{"Checkpoint", r.Checkpoint}, {"Report", r.Report}, {"Learning curve", r.Curve}, {"Sample games", r.Games}})
}

// writePaths lists the files that were written, each after its label.
func writePaths(w io.Writer, files [][2]string) {
	for _, file := range files {
		if file[1] != "" {
			fmt.Fprintf(w, "%s:\t%s\n", file[0], plain(file[1]))
		}
	}
}
