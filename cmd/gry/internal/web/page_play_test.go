package web

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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
	assert.Regexp(t, `^You lose. Seat 1 \(scripted\) wins. Black (has no pieces left|is blocked, with no legal move). The seed was 5.$`, ending)
	b.atBothWidths("game-over")
	name, text := b.download("Save as PDN")
	assert.Equal(t, "scripted - human.pdn", name)
	assert.Regexp(t, `(?s)\[Date "\d{4}\.\d\d\.\d\d"\].*\[White "scripted"\]\n\[Black "human"\]\n\[Result "0-1"\].*\n1\. `+b.text(".sheet .move"), text)

	moves := b.count(".sheet .move")
	b.button("Review")
	b.await("#turning-point", "")
	assert.Equal(t, moves, b.count(".sheet .move"))
	assert.Contains(t, b.text("#status"), "White wins.")
	assert.Len(t, strings.Fields(eval[string](b, `document.querySelector(".plot polyline").getAttribute("points")`)), moves+1)
	b.screenshot("review")
	eval[bool](b, "!history.back()")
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
	b.await(".sheet", "a1xe5")

	b.click("[data-key=Undo]")
	b.await(`[data-steps="0"][aria-busy=false]`, "")
	from, to := b.centre(square("g1")), b.centre(square("f2"))
	b.do(chromedp.MouseEvent("mousePressed", from[0], from[1], chromedp.ButtonLeft), chromedp.MouseEvent("mouseReleased", to[0], to[1], chromedp.ButtonLeft))
	b.turn(0)
	assert.Equal(t, 2, b.count(".huffable"))
	b.click(square("h2"))
	b.await(".sheet", "g1-f2~h2")
	assert.Zero(t, b.count(square("h2")+" .piece"))
	b.fitsItsWidth()
}

