package search_test

import (
	"context"
	"math"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/search"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/models"
)

// node is a state of a game that is written out as a tree.
type node struct {
	turn    int
	next    []*node
	chances []float64
	rewards []float64 // for reaching it
	guess   []float32 // the evaluator's values, from the seat that acts
}

func seat(turn int, next ...*node) *node { return &node{turn: turn, next: next} }
func end(rewards ...float64) *node       { return &node{turn: env.Nobody, rewards: rewards} }
func chance(chances []float64, next ...*node) *node {
	return &node{turn: env.Chance, next: next, chances: chances}
}

// endless is a state from which no search finds an end.
func endless(turn int, guess ...float32) *node {
	n := &node{turn: turn, guess: guess}
	n.next = []*node{n, n}
	return n
}

type written struct {
	spec env.Spec
	root *node
}

// newWritten returns a game whose observation holds the guess, as sixteenths.
func newWritten(players int, root *node) *written {
	return &written{env.Spec{Players: players, ReturnScale: 1, Planes: []env.Plane{{Shape: []int{players}}}}, root}
}

func (g *written) Spec() *env.Spec     { return &g.spec }
func (g *written) NewState() env.State { return &state{g.root} }

type state struct{ *node }

func (s *state) Turn() int { return s.turn }
func (s *state) Legal(dst []env.Action) []env.Action {
	for a := range s.next {
		dst = append(dst, env.Action(a))
	}
	return dst
}

func (s *state) Outcomes(dst []env.Outcome) []env.Outcome {
	for a, probability := range s.chances {
		dst = append(dst, env.Outcome{Action: env.Action(a), Probability: probability})
	}
	return dst
}

func (s *state) AddRewards(dst []float64) {
	for seat, reward := range s.rewards {
		dst[seat] += reward
	}
}

func (s *state) Observe(_ int, dst []byte) {
	clear(dst)
	for i, value := range s.guess {
		dst[i] = byte(int8(16 * value))
	}
}
func (s *state) Apply(a env.Action)     { s.node = s.next[a] }
func (s *state) Clone() env.State       { return &state{s.node} }
func (s *state) CopyFrom(src env.State) { s.node = src.(*state).node }

// uniform answers with equal priors, and with zeros or a written game's guesses. It counts its work.
type uniform struct {
	players     int
	guesses     bool
	rows, calls int
}

func (u *uniform) Evaluate(b *models.Batch, out *models.Output) error {
	u.rows, u.calls = u.rows+b.Len(), u.calls+1
	out.Resize(b, u.players)
	for row := range b.Len() {
		from, to := b.Span(row)
		for i := from; i < to; i++ {
			out.Probs[i], out.LogProbs[i] = 1/float32(to-from), float32(-math.Log(float64(to-from)))
		}
	}
	clear(out.Values)
	for i := 0; u.guesses && i < len(out.Values); i++ {
		out.Values[i] = float32(int8(b.Observations[i])) / 16
	}
	return nil
}

func zeros(game env.Game) *uniform { return &uniform{players: game.Spec().Players} }

func newSearcher(t *testing.T, game env.Game, adjust ...func(*search.Config)) *search.Searcher {
	config := search.DefaultConfig(game.Spec())
	for _, f := range adjust {
		f(&config)
	}
	searcher, err := search.New(game, config)
	require.NoError(t, err)
	return searcher
}

func sims(count int) search.Limits { return search.Limits{Simulations: count} }

func searched(t *testing.T, players, simulations int, root *node, adjust ...func(*search.Config)) (*search.Tree, *uniform) {
	game, evaluator := newWritten(players, root), &uniform{players: players, guesses: true}
	tree := search.NewTree(game.NewState(), 1)
	require.NoError(t, newSearcher(t, game, adjust...).Search(t.Context(), evaluator, sims(simulations), tree))
	return tree, evaluator
}

