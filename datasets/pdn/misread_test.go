package pdn

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/internal/input"
)

// only returns the one episode of a text, and the warnings.
func only(t *testing.T, game, text string) (*datasets.Episode, string) {
	t.Helper()
	got := load(t, game, text)
	require.Len(t, got.episodes, 1, text)
	require.Zero(t, got.Skipped, text)
	return got.episodes[0], got.warnings
}

func actionsOf(e *datasets.Episode) (actions []int) {
	for _, step := range e.Steps {
		actions = append(actions, int(step.Action))
	}
	return actions
}

func TestGamesOfOtherRulesAreSkipped(t *testing.T) {
	var text strings.Builder
	for number := range 120 {
		fmt.Fprintf(&text, "[GameType \"%d\"] 1. 32-28 *\n", number)
	}
	var kept []string
	for _, e := range load(t, "international", text.String()).episodes {
		kept = append(kept, e.Tags[0].Value)
	}
	assert.Equal(t, strings.Fields("20 21 22 23 24 25 26 27 28 29 30 31 99"), kept)

	for tags, cause := range map[string]string{
		`[GameType "98"]`:                  "is antidraughts",
		`[gametype " 40,W,10,10,N2,0"]`:    "is Frisian",
		`[GameType "20"][GameType "96"]`:   "is breakthrough",
		`[GameType "20,W,10,8,N2,0"]`:      "no game that gry plays",
		`[GameType "20,W,14,14,N2,0"]`:     "no game that gry plays",
		`[GameType "Frisian"]`:             "no game that gry plays",
		`[GameType "20"][Variant "Dameo"]`: "no game that gry plays",
		`[Game_Type "98"]`:                 "is antidraughts",
		`[Variant "BRKTHRU"]`:              "no game that gry plays",
		`[Variant "Frysk!"]`:               "no game that gry plays",
		`[Variant "Русские поддавки"]`:     "no game that gry plays",
		`[Variant "Russian giveaway"]`:     "no game that gry plays",
	} {
		refused(t, "international", tags+" 1. 32-28 *", cause)
	}
	for _, tags := range []string{
		`[Variant "Standard"]`, `[Variant "From Position"]`, `[Variant "International draughts"]`, `[GameType "?"]`,
		`[GameType "20,W,10,10,N1,0"]`, `[GameType "27, w, 10, 10"]`, `[GameType "10x10"]`,
		`[Variant "10×10"]`, `[Variant "Classic"]`, `[GameType "Unknown"]`, `[Variant "Dames internationales"]`, `[Variant "Международные шашки"]`,
	} {
		_, warnings := only(t, "international", tags+" 1. 32-28 *")
		assert.Empty(t, warnings, tags)
	}
}

func TestTagsThatNameAnotherOfOurGamesDrawAWarning(t *testing.T) {
	for _, c := range []struct{ game, text, says string }{
		{"czech", `[Variant "Russian"] 1. c3-d4`, "Variant says russian,"},
		{"brazilian", `[GameType "23,W,8,8,A0,0"] 1. c3-d4`, "GameType says pool:first=white,"},
		{"pool", `[GameType "23,W,8,8,A0,0"][FEN "W:Wc3:Bh8"] 1-0`, "GameType says pool:first=white,"},
		{"checkers", `[GameType "21,B,8,8,N2,0"][FEN "W:W14:B19"]`, "says checkers:numbering=from-white,"},
		{"checkers", `[GameType "21,B,8,8,N0,0"][FEN "W:W14:B19"]`, "has the notation N0, which gry lacks"},
		{"checkers", `[P1 "a"][Variant "American/English"][FEN "W:Wc3:Bh8"]`, "says checkers:first=white,"},
	} {
		got := load(t, c.game, c.text+"\n*\n"+c.text)
		assert.Equal(t, 1, strings.Count(got.warnings, c.says), got.warnings)
	}
	for game, text := range map[string]string{"pool:first=white": `[GameType "23,W,8,8,A0,0"] 1. c3-d4`, "spanish": `[GameType "28"] 1. 11-15`} {
		_, warnings := only(t, game, text)
		assert.Empty(t, warnings)
	}
}

