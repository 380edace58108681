package datasets

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/internal/input"
)

func raceDataset(t *testing.T, shards int) string {
	return store(t, NewHeader(race, []string{"random"}, 1), play(t, race, 2*shards), 2)
}

func readFile(t *testing.T, dir, name string) []byte {
	data, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	return data
}

func writeFile(t *testing.T, dir, name string, data []byte) {
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), data, 0o666))
}

func requireRefusal(t *testing.T, dir string, parts ...string) {
	t.Helper()
	_, err := Verify(t.Context(), dir, always(race))
	for _, part := range parts {
		require.ErrorContains(t, err, part)
	}
	require.True(t, input.Caused(err), err)
}

func TestEveryCutAndBitFlipIsNamed(t *testing.T) {
	dir := raceDataset(t, 1)
	for _, name := range []string{manifestName, shardName(0)} {
		data := readFile(t, dir, name)
		file, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY, 0)
		require.NoError(t, err)
		put := func(at int, b byte) {
			_, err := file.WriteAt([]byte{b}, int64(at))
			require.NoError(t, err)
		}
		for at, b := range data {
			for bit := range 8 {
				put(at, b^1<<bit)
				requireRefusal(t, dir, name+" is damaged")
			}
			put(at, b)
		}
		put(len(data), 0)
		requireRefusal(t, dir, name+" is damaged")
		for size := len(data) - 1; size >= 0; size-- {
			require.NoError(t, file.Truncate(int64(size)))
			requireRefusal(t, dir, name+" is damaged")
		}
		require.NoError(t, file.Close())
		writeFile(t, dir, name, data)
	}
}

func TestEveryBadShardIsNamedAndTheRestAreRead(t *testing.T) {
	dir, other := raceDataset(t, 9), raceDataset(t, 10)
	for _, number := range []int{0, 2, 3, 8} {
		require.NoError(t, os.Remove(filepath.Join(dir, shardName(number))))
	}
	writeFile(t, dir, shardName(4), readFile(t, other, shardName(4)))
	writeFile(t, dir, shardName(5), readFile(t, dir, shardName(1)))
	writeFile(t, dir, shardName(6), nil)
	writeFile(t, dir, shardName(9), readFile(t, other, shardName(9)))
	requireRefusal(t, dir, "shard-000000.gry is missing", "shard-000002.gry to shard-000003.gry are missing",
		"shard-000004.gry belongs to another dataset", "shard-000005.gry is out of place",
		"shard-000006.gry is damaged: it is cut short", "shard-000008.gry is missing", "shard-000009.gry is not part")

	reader, err := Open(dir)
	require.NoError(t, err)
	var intact []int
	for e, err := range reader.Episodes() {
		if err == nil {
			intact = append(intact, e.Index)
		}
	}
	assert.Equal(t, []int{2, 3, 14, 15}, intact)

	writeFile(t, dir, manifestName, nil)
	requireRefusal(t, dir, "dataset.json is damaged", "shard-000006.gry is damaged")
}

func TestWhatIsNoDataset(t *testing.T) {
	dir := t.TempDir()
	requireRefusal(t, filepath.Join(dir, "absent"), "cannot read the dataset", "absent")
	writeFile(t, dir, "notes.txt", nil)
	requireRefusal(t, dir, "is not a dataset")
	requireRefusal(t, filepath.Join(dir, "notes.txt"), "is not a dataset")
	writeFile(t, dir, manifestName, []byte(`{"rows": 3}`))
	requireRefusal(t, dir, "is not the manifest")
}

func TestStrayFilesLineEndsAndALostManifestChangeNoEpisode(t *testing.T) {
	dir := raceDataset(t, 2)
	want, err := Verify(t.Context(), dir, always(race))
	require.NoError(t, err)
	require.False(t, want.Unfinished)
	for _, name := range []string{".DS_Store", "._shard-000000.gry", "shard-000001 (1).gry", "7", ".shard-000002.gry.0.partial"} {
		writeFile(t, dir, name, []byte("stray"))
	}
	text := bytes.ReplaceAll(readFile(t, dir, manifestName), []byte("\n"), []byte("\r\n"))
	writeFile(t, dir, manifestName, append([]byte("\ufeff"), text...))
	got, err := Verify(t.Context(), dir, always(race))
	require.NoError(t, err)
	assert.Equal(t, want, got)

	require.NoError(t, os.Remove(filepath.Join(dir, manifestName)))
	got, err = Verify(t.Context(), dir, always(race))
	require.NoError(t, err)
	want.Unfinished = true
	assert.Equal(t, want, got)
}