func TestASeatThatActsTwiceRunningKeepsItsSign(t *testing.T) {
	// Negating by ply would fear action 0 and trust action 1.
	tree, _ := searched(t, 2, 2000, seat(0,
		seat(0, end(-1, 1), end(0.8, -0.8)),
		seat(1, end(1, -1), end(-0.5, 0.5)),
		end(0, 0)))
	assert.Equal(t, env.Action(0), tree.Action)
	assert.InDeltaSlice(t, []float32{0.8, -0.8}, tree.Values, 0.02)

	// The opponent's second action is its own choice too.
	tree, _ = searched(t, 2, 2000, seat(0,
		seat(1, end(1, -1), seat(1, end(1, -1), end(-0.9, 0.9))),
		end(-0.3, 0.3)))
	assert.Equal(t, env.Action(1), tree.Action)
	assert.InDeltaSlice(t, []float32{-0.3, 0.3}, tree.Values, 1e-3)
}

func TestAChanceNodeIsWorthItsExactMean(t *testing.T) {
	// A rare outcome counts from the first simulation on, also under a second chance node.
	gamble := chance([]float64{0.9, 0.1},
		chance([]float64{0.75, 0.25}, end(1, -1), end(-1, 1)),
		end(-1, 1))
	for _, simulations := range []int{1, 2, 7, 500} {
		tree, _ := searched(t, 2, simulations, seat(0, gamble, end(-1, 1)))
		assert.InDeltaSlice(t, []float32{0.35, -0.35}, tree.Values, 1e-4, simulations)
	}
}

func TestChoicesBelowChanceAreMadeForEachOutcome(t *testing.T) {
	tree, _ := searched(t, 2, 4000, seat(0,
		chance([]float64{0.7, 0.3},
			seat(0, end(-1, 1), end(1, -1)),
			seat(1, end(1, -1), end(-1, 1))),
		end(0.2, -0.2)))
	assert.Equal(t, env.Action(0), tree.Action)
	assert.InDeltaSlice(t, []float32{0.4, -0.4}, tree.Values, 0.02)
}

func TestManyOutcomesAreSampledUntilAllAreKnown(t *testing.T) {
	const count = 40
	die := chance(slices.Repeat([]float64{1.0 / count}, count))
	for face := range count {
		die.next = append(die.next, end(float64(face)/(count-1)))
	}
	tree, _ := searched(t, 1, 60, seat(0, die, end(-1)))
	assert.InDelta(t, 0.5, tree.Values[0], 0.15)
	tree, _ = searched(t, 1, 2000, seat(0, die, end(-1)))
	assert.InDelta(t, 0.5, tree.Values[0], 1e-4)
}

func TestEachOfThreeSeatsSeeksItsOwnReturn(t *testing.T) {
	// Seat 2 takes 0.5 for itself and so gives seat 0 the most. A search in
	// which the others only oppose seat 0 would take the sure 0.1.
	tree, _ := searched(t, 3, 20_000, seat(0,
		seat(1,
			seat(2, end(0.6, -0.2, 0.5), end(-1, 1, -0.4)),
			end(-1, -0.9, 1)),
		end(0.1, 0, -0.1)))
	assert.Equal(t, env.Action(0), tree.Action)
	assert.InDeltaSlice(t, []float32{0.6, -0.2, 0.5}, tree.Values, 0.03)
}

func TestRewardsOnTheWayAreScaledAndDiscounted(t *testing.T) {
	toll := seat(0, seat(0, end(10)))
	toll.rewards = []float64{-2}
	game := newWritten(1, seat(0, toll, end(-10)))
	game.spec.ReturnScale = 10
	tree, evaluator := search.NewTree(game.NewState(), 1), zeros(game)
	require.NoError(t, newSearcher(t, game, func(c *search.Config) { c.Discount = 0.5 }).Search(t.Context(), evaluator, sims(10), tree))
	assert.InDelta(t, -0.2+0.5*0.5*1, tree.Values[0], 1e-5)
	assert.Equal(t, 1, evaluator.rows, "forced actions are played through, so only the root is judged")
}

func TestOneLegalActionIsNotSearched(t *testing.T) {
	choice := seat(1, seat(0, end(1, -1), end(1, -1)), seat(0, end(1, -1), end(1, -1)))
	choice.guess = []float32{-0.25, 0.25}
	tree, evaluator := searched(t, 2, 1000, seat(0, choice))
	assert.Equal(t, 2, evaluator.rows)
	assert.Equal(t, []float32{1}, tree.Policy)
	assert.Equal(t, []float32{0.25, -0.25}, tree.Values)
}

func TestAGameWithoutChoicesOrEndDoesNotHang(t *testing.T) {
	loop := seat(0)
	loop.next = []*node{loop}
	tree, _ := searched(t, 1, 50, seat(0, loop, end(1)))
	assert.Equal(t, env.Action(1), tree.Action)
}

