package troniki_test

import (
	"fmt"
	"log"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/troniki"
)

func ExampleNew() {
	game, err := troniki.New("troniki:players=6,hand=2/9")
	if err != nil {
		log.Fatal(err)
	}
	e := env.New(game)
	for _, action := range e.Legal() {
		fmt.Println(action, e.State().(env.Renderer).ActionName(action))
	}
	// Output:
	// 1 2
	// 8 9
	// 41 2+9
}
