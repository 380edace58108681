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
