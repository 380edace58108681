package analysis

import (
	"flag"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/internal/toy"
)

var slow = flag.Bool("slow", false, "also compare Troniki's action values with the solver's")

func randomActions(game env.Game, steps int) (actions []env.Action) {
	e, r := env.New(game), seed.Rand(4, 0)
	for !e.Done() && len(actions) < steps {
		action := e.Legal()[r.IntN(len(e.Legal()))]
		must(e.Step(action))
		actions = append(actions, action)
	}
	return actions
}

func TestLookingAheadWithTheOptimalAgentGivesTheExactValues(t *testing.T) {
	games := []env.Game{toy.Nim(9), toy.Race(2, 1000), toy.Race(1, 1000), toy.RockPaperScissors()}
	if *slow {
		games = append(games, must(catalog.Open("troniki")))
	}
	for _, game := range games {
		solution := must(solve.Solve(t.Context(), game, solve.Options{}))
		exact, estimating := must(New(Config{Game: game, Solution: solution})), must(New(Config{Game: game, Agent: solution.Agent()}))
		actions := randomActions(game, 4)
		for step, action := range actions {
			want, got := must(exact.Step(t.Context(), env.New(game), actions, step)), must(estimating.Step(t.Context(), env.New(game), actions, step))
			require.Equal(t, []bool{true, false}, []bool{want.Exact, got.Exact})
			require.Len(t, got.Moves, len(want.Moves))
			for _, m := range want.Moves {
				at := slices.IndexFunc(got.Moves, func(other Move) bool { return other.Text == m.Text })
				assert.InDelta(t, m.Value, got.Moves[at].Value, 0.005, "%s, step %d, %s", game.Spec().Name, step, m.Text)
				assert.Equal(t, m.Actions[0] == action, m.Played)
				if *m.Probability > 0.01 {
					assert.InDelta(t, want.Moves[0].Value, m.Value, 1e-3, "the optimal mix has only best actions")
				}
			}
		}
	}
}

func TestASimultaneousPlayIsValuedAgainstTheAgentAndNotTheRecord(t *testing.T) {
	const rock, paper, scissors = 0, 1, 2
	game := toy.RockPaperScissors()
	alwaysRock := must(New(Config{Game: game, Agent: scorer(0)}))
	for step := range 2 {
		values := map[env.Action]float64{}
		for _, m := range must(alwaysRock.Step(t.Context(), env.New(game), []env.Action{scissors, scissors}, step)).Moves {
			values[m.Actions[0]] = m.Value
		}
		assert.Equal(t, map[env.Action]float64{rock: 0, paper: 1, scissors: -1}, values)
	}
}

type startingAt struct {
	env.Game
	start env.State
}

func (g startingAt) NewState() env.State { return g.start.Clone() }

func TestAStepsAnalysisDoesNotDependOnWhatItsSeatCannotSee(t *testing.T) {
	for _, name := range []string{"troniki", "troniki:players=3"} {
		game := must(catalog.Open(name))
		analyzer := must(New(Config{Game: game, Agent: must(agents.Policy(game, untrained(game), 1))}))
		first := env.New(game)
		other := first
		if game.Spec().Hidden == env.HiddenMore {
			other = env.New(startingAt{game, first.State().(env.Resampler).Resample(1, seed.Rand(5, 0))})
			require.NotEqual(t, first.Legal(), other.Legal())
		}
		p := must(analyzer.Step(t.Context(), first, first.Legal()[:1], 1))
		assert.Equal(t, 1, p.Seat)
		assert.Greater(t, p.Moves[0].Value, p.Moves[len(p.Moves)-1].Value)
		assert.Equal(t, p, must(analyzer.Step(t.Context(), other, other.Legal()[2:3], 1)), name)
	}
}

func TestEachStepOfADraughtsMoveShowsThatWholeMove(t *testing.T) {
	game := must(draughts.New("checkers:fen=W:W30,32:B1,2,18,26,27"))
	analyzer := must(New(Config{Game: game, Agent: scorer(0)}))
	twice := must(game.NewState().(*draughts.State).ParseMove("30x14")).Actions
	require.Len(t, twice, 2)
	played := func(p *Position) []string {
		var texts []string
		for _, m := range p.Moves {
			if m.Played {
				texts = append(texts, m.Text)
			}
		}
		return texts
	}
	for step := range twice {
		assert.Equal(t, []string{"30x14"}, played(must(analyzer.Step(t.Context(), env.New(game), twice, step))))
	}
	assert.Empty(t, played(must(analyzer.Step(t.Context(), env.New(game), twice[:1], 0))), "the record breaks off")
	_, err := analyzer.Step(t.Context(), env.New(game), []env.Action{0}, 1)
	assert.ErrorContains(t, err, "step 0 does not replay")
}
