package league_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/selfplay/league"
)

// nthLegal is a deterministic agent for any game.
type nthLegal int

func (n nthLegal) Act(batch []*env.Decision) error {
	for _, d := range batch {
		d.Action = d.Legal[int(n)%len(d.Legal)]
	}
	return nil
}

func checkersLeague(t *testing.T, out string, games int) league.Config {
	game, err := draughts.New("checkers")
	require.NoError(t, err)
	cfg, err := league.Defaults(game, out, nil)
	require.NoError(t, err)
	cfg.Games = games
	return cfg
}

func storedSettings(t *testing.T, dir string) string {
	text, err := os.ReadFile(filepath.Join(dir, "league.json"))
	require.NoError(t, err)
	return string(text)
}

func TestEachOpeningIsPlayedFromBothSidesAndStoredWithTheLeague(t *testing.T) {
	set := []string{"W:W21:B1", "B:W22:B2", "W:W23:B3", "B:W24:B4", "W:W25:B5"}
	orders := map[uint64][]string{}
	for seed := range uint64(2) {
		cfg := checkersLeague(t, t.TempDir(), 4)
		cfg.Openings, cfg.Opening, cfg.Seed, cfg.Record = set, 0, seed, true
		play(t, cfg, nthLegal(0), nthLegal(1))
		result := play(t, checkersLeague(t, cfg.Out, 12), nthLegal(0), nthLegal(1))
		assert.Equal(t, []int{5, 8, 2}, []int{result.Openings, result.Played, result.Pairs[0].Repeats})
		assert.Contains(t, storedSettings(t, cfg.Out), `"version": 2`)

		_, err := datasets.Verify(t.Context(), result.Dataset, func(env.Identity) (env.Game, error) { return cfg.Game, nil })
		require.NoError(t, err)
		reader, err := datasets.Open(result.Dataset)
		require.NoError(t, err)
		starts := map[string][]string{} // by the agent that moves first
		for e, err := range reader.Episodes() {
			require.NoError(t, err)
			starts[e.Agents[0]] = append(starts[e.Agents[0]], e.Start)
			round, number := strconv.Itoa(e.Index/2+1), strconv.Itoa(slices.Index(set, e.Start)+1)
			assert.Equal(t, []datasets.Tag{{Key: "Event", Value: "gry league"}, {Key: "Round", Value: round}, {Key: "Opening", Value: number}}, e.Tags)
		}
		assert.Equal(t, starts["a"], starts["b"])
		assert.ElementsMatch(t, set, starts["a"][:5])
		orders[seed] = starts["a"]

		for _, other := range [][]string{nil, slices.Concat(set[1:], set[:1])} {
			cfg.Openings = other
			_, err = league.Run(t.Context(), cfg)
			assert.ErrorContains(t, err, "set of openings")
		}
	}
	assert.NotEqual(t, orders[0], orders[1])
}

func TestAPositionThatIsOverIsNoOpening(t *testing.T) {
	cfg := checkersLeague(t, "", 2)
	cfg.Openings = []string{"W:W21:B1", "W:W:B1"}
	_, err := league.Run(t.Context(), cfg)
	assert.ErrorContains(t, err, "opening 2: the game is already over")
}

func TestDefaultOpeningsGoOnGivingFreshGames(t *testing.T) {
	const games = 6000
	whole := play(t, checkersLeague(t, "", games), nthLegal(0), nthLegal(1))
	assert.Less(t, whole.Pairs[0].Repeats, games/50)

	out := t.TempDir()
	play(t, checkersLeague(t, out, 1001), nthLegal(0), nthLegal(1))
	assert.Equal(t, whole.Pairs, play(t, checkersLeague(t, out, games), nthLegal(0), nthLegal(1)).Pairs)
	assert.Contains(t, storedSettings(t, out), `"version": 2`, "a reader of version 1 would add games of four steps")
	assert.Greater(t, whole.MaxOpening, whole.Opening)

	// A league that began with four steps keeps to them.
	fixed := checkersLeague(t, t.TempDir(), 2)
	fixed.LengthenOpening = false
	assert.Zero(t, play(t, fixed, nthLegal(0), nthLegal(1)).MaxOpening)
	assert.Contains(t, storedSettings(t, fixed.Out), `"version": 1`)
	fixed.LengthenOpening, fixed.Games = true, games
	assert.Greater(t, play(t, fixed, nthLegal(0), nthLegal(1)).Pairs[0].Repeats, games/2)
}
