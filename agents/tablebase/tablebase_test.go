package tablebase

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
)

var slow = flag.Bool("slow", false, "also build the larger tablebases")

func game(t testing.TB, name string) *draughts.Game {
	g, err := draughts.New(name)
	require.NoError(t, err)
	return g
}

func build(t testing.TB, name string, pieces int) *Tablebase {
	built, err := Build(t.Context(), Config{Game: game(t, name), Pieces: pieces, Dir: t.TempDir()})
	require.NoError(t, err)
	return built
}

func probe(t testing.TB, tables *Tablebase, fen string) Value {
	state, err := tables.game.StateAt(fen)
	require.NoError(t, err)
	v, found, err := tables.Probe(state)
	require.NoError(t, err)
	require.True(t, found, fen)
	return v
}

func TestClassesHaveTheKnownCounts(t *testing.T) {
	// Own, enemy, wins, draws and losses. Those of checkers and international
	// are counted from the databases of the engines GuiNN and Scan 2.0.
	for name, rows := range map[string][][5]int64{
		"checkers":      {{1, 1, 716, 2370, 402}, {1, 2, 2510, 8216, 87290}, {2, 1, 97740, 261, 15}, {2, 2, 793856, 1694908, 174168}},
		"international": {{1, 1, 3205, 3678, 1962}, {1, 2, 51747, 216948, 134455}, {2, 1, 214048, 177215, 11887}, {2, 2, 4800940, 11497205, 1695435}, {3, 1, 7629820, 4345473, 13517}},
		"warcaby":       {{1, 1, 1200, 1615, 673}, {1, 2, 11994, 57418, 28604}, {2, 1, 51013, 44824, 2179}},
		"russian":       {{1, 1, 1291, 1507, 690}, {1, 2, 12425, 54118, 31473}, {2, 1, 55050, 41026, 1940}},
		"italian":       {{1, 1, 866, 2087, 535}, {1, 2, 2950, 12379, 82687}, {2, 1, 93166, 4825, 25}},
		"warcaby:capture=huff,huff=opponent-choice": {{1, 1, 1200, 1615, 673}, {1, 2, 11994, 57418, 28604}, {2, 1, 51013, 44824, 2179}},
		"warcaby:king=short,superking=true":         {{1, 1, 2562, 4187, 1451}, {1, 2, 31060, 155481, 166955}, {2, 1, 230940, 117671, 4885}},
		"warcaby:blocked=count,blocked_more=win":    {{1, 1, 1150, 1733, 605}, {1, 2, 10979, 58539, 28498}, {2, 1, 51014, 45363, 1639}},
		"turkish":                                   {{1, 1, 1554, 12622, 0}},
	} {
		pieces := 0
		for _, row := range rows {
			if n := int(row[0] + row[1]); n < 4 || *slow {
				pieces = max(pieces, n)
			}
		}
		if testing.Short() {
			pieces = 2
		}
		var got [][5]int64
		for _, c := range build(t, name, pieces).Classes() {
			got = append(got, [5]int64{int64(c.Own), int64(c.Enemy), c.Wins, c.Draws, c.Losses})
		}
		for _, row := range rows {
			if int(row[0]+row[1]) <= pieces {
				assert.Contains(t, got, row, name)
			}
		}
	}
}

func TestAWinThatACounterMayDrawIsCursed(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	const fen = "W:WK29,K30:BK1"
	plain := probe(t, build(t, "checkers", 3), fen)
	assert.Equal(t, Value{Result: Win, Distance: plain.Distance}, plain)
	assert.Equal(t, Value{Result: Win, Distance: plain.Distance, Cursed: true}, probe(t, build(t, "checkers:quiet_limit=10", 3), fen))

	// The last capture restarts the counter, and may be the last move that it allows.
	exact := build(t, fmt.Sprintf("checkers:quiet_limit=%d", plain.Distance), 3)
	assert.Equal(t, plain, probe(t, exact, fen))
	assert.True(t, probe(t, build(t, fmt.Sprintf("checkers:quiet_limit=%d", plain.Distance-1), 3), fen).Cursed)

	turkish := build(t, "turkish", 2).Classes()[0]
	assert.Equal(t, turkish.Wins, turkish.Cursed, "one piece against one is drawn at once")
}