func TestHintsConsiderTheTagsAndWhoStarts(t *testing.T) {
	for text, want := range map[string][]string{
		`[GameType "23,W,8,8,A0,0"] 1. c3-d4`:  {"pool:first=white"},
		`[GameType "23"] 1. c3-d4`:             {"pool:first=white"},
		`[P1 "a"][Variant "Spanish"] 1. c3-d4`: {"spanish:corner=dark"},
		"1. 17-21 32-28":                       {"international:first=black"},
	} {
		assert.Equal(t, want, load(t, "checkers", "1. 11-15 *\n"+text).Skips[0].ReplaysAs, text)
	}
	assert.Equal(t, "checkers:first=white", load(t, "checkers", "1. 11-15 *\n1. c3-d4").Skips[0].ReplaysAs[0])
}

func TestAGameIsExportedUnderTheTypeThatPlaysLikeIt(t *testing.T) {
	for name, want := range map[string]string{
		"pool:first=white":         "23,W,8,8,A0,0",
		"pool:first=white,size=10": "23,W,10,10,N2,0",
		"brazilian:first=black":    "26,B,8,8,A3,0",
		"checkers:first=white":     "21,W,8,8,N2,0",
	} {
		text := roundTrip(t, name, name, 2, nil)
		assert.Contains(t, text, `[GameType "`+want+`"]`)
		assert.Empty(t, load(t, name, strings.ReplaceAll(text, "[GryGame ", "[Rules ")).warnings)
	}
}

func TestAResultInWhichBothSidesScoreIsADraw(t *testing.T) {
	for result, warned := range map[string]bool{
		"1 1/2 - 1/2": false, "1/2 - 1 1/2": false, "1½-½": false, "½ - 1½": false, "1.5-0.5": false, "0,5-1,5": false,
		"1.01-0.99": false, "0.02-1.98": false, "1+ - 1-": false, "1- - 1+": false, "¾-¼": false, "0.75:0.25": false, "1½ - 0½": false,
		"6-4": true, "1-9": true,
	} {
		for _, text := range []string{`[Result "%s"] 1. 32-28 *`, `[Result "%s"] 1. 32-28 %[1]s`, "1. 32-28 %s", "1. 32-28 19-23 2. %s"} {
			e, warnings := only(t, "international", fmt.Sprintf(text, result))
			assert.Equal(t, []any{datasets.Recorded, []float64{0, 0}}, []any{e.End, e.Returns}, text, result)
			assert.Equal(t, warned, warnings != "", "%s: %s", result, warnings)
		}
	}
	for result, want := range map[string]float64{"3-1": 0, "-0.98-1.02": 0, "12-0": 1, "2.00-0.00": 1, "0-4": -1} {
		e, _ := only(t, "international", `[Result "`+result+`"] 1. 32-28 *`)
		assert.Equal(t, []any{datasets.Recorded, want}, []any{e.End, e.Returns[0]}, result)
	}
	for result, want := range map[string]float64{"2.00-0.00": 1, "0,0 - 2,0": -1, "1.0-0.0": 1} {
		e, _ := only(t, "international", "1. 32-28 19-23 "+result)
		assert.Equal(t, []any{2, want}, []any{len(e.Steps), e.Returns[0]}, result)
	}
	_, warnings := only(t, "international", `[Result "White won"] 1. 32-28 *`)
	assert.Contains(t, warnings, "is not a score")
}

