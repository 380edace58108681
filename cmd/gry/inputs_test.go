package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/datasets"
)

const inputs = "testdata/inputs/"

func episodesIn(t *testing.T, dir string) (episodes []*datasets.Episode) {
	reader, err := datasets.Open(dir)
	require.NoError(t, err)
	for e, err := range reader.Episodes() {
		require.NoError(t, err)
		episodes = append(episodes, e.Clone())
	}
	return episodes
}

func TestAwkwardGameFilesGiveTheirRightResults(t *testing.T) {
	for _, c := range []struct {
		file, game, says string // says is a pattern for standard error
		steps            int    // 0 if the game is skipped
		agents           string
		firstReturn      float64
	}{
		{"other_variant", "international", `GameType "98" is antidraughts`, 0, "", 0},
		{"result_against_board", "checkers", "contradicts the finished board.*1-0 as White's win.*checkers:first=white", 1, "Anna,Bart", -1},
		{"result_against_board", "checkers --first-score white", "^$", 1, "Anna,Bart", 1},
		{"draw_with_advantage", "international", "^$", 4, "Anna,Bart", 0},
		{"repeated_tag", "checkers", "Event tag is repeated", 2, "Anna,Bart", 1},
		{"names_cp1250", "international", "windows-1252 is assumed.*--encoding", 2, "£ucja ¯ó³w,Jiøí Kùò", 1},
		{"names_cp1250", "international --encoding windows-1250", "^$", 2, "Łucja Żółw,Jiří Kůň", 1},
		{"hop_by_hop", "checkers", "^$", 2, "", 1},
		{"checkers_from_white", "checkers", "would replay as checkers:first=white\n", 0, "", 0},
		{"checkers_from_white", "checkers:first=white", "^$", 4, "anna,bart", -1},
		{"p1_p2", "international", "^$", 2, "anna,bart", -1},
		{"russian_short", "russian", "^$", 5, "", 0},
		{"glued_remark", "checkers", `read as "5-9" and a remark`, 3, "", -1},
		{"fen_doubled_turn", "international", "^$", 1, "", 0},
	} {
		t.Run(c.file, func(t *testing.T) {
			out := t.TempDir()
			_, stderr, status := gry(t, append(strings.Fields("import "+c.game), inputs+c.file+".pdn", "--out", out)...)
			assert.Regexp(t, c.says, stderr)
			if c.steps == 0 {
				assert.Equal(t, exitBadInput, status)
				return
			}
			episodes := episodesIn(t, out)
			require.Len(t, episodes, 1)
			e := episodes[0]
			assert.Equal(t, []any{c.steps, c.agents, c.firstReturn}, []any{len(e.Steps), strings.Join(e.Agents, ","), e.Returns[0]})
			switch c.file {
			case "fen_doubled_turn":
				assert.Equal(t, "B:W33,38:B7,12", e.Start)
			case "russian_short":
				succeed(t, "export --format pdn", out, "--out", filepath.Join(out, "long.pdn"))
				long, err := os.ReadFile(filepath.Join(out, "long.pdn"))
				require.NoError(t, err)
				assert.Contains(t, string(long), "1. g3-h4 f6-e5 2. c3-d4 e5:c3 3. b2:d4 *")
			}
		})
	}
}

func TestEachPositionOfAPDNFileIsPlayedFromBothSides(t *testing.T) {
	league := succeed(t, "league checkers --agent random --agent scripted --games 4 --record --openings "+inputs+"openings.pdn --out", t.TempDir())
	seatings := map[string]bool{}
	for _, e := range episodesIn(t, league["dataset"].(string)) {
		seatings[e.Start+" "+e.Agents[0]] = true
	}
	const white = "W:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,"
	assert.Equal(t, map[string]bool{
		white + "10,11,12,13 random": true, white + "10,11,12,13 scripted": true,
		white + "9,10,12,15 random": true, white + "9,10,12,15 scripted": true,
	}, seatings)
}

func TestANoBreakSpaceInAConfigIsNamed(t *testing.T) {
	_, stderr, status := gry(t, "train", "checkers", "--config", inputs+"nbsp.toml", "--out", t.TempDir())
	assert.Equal(t, exitBadInput, status)
	assert.Contains(t, stderr, "line 1: the character '\\u00a0' (U+00A0, a no-break space)")
}

func TestNamesCannotSteerTheTerminal(t *testing.T) {
	t.Chdir(t.TempDir())
	const controls = "\u202e\u202a\u2066\u2069\u200f\u061c\u2028\u0085\u009b\x1b\x7f\u200b\U000e0041"
	name := "a" + controls + "\u200cż"
	require.NoError(t, os.WriteFile("a\u202e.pdn", []byte("[White \""+name+"\"][White \"b"+controls+"\"]\n1. 11-15 *\n1. 3"+controls+" *"), 0o666))
	var stdout, stderr string
	for _, line := range []string{"import checkers a\u202e.pdn --out d\u202e", "info d\u202e", "info e\u202e/", "info d\u202e --json"} {
		stdout, stderr, _ = gry(t, strings.Fields(line)...)
		assert.False(t, strings.ContainsAny(stdout+stderr, controls), "%q", stdout+stderr)
		assert.Contains(t, stdout+stderr, `\u202e`)
	}
	var info struct{ Agents []string }
	require.NoError(t, json.Unmarshal([]byte(stdout), &info))
	assert.Contains(t, info.Agents, name)
	assert.Equal(t, "ż\u200c👍", plain("ż\u200c👍"))
}

func TestAKilledImportRunsAgain(t *testing.T) {
	const games = 40_000
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("a.pdn", []byte(strings.Repeat("1. 11-15 24-20 2. 8-11 28-24 *\n", games)), 0o666))
	p := startGry(t, "import checkers a.pdn --out data")
	require.Eventually(t, func() bool {
		_, err := os.Stat("data/dataset.json")
		return err == nil
	}, patience, time.Millisecond)
	p.kill()
	if reader, err := datasets.Open("data"); err == nil && !reader.Summary().Unfinished {
		t.Skip("the import ended before the kill")
	}
	assert.EqualValues(t, games, succeed(t, "import checkers a.pdn --out data")["episodes"])
	assert.EqualValues(t, games, succeed(t, "info data")["episodes"])
}
