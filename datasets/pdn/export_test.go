package pdn

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/datasets/subset"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
)

var awkwardNames = []string{`O"Neil \n [x] {y} "] \`, " two\nlines\r\t\ufeffŻółć\xff "}

// record stores random games, after edit has seen each.
func record(t *testing.T, name string, episodes int, edit func(*datasets.Episode)) string {
	game, dir := open(t, name), t.TempDir()
	writer, err := datasets.Create(dir, datasets.NewHeader(game, nil, 0))
	require.NoError(t, err)
	recorder, random := datasets.NewRecorder(game), rand.New(rand.NewPCG(1, 2))
	for n := range episodes {
		recorder.Reset(env.EpisodeSeed(7, n))
		for d := recorder.Env().Decision(); d != nil; d = recorder.Env().Decision() {
			d.Action = d.Legal[random.IntN(len(d.Legal))]
			require.NoError(t, recorder.Step(d))
		}
		e := recorder.Episode()
		e.Agents = awkwardNames
		if edit != nil {
			edit(e)
		}
		require.NoError(t, writer.Write(e))
	}
	require.NoError(t, writer.Finish())
	return dir
}

func whole(t *testing.T, dir string) *subset.Subset {
	games, err := subset.Open(t.Context(), subset.Config{Dirs: []string{dir}})
	require.NoError(t, err)
	return games
}

func export(t *testing.T, dir string) string {
	out := filepath.Join(t.TempDir(), "games.pdn")
	_, err := Export(t.Context(), whole(t, dir), out)
	require.NoError(t, err)
	text, err := os.ReadFile(out)
	require.NoError(t, err)
	return string(text)
}

func roundTrip(t *testing.T, name, importAs string, episodes int, edit func(*datasets.Episode)) string {
	dir := record(t, name, episodes, edit)
	text := export(t, dir)
	got := load(t, importAs, text)
	require.Empty(t, got.warnings, name)
	require.Equal(t, open(t, name).Spec().Name, got.Game)
	for i, want := range verified(t, dir) {
		e := got.episodes[i]
		e.Tags = want.Tags
		if e.Rules == "" {
			e.Seed = want.Seed
		}
		require.Equal(t, want, e, name)
	}
	require.Equal(t, text, export(t, got.dir), name)
	return text
}

func TestPresetsRoundTripUnderTheirGameType(t *testing.T) {
	types := map[string]string{
		"international": "20", "checkers": "21", "italian": "22", "pool": "23", "spanish": "24", "russian": "25",
		"brazilian": "26", "canadian": "27", "czech": "29", "turkish": "30", "thai": "31", "warcaby": "29,B,8,8,A3,0",
	}
	for _, preset := range draughts.Family().Presets {
		text := roundTrip(t, preset.Name, preset.Name, 10, nil)
		assert.Contains(t, text, `[GameType "`+types[preset.Name]+`"]`)
		assert.NotContains(t, text, "[FEN")
	}
}

func TestHouseRulesRoundTrip(t *testing.T) {
	for name, mark := range map[string]string{
		"warcaby:capture=huff,huff=opponent-choice":   "{[%huff ",
		"warcaby:continue=may,max_steps=21":           "[GryPartial ",
		"checkers:fen=B:WK22,30:B1,K3":                "\n1... ",
		"checkers:fen=W:WK22,30:B1,K3":                "\n1. ",
		"international:fen=B:WK22,30:B1,K3":           "\n1... ",
		"russian:size=12,lines=straight,max_steps=99": ",12,12,A0,0",
		"international:first=black":                   "20,B,10,10,N1,0",
		"thai:rules=random,max_steps=150":             "[GrySeed ",
		"warcaby:rules=random,max_steps=150":          "[GryRules ",
	} {
		assert.Contains(t, roundTrip(t, name, name, 60, nil), mark)
		roundTrip(t, name, "warcaby", 3, nil)
	}
}

func TestRandomRuleSetsRoundTrip(t *testing.T) {
	for _, board := range []string{"", ",size=10", ",lines=both"} {
		lottery := env.New(open(t, "warcaby:rules=random"+board))
		for seed := range uint64(12) {
			lottery.Reset(seed)
			name := lottery.State().(env.Varier).Variant() + ",max_steps=120"
			roundTrip(t, name, name, 2, nil)
		}
	}
}

func TestDeclaredEndsAndOddTagsRoundTrip(t *testing.T) {
	text := roundTrip(t, "international:max_steps=4", "international", 1, func(e *datasets.Episode) {
		e.End, e.Reason, e.Returns = datasets.Resigned, "had to \"go\"", []float64{-1, 1}
		e.Tags = []datasets.Tag{{Key: "event", Value: "Cup"}, {Key: "a b]", Value: "c"}, {Key: "note", Value: ""}}
	})
	for _, line := range []string{`[Event "Cup"]`, `[Result "0-2"]`, `[GryTag "a b]=c"]`, `[Note ""]`} {
		assert.Contains(t, text, line+"\n")
	}
}

func TestCarriedRulesAreNeverMisread(t *testing.T) {
	house := export(t, record(t, "warcaby:capture=optional,max_steps=2", 1, nil))
	refused(t, "czech", house, "carries the rules warcaby:capture=optional")
	refused(t, "warcaby:king=short", house, "carries the rules")
	refused(t, "warcaby", `[GryGame "warcaby:rules=random"][GrySeed "1"][GryRules "czech"]`, "do not draw")

	plain := export(t, record(t, "checkers", 1, nil))
	mixed := load(t, "warcaby", house+plain+"1. b6-a5 *")
	assert.Equal(t, 1, mixed.Episodes)
	assert.Equal(t, 2, strings.Count(mixed.warnings, "import it apart"))
	assert.Equal(t, 2, load(t, "checkers", plain+"1. 11-15 *").Episodes)
	assert.Contains(t, load(t, "czech", `[GameType "25"] 1. c3-d4`).warnings, "GameType says russian")
}

func TestExportRefusals(t *testing.T) {
	out := save(t, "mine")
	_, err := Export(t.Context(), whole(t, record(t, "checkers", 1, nil)), out)
	assert.ErrorContains(t, err, "already in use")

	header, dir := datasets.NewHeader(open(t, "checkers"), nil, 0), t.TempDir()
	header.Game.Name = "chess"
	writer, err := datasets.Create(dir, header)
	require.NoError(t, err)
	require.NoError(t, writer.Finish())
	_, err = Export(t.Context(), whole(t, dir), out+"2")
	assert.ErrorContains(t, err, "only draughts")
	assert.NoFileExists(t, out+"2")
}
