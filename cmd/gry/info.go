package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
)

type gameInfo struct {
	Game        string       `json:"game"`
	Version     int          `json:"version"`
	Players     int          `json:"players"`
	Actions     int          `json:"actions"`
	Observation []int        `json:"observation"`
	Planes      []env.Plane  `json:"planes"`
	MaxSteps    int          `json:"max_steps"`
	ReturnScale float64      `json:"return_scale"`
	Chance      bool         `json:"chance"`
	Hidden      string       `json:"hidden"`
	Rules       []string     `json:"rules"`
	Options     []env.Option `json:"options"`
	// Start shows a first turn to a spectator.
	Start string `json:"start"`
}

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
				info := describe(game)
				return a.print(info, info.write)
			}
			// Only a game's options hold a slash, and they follow a colon.
			base, _, _ := strings.Cut(args[0], ":")
			if statErr == nil || strings.ContainsAny(base, `/\`) {
				return a.folderInfo(ctx, args[0])
			}
			return err
		})
}

func describe(game env.Game) gameInfo {
	spec := game.Spec()
	info := gameInfo{
		Game: spec.Name, Version: spec.Version, Players: spec.Players, Actions: spec.Actions,
		Observation: []int{spec.ObservationSize()}, Planes: spec.Planes, MaxSteps: spec.MaxSteps,
		ReturnScale: spec.ReturnScale, Chance: spec.Chance, Hidden: spec.Hidden.String(),
	}
	if describer, ok := game.(env.Describer); ok {
		info.Rules, info.Options = describer.Describe(), describer.Options()
	}
	if renderer, ok := env.New(game).State().(env.Renderer); ok {
		info.Start = renderer.Render(env.Spectator)
	}
	return info
}

func (g gameInfo) write(w io.Writer) {
	fmt.Fprintf(w, "%s (rules version %d)\n\n", plain(g.Game), g.Version)
	for _, sentence := range g.Rules {
		fmt.Fprintln(w, plain(sentence))
	}
	fmt.Fprintf(w, "\n%s\n\n", strings.TrimRight(g.Start, "\n"))
	fmt.Fprintf(w, "Seats:\t%d\nActions:\t%d\nChance:\t%t\nHidden information:\t%s\nMost steps:\t%d\n", g.Players, g.Actions, g.Chance, g.Hidden, g.MaxSteps)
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