func TestAResultThatContradictsTheBoardDrawsAWarning(t *testing.T) {
	const whiteWins = `[FEN "W:W22:B18"] 1. 22x15 `
	for result, hinted := range map[string]bool{"1-0": true, "1/2-1/2": false, "0-0": false} {
		_, warnings := only(t, "checkers", whiteWins+result)
		assert.Contains(t, warnings, "contradicts the finished board, on which White has won")
		assert.Equal(t, hinted, strings.Contains(warnings, "--first-score white, or import it as checkers:first=white"))
	}
	e, warnings := only(t, "checkers:first=white", whiteWins+"1-0")
	assert.Equal(t, []any{datasets.Terminated, ""}, []any{e.End, warnings})

	dir := t.TempDir()
	_, err := Import(t.Context(), open(t, "checkers"), []string{save(t, "1. 11-15 1-0")}, dir, Options{FirstScore: "White"})
	require.NoError(t, err)
	assert.Equal(t, []float64{-1, 1}, verified(t, dir)[0].Returns)
	_, err = Import(t.Context(), open(t, "checkers"), nil, t.TempDir(), Options{FirstScore: "red"})
	assert.True(t, input.Caused(err))
}

func TestARepeatedTagLeavesAGameWhole(t *testing.T) {
	tags := []string{`[Event "e"]`, `[Date "d"]`, `[White "A"]`, `[Black "B"]`, `[Result "2-0"]`, `[GameType "20"]`}
	check := func(header string, differs bool) {
		e, warnings := only(t, "international", header+"\n\n1. 32-28 19-23 *")
		assert.Equal(t, []any{[]string{"A", "B"}, 2, 1.0}, []any{e.Agents, len(e.Steps), e.Returns[0]}, header)
		assert.Equal(t, differs, strings.Contains(warnings, "is repeated"), header)
	}
	for i, tag := range tags {
		other := strings.Replace(tag, `"]`, ` x"]`, 1)
		for _, at := range []int{max(i+1, 4), len(tags)} {
			before, after := strings.Join(tags[:at], "\n"), strings.Join(tags[at:], "\n")
			check(before+"\n"+tag+"\n"+after, false)
			check(before+"\n"+other+"\n"+after, true)
			if text := before + "\n\n" + other + "\n" + after; at == 4 || i > 0 && i < 5 {
				check(text, true)
			} else { // a whole header, and then a tag that may be all of the next
				got := load(t, "international", text+"\n1. 32-28 *")
				assert.Len(t, got.episodes, 2)
				assert.Contains(t, got.warnings, "are read as the next game's")
			}
		}
	}
	check(strings.Repeat(strings.Join(tags, "\n")+"\n", 2), false)
	check(`[Event "x"][Site "s"]`+strings.Join(tags, "\n"), true)
}

func TestAHeaderThatIsRepeatedAfterAnEmptyLineDrawsAWarning(t *testing.T) {
	const players = "[White \"A\"]\n[Black \"B\"]\n"
	got := load(t, "international", players+"\n"+players+"1. 32-28 *")
	assert.Len(t, got.episodes, 2)
	assert.Contains(t, got.warnings, "the game has no moves")
	_, warnings := only(t, "international", "[Event \"e\"]\n\n[Event \"e\"]\n"+players+"1. 32-28 *")
	assert.Contains(t, warnings, "read as this game's too")
}

