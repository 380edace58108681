package main

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// typing makes text the standard input, until the test ends.
func typing(t *testing.T, text string) {
	path := filepath.Join(t.TempDir(), "typed")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	file, err := os.Open(path)
	require.NoError(t, err)
	usual := os.Stdin
	os.Stdin = file
	t.Cleanup(func() {
		os.Stdin = usual
		require.NoError(t, file.Close())
	})
}

func TestAGameInTheTerminalOutlivesMoveErrors(t *testing.T) {
	typing(t, "\ufeffMOVES\r\n22-26\r\n\x1b[2J\r\n"+strings.Repeat("x", 100_000)+"\r\nundo\r\nhint\r\nwhy\rrules\n22x6")
	stdout, stderr, status := gry(t, "play", "checkers:fen=W:W22:B18,10", "--seed", "9")
	require.Zero(t, status, stderr)
	for _, text := range []string{"  22x6\n", `"22-26" is illegal`, "at most 1000 bytes", "no move of yours", "Hint from engine: 22x15", "You win.", "The seed was 9."} {
		assert.Contains(t, stdout, text)
	}
	assert.NotContains(t, stdout, "\x1b")
}

func TestPlaySeatsPeopleAndAgents(t *testing.T) {
	for line, agents := range map[string][]any{
		"troniki:players=3 --seat 1":                          {"scripted", "human", "scripted"},
		"troniki:players=3 --agent random --agent scripted":   {"human", "random", "scripted"},
		"checkers --agent Human":                              {"human", "human"},
		"skarbunek:players=1":                                 {"human"},
		"skarbunek:players=1 --agent scripted":                {"scripted"},
		"krol --agent scripted --agent scripted:epsilon=0.01": {"scripted", "scripted:epsilon=0.01"},
	} {
		typing(t, "quit\n")
		result := succeed(t, "play "+line)
		assert.Equal(t, agents, result["agents"])
		assert.Equal(t, !slices.Contains(agents, "human"), result["finished"], line)
	}
	refuse(t, "play checkers --seat 2", "seats 0 to 1")
	refuse(t, "play checkers --agent random --agent random --seat 1", "leaves none for you")
	refuse(t, "play troniki:players=4 --agent random --agent random", "has 4 seats")
	refuse(t, "play troniki --agent human", "one screen")
}

func TestAFaceDownPlayIsToldOnlyWhenItIsTurnedUp(t *testing.T) {
	typing(t, "why\n7\nquit\n")
	stdout, _, _ := gry(t, "play", "troniki:hand=1/2/3/4/5/6", "--seat", "1", "--seed", "1")
	before, after, _ := strings.Cut(stdout, "No agent has made a move that you can see yet.")
	assert.NotContains(t, before, "scores")
	assert.Regexp(t, `Seat 0 \(scripted\): [\d+]+; scores \d+\n  Seat 1 \(you\): 7; scores 4\. Seat \d wins the round`, after)
}

func TestTheTerminalSaysWhatHangsOnAThrow(t *testing.T) {
	typing(t, "quit\n")
	stdout, _, _ := gry(t, "play", "krol2:throw=odds,hit_krol2=0/0/0/0,catch=1")
	assert.Contains(t, stdout, "the king has caught the ball and throws it from 2.5 m out. On a hit, seat 1 is knocked out.")
}

func TestServeListensOnLoopbackUntilItIsStopped(t *testing.T) {
	server := startGry(t, "serve --listen 0", t.TempDir())
	var told struct{ URL string }
	require.Eventually(t, func() bool { return json.Unmarshal([]byte(server.stdout.String()), &told) == nil }, patience, 5*time.Millisecond)
	require.Regexp(t, `^http://127\.0\.0\.1:\d+/$`, told.URL)
	response, err := http.Get(told.URL)
	require.NoError(t, err)
	page, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	assert.Contains(t, string(page), "<title>gry</title>")

	taken := "in use"
	if runtime.GOOS == "windows" {
		taken = "bind:" // and then its own words
	}
	refuse(t, "serve --listen "+strings.Trim(strings.TrimPrefix(told.URL, "http:"), "/"), taken)
	refuse(t, "serve --listen 70000", "PORT or HOST:PORT")
	refuse(t, "serve nowhere --listen 0", "cannot read the folder nowhere")
	if runtime.GOOS == "windows" {
		return // which cannot send Ctrl-C to one process
	}
	require.NoError(t, server.Process.Signal(os.Interrupt))
	assert.Zero(t, server.status())
}
