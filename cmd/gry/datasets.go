package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/datasets/export"
	"github.com/gry/gry/datasets/pdn"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/internal/rundir"
	"github.com/gry/gry/train"
)

func (a *app) verifyCommand() *cobra.Command {
	return a.command("verify DIR", "Check a dataset's checksums, and replay it", "  gry verify runs/checkers/games",
		func(ctx context.Context, args []string) error {
			summary, err := datasets.Verify(ctx, datasetIn(args[0]), catalog.Rebuild)
			if err != nil {
				return err
			}
			return a.printDataset(summary, "Verified", "Digest: "+summary.Digest)
		})
}

var exporters = map[string]func(ctx context.Context, dir, out string) (datasets.Summary, error){
	"parquet": export.Parquet,
	"pdn":     pdn.Export,
}

func (a *app) exportCommand() *cobra.Command {
	var format, out string
	formats := append(slices.Sorted(maps.Keys(exporters)), "onnx")
	c := a.command("export DIR", "Convert a dataset, or a run's network", "  gry export runs/checkers/games --format parquet --out games.parquet",
		func(ctx context.Context, args []string) error {
			if option.Fold(format) == "onnx" {
				return a.exportNetwork(args[0], out)
			}
			exporter, ok := exporters[option.Fold(format)]
			if !ok {
				return input.Unknown("format", format, formats)
			}
			summary, err := exporter(ctx, datasetIn(args[0]), out)
			if err != nil {
				return err
			}
			return a.printDataset(summary, "Exported", "Written to: "+plain(out))
		})
	c.Flags().StringVar(&format, "format", "", "one of: "+strings.Join(formats, ", "))
	c.Flags().StringVar(&out, "out", "", "a new file or folder")
	requireFlags(c, "format", "out")
	return c
}

func (a *app) exportNetwork(run, out string) error {
	steps, episodes, err := train.ExportONNX(run, out)
	if err != nil {
		return err
	}
	return a.print(map[string]any{"episodes": episodes, "steps": steps, "out": out}, func(w io.Writer) {
		fmt.Fprintf(w, "Exported the network, trained for %s steps, to %s.\n", grouped(steps), plain(out))
	})
}

func (a *app) printDataset(summary datasets.Summary, verb, detail string) error {
	if summary.Unfinished {
		a.warn("the dataset is unfinished: its run stopped early or is still going")
	}
	return a.print(summary, func(w io.Writer) {
		fmt.Fprintf(w, "%s %s episodes, %s steps.\n%s\n", verb, grouped(summary.Episodes), grouped(summary.Steps), detail)
	})
}

// datasetIn lets a run's folder stand for its sample games.
func datasetIn(dir string) string {
	if run := rundir.Dir(dir); run.IsRun() {
		return run.Games()
	}
	return dir
}
