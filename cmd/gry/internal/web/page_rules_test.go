package web

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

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

func TestPagePlaysAnOptionThatIsStillBeingTyped(t *testing.T) {
	b := newTab(t, desk)
	b.visit("rules?name=krol3")
	b.enter("#option-players", "4")
	b.click("#play-rules")
	b.await("#seat-3", "scripted")
}