func TestMovesAreNeverLostOrAddedInSilence(t *testing.T) {
	for text, warning := range map[string]string{
		"1. 32-28 [forced 19-23 2. 28x19":                         "follows a [ that may be left open",
		"[Black \"B\n1. 32-28 19-23 2-0\n\n":                      "Black tag is malformed",
		"[Black \"B\n1. 32-28 {[%clk 1:00]}\n":                    "Black tag is malformed",
		"[White Anna 1. 32-28 19-23":                              "White tag is malformed",
		`[White "A][GameType "98"] 1. 32-28`:                      "White tag is malformed",
		"1. 32-28 ?? 2. ?? 17-21 3. 37-32 11-17":                  "move 2 has only one side's move",
		"1. 32-28 17-21 2. 37-32 3... 11-17":                      "move 2 has only one side's move",
		"1. 32-28 17-21 2. 37-32 xx-xx 2-0":                       `"xx-xx" stands where move 2 is due`,
		"1. 32-28 1... black resigns 2-0":                         `"black" stands where move 1 is due`,
		`[White "A"] 1. 32-28 17-21 2. 37-32 11-17 Or 1. 31-26 *`: "jump from 2 to 1",
		`[SetUp "1"] 25. 32-28 17-21 2-0`:                         "begins at move 25 with no FEN",
		`[White Elo "2000"][White "A"] 1. 32-28`:                  "White tag is malformed",
		`[Result "2-0 (time)"] 1. 32-28 0-2`:                      "is not a score, so the 0-2 after its moves is kept",
		`[Result "1/2-0"] 1. 32-28`:                               "is not a score",
		"1. 32-28 0-14":                                           "may be a damaged move",
	} {
		_, warnings := only(t, "international", text)
		assert.Contains(t, warnings, warning, text)
	}
	for _, rest := range []string{"2. d:f6", "2. d:f", "2) gh4", "2. gh", "d4f6", "2. d4 : f6", "2. 2211", "2. с3-d4"} {
		_, warnings := only(t, "russian", "1. cd4 fe5; "+rest)
		assert.Contains(t, warnings, "the moves after ; are read as a comment", rest)
	}
	for _, text := range []string{
		"1. 32-28 2. 17-21 3. 37-32", `[FEN "B:W32:B17"] 25... 17-21 26. 32-28 21-26 27. 28-22`, "1. 32-28 de 17-21 10-0",
		`[Event "a \"[b \"c"][Site "the "Hall" [east]"] 1. 32-28 ; 2003, by e-mail`,
	} {
		_, warnings := only(t, "international", text)
		assert.Empty(t, warnings, text)
	}
}

func TestAFileThatIsCutShortDrawsAWarning(t *testing.T) {
	const game = "[White \"Anna\"]\n[Black \"Bart\"]\n\n1. 32-28 19-23 2. 28x19 14x23 2-0"
	for end := len("[W") + 1; end < len(game); end++ {
		assert.NotEmpty(t, load(t, "international", game+"\n\n"+game[:end]).warnings, game[:end])
	}
	bare := strings.TrimSuffix(game, "2-0")
	for _, text := range []string{game + game, bare + bare, bare + game + bare, game + `[White "Anna"][Result "2-0"]`} {
		assert.Empty(t, load(t, "international", text).warnings)
	}
}

func TestBracketsAmongTheMovesSplitNoGameInSilence(t *testing.T) {
	e, warnings := only(t, "russian", `[White "a"] 1. c3-d4 [forced] f6-e5 [b6-a5 is better] 2. d4:f6 *`)
	assert.Equal(t, []any{3, ""}, []any{len(e.Steps), warnings})
	assert.Contains(t, load(t, "russian", "[White \"a\"]\n1. c3-d4\n[Result \"1-0\"]").warnings, "line 3: these tags name no player")
}

func TestANumberedMoveIsNeverDropped(t *testing.T) {
	for moves, cause := range map[string]string{
		"1. 32-28 19-23 2. ab *":                 "illegal",
		"1. 32-28 19-23 2. x-x *":                "not a",
		"1. 32-28 17-21 2. one two 3. 37-32 *":   "left out",
		"1. 32-28 17-21 2. ?? ?? 3. 37-32 *":     "left out",
		"1. 32-28 17-21 2. [31-26] {x} 3. 37-32": "left out",
		"1. one two 2. 32-28":                    "left out",
		"1. 32-28 １９-２３ *":                       "not a move",
		"1. Introduction\n2. Rules *":            "no PDN game",
	} {
		refused(t, "international", moves, cause)
	}
	for moves, warning := range map[string]string{
		"1. 32-28 19-23 2. resigns 0-2":     `"resigns" stands where move 2 is due`,
		"1. 32-28 1... resigns 2-0":         `"resigns" stands where move 1 is due`,
		"1. 32-28 one 2. two 19-23 *":       `"two" stands where move 2 is due`,
		"1. 32-28 17-21 3. 37-32 *":         "jump from 1 to 3",
		"1. 32-28 19-23; 2. 28x19 14x23":    "the moves after ; are read as a comment",
		"1. 32-28 19-23Lost. 2-0":           `read as "19-23" and a remark`,
		"1. 32-28 [ 19-23 2. 28x19":         "follows a [ that is never closed",
		"\x1b[1m[Result \"2-0\"]\n1. 32-28": "follows a [ that is never closed",
		"1. 32-28 19-23Lost.2-0":            `read as "19-23" and a remark`,
		`[White "a"] 1. One two 2-0`:        `"One" stands where move 1 is due`,
	} {
		_, warnings := only(t, "international", moves)
		assert.Contains(t, warnings, warning)
	}
	_, warnings := only(t, "international", "1. Now 32-28 a bad idea 19-23 ; no move\n2. 0-2")
	assert.Empty(t, warnings)
}

