package web

import (
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

// phoneHeight is what a small phone shows without scrolling.
const phoneHeight = 640

func newPhone(t *testing.T) *tab {
	b := newTab(t, phone)
	b.do(chromedp.EmulateViewport(phone, phoneHeight))
	return b
}

// join types moves into a game, each at the person's next turn, and shows the turn after them.
func (b *tab) join(v sessionView, moves ...string) {
	b.t.Helper()
	path := "/api/tables/" + v.ID
	for i := 0; ; i++ {
		for v = ask[sessionView](b.site, path, nil); len(v.Legal) == 0 && v.Ending == ""; {
			v = ask[sessionView](b.site, path+"/advance", object{})
		}
		if i == len(moves) {
			break
		}
		assert.Empty(b.t, ask[sessionView](b.site, path+"/play", object{"text": moves[i]}).MoveError)
	}
	b.visit("game?id=" + v.ID)
	b.await(".view[data-turn]", "")
}

// aboveTheFold checks that something matches each selector, and that none of it needs scrolling to.
func (b *tab) aboveTheFold(selectors ...string) {
	b.t.Helper()
	b.fitsItsWidth()
	for _, selector := range selectors {
		b.await(selector, "")
		lowest := eval[float64](b, "scrollY + Math.max(...[...document.querySelectorAll(%s)].map(e => e.getBoundingClientRect().bottom))", selector)
		assert.LessOrEqual(b.t, lowest, float64(phoneHeight), selector)
	}
}

// screenshots saves a phone's page, and the same on a desk.
func (b *tab) screenshots(name string) {
	if os.Getenv("GRY_SCREENSHOTS") == "" {
		return
	}
	address := eval[string](b, "location.hash.slice(2)")
	for _, width := range []int64{desk, phone} {
		b.do(chromedp.EmulateViewport(width, phoneHeight))
		b.visit(address)
		b.await(".view[data-turn]", "")
		b.screenshot(name)
	}
}

func TestPageTellsTheKingOfHisRebound(t *testing.T) {
	b := newPhone(t)
	b.join(b.newSession("król 2:players=4", "human", "random", "random", "random"))
	assert.Regexp(t, `^Seat \d has missed, and the king has caught the ball and throws it from 2.5 m out. On a hit, seat \d is knocked out.`, b.text(".stakes"))
	assert.Equal(t, "Throw the rebound", b.text(".controls button"))
	assert.Equal(t, 1, b.count(".spot:has(.throne) .svg-token.active"), "the king stands on the court")
	b.aboveTheFold(".side-view", ".controls button", ".stakes")
	b.screenshots("krol-rebound")

	b.join(b.newSession("król 3:throw=aim", "human", "random"), "84 5.8")
	b.await(".stakes", "A hit to move leads to R, where hits are worth 4.")
	b.await(".side-view", "hit; scores 1")
	b.aboveTheFold(".side-view", ".controls button", ".stakes")
	b.screenshots("krol-points")
}

func TestPageDoesNotAskAKnockedOutPlayerToWait(t *testing.T) {
	b := newPhone(t)
	// The person misses, and the king scores with the ball. Nobody else can miss.
	b.join(b.newSession("król 2:players=4,throw=odds,catch=1,skill=10/-10/10/10", "scripted", "human", "scripted", "scripted"))
	b.choose("#pace", "fast")
	b.click(".controls button")
	b.await("#status", "You are knocked out")
	b.await(".log", "seat 1 is knocked out")
	assert.Equal(t, "You throw no more in this game.", b.text(".controls .row"))
	b.screenshots("krol-out")
}

func TestPageTellsOfSkarbuneksFindsMagicAndDeath(t *testing.T) {
	b := newPhone(t)
	b.write("lair.toml", `
		hero = { health = 5, mana = 1, attack = 1, magic = 1 }
		weapon = [{ name = "axe", damage = 3 }]
		monster = [{ name = "witch", health = 10, mana = 1, damage = 1, fury = 8, decision = 1, defence = 4 }]
		stop = [{ name = "the inn", task = 1, save = true, weapon = "axe" }, { name = "the lair", task = 1, monster = "witch" }]`)
	// Every throw hits but those to defend.
	game := b.newSession("skarbunek:scenario=lair.toml,hit_krol=1/1/1/0,skill=0/-10", "human", "random")
	b.join(game, "throw")
	b.await(".news", "reaches the inn, a save point; finds axe, and now does 3 damage")
	b.await(".party", "Axe, damage 3. If it dies, it restarts at the inn.")
	b.screenshots("skarbunek-save")

	b.join(game, "throw")
	b.await(".news", "hit: meets witch")
	b.await(`[data-key="Normal attack"]`, "3 damage")
	b.await(`[data-key="Magic attack"]`, "5 damage for 1 mana")
	b.aboveTheFold(".controls button", ".fight")
	b.screenshots("skarbunek-choice")

	b.join(game, "magic", "throw")
	b.await(".news", "witch grows furious, and its spells do 8")
	b.await(".foe", "spell 8, furious")
	b.screenshots("skarbunek-fury")

	b.join(game, "throw", "throw")
	b.await(".barred:disabled", "Magic attackno mana: it costs 1")
	b.aboveTheFold(".controls button", ".stakes", ".news")
	b.screenshots("skarbunek-no-mana")

	b.join(game, "throw", "miss", "throw")
	const death = "takes 8 damage and dies; comes back to life at the inn, with full health and mana"
	b.await(".news li:nth-child(2)", death)
	b.await(".log", death)
	b.aboveTheFold(".controls button", ".news")
	b.screenshots("skarbunek-death")
}

func TestPageShowsAWholeFightAndAReadableMapOnAPhone(t *testing.T) {
	b := newPhone(t)
	b.join(b.newSession("skarbunek", "human", "scripted"), "throw")
	b.aboveTheFold(".controls button", ".fight")
	smallest := eval[float64](b, `Math.min(...[...document.querySelectorAll(".stop > text")].map(e => parseFloat(getComputedStyle(e).fontSize) * e.getScreenCTM().a))`)
	assert.GreaterOrEqual(t, smallest, 11.5)
	b.screenshots("skarbunek-fight")

	b.join(b.newSession("skarbunek-kruk:players=6,throw=aim", "scripted", "scripted", "human", "scripted", "scripted", "scripted"))
	b.aboveTheFold(".side-view", ".controls button", ".stakes")
	b.screenshots("skarbunek-aim")
}

func TestPageNamesTheRuleThatDecidedARoundOfTroniki(t *testing.T) {
	b := newPhone(t)
	// Every play scores 0.
	b.write("blank.toml", "[[card]]\nstrength = 0\ntactics = 1\nking = true\n"+strings.Repeat("[[card]]\nstrength = 0\ntactics = 1\n", 15))
	b.join(b.newSession("troniki:deck=blank.toml,hand=1/2/3/4/5/6/7/8", "human", "random"), "2 3")
	assert.Regexp(t, `^Seat 0 wins the round: it ties with seat 1 in score and in cards, and its weakest card has the lower number \(3 against 1\d\)\.$`, b.text(".trick .caption"))
	b.aboveTheFold(".own button", ".trick .caption")
	b.screenshots("troniki-tie")

	b.join(b.newSession("troniki:players=6,hand=1/12", "human", "scripted", "scripted", "scripted", "scripted", "scripted"), "1")
	b.await(".trick .caption", "Seat 0 played the king, and so takes the other cards")
	b.aboveTheFold(".own button", ".trick .caption")
	b.screenshots("troniki-king")
}

func TestPagePlaysTronikiToItsEndOnAPhone(t *testing.T) {
	b := newTab(t, phone)
	b.start("troniki:players=3", "scripted")
	assert.Equal(t, []int{8, 4}, []int{b.count(".playing-card.back"), b.count("[data-card]")})
	ending := b.playOut(func() {
		b.click("button.playing-card")
		b.click("#play-cards:enabled")
	})
	assert.Regexp(t, "You lose.* The last player with cards wins", ending)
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
	b.start("król 2:players=3,catch=1,rebound=0.9", "scripted")
	assert.Equal(t, 4, b.count(".court .spot > text"))
	aimed := func() string { return eval[string](b, `document.querySelector(".arc .aim").getAttribute("points")`) }
	before := aimed()
	eval[bool](b, `!document.querySelector("#speed").focus()`)
	b.press(kb.ArrowLeft)
	assert.NotEqual(t, before, aimed())
	step, _ := b.turn(-1)
	b.press(kb.Enter)
	b.turn(step)
	assert.Equal(t, "speed", eval[string](b, "document.activeElement.id"))
	assert.Regexp(t, "You (win|lose).* is left alone, and so wins", b.playOut(func() { b.press(kb.Enter) }))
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
	assert.Regexp(t, "^You .* The first to finish wins", ending)
	assert.Equal(t, 3, b.count(".map .stop"))
}

func TestPageLetsAgentsPlayEveryFamilyWhileOneWatches(t *testing.T) {
	b := newTab(t, phone)
	for game, seats := range map[string]int{
		"warcaby:rules=random,size=12,max_steps=30": 2, "troniki:players=6": 6, "bruk 3:target=9,skill=2/2": 2, "kl-kruk:players=8,finish=all,throw=odds,hit_krol=0.2/0/0/0.2": 8, "skarbunek:max_steps=30": 2,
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
