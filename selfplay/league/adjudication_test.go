package league_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/selfplay/league"
)

// scorer reports the given scores, one a move, and then the last for ever.
func scorer(scores ...float64) firstLegal {
	return func(d *env.Decision) {
		move, _ := d.Memory.(int)
		d.Report.Score, d.Report.Scored, d.Memory = scores[min(move, len(scores)-1)], true, move+1
	}
}

func TestAdjudicationNeedsBothSidesToAgreeForLongEnough(t *testing.T) {
	const stones, win, draw = 40, "a win by both sides' scores", "a draw by both sides' scores"
	for name, c := range map[string]struct {
		a, b   env.Agent
		reason string
		steps  int
		// record is a's wins, draws and losses.
		record [3]int
	}{
		"a win":              {scorer(3), scorer(-3), win, 4, [3]int{2, 0, 0}},
		"a loss":             {scorer(-99), scorer(5), win, 4, [3]int{0, 0, 2}},
		"a broken streak":    {scorer(3, 2.9, 3), scorer(-3, -3, -2.9, -3, -2.9, -3), win, 14, [3]int{2, 0, 0}},
		"a draw":             {scorer(0.1), scorer(-0.1), draw, 10, [3]int{0, 2, 0}},
		"a late draw":        {scorer(1, 1, 1, 1, 0), scorer(1, 1, 1, 1, 0), draw, 14, [3]int{0, 2, 0}},
		"two optimists":      {scorer(9), scorer(9), "", stones, [3]int{1, 0, 1}},
		"one side's word":    {scorer(9), scorer(0), "", stones, [3]int{1, 0, 1}},
		"one without scores": {scorer(0), always(0), "", stones, [3]int{1, 0, 1}},
	} {
		cfg := league.Config{
			Game: toy.Nim(stones), Players: pairOf(c.a, c.b), Games: 2, Out: t.TempDir(), Record: true,
			Adjudication: &league.Adjudication{WinScore: 3, WinMoves: 2, DrawScore: 0.1, DrawMoves: 3, DrawAfter: 5},
		}
		_, err := league.Run(t.Context(), cfg)
		require.NoError(t, err, name)
		result, err := league.Load(cfg.Out)
		require.NoError(t, err, name)
		pair := result.Pairs[0]
		assert.Equal(t, c.record, [3]int{pair.Wins, pair.Draws, pair.Losses}, name)
		assert.Equal(t, c.b == always(0), strings.Contains(strings.Join(result.Notes(), " "), "b gave no scores"), name)
		end := datasets.Terminated
		if c.reason == "" {
			assert.Empty(t, result.Adjudicated, name)
		} else {
			end = datasets.Adjudicated
			assert.Equal(t, []league.Adjudicated{{Reason: c.reason, Games: 2}}, result.Adjudicated, name)
			assert.Equal(t, 2, pair.Adjudicated, name)
		}

		games, err := datasets.Open(result.Dataset)
		require.NoError(t, err)
		for e, err := range games.Episodes() {
			require.NoError(t, err)
			// The side whose streak is the later may move first, and so end the game a step sooner.
			assert.InDelta(t, c.steps, len(e.Steps), 1, name)
			assert.Equal(t, []any{end, c.reason}, []any{e.End, e.Reason}, name)
			if c.reason != "" && e.Agents[0] == "a" {
				lead := float64(c.record[0]-c.record[2]) / 2
				assert.Equal(t, []float64{lead, -lead}, e.Returns, name)
			}
		}
	}
}

func TestOnlyQuietMovesCountTowardsADraw(t *testing.T) {
	for fen, adjudicated := range map[string]int{"B:WK32:BK1": 2, "B:W32:B1": 0} {
		game := draughtsGame(t, `checkers:max_steps=6,fen="`+fen+`"`)
		cfg := league.Config{Game: game, Games: 2, Adjudication: &league.Adjudication{WinScore: 3, DrawMoves: 2}}
		assert.Equal(t, adjudicated, play(t, cfg, scorer(0), scorer(0)).Pairs[0].Adjudicated, fen)
	}
}
