package league_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/league"
)

const (
	threePieces = `fen="W:WK29,K30:BK1"`
	fourPieces  = `fen="W:WK29,K30:BK1,K2"`
)

func buildTables(t *testing.T, name string, pieces int) (_ *tablebase.Tablebase, dir string) {
	dir = t.TempDir()
	tables, err := tablebase.Build(t.Context(), tablebase.Config{Game: draughtsGame(t, name), Pieces: pieces, Dir: dir})
	require.NoError(t, err)
	return tables, dir
}

func TestAGameIsAdjudicatedAtItsFirstProvenPosition(t *testing.T) {
	cursed, reasons := 0, map[string]bool{}
	for _, rules := range []string{"checkers:quiet_limit=20", "warcaby:capture=huff,huff=opponent-choice"} {
		tables, _ := buildTables(t, rules+","+fourPieces, 3)
		cfg := league.Config{Game: tables.Game(), Tablebase: tables, Games: 200, Out: t.TempDir(), Record: true}
		result := play(t, cfg, agents.Random(), agents.Random())
		games, err := datasets.Open(result.Dataset)
		require.NoError(t, err)
		adjudicated := 0
		for e, err := range games.Episodes() {
			require.NoError(t, err)
			state := tables.Game().NewState()
			var want []float64
			for _, step := range e.Steps {
				require.Nil(t, want, "the game went on")
				state.Apply(step.Action)
				value, found, err := tables.Probe(state)
				require.NoError(t, err)
				if value.Cursed {
					cursed++
				} else if found {
					want = []float64{-value.Return(), -value.Return()}
					want[state.Turn()] = value.Return()
				}
			}
			require.Equal(t, want != nil, e.End == datasets.Adjudicated)
			if want != nil {
				assert.InDeltaSlice(t, want, e.Returns, 0)
				assert.Equal(t, want[0] == 0, e.Reason == "a draw by the tablebase")
				adjudicated, reasons[e.Reason] = adjudicated+1, true
			}
		}
		assert.Equal(t, adjudicated, result.Pairs[0].Adjudicated)
	}
	assert.Positive(t, cursed)
	assert.Equal(t, map[string]bool{"a win by the tablebase": true, "a draw by the tablebase": true}, reasons)
}

func TestAGameThatStartsInTheTablesIsPlayedOut(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	tables, _ := buildTables(t, "checkers:"+threePieces, 3)
	result := play(t, league.Config{Game: tables.Game(), Tablebase: tables, Games: 20, Opening: 2}, tables.Agent(), agents.Random())
	assert.Empty(t, result.Adjudicated)
	assert.Greater(t, result.Pairs[0].Score, 0.6)
}

func TestAPersistentLeagueKeepsToItsTablebase(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	tables, _ := buildTables(t, "checkers:"+fourPieces, 3)
	smaller, _ := buildTables(t, "checkers:"+fourPieces, 2)
	otherGame, _ := buildTables(t, "russian", 2)
	cfg := league.Config{Game: tables.Game(), Players: pairOf(agents.Random(), nthLegal(0)), Tablebase: tables, Games: 10, Out: t.TempDir()}
	persistent(t, cfg)
	assert.Contains(t, storedSettings(t, cfg.Out), `"version": 2`)
	cfg.Games = 30
	for other, cause := range map[*tablebase.Tablebase]string{nil: "give one with --tablebase", smaller: "of 3 pieces, not 2", otherGame: "opened for russian"} {
		changed := cfg
		changed.Tablebase = other
		_, err := league.Run(t.Context(), changed)
		assert.ErrorContains(t, err, cause)
	}
	resumed, _ := persistent(t, cfg)
	cfg.Out = t.TempDir()
	whole, _ := persistent(t, cfg)
	assert.NotEmpty(t, whole.Adjudicated)
	assert.Equal(t, []any{3, whole.Pairs, whole.Adjudicated}, []any{resumed.TablebasePieces, resumed.Pairs, resumed.Adjudicated})

	cfg.Out, cfg.Tablebase = t.TempDir(), nil
	persistent(t, cfg)
	cfg.Tablebase = tables
	_, err := league.Run(t.Context(), cfg)
	assert.ErrorContains(t, err, "is not adjudicated by a tablebase")
}

func TestALeagueGoesOnWithATablebaseThatHasGrown(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	tables, dir := buildTables(t, `checkers:max_steps=60,fen="W:WK18,K30:BK1,K10"`, 2)
	cfg := league.Config{Game: tables.Game(), Players: pairOf(agents.Random(), agents.Random()), Tablebase: tables, Games: 100, Endgames: 10, Out: t.TempDir()}
	whole, _ := persistent(t, cfg)
	require.NotEmpty(t, whole.Adjudicated)
	cfg.Games, cfg.Endgames, cfg.Out = 2, 0, t.TempDir()
	persistent(t, cfg)

	grown, err := tablebase.Build(t.Context(), tablebase.Config{Game: tables.Game(), Pieces: 3, Dir: dir})
	require.NoError(t, err)
	cfg.Games, cfg.Endgames, cfg.Tablebase = 100, 10, grown
	resumed, _ := persistent(t, cfg)
	assert.Equal(t, []any{2, whole.Pairs, whole.Adjudicated, whole.EndgameTable()},
		[]any{resumed.TablebasePieces, resumed.Pairs, resumed.Adjudicated, resumed.EndgameTable()})
	assert.Equal(t, 3, grown.Pieces())
}

