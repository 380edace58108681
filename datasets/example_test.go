package datasets_test

import (
	"fmt"
	"log"
	"os"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/internal/toy"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	dir := must(os.MkdirTemp("", "games"))
	defer func() { check(os.RemoveAll(dir)) }()

	game := toy.Nim(4)
	writer := must(datasets.Create(dir, datasets.NewHeader(game, nil, 0)))
	recorder := datasets.NewRecorder(game)
	for recorder.Reset(0); !recorder.Env().Done(); {
		decision := recorder.Env().Decision()
		decision.Action = decision.Legal[0]
		check(recorder.Step(decision))
	}
	check(writer.Write(recorder.Episode()))
	check(writer.Finish())

	for episode, err := range must(datasets.Open(dir)).Episodes() {
		check(err)
		fmt.Println(len(episode.Steps), "steps,", episode.End, episode.Returns)
	}
	// Output: 4 steps, terminated [-1 1]
}
