package web

import (
	"net/url"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents/tablebase"
)

func (s *site) solveEndgames(dir, game string, pieces int) {
	_, err := tablebase.Build(s.t.Context(), tablebase.Config{Game: open(s.t, game), Pieces: pieces, Dir: filepath.Join(s.dir, dir)})
	require.NoError(s.t, err)
}

func (b *tab) paste(text string) {
	b.t.Helper()
	if b.count("form[hidden] #pasted") > 0 {
		b.button("Paste")
	}
	b.fill("#pasted", text)
	b.click("#load")
}

func TestPageAnalysesMovesOfEitherSideAndKeepsTheirLines(t *testing.T) {
	for _, width := range []int64{desk, phone} {
		b := newTab(t, width)
		b.visit("analysis")
		b.await("#score", "For Black: ")
		assert.Equal(t, []int{4, 1}, []int{b.count(".lines li"), b.count(".arrows path")})
		b.click(square("11"))
		b.click(square("15"))
		b.await("#score", "For White: ")
		reply := b.text(".lines .move")
		require.Contains(t, reply, "1... ")
		b.click(".lines .move")
		b.await(`[data-ply="2"] .sheet`, "1.11-15"+reply[len("1... "):])
		b.press(kb.ArrowLeft + kb.ArrowLeft)
		b.await(`[data-ply="0"]`, "")
		b.typeMoves("9-14 22-18")
		assert.Equal(t, "1.9-1422-18", b.text(".sheet"))
		b.enter("#move", "14-10\r")
		b.await(".problem", "illegal")
		b.await(".lines li", "")
		b.fitsItsWidth()
		b.screenshot("analysis")

		b.click("#engine")
		b.click("[data-section=rules]")
		b.await("#canonical", "")
		b.click("[data-section=analysis]")
		b.await(".other-lines", "Back to the main line: 1. 11-15")
		assert.Zero(t, b.count(".lines li"))
		_, text := b.download("Save as PDN")
		assert.Contains(t, text, "1. 9-14 22-18 *")
		b.button("Delete this line")
		b.await(`[data-line="0"] .sheet`, "11-15")
	}
}

func TestPageSetsUpAPositionAndLooksItUp(t *testing.T) {
	for _, width := range []int64{desk, phone} {
		b := newTab(t, width)
		b.refused = true
		b.solveEndgames(markup, "checkers", 3)
		b.visit("analysis")
		b.button("Set up")
		b.button("Empty the board")
		b.button("Done")
		b.await(".editor .problem", "the board is empty")
		for kind, squares := range map[string][]string{"white king": {"29", "30", "7", "7"}, "black king": {"1"}} {
			b.button(kind)
			for _, name := range squares {
				b.click(".editor " + square(name))
			}
		}
		b.choose("#mover", "white")
		b.fitsItsWidth()
		b.screenshot("editor")
		b.button("Done")
		b.await("#score", "For White: win in ")
		assert.Equal(t, "W:WK29,K30:BK1", b.text("#fen"))
		assert.Contains(t, b.text(".engine > .note"), "up to 3 pieces are looked up in "+markup)
		b.screenshot("tablebase")
		eval[bool](b, "!history.back()")
		b.await("#fen", "B:W21,22")
	}
}

func TestPageSetsUpWithTheGamesOwnPieces(t *testing.T) {
	b := newTab(t, phone)
	b.visit("analysis?game=warcaby:king=short,superking=true,pieces=chessmen")
	b.button("Set up")
	assert.Equal(t, 6, b.count(".palette .chessman"))
	b.button("Empty the board")
	b.click(".editor " + square("21"))
	b.button("black superking")
	b.click(".editor " + square("1"))
	b.screenshot("editor-chessmen")
	b.button("Done")
	b.await("#fen", "B:W21:BS1")
}

