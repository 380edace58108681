package pdn

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/datasets/pdn/internal/syntax"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/internal/input"
)

func open(t testing.TB, name string) env.Game {
	game, err := catalog.Open(name)
	require.NoError(t, err)
	return game
}

func save(t testing.TB, text string) string {
	path := filepath.Join(t.TempDir(), "games.pdn")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

// verified returns the episodes of a dataset that passes Verify.
func verified(t *testing.T, dir string) (episodes []*datasets.Episode) {
	_, err := datasets.Verify(t.Context(), dir, catalog.Rebuild)
	require.NoError(t, err)
	reader, err := datasets.Open(dir)
	require.NoError(t, err)
	for e, err := range reader.Episodes() {
		require.NoError(t, err)
		episodes = append(episodes, e.Clone())
	}
	return episodes
}

type imported struct {
	Report
	dir      string
	episodes []*datasets.Episode
	warnings string
}

func load(t *testing.T, game, text string) imported {
	t.Helper()
	got := imported{dir: filepath.Join(t.TempDir(), "data")}
	var err error
	got.Report, err = Import(t.Context(), open(t, game), []string{save(t, text)}, got.dir,
		Options{Warn: func(line string) { got.warnings += line + "\n" }})
	require.NoError(t, err, "%.500s", text)
	got.episodes = verified(t, got.dir)
	return got
}

func refused(t *testing.T, game, text, cause string) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "data")
	_, err := Import(t.Context(), open(t, game), []string{save(t, text)}, dir, Options{})
	require.ErrorContains(t, err, cause)
	assert.True(t, input.Caused(err))
	assert.NoDirExists(t, dir)
}

func TestRealFilesImportWithTheGamesTheirIndexCounts(t *testing.T) {
	const folder = "../../../shared/reference/pdn"
	index, err := os.ReadFile(filepath.Join(folder, "index.tsv"))
	if err != nil {
		t.Skip("the real files are absent")
	}
	for _, row := range strings.Split(strings.TrimSpace(string(index)), "\n")[1:] {
		fields := strings.Split(row, "\t")
		t.Run(fields[0], func(t *testing.T) {
			text, err := os.ReadFile(filepath.Join(folder, fields[0]))
			require.NoError(t, err)
			got := load(t, fields[1], string(text))
			assert.Equal(t, fields[2], strconv.Itoa(len(got.episodes)+got.Skipped))
			if strings.HasPrefix(fields[0], "Campionato") {
				// One game ends on a short capture with two legal paths, which take different men.
				require.Len(t, got.Skips, 1)
				assert.Equal(t, 46, got.Skips[0].Game)
				assert.Contains(t, got.Skips[0].Reason, "ambiguous")
			} else {
				assert.Empty(t, got.Skips)
			}
			first := export(t, got.dir)
			assert.Equal(t, first, export(t, load(t, fields[1], first).dir))
		})
	}
}

func TestEverySpellingOfAGameReadsAlike(t *testing.T) {
	const tags = "[White \"A\"]\n[Black \"B\"]\n"
	const moves = "1. 32-28 19-23 2. 28x19 14x23 3. 37-32 10-14 4. 41-37 5-10 "
	want := load(t, "international", tags+moves+"2-0").episodes[0]
	require.Len(t, want.Steps, 8)
	require.Equal(t, []float64{1, -1}, want.Returns)
	replaced := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(tags + moves + "2-0\n") }
	for name, text := range map[string]string{
		"CR":           replaced("\n", "\r"),
		"BOM, Ctrl-Z":  "\ufeff" + replaced("\n", "\r\n") + "\x1a",
		"title":        "Club games 2003-2004\n\n" + replaced(),
		"comments":     replaced("2. ", "{a {b} (c [%clk 1:00]} 2. ", "3. ", "\n% 1-0\n3. ", "4. ", "{ { } 4. "),
		"variations":   replaced("2. ", "(1... 18-23 (17-21 {)}) 1-0) $14 2. "),
		"marks":        replaced("19-23", "19-23!?", "x19", "x19*", "x23", "x23(?) +-"),
		"numbers":      replaced("1. ", "01.", "19-23", "1... 19-23", "2. ", "2) ", "3. ", "3 ", "4. ", "4 .\n", "5-10", "4. … 05-10"),
		"spaces":       replaced("32-28", "32 - 28", "28x19", "28:19", "5-10", "5–\n10", "14x23", "14 × 23", "37-32", "3732"),
		"placeholders": replaced("2-0", "5. - - 6. ... 1-0"),
		"padded tags":  replaced(`[White "A"]`, `[ white   " A " ]`, `"B"]`+"\n", `"B"]`),
		"loose tags":   replaced(`"A"]`, `"A"`, `"B"`, "B"),
		"Italian tags": "[Bianco \"A\"][Nero \"B\"][Risultato \"1-0\"]" + moves,
		"ten points":   tags + "[Result \"10-0\"]" + moves + "10-0",
		"start FEN":    tags + "[FEN \"W:W31-50:B1-20.\"]" + moves + "1:0",
	} {
		t.Run(name, func(t *testing.T) {
			got := load(t, "international", text+"\n"+text)
			require.Len(t, got.episodes, 2, got.warnings)
			for _, e := range got.episodes {
				e.Tags, e.Index = want.Tags, 0
				assert.Equal(t, want, e)
			}
		})
	}
}