func TestTheFilesDoNotDependOnThreadsOrInterruptions(t *testing.T) {
	config := Config{Game: game(t, "checkers"), Pieces: 3, Dir: t.TempDir(), Workers: 1}
	whole, err := Build(t.Context(), config)
	require.NoError(t, err)

	ctx, cancel := context.WithCancel(t.Context())
	var work int64
	config.Dir, config.Progress = t.TempDir(), func(done, total int64) {
		if work = total; done > total/2 {
			cancel()
		}
	}
	_, err = Build(ctx, config)
	require.ErrorIs(t, err, context.Canceled)
	partial, err := Open(config.Dir, config.Game)
	require.NoError(t, err)
	assert.Equal(t, 2, partial.Pieces())

	config.Workers, config.Progress = 3, func(_, total int64) { assert.Less(t, total, work*3/4) }
	_, err = Build(t.Context(), config)
	require.NoError(t, err)
	assert.Equal(t, contents(t, whole.dir), contents(t, config.Dir))
}

func contents(t *testing.T, dir string) map[string]string {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	files := map[string]string{}
	for _, e := range entries {
		data, err := os.ReadFile(filepath.Join(dir, e.Name()))
		require.NoError(t, err)
		files[e.Name()] = string(data)
	}
	return files
}

// readAll opens a folder and reads every block.
func readAll(dir string, g env.Game) error {
	tables, err := Open(dir, g)
	if err != nil {
		return err
	}
	for _, table := range tables.tables {
		if err := table.both(func(f *file) error {
			_, err := f.read(0)
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

func TestAnyDamageIsRefusedByNameAndRepaired(t *testing.T) {
	tables, other := build(t, "checkers", 2), build(t, "italian", 2)
	sound := contents(t, tables.dir)
	for _, name := range []string{"KvM.wdl", "KvM.dtm"} {
		data := sound[name]
		damaged := []string{"", data[:len(data)-1], data + "x", contents(t, other.dir)[name], sound[strings.Replace(name, "KvM", "MvK", 1)]}
		for i := range len(data) {
			if i < 100 || i%16 == 0 {
				damaged = append(damaged, data[:i]+string([]byte{data[i] ^ 1<<(i%8)})+data[i+1:])
			}
		}
		for _, text := range damaged {
			require.NoError(t, os.WriteFile(filepath.Join(tables.dir, name), []byte(text), 0o600))
			err := readAll(tables.dir, tables.game)
			require.ErrorContains(t, err, name)
			require.True(t, input.Caused(err))
		}
		_, err := Build(t.Context(), Config{Game: tables.game, Pieces: 2, Dir: tables.dir})
		require.NoError(t, err)
		assert.Equal(t, sound, contents(t, tables.dir))
	}
}

func TestOnlyGamesOfTheSamePlayAndCountersOpenIt(t *testing.T) {
	dir := build(t, "checkers", 2).dir
	for _, name := range []string{"checkers:fen=W:WK1:BK32", "checkers:repetition=0,first=white,rows=1", "warcaby:king=short,last_row=stop"} {
		_, err := Open(dir, game(t, name))
		assert.NoError(t, err, name)
	}
	for name, cause := range map[string]string{
		"italian":                 "is for checkers, whose rules are not those of italian",
		"checkers:blocked=draw":   "whose rules",
		"checkers:quiet_limit=20": "whose draw counters",
		"checkers:rules=random":   "one rule set",
	} {
		_, err := Open(dir, game(t, name))
		assert.ErrorContains(t, err, cause)
	}
	_, err := Build(t.Context(), Config{Game: game(t, "checkers:quiet_limit=0"), Pieces: 3, Dir: dir})
	assert.ErrorContains(t, err, "whose draw counters")
}

func TestADamagedManifestIsRefusedAndRepaired(t *testing.T) {
	tables := build(t, "checkers", 2)
	sound, path := contents(t, tables.dir), filepath.Join(tables.dir, manifestName)
	edit := func(from, to string) string { return strings.Replace(sound[manifestName], from, to, 1) }
	for edited, cause := range map[string]string{
		edit(`"version": 1`, `"version": 2`): "version 2 of the format", edit("}", ""): "is damaged",
		edit("checkers", "checkers:rows=1"): "is damaged", edit(`"pieces": 2`, `"pieces": 6`): "is damaged",
	} {
		require.NoError(t, os.WriteFile(path, []byte(edited), 0o600))
		_, err := Open(tables.dir, tables.game)
		assert.ErrorContains(t, err, cause)
		_, err = Build(t.Context(), Config{Game: game(t, "russian"), Pieces: 2, Dir: tables.dir})
		assert.ErrorContains(t, err, cause)
		_, err = Build(t.Context(), Config{Game: tables.game, Pieces: 2, Dir: tables.dir})
		require.NoError(t, err)
		assert.Equal(t, sound, contents(t, tables.dir))
	}
}

func TestARepairThatCannotFitIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	tables := build(t, "checkers", 3)
	require.NoError(t, os.Truncate(filepath.Join(tables.dir, "KMvK.dtm"), 1))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(1 << 20))
	_, err := Build(t.Context(), Config{Game: tables.game, Pieces: 2, Dir: tables.dir})
	assert.ErrorContains(t, err, "with 3 pieces needs up to")
}

func TestABuildThatCannotFitLeavesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "tables")
	_, err := Build(t.Context(), Config{Game: game(t, "turkish:size=12"), Pieces: MaxPieces, Dir: dir})
	assert.ErrorContains(t, err, "GiB of disk, and there are")
	assert.True(t, input.Caused(err))
	assert.NoDirExists(t, dir)
}

