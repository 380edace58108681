package web

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

func TestPagePlaysTronikiToItsEndOnAPhone(t *testing.T) {
	b := newTab(t, phone)
	b.start("troniki:players=3", "scripted")
	assert.Equal(t, []int{8, 4}, []int{b.count(".playing-card.back"), b.count("[data-card]")})
	ending := b.playOut(func() {
		b.click("button.playing-card")
		b.click("#play-cards:enabled")
	})
	assert.Contains(t, ending, "You lose.")
	assert.Equal(t, 1, b.count(".trick .won"))
}

func TestPagePlaysTronikiWithADeckOfItsOwn(t *testing.T) {
	b := newTab(t, phone)
	b.write("deck.toml", "title = '"+markup+"'\n"+strings.Repeat("[[card]]\nstrength = 42\ntactics = 1\ncz = 3\n", 5))
	b.start("troniki:deck=deck.toml", "scripted")
	assert.Equal(t, []int{2, 2}, []int{b.count(".playing-card.back"), b.count("[data-card]")})
	assert.Contains(t, eval[string](b, `document.querySelector("[data-card]").textContent`), "+42×13 Cz")
	assert.Regexp(t, "You (win|lose)", b.playOut(func() {
		b.click("button.playing-card")
		b.click("#play-cards:enabled")
	}))
}

func TestPagePlaysKrolToItsEndByKeyboard(t *testing.T) {
	b := newTab(t, desk)
	b.start("król 2:players=3", "scripted")
	assert.Equal(t, 4, b.count(".court .spot"))
	aimed := func() string { return eval[string](b, `document.querySelector(".arc .aim").getAttribute("points")`) }
	before := aimed()
	eval[bool](b, `!document.querySelector("#speed").focus()`)
	b.press(kb.ArrowLeft)
	assert.NotEqual(t, before, aimed())
	step, _ := b.turn(-1)
	b.press(kb.Enter)
	b.turn(step)
	assert.Equal(t, "speed", eval[string](b, "document.activeElement.id"))
	assert.Regexp(t, "You (win|lose)", b.playOut(func() { b.press(kb.Enter) }))
	assert.Equal(t, 1, b.count(".arc .ball"))
}

func TestPagePlaysSkarbunekToItsEndThroughFights(t *testing.T) {
	b := newTab(t, phone)
	b.write("cave.toml", "[[monster]]\nname = '"+markup+"'\nhealth = 6\ndamage = 2\nmana = 1\n[[stop]]\ntask = 1\nmonster = '"+markup+"'\n[[back]]\ntask = 2\n")
	b.start("skarbunek:scenario=cave.toml", "scripted")
	var foes []string
	ending := b.playOut(func() {
		if b.count(".fight") > 0 {
			foes = append(foes, b.text(".foe .name"))
		}
		b.press(kb.Enter)
	})
	assert.Contains(t, foes, markup)
	assert.True(t, strings.HasPrefix(ending, "You"), ending)
	assert.Equal(t, 3, b.count(".map .stop"))
}

func TestPageLetsAgentsPlayEveryFamilyWhileOneWatches(t *testing.T) {
	b := newTab(t, phone)
	for game, seats := range map[string]int{
		"warcaby:rules=random,size=12,max_steps=30": 2, "troniki:players=6": 6, "bruk 3:target=9": 2, "kruk:players=8,finish=all,throw=odds": 8, "skarbunek:max_steps=60": 2,
	} {
		b.visit("game?id=" + b.newSession(game, strings.Fields(strings.Repeat("scripted ", seats))...).ID)
		b.click(`[data-key="One step"]`)
		b.await("[aria-busy=false] [data-key=Pause]", "Go on")
		b.choose("#pace", "instant")
		b.click("[data-key=Pause]")
		b.await("[data-turn=over]", "The seed was 7.")
		b.choose("#pace", "slow") // the next game starts at this pace
		b.fitsItsWidth()
	}
}
