package search_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/search"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/models"
)

// The caller takes the leaves out and brings their evaluations in. Even an
// untrained network serves to prove a short win.
func ExampleSearcher_Select() {
	game, err := catalog.Open("checkers")
	check(err)
	state, err := game.(env.Positioner).StateAt("B:W29:BK18")
	check(err)
	shape := agents.NetworkConfig(game.Spec())
	shape.Hidden = []int{16}
	net, err := models.New(shape, 1)
	check(err)

	searcher, err := search.New(game, search.DefaultConfig(game.Spec()))
	check(err)
	tree := search.NewTree(state, 1)
	check(searcher.Start(search.Limits{Simulations: 100}, tree))
	var out models.Output
	for {
		leaves, err := searcher.Select(context.Background())
		check(err)
		if leaves == nil {
			break
		}
		check(net.Evaluate(leaves, &out))
		check(searcher.Backup(&out))
	}

	fmt.Println(tree.Proof, "in", tree.Distance)
	for _, action := range tree.Line(tree.Action) {
		fmt.Println(state.(env.Renderer).ActionName(action))
		state.Apply(action)
	}
	// Output:
	// win in 3
	// 18-22
	// 29-25
	// 22x29
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