func TestShortFormsAndHopsReadAsTheirMoves(t *testing.T) {
	want, _ := only(t, "russian", "1. c3-d4 f6-e5 2. d4:f6 e7:g5 3. g3-f4 g5-h4 4. f4-g5 h6:f4 5. e3:g5 h4:f6")
	for _, moves := range []string{
		"1. cd4 fe5 2. d:f6 e:g5 3. gf4 gh4 4. fg5 h:f4 5. e:g5 h:f6",
		"1.cd fe5 2.d:f e:g 3.gf g5h 4.fg5! h:f4 5.e:g, h:f?",
		"1. сd4 fе5 2. dхf6 Exg5 3. g-f4 GH4 4. f4-g h6:f 5. e3:g hf",
		"cd4 fe5 d:f e:g gf gh4 fg5 h:f4 e:g h:f",
		`[Event "a"] cd fe d:f e:g gf gh4 fg5 h:f4 e:g h:f`,
		"1.cd4,fe5 2.d : f6,e : g5 3.gf4= gh4+- 4.fg5± h:f4-+ 5.e:g5. 5…h:f6x",
		"1.c3—d4, fe5 2.d×f6 e:g5 3.gf4 gh4 4.fg5 h:f4 5.e:g5 h4:f6 X 0-1",
	} {
		e, warnings := only(t, "russian", moves)
		assert.Equal(t, actionsOf(want), actionsOf(e), moves)
		assert.Empty(t, warnings)
	}
	refused(t, "russian", `[FEN "W:Wc1,c3:Bh8"] 1. cd`, "ambiguous")
	for moves, steps := range map[string]int{"1. c3-d4 de Juan 1-0": 1, "1. c3-d4 de f6-g5": 2, "1. c3-d4 de 1-0": 2, "c3-d4 fe d4:f6": 3} {
		e, _ := only(t, "russian", moves)
		assert.Len(t, e.Steps, steps, moves)
	}

	const setUp = `[FEN "W:Wc1:Bd2,f4,f6,a7"] `
	want, _ = only(t, "checkers", setUp+"1. c1xe3xg5xe7 a7-b6 2. e7-d8")
	for _, moves := range []string{
		"1. c1xe3 e3xg5 g5xe7 a7-b6 2. e7-d8", "1. c1xe3 e3xg5 2. g5xe7 a7-b6 3. e7-d8",
		"1. 30:23 {a} 23:16 2. 16:07 5-9 3. 7-2", "1. c:e:g:e ab 2. ed",
	} {
		e, warnings := only(t, "checkers", setUp+moves)
		assert.Equal(t, actionsOf(want), actionsOf(e), moves)
		assert.Empty(t, warnings)
	}
	refused(t, "checkers", setUp+"1. c1xe3 e3xg5 a7-b6", "must go on")
	_, copied := annotated(t, shallow(t, "checkers"), setUp+"1. c1xe3 e3xg5 2. g5xe7 a7-b6 *")
	assert.Contains(t, copied, "c1xe3 e3xg5 2. g5xe7 {gry: ")
}

func TestP1IsThePlayerOfTheSideThatStarts(t *testing.T) {
	for text, want := range map[string][]string{"1. 11-15": {"a", "b"}, `[FEN "W:W21:B1"]`: {"b", "a"}, `[White "w"] 1. 11-15`: {"a", "w"}} {
		e, _ := only(t, "checkers", `[P1 "a"][P2 "b"]`+text)
		assert.Equal(t, want, e.Agents, text)
	}
}

