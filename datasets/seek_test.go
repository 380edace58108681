package datasets

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnyOneEpisodeIsFoundWhateverElseIsDamaged(t *testing.T) {
	episodes := play(t, race, 11)
	for broken := -1; broken < 6; broken++ {
		dir := store(t, NewHeader(race, nil, 1), episodes, 2)
		if broken >= 0 {
			writeFile(t, dir, shardName(broken), []byte("GRYSHARD"))
		}
		r, err := Open(dir)
		require.NoError(t, err)
		for i, want := range episodes {
			if e, err := r.Episode(i); i/2 == broken {
				assert.ErrorContains(t, err, shardName(broken))
			} else if assert.NoError(t, err) {
				assert.Equal(t, want, e)
			}
		}
		_, err = r.Episode(-1)
		assert.ErrorContains(t, err, "no episode -1")
		_, err = r.Episode(len(episodes))
		assert.Error(t, err)
	}
}

func TestLenCountsWithAndWithoutAManifest(t *testing.T) {
	dir := store(t, NewHeader(race, nil, 1), play(t, race, 5), 2)
	for range 2 {
		r, err := Open(dir)
		require.NoError(t, err)
		count, err := r.Len()
		require.NoError(t, err)
		assert.Equal(t, 5, count)
		require.NoError(t, os.RemoveAll(filepath.Join(dir, manifestName)))
	}
}
