package draughts

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/seed"
)

// randomPlay returns a function that steps a batch of games once, at random.
func randomPlay(t testing.TB, name string, games int) func() {
	batch, err := env.NewBatch(open(t, name), games)
	require.NoError(t, err)
	buffers, actions, random := batch.NewBuffers(), make([]env.Action, games), rand.NewPCG(1, 2)
	require.NoError(t, batch.Reset(1, buffers))
	return func() {
		for i := range actions {
			legal := batch.Legal(i)
			actions[i] = legal[random.Uint64()>>32*uint64(len(legal))>>32]
		}
		if err := batch.Step(actions, buffers); err != nil {
			t.Fatal(err)
		}
	}
}

// BenchmarkStep times one step of random play in a batch, with its observation and mask.
func BenchmarkStep(b *testing.B) {
	const games = 16
	for _, name := range append(presetNames(), "warcaby:rules=random", "warcaby:rules=random,split=test") {
		b.Run(name, func(b *testing.B) {
			step := randomPlay(b, name, games)
			b.ReportAllocs()
			b.ResetTimer()
			for range (b.N + games - 1) / games {
				step()
			}
		})
	}
}

func presetNames() (names []string) {
	for _, p := range Family().Presets {
		names = append(names, p.Name)
	}
	return names
}

func TestWarmPlayDoesNotAllocate(t *testing.T) {
	for _, name := range append(presetNames(), "warcaby:capture=huff,huff=own-choice") {
		step := randomPlay(t, name, 2)
		play := func() {
			for range 1000 {
				step()
			}
		}
		// The average is rounded down, which forgives the rare capture that outgrows a buffer.
		assert.Zero(t, testing.AllocsPerRun(10, play), name)
	}
}

func TestSearchHelpersDoNotAllocate(t *testing.T) {
	state := stateAt(t, "international", "W:WK4:B13,20,32,37")
	child, legal := state.clone(), make([]env.Action, 0, 64)
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		child.CopyFrom(state)
		for child.Turn() == 0 {
			legal = child.Legal(legal[:0])
			child.Captures(legal[0])
			child.Apply(legal[0])
			child.Estimate(0)
			child.Hash()
		}
	}))
}

// walkTree asks of each node what a search would, and returns the number of nodes.
func walkTree(c *Cursor, depth int, sink *uint64) int {
	*sink += c.Key() + uint64(bit(c.Drawn())+bit(c.MustCapture())+bit(c.Threatened()))
	nodes, moves := 1, c.Moves()
	for i := 0; depth > 0 && i < len(moves); i++ {
		c.Push(&moves[i])
		nodes += walkTree(c, depth-1, sink)
		c.Pop()
	}
	return nodes
}

// sampleStates returns every tenth state of some random games.
func sampleStates(t testing.TB, name string, n int) (states []*State) {
	game, r := open(t, name), seed.Rand(5, 0)
	for len(states) < n {
		for s := game.NewState().(*State); s.Turn() != env.Nobody && len(states) < n; {
			if r.IntN(10) == 0 {
				states = append(states, s.clone())
			}
			legal := s.Legal(nil)
			s.Apply(legal[r.IntN(len(legal))])
		}
	}
	return states
}

// BenchmarkCursor times a node of a plain tree walk, from all stages of random games.
func BenchmarkCursor(b *testing.B) {
	for _, name := range []string{"checkers", "international", "russian", "turkish", "canadian", "italian", "warcaby:capture=huff"} {
		b.Run(name, func(b *testing.B) {
			var c Cursor
			var sink uint64
			states, nodes := sampleStates(b, name, 200), 0
			walk := func() (nodes int) {
				for _, s := range states {
					require.NoError(b, c.Reset(s))
					nodes += walkTree(&c, 3, &sink)
				}
				return nodes
			}
			walk()
			b.ReportAllocs()
			for b.Loop() {
				nodes += walk()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(nodes), "ns/node")
		})
	}
}

func TestWarmCursorDoesNotAllocate(t *testing.T) {
	var c Cursor
	var sink uint64
	var actions []env.Action
	for _, name := range append(presetNames(), "warcaby:capture=huff,huff=opponent-choice") {
		states := sampleStates(t, name, 20)
		assert.Zero(t, testing.AllocsPerRun(1, func() {
			for _, s := range states {
				if err := c.Reset(s); err != nil {
					t.Fatal(err)
				}
				walkTree(&c, 2, &sink)
				actions = c.Actions(actions[:0], &c.Moves()[0])
			}
		}), name)
	}
}