func TestTheFirstMoveTellsAnOpenTurn(t *testing.T) {
	for text, want := range map[string]string{
		`[FEN "?:W33:B12"] 1. 33-28`: "W", `[FEN "?:W33:B12"] 1. 12-17`: "B", `[FEN "B:W:W33:B12"] 1. 12-17`: "B",
		`[FEN "?:W33:B12"]`: "W assumed", `[FEN "W:B:W33:B12"]`: "B assumed", `[FEN "B:B:W33:B12"]`: "B",
	} {
		e, warnings := only(t, "international", text)
		assert.Equal(t, want[:1]+":W33:B12", e.Start, text)
		assert.Equal(t, len(want) > 1, strings.Contains(warnings, "is assumed"), text)
	}
}

func TestAGuessedEncodingIsNamedOnce(t *testing.T) {
	for name, want := range map[string]string{"M\xfcller": "windows-1252", "\xcf\xe5\xf2\xf0\xee\xe2": "windows-1251", "\x8f\xa5\xe2\xe0\xae\xa2": "cp866"} {
		warnings := load(t, "russian", strings.Repeat("[White \""+name+"\"]\n1. c3-d4 *\n", 2)).warnings
		assert.Regexp(t, "^[^\n]*"+want+" is assumed[^\n]*--encoding[^\n]*\n$", warnings)
	}
	assert.Empty(t, load(t, "russian", `[White "Müller"] 1. c3-d4`).warnings)
}

func TestFilesOfOtherKindsHoldNoGame(t *testing.T) {
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	_, err := z.Write([]byte(export(t, record(t, "checkers", 20, nil))))
	require.NoError(t, err)
	require.NoError(t, z.Close())
	refused(t, "checkers", packed.String(), "is not text")
	for seed := range byte(20) {
		noise := make([]byte, 300<<(seed%10))
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(noise)
		refused(t, "checkers", string(noise), "no PDN game")
	}
	refused(t, "checkers", "[window]\ntitle = a\n\n[colors dark]\n[Event]\n", "no PDN game")
	only(t, "checkers", "[White \"\x1b[1mA\x1b[0m\"][Black \"\x1b[1mB\x1b[0m\"] 1. 11-15 *")
	padded := "[Event \"a\"]\n1. 11-15 *\n\x1a" + strings.Repeat("\x00", 100)
	assert.Equal(t, 2, load(t, "checkers", padded+padded).Episodes)
}

func TestAnImportReplacesOnlyItsOwnUnfinishedFolder(t *testing.T) {
	game, dir := open(t, "checkers"), filepath.Join(t.TempDir(), "data")
	files := []string{save(t, "1. 11-15 *\n1. 34-30 *\n1. 9-13 *")}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Import(ctx, game, files, dir, Options{Warn: func(string) { cancel() }})
	require.ErrorIs(t, err, context.Canceled)

	_, err = Import(t.Context(), game, []string{save(t, "1. 10-14")}, dir, Options{})
	require.ErrorContains(t, err, "already in use")
	require.Len(t, verified(t, dir), 1)
	marker, err := os.ReadFile(filepath.Join(dir, markerName))
	require.NoError(t, err)

	_, err = Import(t.Context(), game, files, dir, Options{})
	require.NoError(t, err)
	assert.NoFileExists(t, filepath.Join(dir, markerName))

	require.NoError(t, os.WriteFile(filepath.Join(dir, markerName), marker, 0o666))
	_, err = Import(t.Context(), game, files, dir, Options{})
	require.ErrorContains(t, err, "already in use", "a finished import stays")
	assert.Len(t, verified(t, dir), 2)
}

func TestTurningDrawRulesOffMidwayRepeatsNothing(t *testing.T) {
	got := load(t, "checkers", export(t, record(t, "checkers", 3, nil))+"[GryGame \"checkers\"] 1. 34-30 *\n1. 11-15 *\n1. 35-30 *")
	assert.Equal(t, []int{4, 4, 2, 2}, []int{got.Episodes, len(got.episodes), got.Skipped, strings.Count(got.warnings, "skipped")})
	assert.Contains(t, got.Game, "max_steps=1000000")
}
