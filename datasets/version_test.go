package datasets

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
)

// versions returns the format version of the manifest, and then of each shard.
func versions(t *testing.T, dir string) []int {
	m, err := readManifest(filepath.Join(dir, manifestName))
	require.NoError(t, err)
	found := []int{m.Version}
	for number := range m.Shards {
		shard, err := openShard(filepath.Join(dir, shardName(number)))
		require.NoError(t, err)
		shard.close()
		found = append(found, shard.version)
	}
	return found
}

func TestTheVersionRisesWithTheFirstEpisodeThatNeedsIt(t *testing.T) {
	for name, change := range map[string]func(*Episode){
		"reported":    func(e *Episode) { e.Steps[1].Report = &env.Report{Depth: 3} },
		"adjudicated": func(e *Episode) { e.End, e.Reason, e.Returns = Adjudicated, "by score", []float64{1, 0, -1} },
	} {
		t.Run(name, func(t *testing.T) {
			header, episodes := NewHeader(race, nil, 1), play(t, race, 5)
			change(episodes[2])
			dir := store(t, header, episodes[:1], 9)
			assert.Equal(t, []int{1, 1}, versions(t, dir))

			w, err := Append(dir, header)
			require.NoError(t, err)
			for _, e := range episodes[1:4] {
				require.NoError(t, w.Write(e))
				require.NoError(t, w.WriteBlocks()) // ends the block
			}
			require.NoError(t, w.Finish())
			assert.Equal(t, []int{2, 1, 1, 2}, versions(t, dir)[:4])

			require.NoError(t, os.Remove(filepath.Join(dir, manifestName)))
			w, err = Append(dir, header)
			require.NoError(t, err)
			writeAll(t, w, episodes[4:])
			require.NoError(t, w.Finish())
			assert.Equal(t, 2, versions(t, dir)[0], "the shards tell the version of a lost manifest")
			assert.Equal(t, episodes, load(t, dir))
			summary, err := Verify(t.Context(), dir, always(race))
			require.NoError(t, err)
			assert.Equal(t, digestOf(t, race, episodes, 9), summary.Digest)

			shard := readFile(t, dir, shardName(2))
			writeFile(t, dir, shardName(2), append(preamble(1), shard[preambleBytes:]...))
			requireRefusal(t, dir, "a later version than its shard")
		})
	}
}

func TestALabelledDatasetHasVersion2WithoutAnyReport(t *testing.T) {
	header := NewHeader(race, nil, 1)
	header.Labeller = &Labeller{Agent: "teacher"}
	episodes := play(t, race, 2)
	dir := store(t, header, episodes, 9)
	assert.Equal(t, []int{2, 2}, versions(t, dir))
	assert.Equal(t, episodes, load(t, dir))
}
