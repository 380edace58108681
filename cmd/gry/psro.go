package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/decimal"
	"github.com/gry/gry/selfplay/league"
	"github.com/gry/gry/train"
)

func (a *app) psroCommand() *cobra.Command {
	var f trainFlags
	var members []string
	var responses, games int
	c := a.gameCommand("psro", "Grow a league by best responses to its Nash mix",
		"  gry psro troniki --responses 10 --for 30s --out leagues/troniki",
		func(ctx context.Context, game env.Game) error {
			job, err := f.settings().PSROJob(game, members, responses, ifGiven(f.command, "games", &games), a.warn)
			if err != nil {
				return err
			}
			bar := a.newProgress()
			job.Stage, job.Progress, job.Playing = a.note, bar.training, bar.counter("game")
			result, err := train.PSRO(ctx, job)
			bar.close()
			if errors.Is(err, context.Canceled) && league.Exists(f.out) {
				fmt.Fprintf(a.stderr, "The league so far is kept in %s. The same command goes on.\n", plain(f.out))
			}
			if err != nil {
				return err
			}
			return a.print(result, func(w io.Writer) { writePopulation(w, result) })
		})
	f.addShared(c, "how long to train each response")
	flags := c.Flags()
	flags.StringArrayVar(&members, "agent", nil, "an agent to enter; may be repeated (a new league gets random and scripted, until it has two)")
	flags.IntVar(&responses, "responses", 10, "how many the league is to hold in all")
	flags.IntVar(&games, "games", 0, "games for each pairing (default: the league's own, or 1,000)")
	flags.StringVar(&f.out, "out", "", "the league's `folder`; name it again to go on")
	requireFlags(c, "out")
	return c
}

func writePopulation(w io.Writer, p *train.Population) {
	fmt.Fprintln(w, "Response\tGain\t95% interval")
	for _, e := range p.Responses {
		decimal.Fprintf(w, "%s\t%.3f\t%.3f to %.3f\n", plain(e.Out), e.Gain.Gain, e.Low, e.High)
	}
	fmt.Fprintln(w, "\nEach gain is a lower bound on the exploitability of the Nash mix before that response.\n\nAgent\tNash weight")
	for _, member := range p.Mix {
		fmt.Fprintf(w, "%s\t%.3f\n", plain(member.Agent), member.Weight)
	}
	fmt.Fprintln(w)
	writePaths(w, [][2]string{{"The mix as an agent", p.Agent}, {"Report", p.Report}})
}
