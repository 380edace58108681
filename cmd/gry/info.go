package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gry/gry/cmd/internal/task"
	"github.com/gry/gry/env/catalog"
)

func (a *app) infoCommand() *cobra.Command {
	return a.command("info GAME|DIR", "Show a game's rules, options and spaces, or sum up a dataset, run or league",
		"  gry info warcaby:size=10,priority=most/kings\n  gry info runs/checkers",
		func(ctx context.Context, args []string) error {
			game, err := catalog.Open(args[0])
			_, statErr := os.Stat(args[0])
			if err == nil {
				if statErr == nil {
					a.warn(fmt.Sprintf("%s is a game's name; for the folder, write ./%[1]s", args[0]))
				}
				info := task.Describe(game)
				return a.print(info, func(w io.Writer) { writeGame(w, info) })
			}
			// Only a game's options hold a slash, and they follow a colon.
			base, _, _ := strings.Cut(args[0], ":")
			if statErr == nil || strings.ContainsAny(base, `/\`) || filepath.VolumeName(args[0]) != "" {
				return a.folderInfo(ctx, args[0])
			}
			return err
		})
}

func writeGame(w io.Writer, g task.GameInfo) {
	fmt.Fprintf(w, "%s (rules version %d)\n\n", plain(g.Game), g.Version)
	for _, sentence := range g.Rules {
		fmt.Fprintln(w, plain(sentence))
	}
	fmt.Fprintf(w, "\n%s\n\n", strings.TrimRight(g.Start, "\n"))
	fmt.Fprintf(w, "Seats:\t%d\nActions:\t%d\nChance:\t%t\nHidden information:\t%s\nStep limit:\t%d\n", g.Players, g.Actions, g.Chance, g.Hidden, g.MaxSteps)
	fmt.Fprintf(w, "\nObservation (%d bytes)\n", g.Observation[0])
	for _, plane := range g.Planes {
		fmt.Fprintf(w, "  %s\t%v\t0 to %d\t%s\n", plane.Name, plane.Shape, plane.Max, plane.Help)
	}
	fmt.Fprintln(w, "\nOptions")
	for _, o := range g.Options {
		fmt.Fprintf(w, "  %s=%s\n      %s\n", o.Key, plain(o.Value), o.Help)
		switch o.Kind {
		case "choice":
			fmt.Fprintf(w, "      One of: %s\n", strings.Join(o.Choices, ", "))
		case "list":
			fmt.Fprintf(w, "      none, or any of these joined by /: %s\n", strings.Join(o.Choices, ", "))
		}
	}
}