func TestWithNoiseTheActionIsDrawnFromTheImprovedPolicy(t *testing.T) {
	game := newWritten(1, seat(0, end(0), end(0.5), end(1)))
	trees, shares := make([]*search.Tree, 4000), make([]float32, 3)
	for i := range trees {
		trees[i] = search.NewTree(game.NewState(), uint64(i))
	}
	searcher := newSearcher(t, game, func(c *search.Config) { c.Noise, c.SearchWeight = 1, 0.03 })
	require.NoError(t, searcher.Search(t.Context(), zeros(game), sims(3), trees...))
	for _, tree := range trees {
		shares[tree.Action] += 1 / float32(len(trees))
	}
	assert.InDeltaSlice(t, trees[0].Policy, shares, 0.025)
	assert.Greater(t, shares[2], 3*shares[0])
}

func firstTrees(game env.Game, count uint64) (trees []*search.Tree) {
	for i := range count {
		e := env.New(game)
		e.Reset(i)
		trees = append(trees, search.NewTree(e.State(), i))
	}
	return trees
}

func TestTreesShareCallsButNotResults(t *testing.T) {
	game := toy.Race(3, 100)
	counter := zeros(game)
	require.NoError(t, newSearcher(t, game).Search(t.Context(), counter, sims(40), firstTrees(game, 20)...))
	assert.LessOrEqual(t, counter.calls, 41)

	for _, playouts := range []bool{true, false} {
		together, alone := firstTrees(game, 20), firstTrees(game, 20)
		searcher := newSearcher(t, game, func(c *search.Config) { c.Noise, c.Playouts = 1, playouts })
		require.NoError(t, searcher.Search(t.Context(), counter, sims(40), together...))
		for i := range alone {
			require.NoError(t, searcher.Search(t.Context(), counter, sims(40), alone[i]))
			assert.Equal(t, together[i].Result, alone[i].Result)
		}
	}
}

func TestASearchDrivenFromOutsideFindsTheSame(t *testing.T) {
	game := toy.Race(2, 100)
	inside, outside, searcher := firstTrees(game, 5), firstTrees(game, 5), newSearcher(t, game)
	require.NoError(t, searcher.Search(t.Context(), zeros(game), sims(50), inside...))
	var out models.Output
	require.ErrorContains(t, searcher.Backup(&out), "call Select first")

	require.NoError(t, searcher.Start(sims(7), outside...)) // and given up
	require.NoError(t, searcher.Start(sims(50), outside...))
	for {
		leaves, err := searcher.Select(t.Context())
		require.NoError(t, err)
		if leaves == nil {
			break
		}
		require.ErrorContains(t, searcher.Backup(&models.Output{}), "legal actions")
		require.NoError(t, zeros(game).Evaluate(leaves, &out))
		require.NoError(t, searcher.Backup(&out))
	}
	for i := range inside {
		assert.Equal(t, inside[i].Result, outside[i].Result)
	}
}

// A fresh root is worth the evaluator's zero, so any other initial value is a kept subtree's.
func TestTheSubtreeOfThePlayedActionsIsKept(t *testing.T) {
	for _, game := range []env.Game{toy.Nim(9), toy.Race(2, 100)} {
		e, searcher := env.New(game), newSearcher(t, game)
		agent, err := search.NewAgent(game, zeros(game), search.DefaultConfig(game.Spec()), sims(3000))
		require.NoError(t, err)
		tree, d := search.NewTree(e.State(), 0), e.Decision()
		require.NoError(t, searcher.Search(t.Context(), zeros(game), sims(3000), tree))
		require.NoError(t, agent.Act([]*env.Decision{d}))
		assert.Equal(t, []float32{0, 0}, []float32{tree.InitialValues[0], d.Extras[0]})
		for action, me := d.Action, d.Seat; ; action = e.Legal()[0] {
			_, err := e.Step(action)
			require.NoError(t, err)
			searcher.Advance(tree, action, e.Drawn(), e.State())
			if e.Seat() == me {
				break
			}
		}
		d = e.Decision()
		require.NoError(t, searcher.Search(t.Context(), zeros(game), sims(3000), tree))
		require.NoError(t, agent.Act([]*env.Decision{d}))
		assert.NotZero(t, tree.InitialValues[0])
		assert.NotZero(t, d.Extras[0])
		assert.Subset(t, e.Legal(), []env.Action{tree.Action, d.Action})

		memory := d.Memory
		e.Reset(0)
		d = e.Decision()
		d.Memory = memory
		require.NoError(t, agent.Act([]*env.Decision{d}))
		assert.Zero(t, d.Extras[0], "a state that the tree lacks starts a new one")
	}
}

