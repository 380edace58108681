package web

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/selfplay"
)

// markup would put an error on the console, if it were ever taken for HTML.
const markup = `<img src=x> & "b"#?%`

func (s *site) write(name, text string) {
	require.NoError(s.t, os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o600))
}

func TestPageBuildsAHouseRule(t *testing.T) {
	b := newTab(t, desk)
	b.visit("rules")
	b.choose("#option-size", "10")
	b.await("#canonical", "size=10")
	b.click(`[data-key="priority kings"]`)
	b.await("#canonical", "priority=kings")
	b.click(`[data-key="priority most"]`)
	b.await("#command", "gry train warcaby:size=10,priority=kings/most")
	assert.Equal(t, 100, b.count(".square"))

	b.choose("#option-superking", "true")
	b.await(".option.wrong", "needs king=short")
	b.choose("#option-king", "short")
	b.await("#canonical", "superking=true")
	b.choose("#option-huff", "own-choice")
	b.await(".option", "makes no difference")
	built := b.text("#canonical")
	assert.Equal(t, built, open(t, built).Spec().Name)

	b.click("#play-rules")
	b.click("#start[aria-disabled=false]")
	b.await("[data-turn=mine] h1", built)
}

func TestPageShowsTheSpotsOfATypedKrolName(t *testing.T) {
	b := newTab(t, phone)
	b.visit("rules")
	b.enter("#name", "llrk 3")
	b.await("#command", "gry train 'llrk 3'")
	assert.Equal(t, []string{"L", "L", "R", "K"}, eval[[]string](b, `[...document.querySelectorAll(".track strong")].map(e => e.textContent)`))
	b.fitsItsWidth()
	b.enter("#name", markup)
	b.await(".problem", "<img src=x>")
}

func TestPageReplaysADataset(t *testing.T) {
	b := newTab(t, phone)
	for i, game := range []string{"russian", "troniki:players=4", "krol:max_steps=40", "skarbunek:max_steps=150"} {
		dir := filepath.Join(b.dir, fmt.Sprint(i, markup))
		record(t, dir, open(t, game), markup)
		reader, err := datasets.Open(dir)
		require.NoError(t, err)
		episode, err := reader.Episode(2)
		require.NoError(t, err)
		steps := len(episode.Steps)

		b.visit("library")
		b.click(".entries li:last-child a")
		b.await("#place", "Step 0 of")
		b.press("]]")
		b.await(`[data-episode="2"]`, "")
		b.press(kb.ArrowRight + kb.ArrowRight + kb.ArrowRight + kb.ArrowLeft)
		b.await("#place", fmt.Sprint("Step 2 of ", steps))
		assert.Contains(t, b.text(".analysis"), markup)
		b.press(kb.End)
		b.await("#place", fmt.Sprintf("Step %d of", steps))
		assert.Equal(t, 1, b.count("#status.over"))
		b.fitsItsWidth()
		b.press(kb.ArrowLeft + kb.ArrowLeft)
		b.choose("#pace", "instant")
		b.click("[data-key=Play]")
		b.await("#status.over", "")
	}
}

func TestPageCreditsLabelsToTheLabeller(t *testing.T) {
	b := newTab(t, phone)
	cfg := selfplay.LabelConfig{Dataset: t.TempDir(), Game: open(t, "checkers"), Labeller: players(markup)[0], Out: filepath.Join(b.dir, "copy")}
	record(t, cfg.Dataset, cfg.Game, "player")
	_, err := selfplay.Label(t.Context(), cfg)
	require.NoError(t, err)
	b.visit("library")
	b.click(".entries a")
	b.await("#place", "Step 0 of")
	b.press(kb.ArrowRight)
	assert.Equal(t, "Labelled by "+markup+", at step 1", b.text(".analysis h3"))
}

func TestPageFollowsARunAndPlaysIt(t *testing.T) {
	b := newTab(t, phone)
	game, out := open(t, "checkers"), filepath.Join(b.dir, markup)
	tables := t.TempDir()
	_, err := tablebase.Build(t.Context(), tablebase.Config{Game: game, Pieces: 2, Dir: tables})
	require.NoError(t, err)
	learnWith(t, out, game, 128, tables)
	b.visit("library")
	b.click(".entries a")
	b.await("#summary", "128 steps")
	points := b.count(".chart circle")
	assert.Contains(t, b.text(".chart.large"), "alphabeta:depth=1")
	assert.Regexp(t, `^Endgames kept.*draws: 0\.\d+wins: 0\.\d+$`, b.text(".chart.large + .chart"))
	learnWith(t, out, game, 256, tables)
	b.await("#summary", "256 steps")
	assert.Greater(t, b.count(".chart circle"), points)
	b.fitsItsWidth()

	b.click("a.button")
	b.click("#start[aria-disabled=false]")
	b.await(".seats", markup)
	b.enter("#move", "11-15\r")
	step, _ := b.turn(0)
	assert.Equal(t, 2, step)
}

func TestPageOpensALeaguesReport(t *testing.T) {
	b := newTab(t, desk)
	holdLeague(t, filepath.Join(b.dir, "cup"), markup, "plain")
	b.write("cup/report.html", markup)
	b.visit("library")
	b.click(".entries a")
	b.await("iframe", "")
	b.do(chromedp.Navigate(eval[string](b, `document.querySelector("iframe").src`)))
	b.await(".ranking .name", markup)
	assert.Contains(t, b.text("#record"), "Point at a cell", "the report's own script runs")
}

func TestPagePlaysAnOptionThatIsStillBeingTyped(t *testing.T) {
	b := newTab(t, desk)
	b.visit("rules?name=krol3")
	b.enter("#option-players", "4")
	b.click("#play-rules")
	b.await("#seat-3", "scripted")
}

func TestPageSeatsASoloRunWhateverItsName(t *testing.T) {
	b := newTab(t, desk)
	learn(t, filepath.Join(b.dir, "scripted"), open(t, "krol 3:players=1"), 64)
	b.visit("library")
	b.click("a.button")
	b.click("#start[aria-disabled=false]")
	b.await(".seats", "./scripted")
}