func TestPageMovesByKeyboardAndShowsTheAgentsAnalysis(t *testing.T) {
	b := newTab(t, desk)
	b.start("warcaby", "mcts")
	b.press(kb.Enter + kb.ArrowUp + kb.ArrowRight + kb.Enter)
	b.turn(0)
	assert.Contains(t, b.text(".sheet"), "1.h6-g5")
	assert.Equal(t, "g5", eval[string](b, "document.activeElement.dataset.square"), "the focus stays")

	b.enter("#move", "g5-g4\r")
	b.await(".problem", "not played on")
	assert.Equal(t, 1, b.count(`[data-steps="2"]`), "a move error costs nothing")
	assert.Zero(t, b.count(".analysis"))
	b.click("#analysis")
	b.await(".analysis", "mcts, at step 2")
	assert.Contains(t, b.text(".values"), "Still to earn")
	b.click("[data-key=Hint]")
	b.await(".analysis", "Hint from engine")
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

// sit opens a game that is set up through the API.
func (b *tab) sit(game string, seats ...string) {
	b.t.Helper()
	b.visit("game?id=" + b.newSession(game, seats...).ID)
	b.await("[data-turn]", "")
}

func (b *tab) typeMoves(moves string) {
	b.t.Helper()
	for move := range strings.FieldsSeq(moves) {
		before := eval[string](b, `document.querySelector(".view").dataset.steps`)
		b.enter("#move", move+"\r")
		b.await(fmt.Sprintf(`.view:not([data-steps=%q], [aria-busy=true])`, before), "")
	}
}

func TestPageOffersLevelsAndKeepsTheSeatsForANewGame(t *testing.T) {
	for _, width := range []int64{desk, phone} {
		b := newTab(t, width)
		b.visit("")
		assert.Equal(t, []string{"human", "level 2"}, []string{b.value("#seat-0"), b.value("#seat-1")})
		assert.Regexp(t, "^YouLevel 1: beginner.*Level 6: full strengthrandom", b.text("#seat-1"))
		b.fitsItsWidth()
		b.screenshot("setup")
		b.choose("#seat-0", "level 1")
		b.choose("#seat-1", "human")
		b.click("#start[aria-disabled=false]")
		b.choose("#pace", "instant")
		b.await(`[data-turn=mine][data-steps="1"] .seats`, "level 1")
		b.button("Hint")
		b.await(".analysis", "Hint from engine")
		b.screenshot("game")
		b.click("#new-game")
		assert.Equal(t, []string{"level 1", "human"}, []string{b.value("#seat-0"), b.value("#seat-1")})

		b.sit("krol:players=3", "scripted:epsilon=0.5", "random", "human")
		b.click("#new-game")
		b.await("#seat-2", "")
		b.click("[data-section=library]")
		b.await("h1", "Library")
		b.click("[data-section=play]")
		assert.Equal(t, []string{"scripted", "epsilon=0.5", "random", "human"}, []string{b.value("#seat-0"), b.value("#options-0"), b.value("#seat-1"), b.value("#seat-2")})
	}
}

func TestPageNamesTheRuleThatEndsAGame(t *testing.T) {
	b := newTab(t, phone)
	for _, c := range []struct{ game, moves, says string }{
		{"checkers:repetition=2,fen=B:WK32:BK1", "1-5 32-28 5-1 28-32", "The game is drawn. Repetition: the same position has occurred 2 times."},
		{"checkers:quiet_limit=2,fen=B:WK32:BK1", "1-5 32-28", "The game is drawn. Move limit: 2 in a row"},
		{"checkers:fen=B:W5:BK6", "6-1", "wins. White is blocked, with no legal move."},
		{"checkers:max_steps=1", "11-15", "It reached the limit of 1 step."},
	} {
		b.sit(c.game, "human", "human")
		b.typeMoves(c.moves)
		assert.Contains(t, b.text("#status.over"), c.says)
	}
}

func TestPageLetsAPlayerWhoIsOutSkipToTheEnd(t *testing.T) {
	b := newTab(t, phone)
	var view sessionView
	for seed := 0; view.Out == ""; {
		require.Less(t, seed, 50, "the person is never out early")
		switch path := "/api/tables/" + view.ID; {
		case view.ID == "" || view.Ending != "":
			seed++
			view = ask[sessionView](b.site, "/api/tables", object{"game": "krol 2:players=4", "seats": strings.Fields("human scripted scripted scripted"), "seed": fmt.Sprint(seed)})
		case len(view.Legal) > 0:
			view = ask[sessionView](b.site, path+"/play", object{"action": view.Legal[0].Action})
		default:
			view = ask[sessionView](b.site, path+"/advance", object{})
		}
	}
	b.visit("game?id=" + view.ID)
	b.choose("#pace", "slow")
	assert.Equal(t, view.Out, b.text("#status"))
	assert.Equal(t, "Skip to the end", b.text("[data-key=Skip]"))
	b.screenshot("out")
	eval[bool](b, `!(window.setTimeout = (timeout => (f, pause, ...rest) => pause > 0 || timeout(f, 0, ...rest))(setTimeout))`) // no pause ends
	b.button("Skip")
	b.await("#status.over", "You lose.")
}

func TestPageTakesADoubleClickForOneThrow(t *testing.T) {
	b := newTab(t, desk)
	b.sit("krol 3:players=1", "human")
	for count, steps := range []int{1, 1, 2} {
		at := b.centre(".controls .primary")
		b.do(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(count+1)))
		b.await(`[aria-busy=false]`, "")
		assert.Equal(t, steps, eval[int](b, `Number(document.querySelector(".view").dataset.steps)`))
	}
}

const twoOffenders = `warcaby:capture=huff,huff=opponent-choice,fen="W:Wa3,h4,e1:Bb4,g5,h8"`

