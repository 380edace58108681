package env_test

import (
	"fmt"
	"log"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
)

func ExampleEnv() {
	game, err := catalog.Open(`checkers:fen="B:W18:B14"`)
	if err != nil {
		log.Fatal(err)
	}
	e := env.New(game)
	e.Reset(1)
	for !e.Done() {
		if _, err := e.Step(e.Legal()[0]); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(e.Steps(), e.Terminated(), e.Returns())
	// Output: 1 true [1 -1]
}
