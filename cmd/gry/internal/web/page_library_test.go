package web

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents/tablebase"
	"github.com/gry/gry/internal/chart"
	"github.com/gry/gry/selfplay/benchmark"
	"github.com/gry/gry/train"
)

// hurry makes the pauses between refreshes short, on the pages visited from now on.
func (b *tab) hurry() {
	_, err := chromedp.Call(b.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: "{ const wait = setTimeout; window.setTimeout = (then, pause, ...rest) => wait(then, Math.min(pause, 100), ...rest) }",
	})
	require.NoError(b.t, err)
}

// awaitFrame loads the view's report again, and waits for it.
func (b *tab) awaitFrame() {
	eval[bool](b, `{ const frame = document.querySelector("iframe"); frame.onload = () => frame.dataset.loaded = ""; frame.src += "&again"; true }`)
	b.await("iframe[data-loaded]", "")
}

// interrupt leaves a run that was stopped after its first iteration, and so was evaluated only before it.
func interrupt(t *testing.T, out string) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	game := open(t, "checkers")
	cfg := train.DefaultConfig(game, "ppo")
	cfg.Steps, cfg.Workers, cfg.Network.Hidden, cfg.PPO.Games, cfg.PPO.Horizon, cfg.PPO.Minibatch = 6400, 1, []int{8}, 8, 8, 32
	cfg.Evaluation = train.EvaluationConfig{Snapshots: 1, Games: 2, FinalGames: 2}
	_, err := train.Run(ctx, train.Job{Game: game, Config: cfg, Out: out, Progress: func(p train.Progress) {
		if p.Steps > 0 {
			stop()
		}
	}})
	require.ErrorIs(t, err, context.Canceled)
}

