package search_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/search"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/troniki"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/models"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// mixingAgents returns both kinds of search, the second with an untrained network.
func mixingAgents(game env.Game, simulations int) map[string]env.Agent {
	shape := agents.NetworkConfig(game.Spec())
	shape.Hidden = []int{16}
	return map[string]env.Agent{
		"mcts": must(agents.MCTS(game, simulations, 1)),
		"net":  must(agents.NetworkSearch(game, must(models.New(shape, 1)), simulations, 1)),
	}
}

func decide(t *testing.T, agent env.Agent, e *env.Env) *env.Decision {
	d := e.Decision()
	require.NoError(t, agent.Act([]*env.Decision{d}))
	return d
}

func TestSearchFindsTheEquilibriumOfAMatrixGame(t *testing.T) {
	for name, c := range map[string]struct {
		payoffs  [][]float64
		policies [2][]float32
		value    float32
	}{
		"matching pennies": {[][]float64{{1, -1}, {-1, 1}}, [2][]float32{{0.5, 0.5}, {0.5, 0.5}}, 0},
		"a saddle point":   {[][]float64{{3, 1, 4}, {2, 0, -1}}, [2][]float32{{1, 0}, {0, 1, 0}}, 1},
		"a dominated row":  {[][]float64{{3, -1}, {-2, 1}, {-3, -2}}, [2][]float32{{3. / 7, 4. / 7, 0}, {2. / 7, 5. / 7}}, 1. / 7},
		"biased rock-paper-scissors": {
			[][]float64{{0, -0.25, 0.5}, {0.25, 0, -0.05}, {-0.5, 0.05, 0}},
			[2][]float32{{1. / 16, 10. / 16, 5. / 16}, {1. / 16, 10. / 16, 5. / 16}}, 0,
		},
	} {
		game := toy.Matrix(c.payoffs)
		for kind, agent := range mixingAgents(game, 10) {
			e := env.New(game)
			for seat, want := range c.policies {
				d := decide(t, agent, e)
				assert.InDeltaSlice(t, want, d.Policy, 0.01, "%s: %s in seat %d", name, kind, seat)
				assert.InDeltaSlice(t, []float32{c.value, -c.value}, d.Values, 1e-5, "%s: %s in seat %d", name, kind, seat)
				must(e.Step(d.Action))
			}
		}
	}
}

func TestRandomPlayoutsFindTheBetterPlayDespiteTheirNoise(t *testing.T) {
	// Row 0 is worth 0 whatever the reply. Row 1 is worth 0.4, but of its 40 estimates some are sure to be below 0.
	var sure, noisy []*node
	for range 40 {
		later := seat(0, seat(1, chance([]float64{0.7, 0.3}, end(1, -1), end(-1, 1))))
		sure, noisy = append(sure, end(0, 0)), append(noisy, chance([]float64{1}, later))
	}
	game := newHiddenWritten(seat(0, seat(1, sure...), seat(1, noisy...)), true)
	assert.Greater(t, decide(t, must(agents.MCTS(game, 41*7, 1)), env.New(game)).Policy[1], float32(0.9))
}

// hiddenWritten is a written game in which seat 0's plays lie face down until seat 1 has played.
type hiddenWritten struct{ *written }

func newHiddenWritten(root *node, zeroSum bool) hiddenWritten {
	game := newWritten(2, root)
	game.spec.Hidden, game.spec.ZeroSum, game.spec.MaxSteps = env.HiddenSimultaneous, zeroSum, 100
	return hiddenWritten{game}
}

func (g hiddenWritten) NewState() env.State { return &hiddenState{state{g.root}} }

type hiddenState struct{ state }

func (s *hiddenState) Concealed() bool        { return s.turn == 1 }
func (s *hiddenState) Clone() env.State       { return &hiddenState{s.state} }
func (s *hiddenState) CopyFrom(src env.State) { s.node = src.(*hiddenState).node }

