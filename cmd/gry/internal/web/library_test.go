package web

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/cmd/gry/internal/workspace"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/datasets/pdn"
	"github.com/gry/gry/internal/safefile"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/selfplay/league"
)

// importTournament stores 153 games, one for each pair of 18 players, in the order of their rounds.
func importTournament(t *testing.T, out string) {
	names := []string{"Żółć, Łukasz", strings.ReplaceAll(markup, `"`, `\"`), "van den Berg, Søren"}
	for len(names) < 18 {
		names = append(names, fmt.Sprint("Player ", len(names)))
	}
	var text strings.Builder
	games := 0
	for a := len(names) - 1; a > 0; a-- {
		for b := range a {
			fmt.Fprintf(&text, "[Event \"Mistrzostwa Polski\"]\n[Date \"%s\"]\n[Round \"%d\"]\n[White \"%s\"]\n[Black \"%s\"]\n[Result \"%s\"]\n%s *\n\n",
				[]string{"2003-??-??", "2003.??.??"}[games%2], 1+games/9, names[a], names[b], []string{"2-0", "1-1", "0-2"}[games%3], []string{"1. 32-28", "1. 32-28 19-23"}[games%2])
			games++
		}
	}
	file := filepath.Join(t.TempDir(), "games.pdn")
	require.NoError(t, os.WriteFile(file, []byte(text.String()), 0o600))
	_, err := pdn.Import(t.Context(), open(t, "international"), []string{file}, out, pdn.Options{})
	require.NoError(t, err)
}

// grow returns a dataset's open writer, and a function that adds a shard of episodes.
func grow(t *testing.T, out string) (_ *datasets.Writer, add func(episodes int)) {
	sample := t.TempDir()
	record(t, sample, toy.Nim(4), markup)
	reader, err := datasets.Open(sample)
	require.NoError(t, err)
	e, err := reader.Episode(0)
	require.NoError(t, err)
	writer, err := datasets.Create(out, reader.Header())
	require.NoError(t, err)
	t.Cleanup(func() { _ = writer.Close() })
	return writer, func(episodes int) {
		for range episodes {
			require.NoError(t, writer.Write(e))
		}
		require.NoError(t, writer.Sync())
	}
}

// stopLeague leaves a recorded league of 20,000 games after its first few.
func stopLeague(t *testing.T, out string, names ...string) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	_, err := league.Run(ctx, league.Config{Game: open(t, "troniki"), Players: players(names...), Games: 20_000, Workers: 1, Record: true, Out: out, Progress: func(int, int) { stop() }})
	require.ErrorIs(t, err, context.Canceled)
}

// hold takes a folder as a running command does.
func hold(t *testing.T, dir string) (release func()) {
	folder, err := safefile.Lock(dir)
	require.NoError(t, err)
	t.Cleanup(folder.Release)
	return folder.Release
}

func (s *site) files() (all []string) {
	require.NoError(s.t, filepath.WalkDir(s.dir, func(path string, entry fs.DirEntry, err error) error {
		require.NoError(s.t, err)
		info, err := entry.Info()
		all = append(all, fmt.Sprint(path, info.ModTime()))
		return err
	}))
	return all
}

func TestADatasetsListIsPagedAndRefusesBadQueries(t *testing.T) {
	s := newSite(t)
	importTournament(t, filepath.Join(s.dir, "data"))
	l := ask[workspace.Listing](s, "/api/episodes?path=data&seat=black&result=win&from=10&skip=2&limit=1", nil)
	assert.Equal(t, []workspace.Row{{
		Episode: 17, Length: 2, Seats: []string{"Player 16", "Żółć, Łukasz"}, Colors: []string{"white", "black"},
		Results: []datasets.Result{datasets.Loss, datasets.Win}, Returns: []float64{-1, 1}, End: "recorded",
		Tags: [][2]string{{"Event", "Mistrzostwa Polski"}, {"Date", "2003.??.??"}, {"Round", "2"}},
	}}, l.Rows)
	assert.Equal(t, []any{153, 3, 18, false}, []any{*l.Episodes, l.Matches, l.Next, l.Done})
	assert.True(t, ask[workspace.Listing](s, "/api/episodes?path=data&from=999", nil).Done)
	for query, cause := range map[string]string{
		"from=-1": "the from", "skip=x": "the skip", "limit=201": "over 200", "max_length=1.5": "the max_length", "seat=2": "seat", "result=wins": "did you mean win",
		"end=resign": "resigned", "search=" + strings.Repeat("a+", 17): "at most 16 words",
	} {
		s.refuses("/api/episodes?path=data&"+query, nil, cause)
	}
	s.refuses("/api/episodes", nil, "nothing at")
	s.refuses("/api/episodes?path=.", nil, "not a dataset")
	s.refuses("/api/league?path=data", nil, `"data is not a league`)
	s.refuses("/run?path=data", nil, `"data is not a training run`)
}

