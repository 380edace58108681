package web

import (
	"fmt"
	"slices"
	"time"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/option"
)

// level is the engine, held back to a strength.
type level struct {
	// Name seats it, and Agent is what it stands for.
	Name  string `json:"name"`
	Title string `json:"title"`
	Agent string `json:"agent"`
	Note  string `json:"note"`
}

// levels returns those of a game, the weakest first. Only draughts has any.
func (s *server) levels(game env.Game) []level {
	if _, ok := game.(*draughts.Game); !ok {
		return nil
	}
	levels := []level{
		{Title: "beginner", Agent: "engine:depth=1,epsilon=0.5", Note: "Makes half of its moves without looking."},
		{Title: "casual", Agent: "engine:depth=1,epsilon=0.15,temperature=0.1", Note: "Looks one move ahead, and now and then not at all."},
		{Title: "steady", Agent: "engine:depth=2,temperature=0.2", Note: "Seldom gives a piece away, but falls for combinations."},
		{Title: "strong", Agent: "engine:nodes=1500,temperature=0.06", Note: "Sees short combinations."},
		{Title: "expert", Agent: "engine:nodes=20000,temperature=0.03", Note: "Sees long combinations."},
		{Title: "full strength", Agent: fmt.Sprint("engine:time=", min(time.Second, s.Think/2).Seconds()), Note: "Plays the best move that it finds."},
	}
	for i := range levels {
		levels[i].Name = fmt.Sprint("level ", i+1)
	}
	return levels
}

// levelAgent returns the agent that a level stands for, or any other name as it is.
func (s *server) levelAgent(game env.Game, name string) string {
	levels := s.levels(game)
	if at := slices.IndexFunc(levels, func(l level) bool { return l.Name == option.Fold(name) }); at >= 0 {
		return levels[at].Agent
	}
	return name
}
