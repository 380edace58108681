package datasets

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOutlinesAgreeWithTheEpisodesFromAnyStart(t *testing.T) {
	r, header := rand.New(rand.NewPCG(3, 4)), NewHeader(race, nil, 1)
	dir := store(t, header, several(30, func() *Episode { return invent(r, header.spaces()) }), 7)
	episodes := load(t, dir)
	reader, err := Open(dir)
	require.NoError(t, err)
	for from := range len(episodes) + 1 {
		next := from
		for o, err := range reader.Outlines(from) {
			require.NoError(t, err)
			head := episodes[next].Clone()
			head.Steps, head.Chance, head.FinalObservations = nil, nil, nil
			require.Equal(t, head, o.Head.Clone())
			require.Len(t, episodes[next].Steps, o.Length)
			if r.IntN(3) == 0 {
				whole, err := o.Whole()
				require.NoError(t, err)
				require.Equal(t, episodes[next], whole.Clone())
			}
			next++
		}
		require.Equal(t, len(episodes), next)
	}
}

func TestOutlinesNameTheDamageThatTheyPass(t *testing.T) {
	dir := raceDataset(t, 6)
	writeFile(t, dir, shardName(1), []byte("not a shard"))
	require.NoError(t, os.Remove(filepath.Join(dir, shardName(3))))
	reader, err := Open(dir)
	require.NoError(t, err)
	for from, want := range map[int][]any{
		1: {1, shardName(1), 4, 5, shardName(3), 8, 9, 10, 11},
		3: {shardName(1), 4, 5, shardName(3), 8, 9, 10, 11},
		6: {shardName(3), 8, 9, 10, 11},
		9: {9, 10, 11},
	} {
		var got []any
		for o, err := range reader.Outlines(from) {
			if err != nil {
				got = append(got, err.Error()[len(dir)+1:][:len(shardName(0))])
			} else {
				got = append(got, o.Head.Index)
			}
		}
		assert.Equal(t, want, got, from)
	}
}
