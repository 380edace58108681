package datasets

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/internal/input"
)

func writeAll(t *testing.T, w *Writer, episodes []*Episode) {
	for _, e := range episodes {
		require.NoError(t, w.Write(e))
	}
}

func contents(t *testing.T, dir string) map[string]string {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		files[entry.Name()] = string(readFile(t, dir, entry.Name()))
	}
	return files
}

func TestAppendGoesOnFromEveryState(t *testing.T) {
	header, episodes := NewHeader(race, []string{"a"}, 1), play(t, race, 9)
	for name, spoil := range map[string]func(dir string){
		"finished":    func(string) {},
		"no manifest": func(dir string) { require.NoError(t, os.Remove(filepath.Join(dir, manifestName))) },
		"a shard more than the manifest counts": func(dir string) {
			m, err := readManifest(filepath.Join(dir, manifestName))
			require.NoError(t, err)
			m.Finished, m.Shards, m.Episodes = false, 2, 4
			text, err := m.encode()
			require.NoError(t, err)
			writeFile(t, dir, manifestName, text)
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := store(t, header, episodes[:6], 2)
			spoil(dir)
			w, err := Append(dir, header)
			require.NoError(t, err)
			assert.Equal(t, 6, w.Summary().Episodes)
			writeAll(t, w, episodes[6:8])
			require.NoError(t, w.Sync())
			assert.Equal(t, episodes[:8], load(t, dir))
			assert.True(t, w.Summary().Unfinished)
			writeAll(t, w, episodes[8:])
			require.NoError(t, w.Finish())

			summary, err := Verify(t.Context(), dir, always(race))
			require.NoError(t, err)
			assert.Equal(t, digestOf(t, race, episodes, 9), summary.Digest)
			summary.Digest = ""
			assert.Equal(t, summary, w.Summary())
		})
	}
}

func TestAppendingNothingChangesNothing(t *testing.T) {
	header := NewHeader(race, nil, 1)
	dir := store(t, header, play(t, race, 3), 2)
	before := contents(t, dir)
	w, err := Append(dir, header)
	require.NoError(t, err)
	_, err = Append(dir, header)
	require.ErrorContains(t, err, "in use by a running command")
	require.NoError(t, w.Close())
	assert.Equal(t, before, contents(t, dir))
}

func TestAppendStartsADatasetOnlyInAnEmptyFolder(t *testing.T) {
	dir, header := filepath.Join(t.TempDir(), "new"), NewHeader(race, nil, 1)
	w, err := Append(dir, header)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	_, err = AppendAfter(dir, header, 1)
	require.ErrorContains(t, err, "is not a dataset")
	writeFile(t, dir, "notes.txt", nil)
	_, err = Append(dir, header)
	require.ErrorContains(t, err, "is not a dataset")
}

func TestAppendRefusesAnotherRunAndDamage(t *testing.T) {
	header := NewHeader(race, []string{"a", "b"}, 1)
	header.AgentIDs = []string{"1", "2"}
	dir := store(t, header, play(t, race, 4), 2)
	refused := func(other Header, want string) {
		before := contents(t, dir)
		_, err := Append(dir, other)
		require.ErrorContains(t, err, want)
		assert.True(t, input.Caused(err))
		assert.Equal(t, before, contents(t, dir))
	}
	for want, change := range map[string]func(*Header){
		", not other":                  func(h *Header) { h.Game.Name = "other" },
		"of the rules, not 9":          func(h *Header) { h.Game.Version = 9 },
		"observations differ":          func(h *Header) { h.Actions++ },
		"its seed is 1, not 2":         func(h *Header) { h.Seed = 2 },
		`are "a" and "b", not "a"`:     func(h *Header) { h.Agents, h.AgentIDs = []string{"a"}, nil },
		`"a" and "b", not "b" and "a"`: func(h *Header) { h.Agents, h.AgentIDs = []string{"b", "a"}, []string{"2", "1"} },
		`the agent "b" has changed`:    func(h *Header) { h.AgentIDs = []string{"1", "3"} },
	} {
		other := header
		change(&other)
		refused(other, want)
	}

	renamed := header
	renamed.Agents = []string{"x", "y"}
	w, err := Append(dir, renamed)
	require.NoError(t, err)
	assert.Equal(t, header.Agents, w.Header().Agents)
	require.NoError(t, w.Close())

	writeFile(t, dir, shardName(0), []byte("lost"))
	refused(header, "shard-000000.gry is damaged")
}

func TestAppendAfterGoesBackToASync(t *testing.T) {
	header, episodes := NewHeader(race, nil, 1), play(t, race, 9)
	for _, keep := range []int{0, 2, 5, 7} {
		w, _ := create(t, header)
		for _, part := range [][]*Episode{episodes[:2], nil, episodes[2:5], episodes[5:7]} {
			writeAll(t, w, part)
			require.NoError(t, w.Sync())
		}
		require.NoError(t, w.Finish())
		for count, want := range map[int]string{-1: "cannot keep", 3: "no shard ends after 3", 8: "holds 7 episodes, fewer than the 8"} {
			_, err := AppendAfter(w.dir, header, count)
			require.ErrorContains(t, err, want)
		}

		w, err := AppendAfter(w.dir, header, keep)
		require.NoError(t, err)
		assert.Equal(t, keep, w.Summary().Episodes)
		assert.Len(t, load(t, w.dir), keep)
		writeAll(t, w, episodes[keep:])
		require.NoError(t, w.Finish())
		assert.Equal(t, episodes, load(t, w.dir))
	}
}