// pennies is a round of two plays each, whose diagonal leads to first and second, and whose rest is worth 0.
func pennies(first, second *node, guess ...float32) *node {
	round := seat(0, seat(1, first, end(0, 0)), seat(1, end(0, 0), second))
	round.guess = guess
	return round
}

func TestMoreSimulationsSolveLaterRoundsAndAverageOverChance(t *testing.T) {
	// The later round is worth 1/2 and is guessed at 1. The coin is worth 1/2.
	later := pennies(end(1, -1), end(1, -1), 1, -1)
	coin := chance([]float64{0.75, 0.25}, end(1, -1), end(-1, 1))
	game := newHiddenWritten(pennies(later, coin), true)
	for simulations, want := range map[int][2]float32{1: {1. / 3, 1. / 3}, 100: {0.5, 0.25}} {
		tree := search.NewSeatTree(game.NewState(), 1, 1)
		searcher := newSearcher(t, game, func(c *search.Config) { c.Discount = 1 })
		require.NoError(t, searcher.Search(t.Context(), &uniform{players: 2, guesses: true}, sims(simulations), tree))
		assert.InDelta(t, want[0], tree.Policy[0], 1e-4)
		assert.InDelta(t, want[1], tree.Values[0], 1e-4)
		assert.Less(t, tree.Simulations, 10, "it stops once all is solved")
	}
}

func TestASuccessorIsEvaluatedOnce(t *testing.T) {
	game := must(troniki.New("troniki"))
	e, evaluator := env.New(game), zeros(game)
	successors := map[uint64]bool{}
	for _, play := range e.Legal() {
		second := e.Clone()
		must(second.Step(play))
		for _, reply := range second.Legal() {
			next := second.State().Clone()
			next.Apply(reply)
			if next.Turn() >= 0 {
				successors[next.(env.Keyer).Key()] = true
			}
		}
	}
	require.NoError(t, newSearcher(t, game).Search(t.Context(), evaluator, sims(1), search.NewTree(e.State(), 1)))
	assert.Equal(t, 1+len(successors), evaluator.rows)
}

// masking is a wrapper that minds the legal actions, and counts them.
type masking struct {
	inner    models.Evaluator
	declares bool
	actions  int
}

func (m *masking) Unwrap() models.Evaluator { return m.inner }
func (m *masking) ValuesIgnoreLegal() bool  { return m.declares }
func (m *masking) Evaluate(b *models.Batch, out *models.Output) error {
	m.actions += len(b.Legal) - b.Len()
	return m.inner.Evaluate(b, out)
}

func TestOnlyAnEvaluatorThatSaysSoIsSparedTheLegalActions(t *testing.T) {
	game := must(troniki.New("troniki"))
	shape, e := agents.NetworkConfig(game.Spec()), env.New(game)
	shape.Hidden = []int{16}
	net := must(models.New(shape, 1))
	var results []search.Result
	for _, declares := range []bool{false, true} {
		evaluator, tree := &masking{inner: net, declares: declares}, search.NewTree(e.State(), 1)
		require.NoError(t, newSearcher(t, game).Search(t.Context(), models.NewCache(evaluator, 1<<20), sims(1), tree))
		assert.Equal(t, declares, evaluator.actions == len(e.Legal())-1, "only the root has more than one action")
		results = append(results, tree.Result)
	}
	assert.Equal(t, results[0], results[1])
	assert.True(t, models.ValuesIgnoreLegal(models.NewBatcher(net.Quantize(), models.BatcherConfig{})))
}

func TestWithoutAZeroSumTheSearchAnswersTheOthersPolicy(t *testing.T) {
	// Against equal odds the first column earns seat 1 (1 − 1)/2, and the second (0 + 1)/2.
	game := newHiddenWritten(seat(0, seat(1, end(1, 1), end(0, 0)), seat(1, end(0, -1), end(1, 1))), false)
	tree := search.NewSeatTree(game.NewState(), 1, 1)
	require.NoError(t, newSearcher(t, game).Search(t.Context(), zeros(game), sims(4000), tree))
	assert.EqualValues(t, 1, tree.Action)
	assert.InDelta(t, 0, tree.Edges()[0].Value, 0.07)
	assert.InDeltaSlice(t, []float32{0.5, 0.5}, tree.Values, 0.05)
}