func TestPageFollowsARunAndPlaysIt(t *testing.T) {
	b := newTab(t, phone)
	b.hurry()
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

func TestPageTellsAStoppedRunAndItsUntrainedScores(t *testing.T) {
	b := newTab(t, desk)
	b.hurry()
	dir := filepath.Join(b.dir, markup)
	interrupt(t, dir)
	b.visit("library")
	assert.Equal(t, "stopped", b.text(".state"))
	release := hold(t, dir)
	b.await(".state", "training")
	b.click(".entries a")
	b.await("#summary", "training, 1% done")
	release()
	b.await("#summary", "stopped, 1% done")
	assert.Equal(t, "Measured only before any training:", b.text(".chart.large .when"))
	assert.Equal(t, "Measured at step 64:", b.text(".chart:not(.large) .when"))
	b.choose("#by", "steps")
	b.await(".chart", "steps of training")
	b.atBothWidths("run")
}

func TestPageComparesPickedRunsAndFollowsThem(t *testing.T) {
	b := newTab(t, desk)
	b.hurry()
	game, long := open(t, "checkers"), "runs/"+strings.Repeat("long", 30)
	for _, name := range []string{markup, long, "unpicked"} {
		learn(t, filepath.Join(b.dir, name), game, 128)
	}
	record(t, filepath.Join(b.dir, long, "games"), game, "sampled")
	record(t, filepath.Join(b.dir, long, "selfplay"), game, "learner")
	stopLeague(t, filepath.Join(b.dir, "cup"), markup, "plain")
	b.visit("library")
	b.click(`.pick[value^="<"]`)
	b.click(`.pick[value^="runs"]`)
	b.await("#compare", "Compare 2 runs")
	b.atBothWidths("library")
	b.click("#compare")
	b.await(".chart", "Score against random")
	assert.Equal(t, 2, b.count(".chart:first-child .curve"))
	assert.Regexp(t, "^Measured at step 128:"+regexp.QuoteMeta(markup)+`: [\d.]+`+long+`: [\d.]+$`, b.text(".chart .legend"))
	learn(t, filepath.Join(b.dir, markup), game, 256)
	b.await(".chart:first-child li:first-child", "at step 256")
	assert.Contains(t, b.text(".chart:first-child li:last-child"), "at step 128")
	b.choose("#by", "seconds")
	b.await(".chart", "seconds of training")
	b.atBothWidths("compare")

	address := eval[string](b, "location.hash.slice(2)")
	b.refused = true
	b.visit(address + "&path=gone")
	b.await(".chart", "seconds of training")
	b.await(".compared .problem", "There is nothing at")
	for key, agent := range map[string]string{"Sample games": "sampled", "Training games": "learner"} {
		b.click(fmt.Sprintf("[data-key^=%q]", key))
		b.await(".episodes", agent)
		eval[bool](b, "!history.back()")
	}
	b.click(".top a")
	b.await("#compare", "Compare 2 runs")
}

func TestPageListsLeaguesAndShowsWhenItCannotRefresh(t *testing.T) {
	b := newTab(t, desk)
	b.hurry()
	holdLeague(t, filepath.Join(b.dir, "done"), "a", "b")
	stopLeague(t, filepath.Join(b.dir, markup), markup, "plain")
	b.visit("library")
	b.await(".entries", "troniki · a, b · finished, 4 games")
	b.await(".entries", "troniki · "+markup+", plain · stopped, ")
	hold(t, filepath.Join(b.dir, markup))
	b.await(".entries", "plain · playing, ")

	eval[bool](b, `!!(window.ask = fetch, window.fetch = async () => Response.json({error: "the server is busy"}, {status: 503}))`)
	b.await(".problem", "The server is busy.")
	eval[bool](b, `!!(window.fetch = () => Promise.reject(new TypeError("no server")))`)
	b.await("body:has(#offline:not([hidden])) .view > .stack > .problem:empty", "")
	b.write("done/league.json", "{")
	eval[bool](b, "!!(window.fetch = ask)")
	b.await(".entries .problem", "league.json is damaged")
	assert.Equal(t, 1, b.count("#offline[hidden]"))

	b.click(`[data-key^="Recorded games"]`)
	b.await(".episodes .tagged", "gry league · Round 1")
	b.visit("league?path=" + url.QueryEscape(markup))
	b.await("#summary", "of 20,000 games")
	b.awaitFrame()
	b.atBothWidths("league")
}

func TestPageSaysPlainlyThatAReportIsMissing(t *testing.T) {
	b := newTab(t, desk)
	b.refused = true
	learn(t, filepath.Join(b.dir, "run"), open(t, "checkers"), 64)
	require.NoError(t, os.Remove(filepath.Join(b.dir, "run", "report.html")))
	missing := "?path=" + url.QueryEscape(markup)
	for address, message := range map[string]string{"league" + missing: "There is nothing at", "report" + missing: "There is nothing at", "report?path=run": "has no report", "league?path=run": "run is not a league"} {
		b.visit(address)
		b.await("main .problem", message)
		assert.Zero(t, b.count("iframe, main img"))
	}
	for address, message := range map[string]string{"/league" + missing: "<img src=x>", "/league?path=run": "run is not a league", "/run?path=run": "has no report"} {
		b.do(chromedp.Navigate(b.URL + address))
		assert.Contains(t, b.text("[role=alert]"), message)
		assert.Zero(t, b.count("img"))
	}
	b.atBothWidths("no-report")
}

func TestPageShowsARunsStoredReportWithoutTrustingIt(t *testing.T) {
	b := newTab(t, desk)
	learn(t, filepath.Join(b.dir, markup), open(t, "checkers"), 64)
	b.visit("library")
	b.click("[data-key^=Report]")
	b.await("iframe", "")
	assert.Equal(t, "rgba(0, 0, 0, 0)", eval[string](b, `getComputedStyle(document.querySelector("iframe")).backgroundColor`))
	address := eval[string](b, `document.querySelector("iframe").src`)
	b.awaitFrame()
	b.atBothWidths("run-report-framed")
	b.do(chromedp.Navigate(address))
	b.await("h1", "Training on checkers")

	_, err := chromedp.Call(b.ctx, log.Disable, cdp.Empty{}) // or it would tell of all that the policy blocks
	require.NoError(t, err)
	b.write(markup+"/report.html", `<html><h1>Stored</h1><script>document.title = "ran"</script><img src="/icon.svg"></html>`)
	b.do(chromedp.Navigate(address))
	b.await("h1", "Stored")
	assert.Equal(t, []any{"", "null", 0.0}, eval[[]any](b, `[document.title, origin, document.images[0].naturalWidth]`))
}

// unreadable lists the texts whose lightness is near that of what lies behind them.
const unreadable = `{
	const light = colour => colour.match(/[\d.]+/g).slice(0, 3).reduce((sum, part, i) => sum + part * [.3, .59, .11][i], 0);
	const behind = e => getComputedStyle(e).backgroundColor === "rgba(0, 0, 0, 0)" ? behind(e.parentElement) : getComputedStyle(e).backgroundColor;
	[...document.querySelectorAll("body :not(script)")].filter(e => e.childElementCount === 0 && (e.textContent || e.matches(".legend i")))
		.filter(e => Math.abs(light(getComputedStyle(e).color) - light(behind(e))) < 70).map(e => e.outerHTML)
}`

func TestPageShowsReportsInDarkModeWithTheirLegends(t *testing.T) {
	b := newTab(t, desk)
	at := func(name string) string { return filepath.Join(b.dir, name) }
	game := open(t, "checkers")
	learn(t, at("run"), game, 128)
	stopLeague(t, at("cup"), markup, "plain", strings.Repeat("long", 30))
	_, err := train.Compare(t.Context(), train.CompareJob{Runs: []string{at("run")}, Out: at("comparison")})
	require.NoError(t, err)
	_, err = benchmark.Run(t.Context(), benchmark.Config{
		Settings: benchmark.Settings{Name: markup, Agent: "random", Games: 2, Out: at("benchmark")}, Baselines: []string{"random"},
		Tiers: []benchmark.Tier{{Name: "train", Rules: []string{"checkers", "russian"}}},
	})
	require.NoError(t, err)
	_, err = benchmark.Survey(t.Context(), benchmark.SurveyConfig{Settings: benchmark.Settings{Agent: "random", Games: 2, Out: at("survey")}, Rules: []string{"checkers", "russian"}})
	require.NoError(t, err)
	crowded := chart.Chart{Title: markup}
	for i := range 16 {
		crowded.Lines = append(crowded.Lines, chart.Line{Name: markup + strings.Repeat("W", 5*i), Points: []chart.Point{chart.Exact(0, 0), chart.Exact(9, float64(i))}})
	}
	figure, err := crowded.HTML()
	require.NoError(t, err)
	b.write("crowded.html", fmt.Sprintf(`<!doctype html><meta charset="utf-8"><style>%s</style><h1>Many lines</h1>%s`, chart.CSS(), figure))

	addresses := map[string]string{"league": b.URL + "/league?path=cup", "crowded": "file://" + at("crowded.html")}
	for _, name := range []string{"run", "comparison", "benchmark", "survey"} {
		addresses[name] = "file://" + at(name+"/report.html")
	}
	for name, address := range addresses {
		b.do(chromedp.Navigate(address))
		b.await("h1", "")
		for scheme, paper := range map[string]string{"light": "rgb(255, 255, 255)", "dark": "rgb(27, 26, 24)"} {
			b.prefer(scheme)
			assert.Equal(t, paper, eval[string](b, "getComputedStyle(document.body).backgroundColor"), name)
			assert.Empty(t, eval[[]string](b, unreadable), "%s, %s", name, scheme)
		}
		b.atBothWidths("report-" + name)
	}
}