func TestASearchEndsWithItsContext(t *testing.T) {
	game := toy.Nim(30)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.ErrorIs(t, newSearcher(t, game).Search(ctx, zeros(game), sims(search.MaxSimulations), firstTrees(game, 1)...), context.Canceled)
}

// slow takes a millisecond a call.
type slow struct{ models.Evaluator }

func (s slow) Evaluate(b *models.Batch, out *models.Output) error {
	time.Sleep(time.Millisecond)
	return s.Evaluator.Evaluate(b, out)
}

func TestATimeLimitIsSharedAmongTheHalvings(t *testing.T) {
	root := seat(0)
	for a := range 8 {
		root.next = append(root.next, endless(0, float32(a)/16))
	}
	game := newWritten(1, root)
	for limit, simulations := range map[time.Duration]int{time.Microsecond: 1, 241 * time.Millisecond: 240} {
		synctest.Test(t, func(t *testing.T) {
			tree := search.NewTree(game.NewState(), 0)
			require.NoError(t, newSearcher(t, game).Search(t.Context(), slow{&uniform{players: 1, guesses: true}}, search.Limits{Time: limit}, tree))
			require.Equal(t, simulations, tree.Simulations)
			if simulations > 1 {
				var visits []int
				for _, e := range tree.Edges() {
					visits = append(visits, e.Visits)
				}
				assert.Equal(t, []int{10, 10, 10, 10, 30, 30, 70, 70}, visits)
				assert.Equal(t, env.Action(7), tree.Action)
			}
		})
	}
}

func TestVeryManyActionsGetFewerSimulationsButStillAWinner(t *testing.T) {
	wide := seat(0)
	for range 1024 {
		wide.next = append(wide.next, seat(0, wide, end(0))) // no end to the tree
	}
	wide.next[5] = end(1)
	tree, evaluator := searched(t, 1, search.MaxSimulations, wide)
	assert.Equal(t, env.Action(5), tree.Action)
	assert.LessOrEqual(t, evaluator.rows, 2049)
}

func TestTheNetworksValuesAreTurnedToTheirSeats(t *testing.T) {
	game := toy.Race(3, 100)
	config := agents.NetworkConfig(game.Spec())
	config.Hidden = []int{16}
	net, err := models.New(config, 1)
	require.NoError(t, err)
	e := env.New(game)
	for episode := uint64(0); e.Seat() != 1; episode++ {
		e.Reset(episode)
	}
	var in models.Batch
	var out models.Output
	in.Append(e.Decision().Observation, e.Legal())
	require.NoError(t, net.Evaluate(&in, &out))

	tree, searcher := search.NewTree(e.State(), 0), newSearcher(t, game)
	require.NoError(t, searcher.Search(t.Context(), net, sims(2), tree))
	assert.Equal(t, []float32{out.Values[2], out.Values[0], out.Values[1]}, tree.InitialValues)

	net.ScalePolicy(float32(math.NaN()))
	assert.ErrorIs(t, searcher.Search(t.Context(), net, sims(2), search.NewTree(e.State(), 0)), models.ErrNotFinite)
}

func TestBadInputIsRefused(t *testing.T) {
	game := toy.Nim(3)
	searcher, tree := newSearcher(t, game), search.NewTree(game.NewState(), 0)
	assert.ErrorContains(t, searcher.Search(t.Context(), nil, sims(1), tree), "needs an evaluator")
	assert.ErrorContains(t, searcher.Start(search.Limits{}, tree), "1 to 100000 simulations")
	assert.ErrorContains(t, searcher.Start(sims(1), new(search.Tree)), "no state")
	assert.ErrorContains(t, searcher.Start(sims(1), search.NewTree(&state{end(0)}, 0)), "a seat is to act")
	_, err := search.New(game, search.Config{})
	assert.ErrorContains(t, err, "DefaultConfig")
}
