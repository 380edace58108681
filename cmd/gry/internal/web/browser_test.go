package web

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// patience only keeps a broken test from hanging.
const patience = time.Minute

var (
	browser     context.Context
	stopBrowser = func() {}
)

func TestMain(m *testing.M) {
	m.Run()
	stopBrowser()
}

func findChromium() string {
	return findProgram(os.Getenv("GRY_CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
}

func findProgram(names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

var startBrowser = sync.OnceValue(func() error {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findChromium()), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	browser, _ = chromedp.NewContext(allocator)
	stopBrowser = func() {
		_ = chromedp.Cancel(browser)
		stop()
	}
	return chromedp.Do(browser)
})

// tab is a browser's tab on a site. Anything on its console fails the test.
type tab struct {
	*site
	ctx    context.Context
	visits int
	// refused says that the test brings about failed requests, which the browser logs.
	refused bool
}

func newTab(t *testing.T, width int64) *tab {
	if findChromium() == "" {
		require.Empty(t, os.Getenv("GRY_REQUIRE_CHROMIUM"), "Chromium is required, and there is none")
		t.Skip("the page's tests need Chromium: put it on PATH, or name it in GRY_CHROMIUM")
	}
	require.NoError(t, startBrowser())
	b := &tab{site: newSite(t)}
	var closeTab func()
	b.ctx, closeTab = chromedp.NewContext(browser)
	t.Cleanup(closeTab)
	require.NoError(t, chromedp.Do(b.ctx, chromedp.EmulateViewport(width, 800)))
	limited, cancel := context.WithTimeout(b.ctx, 3*patience)
	b.ctx = limited
	console := chromedp.Console(b.ctx)
	t.Cleanup(func() {
		defer cancel()
		const end = "the end of the test"
		eval[bool](b, "!console.log(%s)", end)
		for message, err := range console {
			if !assert.NoError(t, err) || message.Text == end {
				return
			}
			if !b.refused || !strings.HasPrefix(message.Text, "Failed to load resource") {
				t.Errorf("the console says %v (%s)", message, message.URL)
			}
		}
	})
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	require.NoError(b.t, chromedp.Do(b.ctx, steps...))
}

// script puts values into JavaScript, at each %s.
func script(format string, values ...any) string {
	quoted := make([]any, len(values))
	for i, value := range values {
		quoted[i], _ = json.Marshal(value)
	}
	return fmt.Sprintf(format, quoted...)
}

func eval[T any](b *tab, format string, values ...any) T {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script(format, values...)))
	require.NoError(b.t, err, format)
	return result
}

// await waits until an element matches and holds a text. chromedp.Poll would
// now and then ask in the context of the page before.
func (b *tab) await(selector, text string) {
	b.t.Helper()
	const found = "[...document.querySelectorAll(%s)].some(e => e.textContent.includes(%s))"
	for start := time.Now(); !eval[bool](b, found, selector, text); time.Sleep(3 * time.Millisecond) {
		if time.Since(start) > patience {
			b.t.Fatalf("waiting for %q in %s, the page says:\n%s", text, selector, eval[string](b, "document.body.innerText"))
		}
	}
}

// visit loads the page anew, which a change after the # alone would not.
func (b *tab) visit(address string) {
	b.t.Helper()
	b.visits++
	b.do(chromedp.Navigate(fmt.Sprintf("%s/?visit=%d#/%s", b.URL, b.visits, address)))
}

func (b *tab) count(selector string) int {
	return eval[int](b, "document.querySelectorAll(%s).length", selector)
}

func (b *tab) text(selector string) string {
	b.await(selector, "")
	return eval[string](b, "document.querySelector(%s).textContent", selector)
}

// centre brings the first element that matches into sight.
func (b *tab) centre(selector string) []float64 {
	b.t.Helper()
	b.await(selector, "")
	return eval[[]float64](b, `{
		const element = document.querySelector(%s);
		element.scrollIntoView({block: "nearest"});
		const box = element.getClientRects()[0];
		[box.x + box.width / 2, box.y + box.height / 2]
	}`, selector)
}

