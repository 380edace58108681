package hub

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
)

type agentFunc func(*env.Decision) error

func (f agentFunc) Act(batch []*env.Decision) error { return f(batch[0]) }

type gui struct {
	t     *testing.T
	in    io.Writer
	lines *bufio.Scanner
}

func connect(t *testing.T, server Server) gui {
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	ended := make(chan error)
	go func() { ended <- server.Serve(t.Context(), serverIn, serverOut) }()
	stuck := time.AfterFunc(20*time.Second, func() { _ = out.Close() })
	t.Cleanup(func() {
		stuck.Stop()
		assert.NoError(t, errors.Join(in.Close(), out.Close()))
		if err := <-ended; !errors.Is(err, context.Canceled) {
			assert.NoError(t, err)
		}
	})
	return gui{t, in, bufio.NewScanner(out)}
}

// ask sends lines with CRLF, and returns the answers up to the command wanted.
func (g gui) ask(wanted string, lines ...string) (answers string) {
	g.t.Helper()
	go fmt.Fprint(g.in, strings.Join(lines, "\r\n")+"\r\n")
	for g.lines.Scan() {
		answers += g.lines.Text() + "\n"
		if parseLine(g.lines.Text()).command == wanted {
			return answers
		}
	}
	require.Failf(g.t, "no "+wanted, "after %q came %q", lines, answers)
	return ""
}

func positionOf(game, fen string) string {
	return "pos pos=" + formatPosition(startOf(open(game+":fen="+fen)))
}

func TestTheServerPlaysAWholeMove(t *testing.T) {
	g := connect(t, Server{Game: open("international"), Agent: agents.Random()})
	assert.Regexp(t, `^id name=gry version=\S+\nparam name=variant value=normal type=enum values=normal\nwait\n$`, g.ask("wait", "hub"))
	assert.Equal(t, "ready\n", g.ask("ready", "set-param name=book value=false", "", `novel a="`, "set-param name=variant value=normal", "init"))
	assert.Equal(t, "pong\n", g.ask("pong", "new-game", "stop", "ponder-hit", "ping"))
	for _, mode := range []string{"think", "ponder", "analyze"} {
		assert.Contains(t, g.ask("done", "pos pos="+opening+` moves="32-28 19-23" novel=1`, "level depth=3", "go "+mode), "done move=28x19x23\n")
	}
	assert.Contains(t, g.ask("done", positionOf("international", "B:W28,38,39:B22"), "level infinite", "go think"), "done move=22x4")
	assert.Contains(t, g.ask("done", positionOf("international", "W:W33:B28,18"), "go think"), "done move=33x13x18x28\n")
}

func TestABadPositionGetsAnErrorAndNoMove(t *testing.T) {
	g := connect(t, Server{Game: open("international"), Agent: agents.Random()})
	for line, cause := range map[string]string{
		"pos pos=Wbw":                                "51 letters, not 3",
		"pos pos=X" + opening[1:]:                    "starts with W or B",
		"pos pos=Wx" + opening[2:]:                   "square 1 holds 'x'",
		"pos pos=W" + strings.Repeat("e", 50):        "empty",
		`pos moves="32-28 32-27"`:                    "'32-27' is illegal",
		`pos moves="32-28`:                           "no closing quote",
		"pos pos=W" + strings.Repeat("e", 48) + "be": "no legal move",
	} {
		answers := g.ask("done", line, "go think")
		assert.Contains(t, answers, cause)
		assert.True(t, strings.HasSuffix(answers, "\"\ndone\n"), answers)
	}
	assert.Contains(t, g.ask("error", "level move-time=soon"), "not a number")
	assert.Contains(t, g.ask("done", "pos start", "go think"), "done move=3")
}

func TestTheAgentSeesRepetitionsAndPlaysOnPastADraw(t *testing.T) {
	quiet := make(chan int, 1)
	g := connect(t, Server{Game: open("international"), Agent: agentFunc(func(d *env.Decision) error {
		quiet <- d.State.(*draughts.State).QuietMoves()
		d.Action = d.Legal[0]
		return nil
	})})
	const shuffle = "50-44 1-7 44-50 7-1 "
	for rounds, want := range []int{0, 4, 0, 4} {
		pos := positionOf("international", "W:WK50,36:BK1,15") + ` moves="` + strings.Repeat(shuffle, rounds) + `"`
		require.Contains(t, g.ask("done", pos, "go think"), "done move=")
		assert.Equal(t, want, <-quiet)
	}
	g = connect(t, Server{Game: open("turkish"), Agent: agents.Random()})
	assert.Contains(t, g.ask("done", positionOf("turkish", "W:Wa2:Bh7"), "go think"), "done move=49-")
}

