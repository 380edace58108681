package analysis

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/catalog"
	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/models"
)

const noDrawRules = "repetition=0,quiet_limit=0,endgame=none"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func tables(t *testing.T, game env.Game) *tablebase.Tablebase {
	return must(tablebase.Build(t.Context(), tablebase.Config{Game: game, Pieces: 3, Dir: t.TempDir()}))
}

func named(t *testing.T, game env.Game, name string) env.Agent {
	return must((&catalog.Opener{Game: game}).Open(t.Context(), name))
}

func untrained(game env.Game) *models.Network {
	config := agents.NetworkConfig(game.Spec())
	config.Hidden = []int{16}
	return must(models.New(config, 1))
}

func analyze(t *testing.T, c Config, fen string) *Position {
	state := must(c.Game.(*draughts.Game).StateAt(fen)).(*draughts.State)
	p, err := must(New(c)).Position(t.Context(), state)
	require.NoError(t, err, fen)
	return p
}

func playLine(t *testing.T, state *draughts.State, line []string) *draughts.State {
	for _, text := range line {
		move, err := state.ParseMove(text)
		require.NoError(t, err, line)
		state = after(state, move.Actions)
	}
	return state
}

// scorer plays the first action, and always reports one score.
type scorer float64

func (s scorer) Act(batch []*env.Decision) error {
	for _, d := range batch {
		d.Action, d.Report = d.Legal[0], env.Report{Score: float64(s), Scored: true}
	}
	return nil
}

func TestMovesHaveTheTablebasesValuesAndLinesThatEndSo(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	var cursed, picked int
	for _, name := range []string{"warcaby:king=short,quiet_limit=8", "warcaby:capture=huff,huff=opponent-choice", "warcaby:capture=huff,huff=own-choice"} {
		game := must(draughts.New(name))
		table, r := tables(t, game), seed.Rand(1, 0)
		for i := range 150 {
			state := must(table.Sample(r, 2-i%3/2, 1+i%3/2))
			p, want := analyze(t, Config{Game: game, Agent: agents.Random(), Tablebase: table, Workers: 1}, state.FEN()), must(table.Moves(state))
			require.Len(t, p.Moves, len(want), p.FEN)
			for rank, m := range p.Moves {
				own := ownActions(state, m.Actions)
				at := slices.IndexFunc(want, func(w tablebase.Move) bool { return slices.Equal(w.Actions, own) })
				require.GreaterOrEqual(t, at, 0, p.FEN)
				v := want[at].Value
				require.Equal(t, []any{v.Result.String(), v.Distance, v.Cursed, v.Return()}, []any{m.Result, *m.Distance, m.Cursed, m.Value}, "%s %s %s", name, p.FEN, m.Text)
				assert.Zero(t, v.Compare(want[rank].Value), "the best comes first")
				end := playLine(t, state, m.Line)
				if v.Cursed {
					cursed++
				} else if v.Result != tablebase.Draw {
					assert.Len(t, m.Line, v.Distance)
					assert.Equal(t, v.Result == tablebase.Win, end.Result() == state.Mover())
				}
				picked += len(m.Actions) - len(own)
			}
		}
	}
	assert.Positive(t, cursed)
	assert.Positive(t, picked)
}

func TestWhatAnAgentProvesIsTrue(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	game := must(draughts.New("warcaby:king=short," + noDrawRules))
	table := tables(t, game)
	for _, name := range []string{"engine:depth=10", "alphabeta:depth=5", "mcts:sims=100"} {
		agent, r, deep := named(t, game, name), seed.Rand(2, 0), 0
		for range 25 {
			state := must(table.Sample(r, 2, 1))
			for _, m := range analyze(t, Config{Game: game, Agent: agent}, state.FEN()).Moves {
				end := playLine(t, state, m.Line)
				if m.Result == "" {
					assert.Less(t, max(m.Value, -m.Value), 1.0)
					continue
				}
				want := must(table.Moves(state))
				at := slices.IndexFunc(want, func(w tablebase.Move) bool { return slices.Equal(w.Actions, m.Actions) })
				require.Equal(t, want[at].Value.Result.String(), m.Result, "%s %s %s", name, state.FEN(), m.Text)
				assert.Equal(t, env.Nobody, end.Turn())
				assert.Len(t, m.Line, *m.Distance)
				if *m.Distance > 3 {
					deep++
				}
			}
		}
		assert.Positive(t, deep, name)
	}
}

func TestScoresAreReadByTheirRange(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	game := must(draughts.New("checkers:quiet_limit=4"))
	first := func(score scorer) Move { return analyze(t, Config{Game: game, Agent: score}, "W:WK29:BK4,K3").Moves[0] }
	estimate, endgame, cutShort := first(-2), first(-97), first(-99.9)
	assert.InDelta(t, 0.761594, estimate.Value, 1e-6)
	assert.Empty(t, estimate.Result)
	assert.Equal(t, []any{"win", 1.0, (*int)(nil)}, []any{endgame.Proof(), endgame.Value, endgame.Distance})
	assert.Equal(t, []any{"", maxEstimate}, []any{cutShort.Proof(), cutShort.Value}, "the quiet limit ends the claimed win")
	unended := first(-99.98)
	assert.Equal(t, []any{"", 3}, []any{unended.Proof(), len(unended.Line)}, "the game goes on after the claimed win")

	// Either king takes the man, and two kings need more than four quiet moves to beat the third.
	state := must(game.StateAt("B:WK1,15:BK18,K19")).(*draughts.State)
	o, err := must(New(Config{Game: game, Agent: scorer(97), Tablebase: tables(t, game)})).evaluate(t.Context(), state, 0)
	require.NoError(t, err)
	assert.Equal(t, []any{false, 1}, []any{o.proven, len(o.line)}, "the claimed endgame is cursed")
}

