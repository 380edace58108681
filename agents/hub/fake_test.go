package hub

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
)

// TestMain lets the test binary stand in for an engine, and for a gry that gets killed.
func TestMain(m *testing.M) {
	switch args := append(os.Args[1:], "", ""); args[0] {
	case "fake":
		fakeEngine(args[1], args[2])
	case "random":
		_ = (&Server{Game: open(args[1]), Agent: agents.Random()}).Serve(context.Background(), os.Stdin, os.Stdout)
	case "parent": // leaves a child behind at once, and then is the fake engine
		leaveChild()
		fakeEngine(args[1], args[2])
	case "sleeper":
		time.Sleep(time.Minute)
	case "owner":
		if engine, err := Start(context.Background(), open("international"), Config{Command: args[1]}); err == nil {
			_ = engine.Act([]*env.Decision{env.New(open("international")).Decision()})
		}
	default:
		// Under the race detector, a process otherwise sleeps a second before it exits.
		_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
		m.Run()
	}
}

// fakeEngine always plays 32-28, and writes what it hears to the file "heard".
// It misbehaves at the command named by at, unless the file "cured" exists.
func fakeEngine(at, fault string) {
	answers := map[string]string{
		"hub": "A banner, with \"odd = text\nid name=Fake author=\"A B\"\n" +
			"param name=variant value=killer type=enum values=\"normal killer\"\nparam name=book value=true type=bool\n" +
			"param name=threads value=1 type=int min=1 max=16\nparam name=book-file value=\"\" type=string\nwait",
		"init": "loading\n  ready",
		"ping": "pong",
		"stop": "done move=32-28",
		"go":   "info depth=1 pv=\"32-28 17-22\"\n\ndone ponder=17-22 move = \"32-28\" novel",
	}
	heard, _ := os.OpenFile("heard", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	for lines := newScanner(os.Stdin); lines.Scan(); {
		fmt.Fprintln(heard, lines.Text())
		command := parseLine(lines.Text()).command
		if _, err := os.Stat("cured"); err != nil && command == at {
			misbehave(fault)
		} else if answer, ok := answers[command]; ok {
			fmt.Print(strings.ReplaceAll(answer+"\n", "\n", "\r\n"))
		}
	}
}

// leaveChild writes the child's ID to the file "child".
func leaveChild() {
	path, _ := os.Executable()
	if child := exec.Command(path, "sleeper"); child.Start() == nil {
		_ = os.WriteFile("child", fmt.Append(nil, child.Process.Pid), 0o600)
	}
}

func misbehave(fault string) {
	switch fault {
	case "hang":
		time.Sleep(time.Minute)
	case "until-stop":
	case "slow":
		time.Sleep(100 * time.Millisecond)
		fmt.Println("done move=32-28")
	case "die":
		fmt.Fprintln(os.Stderr, "no \x1b[31mweights")
		os.Exit(3)
	case "mute":
		_ = os.Stdout.Close()
		time.Sleep(time.Minute)
	case "flood", "flood-line", "flood-stderr":
		text, to := strings.Repeat("info depth=1\n", 100), os.Stdout
		switch fault {
		case "flood-line":
			text = strings.Repeat("x", 1<<16)
		case "flood-stderr":
			to = os.Stderr
		}
		for err := error(nil); err == nil; {
			_, err = to.WriteString(text)
		}
	default:
		fmt.Println(strings.ReplaceAll(fault, ";", "\n"))
	}
}

func open(name string) *draughts.Game {
	game, err := draughts.New(name)
	if err != nil {
		panic(err)
	}
	return game
}

func self(t *testing.T) string {
	path, err := os.Executable()
	require.NoError(t, err)
	return "'" + path + "'"
}

// start starts an engine in the present folder.
func start(t *testing.T, game string, config Config) *Engine {
	t.Helper()
	engine, err := Start(t.Context(), open(game), config)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, engine.Close()) })
	return engine
}

func firstTurn(t *testing.T, engine *Engine) *env.Decision {
	t.Helper()
	d := env.New(engine.game).Decision()
	require.NoError(t, engine.Act([]*env.Decision{d}))
	return d
}

func heard() string {
	text, _ := os.ReadFile("heard")
	return string(text)
}
