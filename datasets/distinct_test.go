package datasets

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/seed"
)

func TestAFingerprintCoversThePlayAlone(t *testing.T) {
	original := play(t, race, 1)[0]
	same := original.Clone()
	same.Index, same.Seed, same.Agents, same.Opening, same.End = 5, 6, []string{"a", "b", "c"}, 1, Resigned
	same.Tags, same.Steps[0].Values = []Tag{{"Event", "Cup"}}, []float32{1, 2, 3}
	assert.Equal(t, original.Fingerprint(), same.Fingerprint())

	seen := map[uint64]bool{original.Fingerprint().Hash: true}
	for name, change := range map[string]func(*Episode){
		"start":        func(e *Episode) { e.Start = "x" },
		"rules":        func(e *Episode) { e.Rules = "x" },
		"first chance": func(e *Episode) { e.Chance = append(e.Chance, 0) },
		"later chance": func(e *Episode) { e.Steps[0].Chance = append(e.Steps[0].Chance, 0) },
		"action":       func(e *Episode) { e.Steps[0].Action++ },
		"length":       func(e *Episode) { e.Steps = e.Steps[:len(e.Steps)-1] },
	} {
		other := original.Clone()
		change(other)
		assert.NotContains(t, seen, other.Fingerprint().Hash, name)
		seen[other.Fingerprint().Hash] = true
	}
}

func TestARecorderHasItsEpisodesFingerprint(t *testing.T) {
	for name, start := range map[string]string{"checkers": "B:W21,22,23:B9,10,11", "troniki": "", "krol": "", "skarbunek": ""} {
		game, err := catalog.Open(name)
		require.NoError(t, err)
		recorder := NewRecorder(game)
		require.NoError(t, recorder.StartAt(start))
		for i := range 3 {
			for recorder.Reset(env.EpisodeSeed(1, i)); !recorder.Env().Done(); {
				d := recorder.Env().Decision()
				d.Action = d.Legal[d.Rand.IntN(len(d.Legal))]
				require.NoError(t, recorder.Step(d))
			}
			got := recorder.Fingerprint()
			assert.Equal(t, recorder.Episode().Fingerprint(), got, name)
		}
	}
}

func TestTheCountIsExactAndThenAnEstimateInAnyOrder(t *testing.T) {
	var up, down DistinctCounter
	add := func(c *DistinctCounter, i int) {
		for range 2 {
			c.Add(Fingerprint{Hash: seed.Derive(1, uint64(i))})
		}
	}
	const total = 5 * maxExactDistinct / 2
	for i := range total {
		if i == maxExactDistinct {
			assert.Equal(t, Diversity{DistinctEpisodes: i}, up.Diversity())
		}
		add(&up, i)
		add(&down, total-1-i)
	}
	assert.True(t, up.Diversity().DistinctEstimated)
	assert.InEpsilon(t, total, up.Diversity().DistinctEpisodes, 0.005)
	assert.Equal(t, up.Diversity(), down.Diversity())
	assert.LessOrEqual(t, 8*len(up.table), 16<<20)
}

func TestOnlyAvoidableDuplicatesAreRepetitive(t *testing.T) {
	for _, c := range []struct {
		distinct  int
		branching float64
		want      bool
	}{{1, math.Inf(1), true}, {900, 1e9, true}, {901, 1e9, false}, {9, 9, false}, {1, 1, false}} {
		var counter DistinctCounter
		for i := range 1000 {
			counter.Add(Fingerprint{seed.Derive(1, uint64(i%c.distinct)), c.branching})
		}
		assert.Equal(t, Diversity{DistinctEpisodes: c.distinct, Repetitive: c.want}, counter.Diversity(), fmt.Sprint(c))
	}
}

func BenchmarkDistinctCounter(b *testing.B) {
	var counter DistinctCounter
	for i := uint64(0); b.Loop(); i++ {
		counter.Add(Fingerprint{Hash: seed.Derive(1, i)})
	}
}