func TestASlowAgentIsCutShort(t *testing.T) {
	g := connect(t, Server{Game: open("international"), Agent: agentFunc(func(d *env.Decision) error {
		<-d.Context.Done()
		return d.Context.Err()
	})})
	const fallback = `scripted chose this move"\n.*\ndone move=3\d-\d\d\n$`
	assert.Equal(t, "pong\n", g.ask("pong", "level infinite", "go analyze", "novel", "ping"))
	assert.Regexp(t, fallback, g.ask("done", "stop"))
	assert.Regexp(t, fallback, g.ask("done", "level move-time=0.01", "go think"))
	assert.Regexp(t, fallback, g.ask("done", "level time=-0.01 inc=0.02", "go think"))

	assert.Equal(t, "pong\n", g.ask("pong", "level move-time=0", "go ponder", "ping"))
	time.Sleep(20 * time.Millisecond)
	assert.Equal(t, "pong\n", g.ask("pong", "ping"), "the clock stands while it ponders")
	assert.Regexp(t, fallback, g.ask("done", "ponder-hit"))
}

func TestAClockIsNeverUsedUp(t *testing.T) {
	for line, want := range map[string]time.Duration{
		"level move-time=1":      900 * time.Millisecond,
		"level time=60":          2400 * time.Millisecond,
		"level moves=1 time=10":  5 * time.Second,
		"level time=0 inc=2":     time.Second,
		"level time=24 inc=1":    1750 * time.Millisecond,
		"level time=-5":          time.Nanosecond,
		"level move-time=1e300":  0.9 * forever * time.Second,
		"level depth=3 nodes=10": forever * time.Second,
	} {
		var l level
		require.NoError(t, l.read(parseLine(line)))
		assert.Equal(t, want, l.budget(), line)
	}
}

func TestALateAgentIsWaitedForWhileTheClockAllows(t *testing.T) {
	assert.Equal(t, minGrace, level{"move-time": 0.01}.slack())
	assert.Equal(t, minGrace, level{"time": 0.1}.slack())
	assert.Equal(t, 50*time.Millisecond, level{"time": 0.5, "inc": 0.5}.slack())
	assert.Equal(t, grace, level{"time": 60}.slack())
}

func TestTheGUIPicksAVariant(t *testing.T) {
	g := connect(t, Server{Game: open("international"), Agent: agents.Random(), Open: func(game env.Game) (env.Agent, error) {
		if game.Spec().Name == "thai" {
			return nil, errors.New("the network does not fit")
		}
		return agents.Random(), nil
	}})
	assert.Contains(t, g.ask("wait", "hub"), `values="normal warcaby checkers brazilian`)
	assert.Regexp(t, `done move=2\d-`, g.ask("done", "set-param name=variant value=russian", "init", "pos pos=Wbbbbbbbbbbbbeeeeeeeewwwwwwwwwwww", "go think"))
	assert.Regexp(t, `(?s)'frisian' is not one of: normal, .*\ndone\n$`, g.ask("done", "set-param name=variant value=frisian", "pos start", "go think"))
	assert.Regexp(t, `does not fit"\ndone\n$`, g.ask("done", "set-param name=variant value=thai", "go think"))
	assert.Regexp(t, `done move=3\d-`, g.ask("done", "set-param name=variant value=normal", "go think"))
}

func TestAnAgentsFailureIsReported(t *testing.T) {
	for cause, agent := range map[string]agentFunc{
		"illegal action -1": func(*env.Decision) error { return nil },
		"panic: oops":       func(*env.Decision) error { panic("oops") },
		"forfeits: tired":   func(d *env.Decision) error { d.Forfeit = "tired"; return nil },
	} {
		g := connect(t, Server{Game: open("international"), Agent: agent})
		assert.Contains(t, g.ask("done", "go think"), cause+"\"\ndone\n")
	}
}

func TestTheServerEnds(t *testing.T) {
	server := Server{Game: open("international"), Agent: agents.Random()}
	for in, want := range map[string]string{"ping\nquit\nping\n": "^pong\n$", "ping": "^pong\n$", "go think\n": "done move="} {
		var out strings.Builder
		require.NoError(t, server.Serve(t.Context(), strings.NewReader(in), &out))
		assert.Regexp(t, want, out.String())
	}
	err := server.Serve(t.Context(), strings.NewReader(strings.Repeat("x", 2*maxLine)), io.Discard)
	assert.True(t, input.Caused(err), err)
}

func TestAnAgentsPanicShowsItsStack(t *testing.T) {
	g := connect(t, Server{Game: open("international"), Agent: agentFunc(func(*env.Decision) error { panic("oops") })})
	assert.Regexp(t, `info message=.*server_test.go:\d+`, g.ask("done", "go think"))
}