func TestANewerFormatIsRefused(t *testing.T) {
	dir := raceDataset(t, 1)
	writeFile(t, dir, shardName(0), append(preamble(formatVersion+1), "anything"...))
	requireRefusal(t, dir, "shard-000000.gry has format version 3, newer")
}

func TestAManifestWithAValidChecksumIsNotTrusted(t *testing.T) {
	for want, spoil := range map[string]func(*manifest){
		"dataset.json has format version 3, newer": func(m *manifest) { m.Version = formatVersion + 1 },
		"are missing":             func(m *manifest) { m.Shards = math.MaxInt },
		"not those of the shards": func(m *manifest) { m.Steps++ },
		"seats":                   func(m *manifest) { m.Header.Players = 1 << 30 },
		"actions":                 func(m *manifest) { m.Header.Actions = 1 << 30 },
		"plane's size":            func(m *manifest) { m.Header.Planes[0].Shape = []int{1 << 16, 1 << 16, 1 << 16, 1 << 16} },
	} {
		dir := raceDataset(t, 1)
		m, err := readManifest(filepath.Join(dir, manifestName))
		require.NoError(t, err)
		spoil(&m)
		text, err := m.encode()
		require.NoError(t, err)
		writeFile(t, dir, manifestName, text)
		requireRefusal(t, dir, want)
	}
}

// decodeAll also requires that the encoder would accept whatever the decoder does.
func decodeAll(t *testing.T, d *decoder, payload []byte) error {
	if err := d.load(payload); err != nil {
		return err
	}
	for d.left.episodes > 0 {
		e, err := d.next()
		if err != nil {
			return err
		}
		require.NoError(t, d.check(e, nil, true))
	}
	return nil
}

func lastPayload(t testing.TB, c *Encoder) []byte {
	_, payload, err := openFrame(c.Flush()[0])
	require.NoError(t, err)
	return payload
}

func TestDeclaredSizesDriveNoAllocation(t *testing.T) {
	s := spaces{1, 2, maxObservationSize}
	encoder, err := NewEncoder(headerOf(s))
	require.NoError(t, err)
	sized := func(size uint64, compressed []byte) []byte {
		payload := binary.AppendUvarint(span{episodes: 1}.append(nil), size)
		return slices.Concat(payload, make([]byte, columnsOf(1)-1), compressed)
	}
	// A million steps of a megabyte each, which compress to almost nothing.
	const steps = 1 << 20
	encoder.open = span{episodes: 1, steps: steps}
	encoder.columns.data[colEpisode] = append(binary.AppendUvarint(make([]byte, 8), steps), 0, byte(Terminated))
	encoder.columns.data[colFlags] = make([]byte, steps)
	encoder.columns.data[colLegalCount] = bytes.Repeat([]byte{1}, steps)
	encoder.columns.data[colLegalGap] = make([]byte, steps)

	for name, payload := range map[string][]byte{
		"a terabyte":          sized(1<<40, nil),
		"the largest allowed": sized(maxBlockBytes, nil),
		"a zstd bomb":         sized(10, bytes.Repeat(compressors.Get().(*compressor).appendFrame(nil, make([]byte, 1<<20)), 1000)),
		"endless steps":       lastPayload(t, encoder),
	} {
		d, err := newDecoder(s)
		require.NoError(t, err)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		require.Error(t, decodeAll(t, d, payload), name)
		runtime.ReadMemStats(&after)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(32<<20), name)
	}
}

// FuzzBlock feeds the decoder bytes as a block, and as one column of a sound block.
func FuzzBlock(f *testing.F) {
	s, r := spaces{3, 20, 21}, rand.New(rand.NewPCG(3, 4))
	encoder, err := NewEncoder(headerOf(s))
	require.NoError(f, err)
	d, err := newDecoder(s)
	require.NoError(f, err)
	e := invent(r, s)
	for len(e.Steps) < 8 || e.Steps[1].Report == nil {
		e = invent(r, s)
	}
	require.NoError(f, encoder.Add(e))
	for i, column := range encoder.columns.data {
		f.Add(uint8(i), bytes.Clone(column))
		f.Add(uint8(i), []byte(strings.Repeat("\xff\x7f", len(column))))
	}
	f.Add(uint8(0), lastPayload(f, encoder))
	f.Fuzz(func(t *testing.T, column uint8, data []byte) {
		require.NoError(t, encoder.Add(e))
		target := &encoder.columns.data[column%columnCount]
		sound := bytes.Equal(*target, data)
		*target = bytes.Clone(data)
		err := decodeAll(t, d, lastPayload(t, encoder))
		require.False(t, sound && err != nil, err)
		_ = decodeAll(t, d, data)
	})
}
