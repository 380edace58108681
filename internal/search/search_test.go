package search_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/search"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/models"
)

// spot is a state of a game that is written out as a tree.
type spot struct {
	turn    int
	next    []*spot
	chances []float64
	rewards []float64 // for reaching it
	guess   []float32 // the evaluator's answer
}

func seat(turn int, next ...*spot) *spot { return &spot{turn: turn, next: next} }
func end(rewards ...float64) *spot       { return &spot{turn: env.Nobody, rewards: rewards} }
func chance(chances []float64, next ...*spot) *spot {
	return &spot{turn: env.Chance, next: next, chances: chances}
}

type written struct {
	spec env.Spec
	root *spot
}

func (g *written) Spec() *env.Spec     { return &g.spec }
func (g *written) NewState() env.State { return &place{g.root} }

type place struct{ *spot }

func (p *place) Turn() int { return p.turn }
func (p *place) Legal(dst []env.Action) []env.Action {
	for a := range p.next {
		dst = append(dst, env.Action(a))
	}
	return dst
}

func (p *place) Outcomes(dst []env.Outcome) []env.Outcome {
	for a, probability := range p.chances {
		dst = append(dst, env.Outcome{Action: env.Action(a), Probability: probability})
	}
	return dst
}

func (p *place) AddRewards(dst []float64) {
	for seat, reward := range p.rewards {
		dst[seat] += reward
	}
}
func (p *place) Apply(a env.Action)     { p.spot = p.next[a] }
func (p *place) Observe(int, []byte)    {}
func (p *place) Clone() env.State       { return &place{p.spot} }
func (p *place) CopyFrom(src env.State) { p.spot = src.(*place).spot }

// guesser answers with a spot's guess, or zeros, and counts its work.
type guesser struct {
	queue       [][]float32
	rows, calls int
}

func (g *guesser) Add(state env.State, _ []env.Action, _ *search.Tree) {
	var guess []float32
	if p, ok := state.(*place); ok {
		guess = p.guess
	}
	g.queue, g.rows = append(g.queue, guess), g.rows+1
}
func (g *guesser) Run() error { g.calls++; return nil }
func (g *guesser) Reset()     { g.queue = nil }
func (g *guesser) Answer(row int, values []float32) []float32 {
	clear(values)
	copy(values, g.queue[row])
	return nil
}

func plant(state env.State, stream uint64) *search.Tree {
	tree := &search.Tree{Rand: seed.Rand(1, stream)}
	tree.Reset(state)
	return tree
}

func searched(t *testing.T, players, simulations int, root *spot, adjust ...func(*env.Spec, *search.Settings)) (*search.Tree, *guesser) {
	game, evaluator := &written{env.Spec{Players: players, ReturnScale: 1}, root}, new(guesser)
	settings := search.Defaults(&game.spec, simulations)
	for _, f := range adjust {
		f(&game.spec, &settings)
	}
	tree := plant(game.NewState(), 0)
	require.NoError(t, search.New(game, evaluator, settings).Search(t.Context(), []*search.Tree{tree}))
	return tree, evaluator
}

func TestASeatThatActsTwiceRunningKeepsItsSign(t *testing.T) {
	// Negating by ply would fear action 0 and trust action 1.
	tree, _ := searched(t, 2, 2000, seat(0,
		seat(0, end(-1, 1), end(0.8, -0.8)),
		seat(1, end(1, -1), end(-0.5, 0.5)),
		end(0, 0)))
	assert.Equal(t, env.Action(0), tree.Action)
	assert.InDeltaSlice(t, []float32{0.8, -0.8}, tree.Value[:2], 0.02)

	// The opponent's second action is its own choice too.
	tree, _ = searched(t, 2, 2000, seat(0,
		seat(1, end(1, -1), seat(1, end(1, -1), end(-0.9, 0.9))),
		end(-0.3, 0.3)))
	assert.Equal(t, env.Action(1), tree.Action)
	assert.InDeltaSlice(t, []float32{-0.3, 0.3}, tree.Value[:2], 1e-3)
}

