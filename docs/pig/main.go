// Command pig defines a game outside the catalogue, then solves it, trains on
// it and rates the result, through gry's public API alone.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/env"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/league"
	"github.com/gry/gry/train"
)

func main() {
	dir, err := os.MkdirTemp("", "pig")
	if err != nil {
		log.Fatal(err)
	}
	_, err = study(context.Background(), newPig(50), 4_000_000, dir, os.Stdout)
	_ = os.RemoveAll(dir)
	if err != nil {
		log.Fatal(err)
	}
}

// study trains a network into dir, and returns its league with the baselines.
func study(ctx context.Context, game env.Game, steps int, dir string, out io.Writer) (*league.Result, error) {
	agents := &catalog.Opener{Game: game}
	solution, err := agents.Solution(ctx)
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(out, "%s has %d states. Under best play the first seat's return is %.4f.\n", game.Spec().Name, solution.States, solution.Value[0])

	job := train.Job{Game: game, Config: train.DefaultConfig(game, "ppo"), Out: dir}
	job.Config.Steps, job.Config.Network.Hidden = steps, []int{64, 64}
	trained, err := train.Run(ctx, job)
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(out, "Trained for %d steps in %.0f s.\n\n", trained.Steps, trained.Seconds)

	cfg := league.Config{Game: game, Games: 10_000, Anchor: "optimal", Solve: agents.Solution}
	for _, entry := range [][2]string{{"optimal", "optimal"}, {"network", dir}, {"scripted", "scripted"}, {"random", "random"}} {
		agent, id, err := agents.OpenIdentified(ctx, entry[1])
		if err != nil {
			return nil, err
		}
		cfg.Players = append(cfg.Players, selfplay.Player{Name: entry[0], Agent: agent, ID: id})
	}
	result, err := league.Run(ctx, cfg)
	if err != nil {
		return nil, err
	}
	for _, r := range result.Ratings {
		fmt.Fprintf(out, "%-8s  Elo %4.0f (%4.0f to %4.0f)", r.Agent, r.Elo, r.Low, r.High)
		if r.Exploitability != nil {
			fmt.Fprintf(out, "  exploitability %.4f", *r.Exploitability)
		}
		fmt.Fprintln(out)
	}
	return result, nil
}