func TestPageReadsWhatIsPasted(t *testing.T) {
	b := newTab(t, desk)
	b.refused = true
	b.visit("analysis")
	b.click("#engine")
	b.paste(" w:WK29,30:b1\r\n")
	b.await("#fen", "W:WK29,30:B1")
	b.paste("FEN: “W:W22,\n30:B1”\n1. 22-18")
	b.await(`[data-ply="1"] #fen`, "B:W18,30:B1")
	b.paste("W:W46:B5")
	b.await("h1", "international")
	b.await(".warning", "it is read as international")
	b.paste(`[GameType "21"] [FEN "B:W21-32:B1-12"]`)
	b.await("h1", "checkers")
	b.paste("W:W99:B1")
	b.await("form .problem", "99")

	b.paste(tournamentGame + "\n\n1. 32-28 19-23 2. 28x19 *\n\n[White \"C\"] 1. 11-17 *")
	b.await(`[data-ply="16"] h1`, "Żuk – <b>A</b>")
	assert.Contains(t, b.text("#status"), "a win for White")
	assert.Equal(t, 2, b.count(".warning"), "one game is read under other rules, and one skipped")
	b.atBothWidths("paste")
	b.choose("#pasted-game", "1")
	b.await(`[data-ply="3"] h1`, "international")

	b.button("Rules")
	b.fill("#name", "international:king=short")
	b.await(`[data-ply="3"] .heading`, "king=short")
	b.choose("#preset", "turkish")
	b.await(".problem", "does not fit these rules")
	b.atBothWidths("analysis-rules")
	b.button("Start afresh")
	b.await(`[data-ply="0"] h1`, "turkish")

	b.visit("analysis?game=troniki")
	b.await(".problem", "needs draughts")
}

func TestPageAnalysesACaptureJumpByJumpAndAHuff(t *testing.T) {
	b := newTab(t, desk)
	b.visit("analysis?game=warcaby&fen=W:Wa1:Bb2,d4,f6,b8")
	b.click(square("a1"))
	b.click(square("c3"))
	b.await(square("c3")+".held", "")
	b.click(square("g7"))
	b.await(".sheet", "a1xg7")

	b.visit("analysis?game=" + url.QueryEscape(twoOffenders))
	b.click(square("e1"))
	b.click(square("d2"))
	b.click(square("h4") + ".huffable")
	b.await(".sheet", "e1-d2~h4")
	b.await("#score", "For Black")
}

func TestPageReviewsAGameAndShowsWhereItTurned(t *testing.T) {
	b := newTab(t, phone)
	b.visit("analysis?game=checkers&fen=W:W22,30,31,32:B1,2,3,14&moves=32-28+14-18+22x15+2-6&review=true")
	b.await("#turning-point", "The game turned here: 1... 14-18?? leaves Black with ")
	assert.Equal(t, "14-18??", b.text(".sheet .marked"))
	b.fitsItsWidth()
	b.screenshot("review")
	better := b.text(".better")
	b.click(".better")
	b.await(`[data-line="1"][data-ply="2"] .sheet [aria-current]`, better)
	b.click(".plot")
	b.await(`[data-line="0"][data-ply="2"]`, "")
}

func TestPageKeepsEveryLineUnderOtherRulesAndOnTheWayBack(t *testing.T) {
	b := newTab(t, desk)
	b.refused = true
	b.visit("analysis?game=checkers&fen=B:W21-32:B1-12&moves=11-15&ply=0")
	assert.Equal(t, "1.11-15", b.text(".sheet"), "the usual start is no set-up")
	b.await(".arrows path", "")
	b.button("Turn the board")
	assert.Equal(t, 1, b.count(".arrows path"))
	b.click("#engine")
	b.typeMoves("9-14")
	b.button("Rules")
	b.choose("#preset", "warcaby")
	b.await(".other-lines", "1. f6-e5")
	b.button("New")
	b.await(`[data-line="0"][data-ply="0"]`, "")

	b.button("Set up")
	b.choose("#preset", "international")
	b.await(".analysing:not([hidden])", "")
	assert.Equal(t, "1", b.text("[data-square] .label"), "White is at the bottom")
	eval[bool](b, "!history.back()")
	b.await(".other-lines", "1. f6-e5")
}

func TestPageDropsAnAnswerThatTheBoardHasLeftBehind(t *testing.T) {
	b := newTab(t, desk)
	b.visit("analysis?moves=11-15+22-18")
	b.click("#engine")
	release := b.hold(`["11-15"]`)
	b.press(kb.ArrowLeft)
	b.paste("W:WK29:B1")
	b.await("#fen", "W:WK29:B1")
	release()
	assert.Equal(t, "W:WK29:B1", b.text("#fen"))
}