func TestForcedRepliesAndEndsNeedNoAgent(t *testing.T) {
	c := Config{Game: must(draughts.New("checkers")), Agent: agents.Random()}
	won := analyze(t, c, "W:W11:B7").Moves[0]
	assert.Equal(t, []any{"11x2", "win in 1"}, []any{won.Text, won.Proof()})
	lost := analyze(t, c, "W:W21:B13").Moves[0]
	assert.Equal(t, []any{[]string{"21-17", "13x22"}, "loss in 2", -1.0}, []any{lost.Line, lost.Proof(), lost.Value})
	over := analyze(t, c, "W:W21:B14,17")
	assert.Equal(t, []any{"black", []Move{}}, []any{over.Result, over.Moves})

	_, err := must(New(c)).Position(t.Context(), c.Game.NewState().(*draughts.State))
	require.ErrorContains(t, err, "gives no values")
	assert.True(t, input.Caused(err))
}

func TestEveryAgentWithValuesGivesLegalLinesOnAnyWorkers(t *testing.T) {
	game := must(draughts.New("checkers"))
	net := untrained(game)
	const fen = "B:W18,21,23,26,27,30,31:B1,2,5,6,7,9,10" // several moves are answered by a forced capture
	for name, agent := range map[string]env.Agent{
		"engine": named(t, game, "engine:nodes=500"), "alphabeta": named(t, game, "alphabeta:depth=2"), "mcts": named(t, game, "mcts:sims=20"),
		"policy": must(agents.Policy(game, net, 0)), "search": must(agents.NetworkSearch(game, net, 4, 0)),
	} {
		p := analyze(t, Config{Game: game, Agent: agent, Workers: 1}, fen)
		assert.Equal(t, p, analyze(t, Config{Game: game, Agent: agent, Workers: 5}, fen), name)
		state := must(game.StateAt(fen)).(*draughts.State)
		assert.Len(t, p.Moves, len(must(state.Moves())))
		for i, m := range p.Moves {
			playLine(t, state, m.Line)
			assert.Greater(t, len(m.Line), 1, name)
			assert.LessOrEqual(t, m.Value, p.Moves[max(i-1, 0)].Value, name)
		}
	}
}

func TestAnEndedContextStopsTheAnalysis(t *testing.T) {
	game := must(draughts.New("checkers"))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := must(New(Config{Game: game, Agent: scorer(0)})).Position(ctx, game.NewState().(*draughts.State))
	assert.ErrorIs(t, err, context.Canceled)
}

func TestAReviewMarksJustTheMovesThatWorsenAProvenResult(t *testing.T) {
	for _, name := range []string{"warcaby:king=short," + noDrawRules, "warcaby:capture=huff,huff=opponent-choice," + noDrawRules} {
		game := must(draughts.New(name))
		table, r := tables(t, game), seed.Rand(3, 0)
		var games []Game
		var want [][]bool
		for range 40 {
			state := must(table.Sample(r, 2, 1))
			g, worsens := Game{Start: state.FEN()}, []bool{}
			for state.Turn() != env.Nobody && len(g.Moves) < 12 {
				moves, values := must(state.Moves()), must(table.Moves(state))
				move := moves[r.IntN(len(moves))]
				at := slices.IndexFunc(values, func(w tablebase.Move) bool { return slices.Equal(w.Actions, ownActions(state, move.Actions)) })
				g.Moves, worsens = append(g.Moves, move.Text), append(worsens, values[at].Value.Result < values[0].Value.Result)
				state = after(state, move.Actions)
			}
			games, want = append(games, g), append(want, worsens)
		}
		verdicts, err := must(New(Config{Game: game, Agent: agents.Random(), Tablebase: table, Workers: 3})).Review(t.Context(), games...)
		require.NoError(t, err)
		for i := range games {
			require.Len(t, verdicts[i], len(want[i]))
			for ply, v := range verdicts[i] {
				assert.Equal(t, want[i][ply], v.Severity == Blunder, "%s %v", name, v)
			}
		}
		assert.Contains(t, slices.Concat(want...), true)
	}
}

func TestAGameThatOutlastsTheDrawRulesIsReviewedWithoutThem(t *testing.T) {
	analyzer := must(New(Config{Game: must(draughts.New("checkers:quiet_limit=4")), Agent: scorer(0)}))
	moves := []string{"29-25", "4-8", "25-29", "8-4", "29-25"}
	verdicts, err := analyzer.Review(t.Context(), Game{"W:WK29:BK4", moves[:4]}, Game{"W:WK29:BK4", moves})
	require.NoError(t, err)
	assert.Equal(t, "draw", verdicts[0][3].Played.Result)
	require.Len(t, verdicts[1], 5)
	assert.Empty(t, verdicts[1][3].Played.Result)
}

func TestSeverityFollowsTheValueGivenAway(t *testing.T) {
	win, cursedWin := proved(tablebase.Value{Result: tablebase.Win}), proved(tablebase.Value{Result: tablebase.Win, Cursed: true})
	for played, want := range map[float64]Severity{0.21: Sound, 0.2: Inaccuracy, 0.1: Mistake, 0: Blunder, -0.9: Blunder} {
		assert.Equal(t, want, severity(estimated(played), estimated(0.3)), played)
	}
	assert.Equal(t, Mistake, severity(cursedWin, win))
	assert.Equal(t, Blunder, severity(proved(tablebase.Value{}), cursedWin))
}