func TestResultsNameTheStartingSideFirst(t *testing.T) {
	for _, c := range []struct {
		game, text string
		end        datasets.End
		returns    []float64
	}{
		{"checkers", "1. 11-15 1-0", datasets.Recorded, []float64{1, -1}},
		{"checkers", `[FEN "W:W21:B1"] 1-0`, datasets.Recorded, []float64{-1, 1}},
		{"checkers", `[FEN "W:W22:B18"] 1. 22x15 0-1`, datasets.Terminated, []float64{1, -1}},
		{"checkers", `[FEN "W:W22:B18"] 1. 22x15 1-0`, datasets.Recorded, []float64{-1, 1}},
		{"international", `[FEN "B:W31:B1"] 1. - 1-7 2-0`, datasets.Recorded, []float64{-1, 1}},
		{"international", "1. 32-28 1-1", datasets.Recorded, []float64{0, 0}},
		{"international", "1. 32-28 ½-½", datasets.Recorded, []float64{0, 0}},
		{"international", "1. 32-28 0-0", datasets.Recorded, []float64{-1, -1}},
		{"international", `[Result "1+ - 1-"] 1. 32-28 1+ - 1-`, datasets.Recorded, []float64{0, 0}},
		{"international", "1. 32-28 *", datasets.Unfinished, []float64{0, 0}},
		{"international", "1. 32-28", datasets.Unfinished, []float64{0, 0}},
	} {
		e := load(t, c.game, c.text).episodes[0]
		assert.Equal(t, c.end, e.End, c.text)
		assert.Equal(t, c.returns, e.Returns, c.text)
	}
	assert.Equal(t, []string{"B", "A"}, load(t, "checkers", `[White "A"][Black "B"]`).episodes[0].Agents)
}

func TestGamesWithoutMovesOrTagsStayApart(t *testing.T) {
	for _, text := range []string{
		"[Event \"a\"]\n[White \"x\"]\n[Event \"b\"]\n[White \"y\"]\n",
		"[White \"x\"]\n\n[Event \"b\"]\n[White \"y\"]\n1. 32-28",
		"1. 32-28 1-1 1. 33-28 1-1",
		"1. 32-28 19-23 2. 28x19\n1. 33-28",
	} {
		assert.Len(t, load(t, "international", text).episodes, 2, text)
	}
}

func TestEncodingsAreDetected(t *testing.T) {
	const russian = "[White \"Петров\"]\n[Black \"Ли\"]\n1. с3-d4 f6-е5 2. d4хf6 *\n"
	const western = "[White \"Müller\"]\n[Black \"Noé\"]\n1. c3-d4 f6-e5 2. d4xf6 *\n"
	var joined string
	var names [][]string
	for _, c := range []struct {
		encoding encoding.Encoding
		text     string
	}{
		{charmap.Windows1251, russian}, {charmap.CodePage866, russian}, {charmap.ISO8859_1, western}, {unicode.UTF8, russian},
		{unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), russian}, {unicode.UTF16(unicode.BigEndian, unicode.UseBOM), western},
		{unicode.UTF8BOM, western},
	} {
		text, err := c.encoding.NewEncoder().String(c.text)
		require.NoError(t, err)
		quoted := strings.Split(c.text, `"`)
		joined, names = joined+text, append(names, []string{quoted[1], quoted[3]})
		e := load(t, "russian", text).episodes[0]
		assert.Equal(t, names[len(names)-1], e.Agents)
		assert.Len(t, e.Steps, 3)
	}
	got := load(t, "russian", joined)
	require.Len(t, got.episodes, len(names), got.warnings)
	for i, e := range got.episodes {
		assert.Equal(t, names[i], e.Agents)
	}

	dir := t.TempDir()
	_, err := Import(t.Context(), open(t, "warcaby"), []string{save(t, "[Black \"Micha\xb3\"]")}, dir, Options{Encoding: "CP1250"})
	require.NoError(t, err)
	assert.Equal(t, "Michał", verified(t, dir)[0].Agents[0])
}