func TestADamagedTableStopsTheLeague(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	built, dir := buildTables(t, "checkers:"+fourPieces, 3)
	path := filepath.Join(dir, "KvKK.wdl")
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	data[len(data)-1]++
	require.NoError(t, os.WriteFile(path, data, 0o600))
	tables, err := tablebase.Open(dir, built.Game())
	require.NoError(t, err)

	_, err = league.Run(t.Context(), league.Config{Game: built.Game(), Players: pairOf(agents.Random(), agents.Random()), Tablebase: tables, Games: 100})
	assert.ErrorContains(t, err, path)
	_, err = league.SampleEndgames(t.Context(), tables, 100)
	assert.ErrorContains(t, err, path)
}

// blunderer plays the tablebase's worst move.
type blunderer struct{ *tablebase.Tablebase }

func (b blunderer) Act(batch []*env.Decision) error {
	for _, d := range batch {
		moves, err := b.Moves(d.State)
		if err != nil {
			return err
		}
		d.Action = moves[len(moves)-1].Actions[0]
	}
	return nil
}

func TestPerfectPlayKeepsEveryEndgameAndTheWorstNone(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	const size = 100
	for _, name := range []string{"checkers", "russian:quiet_limit=8", "warcaby:capture=huff,huff=opponent-choice", "warcaby:capture=huff,huff=own-choice"} {
		tables, _ := buildTables(t, name, 3)
		sample, err := league.SampleEndgames(t.Context(), tables, size)
		require.NoError(t, err, name)
		measure := func(agent env.Agent, workers int) *league.Endgames {
			e, err := sample.Measure(t.Context(), tables.Game(), selfplay.Player{Name: "a", Agent: agent}, workers)
			require.NoError(t, err, name)
			return e
		}
		best, worst, random := measure(tables.Agent(), 2), measure(blunderer{tables}, 2), measure(agents.Random(), 1)
		assert.Equal(t, []any{1.0, 1.0, 0.0, 0.0}, []any{best.Wins.Value, best.Draws.Value, worst.Wins.Value, worst.Draws.Value}, name)
		assert.Equal(t, []float64{random.Wins.Value, random.Draws.Value}, []float64{best.Wins.Random, best.Draws.Random}, name)
		for _, share := range random.All {
			assert.Equal(t, size, share.Positions, name)
			assert.True(t, 0 < share.Low && share.Low < share.Value && share.Value < share.High && share.High < 0.9, "%s: %+v", name, share)
		}
	}
}

func TestTheSampleIsFixedDistinctProvenAndBalanced(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	tables, _ := buildTables(t, "russian:quiet_limit=8", 3)
	sample, err := league.SampleEndgames(t.Context(), tables, 90)
	require.NoError(t, err)
	fewer, err := league.SampleEndgames(t.Context(), tables, 30)
	require.NoError(t, err)
	assert.Equal(t, &league.EndgameSample{Pieces: 3, Wins: sample.Wins[:30], Draws: sample.Draws[:30]}, fewer)

	for result, endgames := range map[tablebase.Result][]league.Endgame{tablebase.Win: sample.Wins, tablebase.Draw: sample.Draws} {
		seen, ofTwoPieces := map[string]bool{}, 0
		for _, endgame := range endgames {
			seen[endgame.FEN] = true
			if !strings.Contains(endgame.FEN, ",") {
				ofTwoPieces++
			}
			state, err := tables.Game().StateAt(endgame.FEN)
			require.NoError(t, err)
			moves, err := tables.Moves(state)
			require.NoError(t, err)
			assert.Less(t, len(endgame.Moves), len(moves))
			for i, move := range moves {
				assert.False(t, move.Value.Cursed)
				assert.Equal(t, i < len(endgame.Moves), move.Value.Result == result)
			}
		}
		assert.Len(t, seen, 90)
		assert.Equal(t, 30, ofTwoPieces, "one of three classes, with under 2% of the positions")
	}
}

func TestALeagueMeasuresEachAgentOnceAndUnderItsTime(t *testing.T) {
	tables, _ := buildTables(t, "checkers:max_steps=4,"+threePieces, 3)
	var asked atomic.Int64
	resigning := firstLegal(func(d *env.Decision) {
		asked.Add(1)
		assert.Equal(t, time.Hour, d.Limits.Time)
		d.Forfeit = "it resigns"
	})
	cfg := league.Config{
		Game: tables.Game(), Players: pairOf(tables.Agent(), resigning), Games: 2, Out: t.TempDir(),
		Tablebase: tables, Endgames: 20, TimeControls: []league.TimeControl{{MoveTime: time.Hour}},
	}
	result, _ := persistent(t, cfg)
	assert.Equal(t, [][]string{
		{"Agent", "Wins kept", "95% interval", "Draws kept", "95% interval"},
		{"a", "1.000", "0.806 to 1.000", "1.000", "0.806 to 1.000"},
		{"b", "0.000", "0.000 to 0.194", "0.000", "0.000 to 0.194"},
	}, result.EndgameTable())
	assert.Contains(t, result.Notes(), "Endgames that b forfeited, which count as not kept: 40.")
	persistent(t, cfg)
	assert.EqualValues(t, 2+40, asked.Load())

	// Another size measures all again, also an agent that has no games left to play.
	cfg.Endgames, cfg.Players = 5, cfg.Players[:1]
	cfg.Recall = func(context.Context, string) (selfplay.Player, error) { return selfplay.Player{Agent: resigning}, nil }
	persistent(t, cfg)
	stored, err := league.Load(cfg.Out)
	require.NoError(t, err)
	for _, rating := range stored.Ratings {
		assert.Equal(t, 5, rating.Endgames.Wins.Positions)
	}
	defaults, err := league.Defaults(cfg.Game, cfg.Out, nil)
	require.NoError(t, err)
	assert.Equal(t, 5, defaults.Endgames)
}
