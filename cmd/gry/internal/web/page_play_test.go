package web

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

const (
	desk  = 1200
	phone = 360
)

// start sets a game up through the form, with the person in seat 0.
func (b *tab) start(game, opponent string) {
	b.visit("?game=" + url.QueryEscape(game))
	b.choose("#seat-1", opponent)
	b.enter("#seed", "5")
	b.fitsItsWidth()
	b.click("#start[aria-disabled=false]")
	b.choose("#pace", "instant")
	b.await("[data-turn=mine]:not([aria-busy=true])", "")
	eval[bool](b, `!document.querySelector("[data-first]").focus()`)
}

// turn waits for the person's turn after a step, and reports false if the game ends instead.
func (b *tab) turn(after int) (step int, goesOn bool) {
	b.t.Helper()
	b.await(fmt.Sprintf(`.view[data-turn]:not([aria-busy=true], [data-turn=theirs], [data-steps="%d"])`, after), "")
	return eval[int](b, `Number(document.querySelector(".view").dataset.steps)`), b.count("[data-turn=mine]") == 1
}

// playOut calls act at each of the person's turns, and returns the last words.
func (b *tab) playOut(act func()) string {
	b.t.Helper()
	for step, goesOn := b.turn(-1); goesOn; step, goesOn = b.turn(step) {
		act()
	}
	b.fitsItsWidth()
	return b.text("#status")
}

func square(name string) string { return fmt.Sprintf("[data-square=%q]", name) }

func TestPagePlaysDraughtsToItsEndByMouse(t *testing.T) {
	b := newTab(t, desk)
	b.start("checkers", "scripted")
	ending := b.playOut(func() {
		if b.count(".held") == 0 {
			b.click(".movable")
		}
		b.click(".target")
	})
	assert.Equal(t, "You lose. Seat 1 (scripted) wins. The seed was 5.", ending)
	b.click(`[data-key="Play again"]`)
	b.await(`[data-steps="0"] #status`, "Your turn")
}

func TestPageTakesAMultiJumpAStopAndAHuff(t *testing.T) {
	b := newTab(t, phone)
	b.start(`warcaby:capture=huff,huff=own-choice,continue=may,fen="W:Wa1,g1,h2:Bb2,d4,g3,h8"`, "random")
	b.click(square("a1"))
	b.click(square("c3"))
	b.turn(0)
	assert.Equal(t, []int{1, 1}, []int{b.count(square("c3") + ".held"), b.count(square("b2") + " .jumped")})
	b.await("button", "Stop here")
	b.click(square("e5"))
	b.turn(1)
	assert.Zero(t, b.count(square("b2")+" .piece, "+square("d4")+" .piece"))

	b.click("[data-key=Undo]")
	b.await(`[data-steps="0"][aria-busy=false]`, "")
	b.click(square("a1"))
	b.click(square("e5"))
	b.await(".log", "c3xe5")

	b.click("[data-key=Undo]")
	b.await(`[data-steps="0"][aria-busy=false]`, "")
	from, to := b.centre(square("g1")), b.centre(square("f2"))
	b.do(chromedp.MouseEvent("mousePressed", from[0], from[1], chromedp.ButtonLeft), chromedp.MouseEvent("mouseReleased", to[0], to[1], chromedp.ButtonLeft))
	b.turn(0)
	assert.Equal(t, 2, b.count(".huffable"))
	b.click(square("h2"))
	b.await(".log", "huff h2")
	assert.Zero(t, b.count(square("h2")+" .piece"))
	b.fitsItsWidth()
}

func TestPageMovesByKeyboardAndShowsTheAgentsAnalysis(t *testing.T) {
	b := newTab(t, desk)
	b.start("warcaby", "mcts")
	b.press(kb.Enter + kb.ArrowUp + kb.ArrowRight + kb.Enter)
	b.turn(0)
	assert.Contains(t, b.text(".log"), "h6-g5")
	assert.Equal(t, "g5", eval[string](b, "document.activeElement.dataset.square"), "the focus stays")

	b.enter("#move", "g5-g4\r")
	b.await(".problem", "not played on")
	assert.Equal(t, 1, b.count(`[data-steps="2"]`), "a move error costs nothing")
	assert.Zero(t, b.count(".analysis"))
	b.click("#analysis")
	b.await(".analysis", "mcts, at step 2")
	assert.Contains(t, b.text(".values"), "Still to earn")
	b.click("[data-key=Hint]")
	b.await(".analysis", "Hint from mcts")
	assert.Positive(t, b.count(".arrows path"))
}

func TestPageGoesOnAfterADoubleUndo(t *testing.T) {
	b := newTab(t, desk)
	b.start("checkers", "scripted")
	for range 2 {
		b.enter("#move", "11-15\r")
		b.turn(0)
		eval[bool](b, `{ const undo = document.querySelector("[data-key=Undo]"); undo.click(); !undo.click() }`)
		b.await(`[data-steps="0"][aria-busy=false]`, "Your turn")
	}
}

func TestPageUndoStopsAnAgentThatThinks(t *testing.T) {
	b := newTab(t, desk)
	b.visit("game?id=" + b.newSession("canadian", "human", "alphabeta:depth=20").ID)
	b.enter("#move", "43-37\r")
	b.await(`[data-steps="1"][aria-busy=true]`, "")
	b.click("[data-key=Undo]")
	b.await(`[data-steps="0"][aria-busy=false]`, "Your turn")
	b.enter("#move", "?\r")
	b.await(".problem", "You can play 43-37")
}
