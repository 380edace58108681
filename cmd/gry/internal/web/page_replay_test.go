package web

import (
	"fmt"
	"net/url"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/datasets/pdn"
	"github.com/gry/gry/selfplay"
)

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

		b.visit("replay?path=" + url.QueryEscape(filepath.Base(dir)))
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
		b.screenshot(fmt.Sprint("replay-", i))
		if i > 0 {
			b.button(fmt.Sprint("step ", steps-1))
			b.await("#place", fmt.Sprintf("Step %d of", steps-1))
			b.press(kb.End)
		}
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
	b.visit("replay?path=copy")
	b.await("#place", "Step 0 of")
	b.press(kb.ArrowRight)
	assert.Equal(t, "Labelled by "+markup+", at step 1", b.text(".analysis h3"))
}

const tournamentGame = `[Event "Spring cup"] [Round "4"] [Date "1998.??.??"] [White "<b>A</b>"] [Black "Żuk"] [Result "0-1"] [Board "2"]
1. 11-15 22-18 2. 15x22 25x18 3. 12-16 18-14 4. 9x18 23x14 5. 10x17 21x14 6. 6-10 29-25 7. 10x17 25-21 8. 1-6 21x14 0-1`

func TestPageHeadsAnImportedGameByItsPlayersAndNumbersItsMoves(t *testing.T) {
	for _, width := range []int64{desk, phone} {
		b := newTab(t, width)
		b.write("cup.pdn", tournamentGame)
		_, err := pdn.Import(t.Context(), open(t, "checkers"), []string{filepath.Join(b.dir, "cup.pdn")}, filepath.Join(b.dir, "cup"), pdn.Options{})
		require.NoError(t, err)
		b.visit("replay?path=cup")
		assert.Equal(t, "Żuk – <b>A</b>", b.text("h1"))
		assert.Regexp(t, `^cup · Spring cup · round 4 · 1998 · checkers, with options$`, b.text(".heading .note"))
		assert.Equal(t, "2.15x2225x18", b.text(".sheet li:nth-child(2)"))
		b.button("move 4")
		b.await("#status", "25x18")
		assert.Equal(t, "25x18", b.text(".sheet [aria-current]"))
		b.fitsItsWidth()
		b.screenshot("replay-imported")
		_, text := b.download("Save as PDN")
		assert.Regexp(t, `(?s)Spring cup.*Result "0-1".*Board "2".*21x14 \*`, text)
		b.button("Analyse")
		b.await(`[data-ply="4"] h1`, "Żuk – <b>A</b>")
		_, again := b.download("Save as PDN")
		assert.Equal(t, text, again, "the analysis board keeps the tags")
	}
}

func TestPageShowsEveryDigitOfAnEpisodesNumber(t *testing.T) {
	b := newTab(t, phone)
	record(t, filepath.Join(b.dir, "data"), open(t, "checkers"), "random")
	b.visit("replay?path=data")
	b.await("#place", "Step 0")
	// The answers are made to tell of a dataset that would take long to write.
	eval[bool](b, `!(Response.prototype.json = async function () { return { ...JSON.parse(await this.text()), episode: 1234567, episodes: 2e6 } })`)
	b.button("Next")
	b.await(`[data-episode="1234567"]`, "")
	b.click("#episode")
	assert.Zero(t, eval[int](b, `{ const box = document.querySelector("#episode"); box.scrollWidth - box.clientWidth }`))
}
