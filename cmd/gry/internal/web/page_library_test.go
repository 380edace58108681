package web

import (
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents/tablebase"
)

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

func TestPageSeatsASoloRunWhateverItsName(t *testing.T) {
	b := newTab(t, desk)
	learn(t, filepath.Join(b.dir, "scripted"), open(t, "krol 3:players=1"), 64)
	b.visit("library")
	b.click("a.button")
	b.click("#start[aria-disabled=false]")
	b.await(".seats", "./scripted")
}
