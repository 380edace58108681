package subset_test

import (
	"math"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/datasets/subset"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
)

var header = datasets.Header{Game: env.Identity{Name: "duel", Version: 1}, Players: 2, Actions: 4096}

// store makes a shard of every quarter. As in an import, the games share one
// seed and only they name the players. Ann, who changes seats, wins every third.
func store(t *testing.T, h datasets.Header, count int) string {
	dir := t.TempDir()
	w, err := datasets.Create(dir, h)
	require.NoError(t, err)
	for i := range count {
		e := &datasets.Episode{
			Agents: []string{"Bob", "Bob"}, Returns: []float64{0, 0}, End: datasets.Recorded, FinalObservations: make([][]byte, 2),
			Steps: []datasets.Step{{Legal: []env.Action{int32(i)}, Action: int32(i), Rewards: []float64{0, 0}}},
		}
		e.Agents[i%2], e.Returns[i%2] = "Ann", float64(1-i%3)
		e.Returns[1-i%2] = -e.Returns[i%2]
		require.NoError(t, w.Write(e))
		if (i+1)%(count/4) == 0 {
			require.NoError(t, w.Sync())
		}
	}
	require.NoError(t, w.Finish())
	return dir
}

// seats returns 10 times the number, plus the seat, of all that passes.
func seats(t *testing.T, cfg subset.Config) (passed []int) {
	s, err := subset.Open(t.Context(), cfg)
	require.NoError(t, err)
	for pick, err := range s.Picks(t.Context()) {
		require.NoError(t, err)
		for seat := range pick.Returns {
			if pick.Passed(seat) {
				passed = append(passed, 10*pick.Number+seat)
			}
		}
	}
	return passed
}

func TestFiltersMeetInOneSeat(t *testing.T) {
	dirs, ann, win := []string{store(t, header, 4), store(t, header, 4)}, []string{"Ann"}, []datasets.Result{datasets.Win}
	for _, c := range []struct {
		filter subset.Filter
		want   []int
	}{
		{subset.Filter{Agents: ann}, []int{0, 11, 20, 31, 40, 51, 60, 71}},
		{subset.Filter{Results: win}, []int{0, 21, 31, 40, 61, 71}},
		{subset.Filter{Agents: ann, Results: win}, []int{0, 31, 40, 71}},
		{subset.Filter{Agents: ann, Results: win, Seats: []int{1}}, []int{31, 71}},
		{subset.Filter{Agents: ann, Results: []datasets.Result{datasets.Draw, datasets.Loss}}, []int{11, 20, 51, 60}},
	} {
		assert.Equal(t, c.want, seats(t, subset.Config{Dirs: dirs, Filter: c.filter}))
	}
}

func TestTheSplitFollowsTheSeedAndTheEpisodeAlone(t *testing.T) {
	short, long := store(t, header, 1000), store(t, header, 2000)
	side := func(dir string, seed uint64, split subset.Split) []int {
		return seats(t, subset.Config{Dirs: []string{dir}, Filter: subset.Filter{Seats: []int{0}, TestFraction: 0.2, Seed: seed, Split: split}})
	}
	test := side(short, 1, subset.Test)
	assert.InDelta(t, 200, len(test), 40)
	assert.Equal(t, test, side(long, 1, subset.Test)[:len(test)])
	assert.NotEqual(t, test, side(short, 2, subset.Test))
	all := seats(t, subset.Config{Dirs: []string{short}, Filter: subset.Filter{Seats: []int{0}}})
	assert.ElementsMatch(t, all, append(side(short, 1, subset.Train), test...))
}

func TestOnlyWholeIntactShardsAreSalvaged(t *testing.T) {
	cfg := subset.Config{Dirs: []string{store(t, header, 8)}, Filter: subset.Filter{Seats: []int{0}}}
	path := func(name string) string { return filepath.Join(cfg.Dirs[0], name) }
	info, err := os.Stat(path("shard-000001.gry"))
	require.NoError(t, err)
	require.NoError(t, os.Truncate(path("shard-000001.gry"), info.Size()-1)) // its block still reads
	require.NoError(t, os.Remove(path("shard-000002.gry")))
	_, err = subset.Open(t.Context(), cfg)
	require.ErrorIs(t, err, subset.ErrDamaged)
	assert.Regexp(t, `(?s)shard-000001.gry is damaged.*shard-000002.gry is missing`, err.Error())

	cfg.SkipDamaged = true
	assert.Equal(t, []int{0, 10, 60, 70}, seats(t, cfg))
	require.NoError(t, os.WriteFile(path("dataset.json"), []byte("{"), 0o666))
	assert.Equal(t, []int{0, 10, 60, 70}, seats(t, cfg))
	s, err := subset.Open(t.Context(), cfg)
	require.NoError(t, err)
	assert.Len(t, s.Sources[0].Damage, 3)
	assert.Equal(t, 4, s.Sources[0].Summary.Episodes)
}

func TestTheListOfAgentsIsBoundedButTheFilterIsNot(t *testing.T) {
	crowd := t.TempDir()
	w, err := datasets.Create(crowd, header)
	require.NoError(t, err)
	for i := range 60 {
		require.NoError(t, w.Write(&datasets.Episode{
			Agents: []string{"", strconv.Itoa(i)}, Returns: []float64{0, 0}, End: datasets.Recorded, FinalObservations: make([][]byte, 2),
		}))
	}
	require.NoError(t, w.Finish())
	s, err := subset.Open(t.Context(), subset.Config{Dirs: []string{store(t, header, 4), crowd}, Filter: subset.Filter{Agents: []string{"59"}}})
	require.NoError(t, err)
	assert.Equal(t, []string{"Ann", "Bob"}, s.Sources[0].Agents)
	assert.Len(t, s.Sources[1].Agents, 50)
	assert.Equal(t, []bool{false, true}, []bool{s.Sources[0].MoreAgents, s.Sources[1].MoreAgents})
}

func TestRefusals(t *testing.T) {
	other, newer := header, header
	other.Game.Name, newer.Game.Version = "chase", 2
	dir := store(t, header, 4)
	filtered := func(f subset.Filter) subset.Config { return subset.Config{Dirs: []string{dir}, Filter: f} }
	for want, cfg := range map[string]subset.Config{
		"no dataset":              {},
		"given twice":             {Dirs: []string{dir, dir + "/."}},
		"and with its folder":     {Dirs: []string{filepath.Join(dir, "shard-000001.gry"), dir}},
		"are duel and chase":      {Dirs: []string{dir, store(t, other, 4)}},
		"versions 1 and 2":        {Dirs: []string{dir, store(t, newer, 4)}},
		"did you mean Ann":        filtered(subset.Filter{Agents: []string{"Bob", "Anne"}}),
		"seats 0 to 1, not 2":     filtered(subset.Filter{Seats: []int{2}}),
		"did you mean win":        filtered(subset.Filter{Results: []datasets.Result{"won"}}),
		"below 1, not 1":          filtered(subset.Filter{TestFraction: 1}),
		"below 1, not NaN":        filtered(subset.Filter{TestFraction: math.NaN()}),
		"without a test fraction": filtered(subset.Filter{Split: subset.Test}),
		"unknown split":           filtered(subset.Filter{Split: "dev", TestFraction: 0.5}),
	} {
		_, err := subset.Open(t.Context(), cfg)
		require.ErrorContains(t, err, want)
		assert.True(t, input.Caused(err))
	}
}