func TestPageMarksThePieceThatTheAgentHuffs(t *testing.T) {
	b := newTab(t, phone)
	b.start(twoOffenders, "scripted")
	b.typeMoves("e1-d2")
	b.await(`[data-steps="3"] .instruction`, "Huffed: ")
	assert.Equal(t, 1, b.count(square("a3")+" .lost, "+square("h4")+" .lost"), "also after the agent's next move")
	b.screenshot("huffed")
}

func TestPageUndoesOnlyAHuffingPick(t *testing.T) {
	b := newTab(t, desk)
	b.sit(twoOffenders, "human", "human")
	b.typeMoves("e1-d2")
	b.click(square("a3") + ".huffable")
	b.await(`[data-steps="2"][aria-busy=false]`, "")
	b.button("Undo")
	b.await(`.view:not([data-steps="2"])[aria-busy=false]`, "")
	assert.Equal(t, 2, b.count(".huffable"))
}

func TestPageTakesAClickOnTheLastSquareOfACaptureUnderWay(t *testing.T) {
	b := newTab(t, desk)
	b.sit(`warcaby:fen="W:Wa1:Bb2,d4,f6,b8"`, "human", "human")
	b.click(square("a1"))
	b.click(square("c3"))
	b.turn(0)
	b.click(square("g7"))
	b.await(".sheet", "a1xg7")
}

func TestPageIsDraggedByTouchWithoutScrolling(t *testing.T) {
	b := newTab(t, phone)
	b.do(chromedp.EmulateViewport(phone, 640, chromedp.EmulateTouch))
	b.sit("canadian", "human", "human")
	assert.GreaterOrEqual(t, eval[float64](b, `parseFloat(getComputedStyle(document.querySelector(".label")).fontSize)`), 10.0, "square numbers can be read")
	assert.Equal(t, "rgb(154, 106, 66)", eval[string](b, `getComputedStyle(document.querySelector(".label")).backgroundColor`), "also over a white piece")
	b.screenshot("canadian")
	from, to := b.centre(square("44")), b.centre(square("38"))
	touch := func(kind input.DispatchTouchEventType, points ...*input.TouchPoint) {
		_, err := chromedp.Call(b.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: append([]*input.TouchPoint{}, points...)})
		require.NoError(t, err)
	}
	touch("touchStart", &input.TouchPoint{X: from[0], Y: from[1]})
	touch("touchMove", &input.TouchPoint{X: from[0], Y: from[1] - 60})
	touch("touchMove", &input.TouchPoint{X: to[0], Y: to[1]})
	touch("touchEnd")
	b.await(".sheet", "44-38")
	assert.Zero(t, eval[int](b, "scrollY"))
}

func TestPageSaysThatTheServerIsGone(t *testing.T) {
	b := newTab(t, phone)
	b.refused = true
	b.sit("checkers", "human", "human")
	b.down.Store(true)
	b.click("[data-section=library]")
	b.await("#offline:not([hidden])", "The server does not answer")
	b.atBothWidths("offline")
	b.down.Store(false)
	eval[bool](b, `dispatchEvent(new Event("focus"))`)
	b.await("#offline[hidden]", "")
}

func TestPageStartsTheGameThatWasPickedWhileTheServerWasGone(t *testing.T) {
	b := newTab(t, desk)
	b.refused = true
	b.visit("")
	b.await("#start[aria-disabled=false]", "")
	b.down.Store(true)
	b.choose("#preset", "turkish")
	b.await(".problem", "does not answer")
	b.down.Store(false)
	b.click("#start")
	assert.Equal(t, "turkish", b.text(".heading h1"))
}

func TestPageFollowsALinkThoughTheViewJustThenUpdatesItsAddress(t *testing.T) {
	b := newTab(t, desk)
	b.visit("")
	b.await("#seat-1", "")
	assert.Equal(t, "#/library", eval[string](b, `{
		document.querySelector("[data-section=library]").click();
		document.querySelector("#seat-1").dispatchEvent(new Event("change"));
		location.hash
	}`))
	b.await("h1", "Library")
}
