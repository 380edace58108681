// Command reference plays seeded episodes through the Go API and prints them as
// JSON, for the Python tests to compare with. Its arguments name the games.
package main

import (
	"encoding/json"
	"log"
	"os"
	"slices"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
)

const (
	runSeed  = 7
	episodes = 3
)

type step struct {
	Seat        int          `json:"seat"`
	Observation []byte       `json:"observation"`
	Legal       []env.Action `json:"legal"`
	Action      env.Action   `json:"action"`
}

type episode struct {
	Seed      uint64    `json:"seed"`
	Steps     []step    `json:"steps"`
	Returns   []float64 `json:"returns"`
	Truncated bool      `json:"truncated"`
}

// play has the random agent take every seat, as `gry selfplay --agent random` does.
func play(game env.Game, number int) (episode, error) {
	e, played := env.New(game), episode{Seed: env.EpisodeSeed(runSeed, number)}
	for e.Reset(played.Seed); !e.Done(); {
		d := e.Decision()
		if err := agents.Random().Act([]*env.Decision{d}); err != nil {
			return played, err
		}
		played.Steps = append(played.Steps, step{d.Seat, slices.Clone(d.Observation), slices.Clone(d.Legal), d.Action})
		if _, err := e.Step(d.Action); err != nil {
			return played, err
		}
	}
	played.Returns, played.Truncated = e.Returns(), e.Truncated()
	return played, nil
}

func main() {
	all := map[string][]episode{}
	for _, name := range os.Args[1:] {
		game, err := catalog.Open(name)
		if err != nil {
			log.Fatal(err)
		}
		for number := range episodes {
			played, err := play(game, number)
			if err != nil {
				log.Fatal(err)
			}
			all[name] = append(all[name], played)
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(all); err != nil {
		log.Fatal(err)
	}
}
