package subset

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
)

// cycle stores episodes that each have their own seed. Episode i takes the one
// action i modulo distinct. Ann plays the first half, and Bob the second shard.
func cycle(t *testing.T, runSeed uint64, count, distinct int) string {
	dir := t.TempDir()
	w, err := datasets.Create(dir, datasets.Header{Game: env.Identity{Name: "solo", Version: 1}, Players: 1, Actions: 4096})
	require.NoError(t, err)
	for i := range count {
		if i == count/2 {
			require.NoError(t, w.Sync())
		}
		action := env.Action(i % distinct)
		require.NoError(t, w.Write(&datasets.Episode{
			Seed: env.EpisodeSeed(runSeed, i), Agents: []string{[]string{"Ann", "Bob"}[2*i/count]},
			Returns: []float64{0}, End: datasets.Terminated, FinalObservations: make([][]byte, 1),
			Steps: []datasets.Step{{Legal: []env.Action{action}, Action: action, Rewards: []float64{0}}},
		}))
	}
	require.NoError(t, w.Finish())
	return dir
}

// sides returns the split of each action, which must have only one, and counts the picks.
func sides(t *testing.T, maxCompared int, f Filter, dirs ...string) (splits map[env.Action]Split, picks int, d Duplicates) {
	s, err := open(t.Context(), Config{Dirs: dirs, Filter: f}, maxCompared)
	require.NoError(t, err)
	splits = map[env.Action]Split{}
	for pick, err := range s.Picks(t.Context()) {
		require.NoError(t, err)
		action := pick.Steps[0].Action
		if split, seen := splits[action]; seen {
			require.Equal(t, split, pick.Split, "action %d is on both sides", action)
		}
		splits[action] = pick.Split
		picks++
	}
	return splits, picks, s.Duplicates
}

func TestDuplicatesStayInOneSplit(t *testing.T) {
	a, b, f := cycle(t, 1, 400, 50), cycle(t, 2, 400, 70), Filter{TestFraction: 0.3, Seed: 4}
	both, picks, d := sides(t, MaxCompared, f, a, b)
	assert.Equal(t, 800, picks)
	assert.Greater(t, d.Moved, 200)
	reversed, _, _ := sides(t, MaxCompared, f, b, a)
	assert.Equal(t, both, reversed)
	bob, _, _ := sides(t, MaxCompared, Filter{TestFraction: 0.3, Seed: 4, Agents: []string{"Bob"}}, a, b)
	assert.Equal(t, both, bob)

	extended, _, _ := sides(t, MaxCompared, f, a)
	originals, _, d := sides(t, MaxCompared, f, cycle(t, 1, 50, 50))
	assert.Equal(t, originals, extended)
	assert.Zero(t, d)

	byContent, picks, d := sides(t, 799, f, a, b)
	assert.Equal(t, []any{800, Duplicates{SplitByContent: true}}, []any{picks, d})
	assert.NotEqual(t, both, byContent)
}

func TestAnEpisodeWithoutDuplicatesKeepsItsReleasedSplit(t *testing.T) {
	splits, _, _ := sides(t, MaxCompared, Filter{TestFraction: 0.3, Seed: 4, Split: Test}, cycle(t, 1, 20, 20))
	assert.Equal(t, []env.Action{2, 5, 6, 7, 8, 16, 17, 19}, slices.Sorted(maps.Keys(splits)))
}

func TestDroppingKeepsTheFirstThatPasses(t *testing.T) {
	a, b := cycle(t, 1, 400, 50), cycle(t, 2, 400, 70)
	for _, c := range []struct {
		agents         []string
		dirs           []string
		picks, dropped int
	}{
		{nil, []string{a, b}, 70, 730},
		{[]string{"Bob"}, []string{a}, 50, 150},
		{nil, []string{filepath.Join(a, "shard-000001.gry"), b}, 70, 530},
	} {
		splits, picks, d := sides(t, MaxCompared, Filter{DropDuplicates: true, Agents: c.agents}, c.dirs...)
		assert.Len(t, splits, picks)
		assert.Equal(t, []any{c.picks, Duplicates{Dropped: c.dropped}}, []any{picks, d})
	}
	_, picks, d := sides(t, MaxCompared, Filter{DropDuplicates: true, TestFraction: 0.3, Split: Test}, a)
	assert.Positive(t, picks)
	assert.Equal(t, 7*picks, d.Dropped)

	_, err := open(t.Context(), Config{Dirs: []string{a, b}, Filter: Filter{DropDuplicates: true}}, 799)
	require.ErrorContains(t, err, "at most 799 episodes, and the inputs hold 800")
	assert.True(t, input.Caused(err))
}
