package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	agentcatalog "github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/cmd/internal/task"
)

type listing struct {
	Games  []task.Preset       `json:"games"`
	Agents []agentcatalog.Kind `json:"agents"`
}

func (a *app) listCommand() *cobra.Command {
	return a.command("list", "List the games, presets and agents", "", func(context.Context, []string) error {
		all := listing{task.Presets(), agentcatalog.Kinds()}
		return a.print(all, all.write)
	})
}

func (l listing) write(w io.Writer) {
	fmt.Fprintln(w, "Games (gry info GAME shows the rules and options)")
	for _, game := range l.Games {
		also := ""
		if len(game.Aliases) > 0 {
			also = " Also: " + strings.Join(game.Aliases, ", ") + "."
		}
		fmt.Fprintf(w, "  %s\t%s%s\n", game.Name, game.Summary, also)
	}
	fmt.Fprintln(w, "\nAgents (NAME or NAME:key=value,key=value)")
	for _, kind := range l.Agents {
		fmt.Fprintf(w, "  %s\t%s\n", kind.Name, kind.Summary)
		for _, o := range kind.Options {
			if o.Key != "epsilon" {
				fmt.Fprintf(w, "    %s=%s\t%s\n", o.Key, o.Value, o.Help)
			}
		}
	}
	fmt.Fprintln(w, "  Every agent takes epsilon, a share of random actions.")
}
