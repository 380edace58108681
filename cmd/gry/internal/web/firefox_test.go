package web

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// firefox drives that browser by its Marionette protocol: WebDriver's commands, as JSON after its length.
type firefox struct {
	t      *testing.T
	conn   net.Conn
	reader *bufio.Reader
}

// firefoxSettings let it pick a free port, and look up no host.
const firefoxSettings = `user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
`

func newFirefox(t *testing.T) *firefox {
	path, profile := findProgram(os.Getenv("GRY_FIREFOX"), "firefox", "firefox-esr"), t.TempDir()
	if path == "" {
		require.Empty(t, os.Getenv("GRY_REQUIRE_FIREFOX"), "Firefox is required, and there is none")
		t.Skip("this test needs Firefox: put it on PATH, or name it in GRY_FIREFOX")
	}
	require.NoError(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxSettings), 0o600))
	process := exec.Command(path, "--headless", "--marionette", "--no-remote", "--profile", profile)
	process.Env = append(os.Environ(), "HOME="+profile)
	require.NoError(t, process.Start())
	t.Cleanup(func() {
		defer time.AfterFunc(10*time.Second, func() { _ = process.Process.Kill() }).Stop()
		_ = process.Wait()
	})
	f := &firefox{t: t}
	require.Eventually(t, func() bool {
		port, err := os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		if err == nil {
			f.conn, err = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		}
		return err == nil
	}, patience, 20*time.Millisecond)
	require.NoError(t, f.conn.SetDeadline(time.Now().Add(3*patience)))
	f.reader = bufio.NewReader(f.conn)
	f.receive(new(object))
	f.call("WebDriver:NewSession", object{})
	t.Cleanup(func() {
		f.call("Marionette:Quit", object{})
		_ = f.conn.Close()
	})
	f.call("WebDriver:SetTimeouts", object{"implicit": patience.Milliseconds()})
	return f
}

func (f *firefox) receive(into any) {
	var length int64
	_, err := fmt.Fscanf(f.reader, "%d:", &length)
	require.NoError(f.t, err)
	require.NoError(f.t, json.NewDecoder(io.LimitReader(f.reader, length)).Decode(into))
}

func (f *firefox) call(command string, parameters object) (value any) {
	f.t.Helper()
	message, err := json.Marshal([]any{0, 1, command, parameters})
	require.NoError(f.t, err)
	_, err = fmt.Fprintf(f.conn, "%d:%s", len(message), message)
	require.NoError(f.t, err)
	var reply [4]any // its kind, its number, an error and a result
	f.receive(&reply)
	require.Nil(f.t, reply[2], "%s %v", command, parameters)
	result, _ := reply[3].(object)
	return result["value"]
}

// on waits for an element, and gives it a command.
func (f *firefox) on(selector, command string) any {
	f.t.Helper()
	const key = "element-6066-11e4-a52e-4f735466cecf"
	element := f.call("WebDriver:FindElement", object{"using": "css selector", "value": selector})
	return f.call("WebDriver:"+command, object{"id": element.(object)[key]})
}

func (f *firefox) click(selector string) { f.on(selector, "ElementClick") }

func (f *firefox) text(selector string) string { return f.on(selector, "GetElementText").(string) }

func TestPagePlaysAndReviewsAGameInFirefox(t *testing.T) {
	s, f := newSite(t), newFirefox(t)
	f.call("WebDriver:Navigate", object{"url": s.URL + "/#/?game=checkers:rows=2"})
	f.click(`#seat-1 option[value="level 5"]`)
	f.click("#start[aria-disabled=false]")
	f.click("#pace option[value=instant]")
	const read = `const { turn, steps } = document.querySelector(".view").dataset; return [turn, steps, Boolean(document.querySelector(".held"))]`
	for steps := any(""); ; {
		f.text(fmt.Sprintf(`.view[data-turn]:not([aria-busy=true], [data-turn=theirs], [data-steps=%q]) #status`, steps))
		now := f.call("WebDriver:ExecuteScript", object{"script": read, "args": []any{}}).([]any)
		if steps = now[1]; now[0] == "over" {
			break
		}
		if now[2] == false {
			f.click(".movable")
		}
		f.click(".target")
	}
	assert.Regexp(t, `^You lose. Seat 1 \(level 5\) wins. Black`, f.text("#status"))
	f.click("[data-key=Review]")
	assert.Contains(t, f.text("#turning-point"), "turned")
	f.click(`[data-key="move 1"]`)
	assert.Equal(t, "White to move.", f.text(`[data-ply="1"] #status`))
}