func TestAChanceNodeIsWorthItsExactMean(t *testing.T) {
	// A rare outcome counts from the first simulation on, also under a second chance node.
	gamble := chance([]float64{0.9, 0.1},
		chance([]float64{0.75, 0.25}, end(1, -1), end(-1, 1)),
		end(-1, 1))
	for _, simulations := range []int{1, 2, 7, 500} {
		tree, _ := searched(t, 2, simulations, seat(0, gamble, end(-1, 1)))
		assert.InDeltaSlice(t, []float32{0.35, -0.35}, tree.Value[:2], 1e-4, simulations)
	}
}

func TestChoicesBelowChanceAreMadeForEachOutcome(t *testing.T) {
	tree, _ := searched(t, 2, 4000, seat(0,
		chance([]float64{0.7, 0.3},
			seat(0, end(-1, 1), end(1, -1)),
			seat(1, end(1, -1), end(-1, 1))),
		end(0.2, -0.2)))
	assert.Equal(t, env.Action(0), tree.Action)
	assert.InDeltaSlice(t, []float32{0.4, -0.4}, tree.Value[:2], 0.02)
}

func TestManyOutcomesAreSampledUntilAllAreKnown(t *testing.T) {
	const count = 40
	die := chance(slices.Repeat([]float64{1.0 / count}, count))
	for face := range count {
		die.next = append(die.next, end(float64(face)/(count-1)))
	}
	tree, _ := searched(t, 1, 60, seat(0, die, end(-1)))
	assert.InDelta(t, 0.5, tree.Value[0], 0.15)
	tree, _ = searched(t, 1, 2000, seat(0, die, end(-1)))
	assert.InDelta(t, 0.5, tree.Value[0], 1e-4)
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
	assert.InDeltaSlice(t, []float32{0.6, -0.2, 0.5}, tree.Value[:3], 0.03)
}

func TestRewardsOnTheWayAreScaledAndDiscounted(t *testing.T) {
	toll := seat(0, seat(0, end(10)))
	toll.rewards = []float64{-2}
	tree, evaluator := searched(t, 1, 10, seat(0, toll, end(-10)), func(spec *env.Spec, s *search.Settings) {
		spec.ReturnScale, s.Discount = 10, 0.5
	})
	assert.InDelta(t, -0.2+0.5*0.5*1, tree.Value[0], 1e-5)
	assert.Equal(t, 1, evaluator.rows, "forced actions are played through, so only the root is judged")
}

func TestOneLegalActionIsNotSearched(t *testing.T) {
	choice := seat(1, seat(0, end(1, -1), end(1, -1)), seat(0, end(1, -1), end(1, -1)))
	choice.guess = []float32{0.25, -0.25}
	tree, evaluator := searched(t, 2, 1000, seat(0, choice))
	assert.Equal(t, 2, evaluator.rows)
	assert.Equal(t, []float32{1}, tree.Policy)
	assert.Equal(t, []float32{0.25, -0.25}, tree.Value[:2])
}

func TestAGameWithoutChoicesOrEndDoesNotHang(t *testing.T) {
	loop := seat(0)
	loop.next = []*spot{loop}
	tree, _ := searched(t, 1, 50, seat(0, loop, end(1)))
	assert.Equal(t, env.Action(1), tree.Action)
}

func TestWithNoiseTheActionIsDrawnFromTheImprovedPolicy(t *testing.T) {
	game := &written{env.Spec{Players: 1, ReturnScale: 1}, seat(0, end(0), end(0.5), end(1))}
	settings := search.Defaults(&game.spec, 3)
	settings.Noise, settings.ValueWeight = 1, 0.03
	trees, shares := make([]*search.Tree, 4000), make([]float32, 3)
	for i := range trees {
		trees[i] = plant(game.NewState(), uint64(i))
	}
	require.NoError(t, search.New(game, new(guesser), settings).Search(t.Context(), trees))
	for _, tree := range trees {
		shares[tree.Action] += 1 / float32(len(trees))
	}
	assert.InDeltaSlice(t, trees[0].Policy, shares, 0.025)
	assert.Greater(t, shares[2], 3*shares[0])
}

