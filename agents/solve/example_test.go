package solve_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/internal/toy"
)

func ExampleSolve() {
	ctx := context.Background()
	solution, err := solve.Solve(ctx, toy.Nim(2), solve.Options{})
	if err != nil {
		log.Fatal(err)
	}
	random, err := solution.Exploitability(ctx, agents.Random())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("value by seat:", solution.Value)
	fmt.Println("random against a best response:", random.Returns)
	fmt.Println("its exploitability:", random.Exploitability)
	// Output:
	// value by seat: [1 -1]
	// random against a best response: [0 -1]
	// its exploitability: 0.5
}