func TestASmallCacheKeepsItsBoundAndTheValues(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	const room = 5 * blockSize
	tables := build(t, "checkers", 3)
	small, err := Open(tables.dir, tables.game)
	require.NoError(t, err)
	small.cache.room = room
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		state, err := tables.Sample(r, 2, 1)
		require.NoError(t, err)
		if state.Turn() != env.Nobody {
			require.Equal(t, probe(t, tables, state.FEN()), probe(t, small, state.FEN()))
		}
		held := 0
		for _, slot := range small.cache.slots {
			held += len(*slot.Load())
		}
		require.LessOrEqual(t, held, room)
	}
}

func TestPositionsOutsideTheTablesAreNotFound(t *testing.T) {
	tables := build(t, "checkers", 2)
	for _, fen := range []string{"W:WK1,K2:BK32", "W:W1,:BK32", "B:WK1:B30", "W:WK1:B"} {
		state, err := tables.game.StateAt(fen)
		require.NoError(t, err)
		_, found, err := tables.Probe(state)
		assert.NoError(t, err)
		assert.False(t, found, fen)
	}
	e := env.New(tables.game)
	e.Reset(0)
	assert.ErrorContains(t, tables.Agent().Act([]*env.Decision{e.Decision()}), "2-piece tablebase does not hold B:W21")
}

func TestTablesOfEarlierRulesServeTheCorrectedOnes(t *testing.T) {
	old, err := draughts.Rebuild(env.Identity{Name: "italian", Version: 1})
	require.NoError(t, err)
	corrected, err := draughts.New("italian")
	require.NoError(t, err)
	dir := t.TempDir()
	for _, game := range []*draughts.Game{old, corrected} {
		_, err = Build(t.Context(), Config{Game: game, Pieces: 2, Dir: dir})
		require.NoError(t, err)
	}
	built, err := GameOf(dir)
	require.NoError(t, err)
	assert.Equal(t, old.Spec(), built.Spec())
}

func TestTablesOfEarlierDrawCountersNameTheRulesThatTheyServe(t *testing.T) {
	old, err := draughts.Rebuild(env.Identity{Name: "pool", Version: 1})
	require.NoError(t, err)
	dir := t.TempDir()
	_, err = Build(t.Context(), Config{Game: old, Pieces: 2, Dir: dir})
	require.NoError(t, err)
	corrected, err := draughts.New("pool")
	require.NoError(t, err)
	_, err = Open(dir, corrected)
	require.ErrorContains(t, err, "is for pool:quiet_limit=0, whose draw counters are not those of pool")
	same, err := draughts.New("pool:quiet_limit=0")
	require.NoError(t, err)
	_, err = Open(dir, same)
	require.NoError(t, err)
}
