package pdn

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/agents/analysis"
	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
)

func shallow(t *testing.T, name string) analysis.Config {
	game := open(t, name)
	agent, err := agents.AlphaBeta(game, 1)
	require.NoError(t, err)
	return analysis.Config{Game: game, Agent: agent}
}

// annotated returns the copy of a file, which must import to the same games.
func annotated(t *testing.T, config analysis.Config, text string) (*Annotation, string) {
	t.Helper()
	out := filepath.Join(t.TempDir(), "annotated.pdn")
	report, err := Annotate(t.Context(), config, save(t, text), out, Options{})
	require.NoError(t, err)
	written, err := os.ReadFile(out)
	require.NoError(t, err)
	before, after := load(t, config.Game.Spec().Name, text), load(t, config.Game.Spec().Name, string(written))
	assert.Equal(t, before.episodes, after.episodes)
	assert.Equal(t, before.Skipped, after.Skipped)
	return report, string(written)
}

func TestTheMoveThatATablebaseProvesLosingIsMarked(t *testing.T) {
	config := shallow(t, "checkers")
	var err error
	config.Tablebase, err = tablebase.Build(t.Context(), tablebase.Config{Game: config.Game, Pieces: 2, Dir: t.TempDir()})
	require.NoError(t, err)
	const tags = "[FEN \"W:WK1:BK19\"]\n"
	report, text := annotated(t, config, tags+"1. 1-6 19-15 {closer}\n2. 6-10 15x6 1-0\n\n"+tags+"1. 1-6 19-15\n2. 6-10! *")
	require.Len(t, report.Blunders, 2)
	b := report.Blunders[0]
	assert.Equal(t, []any{1, 3, 3, "6-10", "white", "W:WK6:BK15"}, []any{b.Game, b.Line, b.Ply, b.Move, b.Side, b.FEN})
	assert.Equal(t, []any{"loss in 2", "draw"}, []any{b.Played.Proof(), b.Best.Proof()})
	assert.Contains(t, text, "1. 1-6 {gry: draw} 19-15 {closer} {gry: draw}\n2. 6-10?? {gry: loss in 2} (2. "+b.Best.Text+" {gry: draw} ")
	assert.Contains(t, text, "15x6 {gry: win in 1}")
	assert.Contains(t, text, "6-10! $4 {gry: loss in 2} (")
}

func TestAnnotatingAgainReplacesJustTheEarlierNotes(t *testing.T) {
	first := shallow(t, "checkers")
	var err error
	first.Tablebase, err = tablebase.Build(t.Context(), tablebase.Config{Game: first.Game, Pieces: 2, Dir: t.TempDir()})
	require.NoError(t, err)
	second := analysis.Config{Game: first.Game, Agent: indifferent{}}
	for _, own := range []string{"", "!", "??", " ?", " $4", "? $2", " {+0.35} $4", " {draw} (2. 6-1 {draw})", " ; a {\n{b}", "\n%\n$1"} {
		// The last move is sound to the second analysis alone.
		text := "[FEN \"W:WK1:BK19\"]\n1. 1-6" + own + " 19-15\n2. 6-10" + own + " *"
		_, once := annotated(t, first, text)
		_, twice := annotated(t, first, once)
		assert.Equal(t, once, twice)
		_, direct := annotated(t, second, text)
		_, replaced := annotated(t, second, once)
		assert.Equal(t, strings.Fields(direct), strings.Fields(replaced))
		assert.NotContains(t, replaced, "loss in 2} (")
	}
}

// indifferent plays the last action, and finds every position even.
type indifferent struct{}

func (indifferent) Act(batch []*env.Decision) error {
	for _, d := range batch {
		d.Action, d.Report = d.Legal[len(d.Legal)-1], env.Report{Scored: true}
	}
	return nil
}

func TestAnAnnotatedCopyKeepsAllTheText(t *testing.T) {
	const text = "Partien\n[Белые \"Иванов\"]\n[site \"C:\\\\new\\\\\"]\n1. 11-15 {Хорошо (очень)} (1. 9-14 {a}) $1 24-20 ; заметка\n2. 1519 23x16 1-1\n\n" +
		"[Event \"bad\"]\n1. 11-15 11-15 *\n[Event \"empty\"]\n*\n[FEN \"W:W21,22:B9,1\"]\n1... 21-17 2. 9-14"
	encoded, err := charmap.Windows1251.NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
	require.NoError(t, err)
	report, written := annotated(t, shallow(t, "checkers"), encoded)
	assert.Equal(t, []int{3, 6, 1}, []int{report.Games, report.ReviewedMoves, report.Skipped})
	assert.Equal(t, []any{2, 8, "11-15"}, []any{report.Skips[0].Game, report.Skips[0].Line, report.Skips[0].Move})
	added := regexp.MustCompile(`\s\(\d+\.+ \S+ \{gry: [+-][^)]*\)|\s\{gry: [+-]\d\.\d\d\}|\?[?!]?`)
	assert.Equal(t, text, added.ReplaceAllString(written, ""))
	assert.Regexp(t, `\{a\}\) \$1\s\{gry: [+-]`, written, "a note follows the file's own")
}

func TestRealFilesImportAlikeOnceAnnotatedOnAnyWorkers(t *testing.T) {
	for file, game := range map[string]string{"090417ronde12.pdn": "international", "windragon.pdn": "international", "Tricks_traps_and_shots.pdn": "checkers"} {
		text, err := os.ReadFile(filepath.Join("../../../shared/reference/pdn", file))
		if err != nil {
			t.Skip("the real files are absent")
		}
		config := shallow(t, game)
		config.Workers = 1
		done, total := 0, 0
		config.Progress = func(d, n int) { done, total = d, n }
		report, written := annotated(t, config, string(text))
		assert.Equal(t, total, done)
		config.Workers = 4
		again, same := annotated(t, config, string(text))
		assert.Equal(t, written, same)
		assert.Equal(t, report.Blunders, again.Blunders)
	}
}

func TestAnExportedGameKeepsItsReportsAndPicks(t *testing.T) {
	const rules = "warcaby:capture=huff,huff=opponent-choice"
	report, written := annotated(t, shallow(t, rules), `[GryGame "`+rules+`"] [FEN "W:Wc3,e3,h2:Bd4,b8,h8"]`+
		"\n1. h2-g3 {[%huff c3]} {+0.35/8, n=41} b8-a7 {book} *")
	assert.Equal(t, 2, report.ReviewedMoves)
	assert.Regexp(t, `\{\[%huff c3\]\} \{\+0.35/8, n=41\} \{`, written)
}

func TestAnnotateRefusesAndWritesNothing(t *testing.T) {
	out := filepath.Join(t.TempDir(), "annotated.pdn")
	refuse := func(config analysis.Config, text, cause string) {
		_, err := Annotate(t.Context(), config, save(t, text), out, Options{})
		require.ErrorContains(t, err, cause)
		assert.True(t, input.Caused(err))
	}
	config := shallow(t, "checkers")
	refuse(config, "", "no PDN game")
	refuse(config, "1. 32-28 *", "game 1, line 1, move \"32-28\"")
	refuse(config, `[GryGame "checkers:capture=huff"] 1. 11-15 *`, "carries the rules")
	refuse(shallow(t, "warcaby:rules=random"), "1. 11-15 *", "one rule set")
	refuse(analysis.Config{Game: config.Game, Agent: agents.Random()}, "1. 11-15 *", "no values")
	assert.NoFileExists(t, out)
	require.NoError(t, os.WriteFile(out, nil, 0o600))
	refuse(config, "1. 11-15 *", "already in use")
}
