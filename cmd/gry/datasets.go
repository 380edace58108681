package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/selfplay/league"
)

func (a *app) verifyCommand() *cobra.Command {
	return a.command("verify DIR", "Check a dataset's checksums, and replay it", "  gry verify runs/checkers/games",
		func(ctx context.Context, args []string) error {
			dir, err := a.recordedIn(args[0])
			if err != nil {
				return err
			}
			summary, err := datasets.Verify(ctx, dir, catalog.Rebuild)
			if err != nil {
				return withSalvageAdvice(dir, err)
			}
			a.warnOfState(dir, summary, nil)
			return a.print(summary, func(w io.Writer) {
				fmt.Fprintf(w, "Verified %s episodes, %s steps.\nDigest: %s\n", grouped(summary.Episodes), grouped(summary.Steps), summary.Digest)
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
	return fmt.Errorf("%w\nintact shards: %s, with %s episodes; gry export --skip-damaged exports them", err, grouped(intact.Shards), grouped(intact.Episodes))
}

// warnOfState tells what a dataset lacks, and returns the messages about damage.
func (a *app) warnOfState(dir string, summary datasets.Summary, damage []error) []string {
	messages := []string{}
	for _, err := range damage {
		messages = append(messages, err.Error())
		a.warn("left out: " + err.Error())
	}
	// A shard alone cannot tell whether its dataset is finished.
	if info, err := os.Stat(dir); summary.Unfinished && err == nil && info.IsDir() {
		a.warn("the dataset " + dir + " is unfinished: its run stopped early or is still going")
	}
	return messages
}

// datasetIn lets the folder of a run or a league stand for its recorded games.
func (a *app) datasetIn(dir string) string {
	run := rundir.Dir(dir)
	if !run.IsRun() && !league.Exists(dir) {
		return dir
	}
	if _, err := os.Stat(run.SelfPlay()); err == nil {
		a.warn(fmt.Sprintf("%s stands for the run's sample games; for the games that it trained on, name %s", dir, run.SelfPlay()))
	}
	return run.Games()
}

// recordedIn is datasetIn, and says what to do about a run or a league without games.
func (a *app) recordedIn(dir string) (string, error) {
	games := a.datasetIn(dir)
	if _, err := os.Stat(games); games == dir || !errors.Is(err, fs.ErrNotExist) {
		return games, nil
	}
	if league.Exists(dir) {
		return "", input.Errorf("the league %s has no recorded games; gry league keeps them only with --record", dir)
	}
	return "", input.Errorf("the run %s has no sample games; gry selfplay records some, with the run as --agent", dir)
}
