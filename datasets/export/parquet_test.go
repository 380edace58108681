package export

import (
	"context"
	"encoding/json"
	"io"
	"iter"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/toy"
)

func newDataset(t *testing.T, count int) (dir string, episodes []*datasets.Episode) {
	dir, game := t.TempDir(), toy.Race(3, 8)
	w, err := datasets.Create(dir, datasets.NewHeader(game, []string{"random"}, 1))
	require.NoError(t, err)
	recorder := datasets.NewRecorder(game)
	for i := range count {
		for recorder.Reset(env.EpisodeSeed(1, i)); !recorder.Env().Done(); {
			d := recorder.Env().Decision()
			require.NoError(t, agents.Random().Act([]*env.Decision{d}))
			d.Values = append(d.Values, 0.5, -0.25, float32(i))
			require.NoError(t, recorder.Step(d))
		}
		e := recorder.Episode()
		e.Agents, e.Opening = []string{"a", `"b"`, "żółć"}, 1
		e.Tags = []datasets.Tag{{Key: "Event", Value: "bad \xff byte"}}
		require.NoError(t, w.Write(e))
		episodes = append(episodes, e.Clone())
	}
	require.NoError(t, w.Finish())
	return dir, episodes
}

// readRows returns each row as a JSON object.
func readRows(t *testing.T, paths ...string) (rows []string) {
	for _, path := range paths {
		file, err := os.Open(path)
		require.NoError(t, err)
		table, err := pqarrow.ReadTable(t.Context(), file, nil, pqarrow.ArrowReadProperties{}, memory.DefaultAllocator)
		require.NoError(t, err)
		_ = file.Close()
		for batches := array.NewTableReader(table, 0); batches.Next(); {
			text, err := batches.RecordBatch().MarshalJSON()
			require.NoError(t, err)
			var objects []json.RawMessage
			require.NoError(t, json.Unmarshal(text, &objects))
			for _, object := range objects {
				rows = append(rows, string(object))
			}
		}
	}
	return rows
}

func wantRows(t *testing.T, episodes []*datasets.Episode) (rows []string) {
	for _, e := range episodes {
		for i, s := range e.Steps {
			last := i == len(e.Steps)-1
			row := map[string]any{
				"episode": e.Index, "step": i, "seat": s.Seat, "agent": e.Agents[s.Seat], "observation": s.Observation,
				"mask": []byte{1, 1}, "legal_actions": s.Legal, "action": s.Action, "forced": i == 0,
				"policy": append([]float32{}, s.Policy...), "seat_values": s.Values, "chance": append([]int32{}, s.Chance...),
				"reward": s.Rewards[s.Seat], "rewards": s.Rewards, "is_last": last,
				"terminated": last && e.End == datasets.Terminated, "truncated": last && e.End == datasets.Truncated,
				"seed": e.Seed, "rules": "", "start_position": "", "ending": e.End.String(), "reason": e.Reason,
				"seat_return": e.Returns[s.Seat], "returns": e.Returns, "final_seat": e.FinalSeat,
				"first_chance": []int{}, "final_observations": []int{}, "tags": []int{},
			}
			if i == 0 {
				row["first_chance"] = e.Chance
			}
			if last {
				row["final_observations"] = e.FinalObservations
				row["tags"] = []map[string]string{{"key": "Event", "value": "bad \ufffd byte"}}
			}
			text, err := json.Marshal(row)
			require.NoError(t, err)
			rows = append(rows, string(text))
		}
	}
	return rows
}

func files(t *testing.T, dir string) []string {
	paths, err := filepath.Glob(filepath.Join(dir, "*"))
	require.NoError(t, err)
	return paths
}

func TestEveryStepBecomesARow(t *testing.T) {
	dir, episodes := newDataset(t, 40)
	want := wantRows(t, episodes)
	for name, parts := range map[string]bool{"one.parquet": false, "ONE.Parquet": false, "folder": true} {
		out := filepath.Join(t.TempDir(), "new", name)
		summary, err := layout{groupBytes: 8000, groupsPerFile: 3}.export(t.Context(), dir, out)
		require.NoError(t, err)
		assert.Equal(t, []int{40, len(want)}, []int{summary.Episodes, summary.Steps})
		paths := []string{out}
		if parts {
			paths = files(t, out)
			require.Greater(t, len(paths), 1)
			assert.Regexp(t, `part-00000-of-0000\d\.parquet$`, paths[0])
		}
		got := readRows(t, paths...)
		require.Len(t, got, len(want))
		for i := range want {
			require.JSONEq(t, want[i], got[i])
		}
	}
}

func TestAnEmptyDatasetGivesOneEmptyFile(t *testing.T) {
	dir, _ := newDataset(t, 0)
	out := t.TempDir()
	_, err := Parquet(t.Context(), dir, out)
	require.NoError(t, err)
	require.Len(t, files(t, out), 1)
	assert.Empty(t, readRows(t, files(t, out)...))
}

func TestNothingIsOverwritten(t *testing.T) {
	dir, _ := newDataset(t, 2)
	taken := filepath.Join(t.TempDir(), "taken.parquet")
	require.NoError(t, os.WriteFile(taken, []byte("mine"), 0o666))
	for _, out := range []string{taken, filepath.Dir(taken), dir} {
		_, err := Parquet(t.Context(), dir, out)
		require.ErrorContains(t, err, "already in use")
		assert.True(t, input.Caused(err))
	}
	kept, err := os.ReadFile(taken)
	require.NoError(t, err)
	assert.Equal(t, "mine", string(kept))
}

func TestAFailedExportLeavesNothing(t *testing.T) {
	dir, _ := newDataset(t, 40)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Parquet(cancelled, dir, t.TempDir())
	require.ErrorIs(t, err, context.Canceled)

	// Only the shard's end is cut, so several files are written before it shows.
	shard := filepath.Join(dir, "shard-000000.gry")
	info, err := os.Stat(shard)
	require.NoError(t, err)
	require.NoError(t, os.Truncate(shard, info.Size()-1))
	for _, name := range []string{"", "one.parquet"} {
		out := t.TempDir()
		_, err = layout{groupBytes: 8000, groupsPerFile: 1}.export(t.Context(), dir, filepath.Join(out, name))
		require.ErrorContains(t, err, "shard-000000.gry is damaged")
		assert.Empty(t, files(t, out))
	}
}

type fullDisk struct{ room int }

func (d *fullDisk) Write(p []byte) (int, error) {
	if d.room -= len(p); d.room < 0 {
		return 0, syscall.ENOSPC
	}
	return len(p), nil
}

func TestAFullDiskIsReported(t *testing.T) {
	dir, _ := newDataset(t, 5)
	fill := func(w io.Writer) error {
		reader, err := datasets.Open(dir)
		require.NoError(t, err)
		rows, err := newRows(reader.Header())
		require.NoError(t, err)
		next, stop := iter.Pull2(reader.Episodes())
		defer stop()
		source := &lookahead{next: next}
		source.advance()
		return layout{groupBytes: 8000}.fill(t.Context(), w, rows, source)
	}
	roomy := &fullDisk{1 << 30}
	require.NoError(t, fill(roomy))
	size := 1<<30 - roomy.room
	for _, room := range []int{0, 100, size / 2, size - 1} {
		assert.ErrorIs(t, fill(&fullDisk{room}), syscall.ENOSPC)
	}
}
