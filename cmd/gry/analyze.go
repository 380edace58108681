package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gry/gry/agents/analysis"
	"github.com/gry/gry/cmd/internal/task"
	"github.com/gry/gry/datasets/pdn"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/internal/input"
)

// shownLine is the most moves of a line in a table.
const shownLine = 10

type analyzeFlags struct {
	*app
	command *cobra.Command
	task.Analysis
	fen, out, encoding string
	episode, step      int
}

func (a *app) analyzeCommand() *cobra.Command {
	f := &analyzeFlags{app: a}
	c := a.command("analyze GAME|DATASET [FILE.pdn]", "Value each move of a position or a recorded step, or find a PDN file's blunders",
		"  gry analyze checkers --fen W:WK29,K30:BK1 --tablebase tables/checkers\n"+
			"  gry analyze international games.pdn --out annotated.pdn\n"+
			"  gry analyze data/troniki --episode 3 --step 5", f.run)
	c.Aliases, f.command = []string{"analyse"}, c
	c.Flags().StringVar(&f.Agent, "agent", "", "an agent that has values (default: engine in draughts; elsewhere the solver if it takes seconds, or else mcts)")
	c.Flags().StringVar(&f.Tablebase, "tablebase", "", "a `folder` from gry tablebase, which proves the endgames that it holds")
	c.Flags().StringVar(&f.fen, "fen", "", "the draughts position, such as W:W21,22:B9 (default: the start)")
	c.Flags().StringVar(&f.out, "out", "", "a new `file` for the annotated copy of FILE.pdn")
	c.Flags().StringVar(&f.encoding, "encoding", "auto", "the encoding of FILE.pdn, such as utf-8, latin-1, windows-1251 or cp866")
	c.Flags().IntVar(&f.episode, "episode", 0, "the episode of DATASET, from 0")
	c.Flags().IntVar(&f.step, "step", 0, "the step of that episode, from 0")
	seedFlag(c, &f.Seed)
	workersFlag(c, &f.Workers)
	return c
}

func (f *analyzeFlags) run(ctx context.Context, args []string) error {
	given := func(flags ...string) bool { return slices.ContainsFunc(flags, f.command.Flags().Changed) }
	recorded, file := given("episode", "step"), len(args) > 1
	switch {
	case recorded && file:
		return input.Errorf("--episode and --step take a dataset alone, which names its game: gry analyze DATASET --episode N --step N")
	case given("fen") && (recorded || file):
		return input.Errorf("--fen gives a position of its own; leave it out for a dataset or a PDN file")
	case given("out", "encoding") && !file:
		return input.Errorf("--out and --encoding are for a PDN file: gry analyze GAME FILE.pdn --out FILE")
	case given("out") && f.out == "":
		return input.Errorf("--out needs the name of a new file")
	}
	bar := f.newProgress()
	f.Progress = bar.counter("move")
	analyze := f.ofGame
	if recorded {
		analyze = f.ofDataset
	}
	result, write, err := analyze(ctx, args, bar)
	bar.close()
	if err != nil {
		return err
	}
	return f.print(result, write)
}

func (f *analyzeFlags) ofGame(ctx context.Context, args []string, bar *progress) (result any, write func(io.Writer), err error) {
	game, err := catalog.Open(args[0])
	if err != nil {
		if _, missing := os.Stat(args[0]); missing == nil {
			err = input.Errorf("%s is not a game; give a PDN file after its game, and a dataset with --episode N --step N", args[0])
		}
		return nil, nil, err
	}
	f.Opener = f.opener(game, bar)
	if len(args) > 1 {
		r, err := f.File(ctx, args[1], f.out, pdn.Options{Encoding: f.encoding, Warn: f.warn})
		return r, func(w io.Writer) { writeAnnotated(w, r) }, err
	}
	r, err := f.Position(ctx, ifGiven(f.command, "fen", &f.fen))
	return r, func(w io.Writer) { writeAnalyzed(w, r) }, err
}

func (f *analyzeFlags) ofDataset(ctx context.Context, args []string, bar *progress) (result any, write func(io.Writer), err error) {
	recorded, err := task.OpenRecorded(args[0], f.warn)
	if err != nil {
		return nil, nil, err
	}
	episode, err := recorded.Episode(f.episode)
	if err != nil {
		return nil, nil, err
	}
	f.Opener = f.opener(recorded.Game, bar)
	r, err := f.Step(ctx, episode, f.step)
	return r, func(w io.Writer) { writeAnalyzed(w, r) }, err
}

func writeAnalyzed(w io.Writer, r *task.Analyzed) {
	fmt.Fprintln(w, r.View)
	if len(r.Moves) == 0 {
		return
	}
	source := "by " + plain(r.Agent)
	if r.Exact {
		source = "exact"
	}
	fmt.Fprintf(w, "Values for the side to move, %s.\n", source)
	switch {
	case r.FEN != "":
		fmt.Fprintln(w, "Move\tValue\tProven\tLine")
	case r.Moves[0].Probability != nil:
		fmt.Fprintf(w, "Action\tValue\tPolicy of %s\n", plain(r.Agent))
	default:
		fmt.Fprintln(w, "Action\tValue")
	}
	for _, m := range r.Moves {
		if m.Played {
			m.Text += " (played)"
		}
		decimal.Fprintf(w, "%s\t%+.4f", plain(m.Text), m.Value)
		if r.FEN != "" {
			fmt.Fprintf(w, "\t%s\t%s", m.Proof(), shortened(m.Line))
		} else if m.Probability != nil {
			fmt.Fprintf(w, "\t%.4f", *m.Probability)
		}
		fmt.Fprintln(w)
	}
	if slices.ContainsFunc(r.Moves, func(m analysis.Move) bool { return m.Cursed }) {
		fmt.Fprintln(w, "\nA draw rule may end the game before a cursed win or loss.")
	}
}

func shortened(line []string) string {
	if len(line) > shownLine {
		return strings.Join(line[:shownLine], " ") + " …"
	}
	return strings.Join(line, " ")
}

func writeAnnotated(w io.Writer, r *task.Annotated) {
	worth := func(m analysis.Move) string {
		return strings.TrimSpace(decimal.Sprintf("%+.2f %s", m.Value, m.Proof()))
	}
	if len(r.Blunders) > 0 {
		fmt.Fprintln(w, "Game\tLine\tPly\tSide\tBlunder\tValue\tBetter\tValue")
		for _, b := range r.Blunders {
			fmt.Fprintf(w, "%d\t%d\t%d\t%s\t%s\t%s\t%s\t%s\n", b.Game, b.Line, b.Ply, b.Side, b.Move, worth(b.Played), b.Best.Text, worth(b.Best))
		}
		fmt.Fprintln(w)
	}
	fmt.Fprintf(w, "Analysed %s, %s, by %s: %s; skipped %s.\n",
		counted(r.Games, "game"), counted(r.ReviewedMoves, "move"), plain(r.Agent), counted(r.BlunderCount, "blunder"), grouped(r.Skipped))
	if r.Out != "" {
		fmt.Fprintf(w, "Written to: %s\n", plain(r.Out))
	}
}