func TestNoDecisionChangesWithUnseenCardsOrFaceDownPlays(t *testing.T) {
	for _, name := range []string{"troniki", "troniki:players=3", "troniki:players=5"} {
		game, r := must(troniki.New(name)), seed.Rand(1, 0)
		for kind, agent := range mixingAgents(game, 40) {
			var otherCards, otherPlays int
			actual := env.New(game)
			for round := 0; round < 3 && !actual.Done(); round++ {
				start, plays := actual.State().Clone(), []env.Action{}
				for len(plays) == 0 || actual.State().(env.Concealer).Concealed() {
					seat := actual.Seat()
					// The twin begins the round with the unseen cards elsewhere, and its earlier seats play otherwise.
					twin := env.New(game)
					twin.StartAt(start.(env.Resampler).Resample(seat, r))
					twin.Reset(0)
					if twin.State().(env.Renderer).Render(0) != start.(env.Renderer).Render(0) {
						otherCards++
					}
					for _, played := range plays {
						action := twin.Legal()[r.IntN(len(twin.Legal()))]
						if action != played {
							otherPlays++
						}
						must(twin.Step(action))
					}
					actual.Reseed(7)
					twin.Reseed(7)
					want, got := actual.Decision(), twin.Decision()
					require.NoError(t, agent.Act([]*env.Decision{want, got}))
					require.Equal(t, []any{want.Action, want.Policy, want.Values, want.Report}, []any{got.Action, got.Policy, got.Values, got.Report}, "%s in %s", kind, name)
					require.True(t, slices.Contains(want.Legal, want.Action))
					plays = append(plays, want.Action)
					must(actual.Step(want.Action))
				}
			}
			assert.Positive(t, otherPlays)
			assert.Equal(t, game.Spec().Players > 2, otherCards > 0)
		}
	}
}

func TestATreeOfTheTrueStateDoesNotUseItsSecrets(t *testing.T) {
	game := must(troniki.New("troniki:players=4"))
	actual := env.New(game).State()
	trees := []*search.Tree{search.NewSeatTree(actual, 2, 1), search.NewSeatTree(actual.(env.Resampler).Resample(2, seed.Rand(1, 0)), 2, 1)}
	require.NoError(t, newSearcher(t, game, func(c *search.Config) { c.Playouts = true }).Search(t.Context(), nil, sims(50), trees...))
	assert.Equal(t, trees[0].Result, trees[1].Result)
}

func TestASearchRefusesAStateWithAPlayFaceDown(t *testing.T) {
	game := toy.RockPaperScissors()
	state := game.NewState()
	state.Apply(toy.Rock)
	err := newSearcher(t, game).Search(t.Context(), zeros(game), sims(1), search.NewTree(state, 1))
	assert.ErrorContains(t, err, "face down")
	assert.True(t, input.Caused(err))
}

func TestASearchRefusesAGameThatBreaksItsDeclaration(t *testing.T) {
	plain := newWritten(2, seat(0, end(0, 0)))
	for hidden, want := range map[env.Hidden]string{env.HiddenSimultaneous: "env.Concealer", env.HiddenMore: "env.Resampler"} {
		plain.spec.Hidden = hidden
		_, err := search.New(plain, search.DefaultConfig(&plain.spec))
		assert.ErrorContains(t, err, want)
	}
	leaky := newHiddenWritten(seat(0, seat(1, end(0, 0)), seat(1, end(0, 0), end(1, -1))), true)
	err := newSearcher(t, leaky).Search(t.Context(), zeros(leaky), sims(1), search.NewTree(leaky.NewState(), 1))
	assert.ErrorContains(t, err, "depend on the play that lies face down")
}
