// Reinforce trains checkers with an algorithm of its own, as a program in
// another module would. Run it again with the same folder to resume.
//
//	go run ./docs/reinforce runs/reinforce
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/train"
)

func newJob(game env.Game, out string) train.Job {
	cfg := train.DefaultConfig(game, "reinforce")
	cfg.Steps, cfg.Params = 1_000_000, map[string]float64{"discount": 0.98, "entropy": 0.01}
	_, err := train.SavedConfig(out)
	return train.Job{Game: game, Config: cfg, Algorithm: newReinforce, Out: out, Resume: err == nil}
}

func run(out string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	game, err := catalog.Open("checkers")
	if err != nil {
		return err
	}
	result, err := train.Run(ctx, newJob(game, out))
	if err != nil {
		return err
	}
	for _, pair := range result.Baselines {
		fmt.Printf("%.2f against %s\n", pair.Score, pair.B)
	}
	fmt.Println("Report:", result.Report)
	return nil
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: reinforce FOLDER")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