// click presses the real mouse.
func (b *tab) click(selector string) {
	b.t.Helper()
	at := b.centre(selector)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}

// button clicks the one of a label.
func (b *tab) button(label string) {
	b.t.Helper()
	b.click(fmt.Sprintf("[data-key=%q]:not([hidden])", label))
}

func (b *tab) value(selector string) string {
	b.await(selector, "")
	return eval[string](b, "document.querySelector(%s).value", selector)
}

// fill puts text into a box at once, as pasting does.
func (b *tab) fill(selector, text string) {
	b.await(selector, "")
	eval[bool](b, `{ const box = document.querySelector(%s); box.value = %s; box.dispatchEvent(new Event("input")) }`, selector, text)
}

// download returns the name and the text of the file that a button saves.
func (b *tab) download(label string) (name, text string) {
	b.t.Helper()
	dir := b.t.TempDir()
	_, err := chromedp.CallBrowser(b.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir})
	require.NoError(b.t, err)
	b.button(label)
	require.Eventually(b.t, func() bool {
		files, _ := filepath.Glob(filepath.Join(dir, "*.pdn"))
		data, _ := os.ReadFile(strings.Join(files, ""))
		name, text = filepath.Base(strings.Join(files, "")), string(data)
		return text != ""
	}, patience, 3*time.Millisecond)
	return name, text
}

// hold keeps back the answers to the page's next requests whose address or body has a text, until release.
func (b *tab) hold(text string) (release func()) {
	eval[bool](b, `{
		const plain = fetch, gate = Promise.withResolvers(), held = [];
		window.fetch = (address, options) => {
			const answer = plain(address, options);
			if (!(address + options?.body).includes(%s)) return answer;
			held.push(answer.then(async response => { const body = await response.json(); await gate.promise; return { ok: response.ok, json: async () => body }; }));
			return held.at(-1);
		};
		window.release = async () => {
			window.fetch = plain;
			gate.resolve();
			await Promise.all(held);
			setTimeout(() => { document.body.dataset.released = held.length > 0; });
		};
		delete document.body.dataset.released;
	}`, text)
	return func() {
		b.t.Helper()
		eval[bool](b, "!release()")
		b.await("[data-released=true]", "")
	}
}

func (b *tab) press(keys string) { b.do(chromedp.KeyEvent(keys)) }

// enter types text over that of a box.
func (b *tab) enter(selector, text string) {
	b.t.Helper()
	b.click(selector)
	eval[bool](b, "!document.activeElement.select()")
	b.press(text)
}

func (b *tab) choose(selector, value string) {
	b.t.Helper()
	b.await(fmt.Sprintf("%s option[value=%q]", selector, value), "")
	eval[bool](b, `{ const list = document.querySelector(%s); list.value = %s; list.dispatchEvent(new Event("change")) }`, selector, value)
}

// screenshot saves the whole page, light and dark, if GRY_SCREENSHOTS names a folder.
func (b *tab) screenshot(name string) {
	dir := os.Getenv("GRY_SCREENSHOTS")
	if dir == "" {
		return
	}
	for _, scheme := range []string{"dark", "light"} {
		b.prefer(scheme)
		time.Sleep(300 * time.Millisecond) // a frame paints later than its page
		picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
		require.NoError(b.t, err)
		require.NoError(b.t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%s-%d-%s.png", name, eval[int](b, "innerWidth"), scheme)), picture, 0o600))
	}
}

// prefer sets the colour scheme, "light" or "dark".
func (b *tab) prefer(scheme string) {
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	require.NoError(b.t, err)
}

func (b *tab) fitsItsWidth() {
	b.t.Helper()
	assert.Zero(b.t, eval[int](b, "Math.max(0, document.documentElement.scrollWidth - innerWidth)"), "the page scrolls sideways")
}

// atBothWidths checks that the view fits a phone and a desk, and takes its pictures.
func (b *tab) atBothWidths(name string) {
	b.t.Helper()
	for _, width := range []int64{phone, desk} {
		b.do(chromedp.EmulateViewport(width, 800))
		b.fitsItsWidth()
		b.screenshot(name)
	}
}