func TestABadGameIsSkippedAlone(t *testing.T) {
	const good = "[Event \"good\"]\n1. 32-28 *\n"
	for body, reason := range map[string]string{
		"1. 32-23 *": "illegal",
		`[FEN "W:WK47:B14,19,29,31,42"] 1. 47x36`: "ambiguous",
		"1. 32-28 19-2B":                          "not a move",
		"1. 32 28":                                "not a move",
		"1. - - 2. 32-28":                         "left out",
		"1. 32-28 { lost":                         "never closed",
		"1. 32-28 ( 1. 33-28":                     "never closed",
		`1. 32-28 /FEN "W:W31:B1"/`:               "middle of the game",
		`[FEN "W:W99:B1"]`:                        "off the board",
		strings.Repeat("(", 1e5):                  "limit of 100",
		strings.Repeat("{", 1e5):                  "limit of 100",
		strings.Repeat("1", 1e5):                  "limit of 1024",
		strings.Repeat("1x", 1e5):                 "limit of 1024",
		"{" + strings.Repeat("a", 2e6) + "}":      "limit of 1048576",
		`[A "` + strings.Repeat("a", 1e5) + "\n*": "limit of 65536",
		strings.Repeat(`[A "a"]`, 2000) + "*":     "limit of 1000 tags",
		strings.Repeat("1-7 ", 100_001):           "limit of 100000 moves",
	} {
		got := load(t, "international", good+"[Event \"bad\"]\n"+body+"\n"+good)
		assert.Len(t, got.episodes, 2, reason)
		require.Len(t, got.Skips, 1, reason)
		assert.Equal(t, 2, got.Skips[0].Game)
		assert.Contains(t, got.Skips[0].Reason, reason)
	}
}

func TestLaterMovesDisambiguateAShortCapture(t *testing.T) {
	got := load(t, "international", `[FEN "W:WK47:B14,19,29,31,42"] 1. 47x36 14-20 *`)
	assert.Contains(t, got.warnings, "47x38x24x13x36")
	refused(t, "international", `[FEN "W:WK47:B1,14,19,29,31,42"] 1. 47x36 1-7 *`, "ambiguous")
}

func TestASkipNamesThePresetsThatFit(t *testing.T) {
	got := load(t, "checkers", "1. 11-15 *\n"+strings.Repeat("1. 34-30 *\n", 150))
	assert.Equal(t, 150, got.Skipped)
	assert.Len(t, got.Skips, listedSkips)
	assert.Equal(t, []string{"international"}, got.Skips[0].ReplaysAs)
	assert.Contains(t, got.warnings, `game 151, line 151, move "34-30"`)
}

func TestNoDrawRuleOrStepLimitCutsAGameShort(t *testing.T) {
	game := `[FEN "W:WK32:BK1"]` + strings.Repeat(" 32-28 1-5 28-32 5-1", 600)
	for _, tag := range []string{"", `[GryGame "checkers"]`} {
		assert.Equal(t, 2400, load(t, "checkers:max_steps=5", tag+game).Steps)
	}
}

func TestAFailedImportLeavesNothing(t *testing.T) {
	refused(t, "checkers", "Dear all,\nno games today.", "no PDN game")
	refused(t, "checkers", "1. 34-30", "would replay as international")
	refused(t, "warcaby:rules=random", "1. b6-a5", "carries no rules")

	good, dir := save(t, "1. 11-15"), filepath.Join(t.TempDir(), "data")
	for _, bad := range []string{good + ".missing", t.TempDir()} {
		_, err := Import(t.Context(), open(t, "checkers"), []string{good, bad}, dir, Options{})
		assert.True(t, input.Caused(err))
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Import(ctx, open(t, "checkers"), []string{good}, dir, Options{})
	assert.ErrorIs(t, err, context.Canceled)
	assert.NoDirExists(t, dir)
}

func FuzzReplay(f *testing.F) {
	f.Add("[White \"A\\\"\"]\n[Result \"4-6\"]\n1. 32-28! {a {b}} (1. 33-28) 19 - 23 $1 2. 28x19 4-6\n")
	f.Add("\xff\xfe1\x00.\x00 \x00\xef\xbb\xbf/FEN \"W:WK47:B14,19,29,31,42\"/ 47x36 {[%huff 3]} - \xf13:d4 1/2-1/2")
	f.Add("[GryGame \"x\"][GryPartial \"32-28\"][FEN \"W:WK47:B14,19,29,31,42\"] 47x36 14-20 0-0")
	f.Add("[Event \"a\"][P1 \"b\"]\n\n[Event \"c\"][GameType \"23,W,8,8,N1,0\"][Variant \"Pool\"][FEN \"?:W28:B23,13\"] 1. 28x19 19x8Won. 2. de 1.01-0.99")
	f.Add("1. de5 f:d 2. word 3. b4c; 4. 31-27 1+ - 1-")
	f.Add("[Event \"a\"] de [b] fe 2.d : f6,ab4+- 3.c3:e5:gX [ 4. a3-b4 x 1-0")
	rules, err := openRules("international", nil)
	require.NoError(f, err)
	r, cache := newReplayer(rules), newRuleCache(rules.Game)
	f.Fuzz(func(t *testing.T, text string) {
		parser := syntax.NewParser(strings.NewReader(text), importer{}.encoding)
		for games := 0; ; games++ {
			g := parser.Next()
			if g == nil {
				return
			}
			require.Less(t, games, len(text))
			_, _ = cache.declarations(g)
			if r.replay(t.Context(), g) == nil {
				encoder, err := datasets.NewEncoder(datasets.NewHeader(r.rules.Game, nil, 0))
				require.NoError(t, err)
				require.NoError(t, encoder.AddRecorded(r.recorder, func(e *datasets.Episode) { r.describe(e, g, white) }))
				require.GreaterOrEqual(t, r.recorder.Env().Steps(), len(g.Moves))
			}
		}
	})
}
