package web

import (
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/cmd/gry/internal/workspace"
)

func (b *tab) listed() []int {
	return eval[[]int](b, `[...document.querySelectorAll(".episodes tbody th")].map(cell => Number(cell.textContent))`)
}

func TestPageFindsANamedGameAndReturnsToItsSearch(t *testing.T) {
	b := newTab(t, desk)
	importTournament(t, filepath.Join(b.dir, markup))
	b.visit("library")
	b.await(".entries", "153 episodes")
	b.click(".entries a")
	b.await("#summary", "international, with options · 153 episodes")
	b.enter("#search", "SOREN lukasz")
	b.await("#count", "1 episode matches.")
	assert.Equal(t, "150"+"0van den Berg, Søren1Żółć, Łukasz"+"Mistrzostwa Polski · 2003 · Round 17"+"White wins"+"Result only"+"1 step", b.text(".episodes tbody tr"))
	b.click(".episodes .result")
	b.await(`[data-episode="150"]`, "Søren")

	eval[bool](b, "!history.back()")
	b.await(".opened", "Søren")
	assert.Equal(t, "SOREN lukasz", b.value("#search"))
	b.button("Clear")
	b.await("#count", "153 episodes")
	b.enter("#player", "<img")
	b.await("#count", "17 episodes match.")
	assert.Contains(t, b.text(".episodes .players"), markup)
	b.atBothWidths("dataset")
	b.choose("#seat", "white")
	b.await("#count", "1 episode matches.")
	b.choose("#result", "win")
	b.await("#count", "No episode matches.")
	assert.Empty(t, b.listed())
}

func TestPagePagesThroughASearchThatTakesManyRequests(t *testing.T) {
	usual := listingTime
	t.Cleanup(func() { listingTime = usual })
	listingTime = 0
	b := newTab(t, desk)
	importTournament(t, filepath.Join(b.dir, "data"))
	b.visit("dataset?path=data&min_length=2&page=9")
	b.await(`[data-page="2"] #count`, "76 episodes match.")
	var odd []int
	for i := 1; i < 153; i += 2 {
		odd = append(odd, i)
	}
	assert.Equal(t, odd[50:], b.listed())
	b.button("Previous")
	b.await(`[data-page="1"]`, "")
	assert.Equal(t, odd[:50], b.listed())

	b.visit("replay?path=data&episode=151")
	b.click(`a[href^="#/dataset"]`)
	b.await(`[data-page="4"] .opened`, "151")
	assert.NotContains(t, b.text(".episodes"), "??")
	assert.Equal(t, []int{150, 151, 152}, b.listed())
	b.enter("#page", "99\r")
	assert.Equal(t, "4", b.value("#page"))

	// Each answer is held back until the test lets it through.
	eval[bool](b, `{
		const ask = fetch;
		window.held = [];
		window.fetch = (...request) => new Promise(resolve => held.push(resolve)).then(() => ask(...request));
		true
	}`)
	b.choose("#end", "recorded")
	for b.count("#count + progress:not([hidden])") == 0 {
		eval[bool](b, "!held.shift()?.()")
	}
	assert.Regexp(t, `among the first \d+ of 153…`, b.text("#count"))
	b.atBothWidths("dataset-searching")
	b.button("Stop")
	eval[bool](b, "!!(held.push = resolve => resolve())")
	b.button("Search on")
	b.await(`[data-page="1"] #count`, "153 episodes match.")
}

func TestPageLetsARefusedFilterBeCorrectedAfterAReload(t *testing.T) {
	b := newTab(t, desk)
	b.refused = true
	importTournament(t, filepath.Join(b.dir, "data"))
	b.visit("dataset?path=data&min_length=-2")
	b.await(".listing .problem", "-2")
	b.fill("#min_length", "2")
	b.await("#count", "76 episodes match.")
}

func TestPageListsAGrowingAndADamagedDatasetOfAnUnknownGame(t *testing.T) {
	b := newTab(t, desk)
	b.hurry()
	dir, address := filepath.Join(b.dir, markup), "dataset?path="+url.QueryEscape(markup)
	writer, add := grow(t, dir)
	b.visit(address)
	b.await("#count", "no episode yet")
	add(1)
	b.await("#summary", "1 episode · recording")
	assert.Contains(t, b.text("main"), "does not have these rules")
	b.fill("#search", "img")
	b.await("#count", "1 episode matches.")
	add(2)
	add(2)
	require.NoError(t, writer.Close())
	b.await("#summary", "5 episodes · unfinished")
	b.await("#count", "5 episodes match.")
	assert.Equal(t, []int{0, 1, 2, 3, 4}, b.listed())

	require.NoError(t, os.Truncate(filepath.Join(dir, "shard-000001.gry"), 99))
	b.visit(address)
	b.await(".problem", "shard-000001.gry is damaged")
	assert.Equal(t, []int{0, 3, 4}, b.listed())
	b.atBothWidths("dataset-damaged")
	require.NoError(t, os.Truncate(filepath.Join(dir, "shard-000002.gry"), 99))
	b.visit(address)
	b.await(".problem", "shard-000002.gry is damaged")
	assert.Equal(t, "1 episode", b.text("#count"))
}

func TestPageNamesTheRuleThatEndedAListedGame(t *testing.T) {
	b := newTab(t, desk)
	record(t, filepath.Join(b.dir, "data"), open(t, "troniki:players=4"), markup)
	record(t, filepath.Join(b.dir, "short"), open(t, "skarbunek:players=1,max_steps=3"), "random")
	b.visit("dataset?path=data")
	rule := ask[workspace.Listing](b.site, "/api/episodes?path=data", nil).Rows[0].Rule
	require.NotEmpty(t, rule)
	assert.Equal(t, rule, b.text(".episodes .ending"))
	b.atBothWidths("dataset-four-seats")
	b.visit("dataset?path=short")
	assert.Contains(t, b.text(".episodes .ending"), "Cut off")
	assert.Contains(t, b.text(".episodes .result"), "Return")
}
