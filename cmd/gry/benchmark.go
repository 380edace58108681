package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gry/gry/cmd/internal/task"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/selfplay/benchmark"
)

// poolFlags holds what benchmark and survey share.
type poolFlags struct {
	benchmark.Settings
	opening, ruleSets int
}

func (f *poolFlags) add(c *cobra.Command) {
	c.Flags().IntVar(&f.ruleSets, "rule-sets", 0,
		fmt.Sprintf("the most rule sets to draw from the pool (default: all of a list, and otherwise %d)", benchmark.DefaultRuleSets))
	c.Flags().IntVar(&f.opening, "opening", 0, "random steps that open each game (default: 4, and more where those repeat)")
	c.Flags().StringVar(&f.Out, "out", "", "a new `folder` for report.html and result.json")
	seedFlag(c, &f.Seed)
	workersFlag(c, &f.Workers)
}

func (f *poolFlags) settings(a *app, c *cobra.Command, bar *progress) benchmark.Settings {
	s := f.Settings
	s.Opening, s.Progress, s.Warn = ifGiven(c, "opening", &f.opening), bar.counter("game"), a.warn
	return s
}

func (a *app) benchmarkCommand() (c *cobra.Command) {
	var flags poolFlags
	var baselines, tiers []string
	var details bool
	c = a.command("benchmark [POOL]", "Score an agent on the suite of draughts rules, or on a pool of your own",
		"  gry benchmark --agent engine:nodes=2000 --out report\n  gry benchmark --agent runs/house --tier validation\n  gry benchmark warcaby:rules=club.toml --agent engine",
		func(ctx context.Context, args []string) (err error) {
			var pool env.Game
			if len(args) > 0 {
				if pool, err = catalog.Open(args[0]); err != nil {
					return err
				}
			}
			bar := a.newProgress()
			r, err := task.Benchmark(ctx, flags.settings(a, c, bar), baselines, tiers, pool, ifGiven(c, "rule-sets", &flags.ruleSets))
			bar.close()
			if err != nil {
				return err
			}
			return a.print(r, func(w io.Writer) {
				tables, notes := r.Tables(), r.Notes()
				if !details {
					tables, notes = tables[:1], append(notes, "--details adds the scores by option value and by rule set.")
				}
				writeTables(w, r.Agent+" on "+r.Suite, tables, notes, r.Report)
			})
		})
	c.Flags().StringVar(&flags.Agent, "agent", "", "the agent to score")
	c.Flags().StringArrayVar(&baselines, "baseline", nil, "an `agent` to play against; may be repeated (default: "+strings.Join(benchmark.DefaultBaselines(), " and ")+")")
	c.Flags().StringSliceVar(&tiers, "tier", nil, "`tiers` of "+benchmark.HouseName+": train, validation, combinations, pairs, values (default: all but validation)")
	c.Flags().IntVar(&flags.Games, "games", benchmark.DefaultGames, "games for each rule set and baseline, an even number")
	c.Flags().BoolVar(&details, "details", false, "also print the scores by option value and by rule set")
	flags.add(c)
	requireFlags(c, "agent")
	return c
}

func (a *app) surveyCommand() (c *cobra.Command) {
	var flags poolFlags
	c = a.command("survey POOL", "Measure the draw rate, first-move advantage and length of draughts rule sets",
		"  gry survey warcaby:rules=presets-8x8 --out survey\n  gry survey checkers:rules=random --rule-sets 200 --agent engine:nodes=500",
		func(ctx context.Context, args []string) error {
			pool, err := catalog.Open(args[0])
			if err != nil {
				return err
			}
			bar := a.newProgress()
			r, err := task.Survey(ctx, flags.settings(a, c, bar), pool, ifGiven(c, "rule-sets", &flags.ruleSets))
			bar.close()
			if err != nil {
				return err
			}
			return a.print(r, func(w io.Writer) {
				writeTables(w, r.Agent+" against itself on "+r.Pool, r.Tables(), r.Notes(), r.Report)
			})
		})
	c.Flags().StringVar(&flags.Agent, "agent", benchmark.DefaultSurveyAgent, "the agent that holds both seats")
	c.Flags().IntVar(&flags.Games, "games", benchmark.DefaultSurveyGames, "games for each rule set")
	flags.add(c)
	return c
}

func writeTables(w io.Writer, title string, tables []benchmark.Table, notes []string, report string) {
	fmt.Fprintln(w, plain(title))
	for _, table := range tables {
		fmt.Fprintln(w, "\n"+strings.TrimSpace(table.Title+". "+table.Note))
		writeRows(w, table.Rows)
	}
	fmt.Fprintln(w, "\n"+strings.Join(notes, "\n"))
	if report != "" {
		fmt.Fprintf(w, "The report is %s.\n", plain(report))
	}
}
