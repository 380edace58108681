package pdn_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/gry/gry/datasets/pdn"
	"github.com/gry/gry/datasets/subset"
	"github.com/gry/gry/env/draughts"
)

func Example() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	dir, err := os.MkdirTemp("", "pdn")
	check(err)
	defer func() { _ = os.RemoveAll(dir) }()
	file, data := filepath.Join(dir, "club.pdn"), filepath.Join(dir, "data")
	check(os.WriteFile(file, []byte("1. 11-15 22-18 2. 15x22 25x18 1/2-1/2"), 0o666))

	game, err := draughts.New("checkers")
	check(err)
	report, err := pdn.Import(context.Background(), game, []string{file}, data, pdn.Options{})
	check(err)
	games, err := subset.Open(context.Background(), subset.Config{Dirs: []string{data}})
	check(err)
	summary, err := pdn.Export(context.Background(), games, filepath.Join(dir, "clean.pdn"))
	check(err)
	fmt.Println(report.Episodes, report.Skipped, summary.Steps)
	// Output: 1 0 4
}
