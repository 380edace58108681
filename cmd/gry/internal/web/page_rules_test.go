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
	b.await("[data-turn=mine] .heading a", "")
	assert.Equal(t, built, eval[string](b, `document.querySelector(".heading a").title`))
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

func TestPageCopiesNothingAfterAMistypedOption(t *testing.T) {
	b := newTab(t, desk)
	b.visit("rules?name=krol3")
	b.await("#canonical", "3")
	eval[bool](b, `!(navigator.clipboard.writeText = async text => { window.copied = text })`)
	release := b.hold("many") // the refusal disables the button
	b.enter("#option-players", "many")
	b.click(".copyable button")
	release()
	b.await(".copyable button", "Not copied")
	assert.True(t, eval[bool](b, "window.copied === undefined"))
	b.enter("#option-players", "4\t")
	b.await("#canonical", "players=4")
	b.click(".copyable button")
	b.await(".copyable button", "Copied")
	assert.Equal(t, b.text("#canonical"), eval[string](b, "copied"))
}

func TestPageKeepsADraft(t *testing.T) {
	for _, width := range []int64{desk, phone} {
		b := newTab(t, width)
		b.visit("rules")
		b.choose("#option-size", "10")
		b.await("#canonical", "size=10")
		b.click("[data-section=play]")
		b.await(".draft", "warcaby:size=10")
		b.click("[data-section=rules]")
		b.await("#canonical", "warcaby:size=10")

		b.choose("#option-king", "short")
		b.await("#canonical", "king=short")
		b.choose("#preset", "troniki")
		b.await("#canonical", "troniki")
		b.fitsItsWidth()
		b.button("warcaby:size=10,king=short")
		b.await("#canonical", "size=10")
		assert.Equal(t, "short", b.value("#option-king"))
		b.screenshot("rules")
	}
}

func TestPageKeepsAnErrorInItsRow(t *testing.T) {
	b := newTab(t, desk)
	wrong := func() []string {
		return eval[[]string](b, `[...document.querySelectorAll(".option.wrong label")].map(e => e.textContent)`)
	}
	b.visit("rules?name=warcaby:quiet_limit=soon")
	b.await(".option.wrong", "soon")
	assert.Equal(t, []string{"quiet_limit"}, wrong(), "as after a reload")
	assert.Equal(t, "soon", b.value("#option-quiet_limit"))
	b.choose("#option-size", "10")
	b.await(".option.changed", "size")
	assert.Equal(t, []string{"quiet_limit"}, wrong())
	b.choose("#option-superking", "true")
	b.await(".option.wrong", "needs king=short")
	assert.Equal(t, []string{"superking", "quiet_limit"}, wrong())
	b.atBothWidths("rules-wrong")
}

func TestPageRemarksOnEveryKindOfIgnoredOption(t *testing.T) {
	b := newTab(t, desk)
	b.visit("rules?name=warcaby:size=10,king_weight=3,priority=most/kings/any-king,huff=own-choice,capture=optional,optional_first=long")
	for key, remark := range map[string]string{"king_weight": "no difference", "huff": "no difference", "optional_first": "no difference", "priority": "the same without any-king", "size": ""} {
		said := b.text("#option-" + key + "-help strong")
		assert.Contains(t, said, remark, key)
		assert.Equal(t, remark == "", said == "", key)
	}
}

func TestPageKeepsTheLastOfTwoQuickChangesOfADraft(t *testing.T) {
	b := newTab(t, desk)
	b.visit("rules?name=krol3")
	b.enter("#option-players", "4")
	release := b.hold("key=players")
	b.click("[data-section=library]")
	b.await("h1", "Library")
	release()
	b.click("[data-section=rules]")
	assert.Equal(t, "4", b.value("#option-players"))

	release = b.hold("key=players")
	b.enter("#option-players", "5\t")
	b.choose("#preset", "troniki")
	b.await("#canonical", "troniki")
	release()
	assert.Equal(t, "troniki", b.value("#name"))
}
