package workspace

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/env/catalog"
)

// stored returns a workspace with the dataset "data": one game of Troniki over and over, as changed by vary.
func stored(t testing.TB, episodes int, vary func(i int, e *datasets.Episode)) *Workspace {
	game, err := catalog.Open("troniki")
	require.NoError(t, err)
	recorder := datasets.NewRecorder(game)
	for recorder.Reset(1); !recorder.Env().Done(); {
		d := recorder.Env().Decision()
		d.Action = d.Legal[d.Rand.IntN(len(d.Legal))]
		require.NoError(t, recorder.Step(d))
	}
	played := recorder.Episode()
	require.Less(t, len(played.Steps), 30)
	w, err := Open(t.TempDir())
	require.NoError(t, err)
	writer, err := datasets.Create(filepath.Join(w.dir, "data"), datasets.NewHeader(game, nil, 1))
	require.NoError(t, err)
	for i := range episodes {
		e := *played
		vary(i, &e)
		require.NoError(t, writer.Write(&e))
	}
	require.NoError(t, writer.Finish())
	return w
}

func TestASearchFoldsItsWordsAndKeepsNumbersWhole(t *testing.T) {
	for _, c := range []struct {
		search, text string
		found        bool
	}{
		{"lukasz ZOLC", "Żółć, Łukasz", true},
		{"Żo\u0301łć", "zolc", true},
		{"strauss soren", "Søren Strauß", true},
		{"АБАЦИЕВ", "Абациев Н.", true},
		{"nguyen 李", "李 Nguyễn", true},
		{"o’neil", "O'Neil", true},
		{"berg,van", "van den Berg", true},
		{"berg smit", "van den Berg", false},
		{"“van  den”", "Van den Berg", true},
		{`"den van"`, "van den Berg", false},
		{`"van de`, "van den Berg", true},
		{"depth=1", "alphabeta:depth=12", false},
		{"1", "12 21 1", true},
		{"2003", "2003.04.05", true},
		{`" , "" `, "anything, at all", true},
	} {
		terms, err := parseTerms(c.search)
		require.NoError(t, err)
		assert.Equal(t, c.found, terms.allIn(appendFolded(nil, c.text)), "%+v", c)
	}
}

func TestFiltersPickEpisodes(t *testing.T) {
	w := stored(t, 4, func(i int, e *datasets.Episode) {
		e.Agents = [][]string{{"Anna", "Bob"}, {"Bob", "Anna"}, {"Anna", "Cleo"}, nil}[i]
		e.Returns = [][]float64{{1, -1}, {1, -1}, {0, 0}, {0, 0}}[i]
		e.End = []datasets.End{datasets.Resigned, datasets.Recorded, datasets.Agreed, datasets.Unfinished}[i]
		e.Steps = e.Steps[:i]
		e.Tags = []datasets.Tag{{Key: "Round", Value: fmt.Sprintf("%02d", i+1)}, {Key: "Result", Value: "2-0"}, {Key: "FEN", Value: "W:W31:B9"}, {Key: "Site", Value: "Łódź"}}
	})
	for f, want := range map[Filter][]int{
		{Search: "anna"}:                       {0, 1, 2},
		{Search: "bob lodz anna"}:              {0, 1},
		{Search: "Round 2"}:                    {1},
		{Search: "31"}:                         nil,
		{Player: "anna bob"}:                   nil,
		{Player: "anna", Result: datasets.Win}: {0},
		{Player: "anna", Seat: "1"}:            {1},
		{Seat: "1", Result: datasets.Win}:      nil,
		{Result: datasets.Draw}:                {2},
		{Result: datasets.Undecided}:           {3},
		{End: "recorded"}:                      {1},
		{MinLength: 1, MaxLength: 2}:           {1, 2},
	} {
		if f.MaxLength == 0 {
			f.MaxLength = -1
		}
		l, err := w.Episodes(t.Context(), "data", Query{Filter: f, Limit: 9, Time: time.Hour})
		require.NoError(t, err)
		var got []int
		for _, row := range l.Rows {
			got = append(got, row.Episode)
		}
		assert.Equal(t, want, got, "%+v", f)
	}
	l, err := w.Episodes(t.Context(), "data", Query{Filter: Filter{Search: "lodz"}, Limit: 9, Time: time.Hour})
	require.NoError(t, err)
	assert.Equal(t, [][2]string{{"Round", "01"}, {"Site", "Łódź"}}, l.Rows[0].Tags, "a tag that was found is shown")
}

func TestQueriesWithoutTimeStillMakeUpTheWholeList(t *testing.T) {
	w := stored(t, 90, func(i int, e *datasets.Episode) { e.Agents = []string{fmt.Sprint("player ", i%3), "b"} })
	q, matches := Query{Filter: Filter{Player: "2", MaxLength: -1}}, 0
	for done := false; !done; {
		l, err := w.Episodes(t.Context(), "data", q)
		require.NoError(t, err)
		require.Equal(t, min(q.From+clockEvery, 90), l.Next)
		q.From, matches, done = l.Next, matches+l.Matches, l.Done
	}
	assert.Equal(t, []int{90, 30}, []int{q.From, matches})

	left, leave := context.WithCancel(t.Context())
	leave()
	_, err := w.Episodes(left, "data", Query{Time: time.Hour})
	assert.ErrorIs(t, err, context.Canceled)
}

// BenchmarkEpisodes lists a million short games, each with two players and three tags.
func BenchmarkEpisodes(b *testing.B) {
	const episodes = 1_000_000
	w := stored(b, episodes, func(i int, e *datasets.Episode) {
		e.Agents = []string{fmt.Sprint("Żółć, Łukasz ", i%1009), fmt.Sprint("van den Berg ", i%1013)}
		e.Tags = []datasets.Tag{{Key: "Event", Value: fmt.Sprint("Open ", i/200)}, {Key: "Date", Value: "2003.04.05"}, {Key: "Round", Value: fmt.Sprint(i % 9)}}
	})
	for _, c := range []struct {
		name string
		Query
		rows int
	}{
		{"first page", Query{}, 50},
		{"last page", Query{From: episodes - 50}, 50},
		{"rare words", Query{Filter: Filter{Search: `"lukasz 7" "berg 7"`}}, 1},
		{"rare length", Query{Filter: Filter{MinLength: 1000}}, 0},
	} {
		b.Run(c.name, func(b *testing.B) {
			c.Limit, c.Time, c.MaxLength = 50, time.Hour, -1
			for b.Loop() {
				l, err := w.Episodes(b.Context(), "data", c.Query)
				require.NoError(b, err)
				require.Len(b, l.Rows, c.rows)
			}
		})
	}
}