func TestTreesShareCallsButNotResults(t *testing.T) {
	game := toy.Race(3, 100)
	settings := search.Defaults(game.Spec(), 40)
	settings.Noise = 1
	plantAll := func() (trees []*search.Tree) {
		for i := range uint64(20) {
			e := env.New(game)
			e.Reset(i)
			trees = append(trees, plant(e.State(), i))
		}
		return trees
	}
	together, alone, counter := plantAll(), plantAll(), new(guesser)
	require.NoError(t, search.New(game, counter, settings).Search(t.Context(), plantAll()))
	assert.LessOrEqual(t, counter.calls, 41)

	searcher := search.New(game, search.NewRollouts(game.Spec()), settings)
	require.NoError(t, searcher.Search(t.Context(), together))
	for i := range alone {
		require.NoError(t, searcher.Search(t.Context(), alone[i:i+1]))
		assert.Equal(t, together[i].Result, alone[i].Result)
	}
}

// A fresh root is worth the evaluator's zero, so any other value before a search is a kept subtree's.
func TestTheSubtreeOfThePlayedActionsIsKept(t *testing.T) {
	for _, game := range []env.Game{toy.Nim(9), toy.Race(2, 100)} {
		for _, told := range []bool{true, false} {
			name := fmt.Sprint(game.Spec().Name, told)
			e, searcher := env.New(game), search.New(game, new(guesser), search.Defaults(game.Spec(), 3000))
			tree, me := plant(e.State(), 0), e.Seat()
			require.NoError(t, searcher.Search(t.Context(), []*search.Tree{tree}))
			assert.Zero(t, tree.Before[0], name)
			for action := tree.Action; ; action = e.Legal()[0] {
				_, err := e.Step(action)
				require.NoError(t, err)
				if told {
					searcher.Follow(tree, action, e.Drawn(), e.State())
				}
				if e.Seat() == me {
					break
				}
			}
			if !told {
				searcher.Find(tree, e.Decision())
			}
			require.NoError(t, searcher.Search(t.Context(), []*search.Tree{tree}))
			assert.NotZero(t, tree.Before[0], name)
			assert.Contains(t, e.Legal(), tree.Action, name)

			e.Reset(0)
			searcher.Find(tree, e.Decision())
			require.NoError(t, searcher.Search(t.Context(), []*search.Tree{tree}))
			assert.Zero(t, tree.Before[0], name+": a state that the tree lacks starts a new one")
		}
	}
}

func TestASearchEndsWithItsContext(t *testing.T) {
	game := toy.Nim(30)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	searcher := search.New(game, new(guesser), search.Defaults(game.Spec(), search.MaxSimulations))
	assert.ErrorIs(t, searcher.Search(ctx, []*search.Tree{plant(game.NewState(), 0)}), context.Canceled)
}

func TestVeryManyActionsGetFewerSimulationsButStillAWinner(t *testing.T) {
	wide := seat(0)
	for a := range 1024 {
		wide.next = append(wide.next, seat(0, end(0), end(0)))
		wide.next[a].next[0] = wide // no end to the tree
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

	tree := plant(e.State(), 0)
	searcher := search.New(game, search.NewNetwork(game.Spec(), net), search.Defaults(game.Spec(), 2))
	require.NoError(t, searcher.Search(t.Context(), []*search.Tree{tree}))
	assert.Equal(t, []float32{out.Values[2], out.Values[0], out.Values[1]}, tree.Before[:3])

	net.ScalePolicy(float32(math.NaN()))
	assert.ErrorIs(t, searcher.Search(t.Context(), []*search.Tree{plant(e.State(), 0)}), search.ErrNotFinite)
}