func TestAnImportIsListedUnderItsPreset(t *testing.T) {
	s := newSite(t)
	s.write("game.pdn", "1. 11-15 *")
	_, err := pdn.Import(t.Context(), open(t, "checkers"), []string{filepath.Join(s.dir, "game.pdn")}, filepath.Join(s.dir, "data"), pdn.Options{})
	require.NoError(t, err)
	listed := ask[contentsView](s, "/api/shelf", nil).Datasets[0]
	assert.NotContains(t, listed.Game, "checkers")
	assert.Equal(t, []string{"checkers", "checkers"}, []string{listed.Preset, ask[workspace.Listing](s, "/api/episodes?path=data", nil).Preset})
}

func TestTheLibraryTellsWhatIsLiveAndWritesNothing(t *testing.T) {
	s := newSite(t)
	run, cup := filepath.Join(s.dir, "run"), filepath.Join(s.dir, "cup")
	learn(t, run, open(t, "troniki"), 64)
	stopLeague(t, cup, "a", "b")
	holdLeague(t, filepath.Join(s.dir, "done"), "a", "b")
	s.write("run/.gry.lock", "") // as kill -9 leaves it
	before := s.files()
	shelf := ask[contentsView](s, "/api/shelf", nil)
	for _, route := range []string{"/api/episodes?path=cup/games&search=a", "/api/league?path=cup", "/api/run?path=run", "/run?path=run"} {
		status, text := s.call(route, nil)
		assert.Equal(t, http.StatusOK, status, text)
	}
	assert.Equal(t, before, s.files())
	assert.Equal(t, []string{"cup", "done"}, shelf.Leagues)
	stopped := shelf.LeagueDetails[0]
	assert.Equal(t, []any{"stopped", "troniki", []string{"a", "b"}, 20_000, "cup/games"}, []any{stopped.State, stopped.Game, stopped.Agents, stopped.Games + stopped.MissingGames, stopped.Dataset})
	assert.Equal(t, []any{"finished", "", false}, []any{shelf.LeagueDetails[1].State, shelf.LeagueDetails[1].Dataset, shelf.Runs[0].Live})

	hold(t, run)
	hold(t, cup)
	shelf = ask[contentsView](s, "/api/shelf", nil)
	assert.Equal(t, []any{"playing", true}, []any{shelf.LeagueDetails[0].State, shelf.Runs[0].Live})
}

func TestAMissingOrDamagedReportIsRefused(t *testing.T) {
	s := newSite(t)
	learn(t, filepath.Join(s.dir, "run"), open(t, "troniki"), 64)
	report, outside := filepath.Join(s.dir, "run", "report.html"), filepath.Join(t.TempDir(), "report.html")
	require.NoError(t, os.Rename(report, outside))
	s.refuses("/run?path=run", nil, `{"error":"the run run has no report`)
	require.NoError(t, os.Symlink(outside, report))
	s.refuses("/run?path=run", nil, "has no report")
	require.NoError(t, os.Remove(report))
	s.write("run/report.html", "<html>")
	s.refuses("/run?path=run", nil, "run/report.html is damaged")
	require.NoError(t, os.Truncate(report, 33<<20))
	s.refuses("/run?path=run", nil, "over 32 MiB")
}
