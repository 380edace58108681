package draughts

import (
	"flag"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	perftMin = flag.Uint64("perft.min", 0, "skip the perft rows with fewer moves than this")
	perftMax = flag.Uint64("perft.max", 500_000, "skip the perft rows with more moves than this; 2000000000 runs all")
)

// readTable returns the rows of a file in testdata, without its credit and its header.
func readTable(t testing.TB, name string) (rows [][]string) {
	text, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	for line := range strings.Lines(string(text)) {
		rows = append(rows, strings.Split(strings.TrimSpace(line), "\t"))
	}
	require.Greater(t, len(rows), 2)
	return rows[2:]
}

func open(t testing.TB, name string) *Game {
	t.Helper()
	game, err := New(name)
	require.NoError(t, err, name)
	return game
}

func stateAt(t testing.TB, name, fen string) *State {
	t.Helper()
	if fen == "start" {
		return open(t, name).NewState().(*State)
	}
	state, err := open(t, name).StateAt(fen)
	require.NoError(t, err, name)
	return state.(*State)
}

func checkPerft(t *testing.T, name, fen string, firstDepth int, counts ...string) {
	t.Helper()
	state := stateAt(t, name, fen)
	for i, want := range counts {
		nodes, err := state.Perft(t.Context(), firstDepth+i)
		require.NoError(t, err)
		assert.Equal(t, want, strconv.FormatUint(nodes, 10), "%s %s depth %d", name, fen, firstDepth+i)
	}
}

func TestPerftOfPresets(t *testing.T) {
	ran := 0
	for _, row := range readTable(t, "perft.tsv") {
		depth, err := strconv.Atoi(row[2])
		require.NoError(t, err)
		moves, err := strconv.ParseUint(row[3], 10, 64)
		require.NoError(t, err)
		if moves >= *perftMin && moves <= *perftMax {
			t.Run(row[0]+"/"+row[3], func(t *testing.T) { checkPerft(t, row[0], row[1], depth, row[3]) })
			ran++
		}
	}
	require.NotZero(t, ran)
	t.Logf("checked %d rows", ran)
}

func TestPerftOfEveryOption(t *testing.T) {
	for _, row := range readTable(t, "options.tsv") {
		checkPerft(t, row[0], row[1], 1, row[2:5]...)
	}
}

func TestPerftWhereOtherEnginesErred(t *testing.T) {
	for _, row := range readTable(t, "reports.tsv") {
		checkPerft(t, row[0], row[1], 1, row[2:5]...)
	}
}

func TestPerftRefusesACountPast64Bits(t *testing.T) {
	_, err := stateAt(t, "checkers", "W:WK29:BK4").Perft(t.Context(), 60)
	require.ErrorContains(t, err, "smaller depth")
}
