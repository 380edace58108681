package engine

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
)

func buildTables(t *testing.T, game env.Game, pieces int, dir string) *tablebase.Tablebase {
	tables, err := tablebase.Build(t.Context(), tablebase.Config{Game: game, Pieces: pieces, Dir: dir})
	require.NoError(t, err)
	return tables
}

func decisionAt(s *draughts.State) *env.Decision {
	return &env.Decision{Seat: s.Turn(), State: s, Legal: s.Legal(nil)}
}

func TestWithATablebaseTheShortestSearchKeepsEveryResult(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	for _, name := range []string{"russian", "czech:capture=huff,huff=opponent-choice"} {
		game, r := open(t, name), rand.New(rand.NewPCG(1, 2))
		tables := buildTables(t, game, 3, t.TempDir())
		e := newEngine(t, game, Config{Tablebase: tables, Limits: env.Limits{Nodes: 1}})
		for i := range 300 {
			s, err := tables.Sample(r, 1+i%2, 2-i%2)
			require.NoError(t, err)
			moves, err := tables.Moves(s)
			require.NoError(t, err)
			if len(moves) < 2 || len(s.Legal(nil)) < 2 {
				continue
			}
			d := decide(t, e, decisionAt(s))
			assert.InDelta(t, moves[0].Value.Return(), d.Values[0], 0.001, s.FEN())
			var keeping []env.Action
			for _, move := range moves {
				if move.Value == moves[0].Value {
					keeping = append(keeping, move.Actions[0])
				}
			}
			assert.Contains(t, keeping, d.Action, s.FEN())
		}
	}
}

func TestTheSearchFindsAWinningCaptureIntoATablebaseAndReportsDamage(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	game, dir := open(t, "checkers:fen=W:WK14,K30:BK9,K10"), t.TempDir()
	score := func(tables *tablebase.Tablebase) (float64, error) {
		d := firstDecision(game)
		err := newEngine(t, game, Config{Tablebase: tables, Limits: env.Limits{Depth: 3}}).Act([]*env.Decision{d})
		return d.Report.Score, err
	}
	without, err := score(nil)
	require.NoError(t, err)
	with, err := score(buildTables(t, game, 3, dir))
	require.NoError(t, err)
	assert.Less(t, without, 10.0)
	assert.InDelta(t, 97.99, with, 1e-9)

	tables := buildTables(t, game, 3, dir)
	require.NoError(t, os.Truncate(filepath.Join(dir, "KvKK.wdl"), 80))
	_, err = score(tables)
	assert.ErrorContains(t, err, "KvKK.wdl")
}

func TestASearchThatIsCutShortProvesNoFalseResult(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	game, r := open(t, "warcaby"), rand.New(rand.NewPCG(1, 2))
	tables, e, proofs := buildTables(t, game, 3, t.TempDir()), newEngine(t, game, Config{}), 0
	for i := range 3000 {
		s, err := tables.Sample(r, 1+i%2, 2-i%2)
		require.NoError(t, err)
		v, found, err := tables.Probe(s)
		require.NoError(t, err)
		if !found {
			continue
		}
		d := decisionAt(s)
		d.Limits.Nodes = 1 + r.IntN(100)
		if score := decide(t, e, d).Report.Score; math.Abs(score) > 90 {
			proofs++
			require.Equal(t, math.Copysign(1, score), v.Return(), s.FEN())
		}
	}
	assert.Greater(t, proofs, 100)
}

func TestTakingTheLastPieceOutranksATablebasesWin(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	game := open(t, "checkers:fen=W:WK14,K15,K30:BK10")
	e := newEngine(t, game, Config{Tablebase: buildTables(t, game, 3, t.TempDir()), Limits: env.Limits{Depth: 2}})
	assert.InDelta(t, 99.99, decide(t, e, firstDecision(game)).Report.Score, 1e-9)
}
