package draughts

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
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
