package datasets

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnIndexFindsEveryEpisodeAndStepWhateverItsCache(t *testing.T) {
	r, s := rand.New(rand.NewPCG(3, 4)), spaces{3, 7, 16}
	episodes := several(250, func() *Episode { return invent(r, s) })
	dir := store(t, headerOf(s), episodes, 90)
	var firsts []int
	var owners []*Episode
	for _, e := range episodes {
		firsts, owners = append(firsts, len(owners)), append(owners, several(len(e.Steps), func() *Episode { return e })...)
	}
	for _, cache := range []int{0, 100_000, defaultCacheBytes} {
		x, damage, err := OpenIndex(dir)
		require.NoError(t, err)
		require.Empty(t, damage)
		x.CacheBytes = cache
		for i, n := range r.Perm(len(episodes)) {
			e, first, err := x.Episode(n)
			require.NoError(t, err)
			require.Equal(t, episodes[n], e.Clone())
			require.Equal(t, firsts[n], first)
			for n := i * 7 % len(owners); n < len(owners) && n%4 > 0; n++ {
				e, step, err := x.Step(n)
				require.NoError(t, err)
				require.Equal(t, owners[n], e.Clone())
				require.Equal(t, n-firsts[e.Index], step)
			}
			require.True(t, x.cachedBytes <= cache || len(x.cached) == 1)
		}
		_, _, err = x.Step(len(owners))
		assert.ErrorContains(t, err, "no step")
		_, _, err = x.Episode(-1)
		assert.ErrorContains(t, err, "no episode -1")
	}
}

func TestAnIndexSkipsDamageAndNoticesAChange(t *testing.T) {
	dir := store(t, NewHeader(race, nil, 1), play(t, race, 6), 2)
	whole, _, err := OpenIndex(dir)
	require.NoError(t, err)
	writeFile(t, dir, shardName(1), []byte("GRYSHARD"))
	_, _, err = whole.Episode(2)
	assert.ErrorContains(t, err, shardName(1)+" has changed")

	x, damage, err := OpenIndex(dir)
	require.NoError(t, err)
	assert.Len(t, damage, 1)
	e, _, err := x.Episode(2)
	require.NoError(t, err)
	assert.Equal(t, 4, e.Index)
	assert.Equal(t, whole.Checksum(2), x.Checksum(2))
	assert.NotEqual(t, whole.Checksum(4), x.Checksum(4))
}
