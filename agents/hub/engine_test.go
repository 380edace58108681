package hub

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/toy"
)

const opening = "Wbbbbbbbbbbbbbbbbbbbbeeeeeeeeeewwwwwwwwwwwwwwwwwwww"

func TestTheEngineHearsTheProtocol(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("its folder", 0o700))
	engine := start(t, "international:repetition=0,max_steps=9", Config{
		Command: self(t) + " fake", Dir: "its folder", Params: `threads=2 book-file="a b"`, Depth: 7, Nodes: 900, MoveTime: time.Second / 4,
	})
	d := firstTurn(t, engine)
	move, err := startOf(engine.game).MoveOf([]env.Action{d.Action})
	require.NoError(t, err, d.Forfeit)
	assert.Equal(t, "32-28", move.Text)

	require.NoError(t, engine.Close())
	t.Chdir("its folder")
	assert.Equal(t, `hub
set-param name=book-file value="a b"
set-param name=threads value=2
set-param name=variant value=normal
init
new-game
ping
pos pos=`+opening+`
level depth=7
level nodes=900
level move-time=0.25
go think
quit
`, heard())
	assert.ErrorIs(t, engine.Act([]*env.Decision{env.New(engine.game).Decision()}), errClosed)
}

func TestAFaultForfeitsOneGameAndTheEngineIsRestarted(t *testing.T) {
	const late = "within 0.2 s"
	for fault, reason := range map[string]string{
		"hub hang":              late,
		"hub flood":             late,
		"init hang":             late,
		"init die":              "exited (exit status 3) before it said ready",
		"ping hang":             late,
		"go hang":               late,
		"go flood":              late,
		"go flood-stderr":       late,
		"go flood-line":         "wrote a line of more than",
		"go mute":               "closed its input or output",
		"go die":                `exited (exit status 3) before it said done; its last message was "no \x1b[31mweights"`,
		"go done":               "said done without a move",
		"go 'done move=32-23'":  `gave no legal move: "32-23" is illegal`,
		"go 'done move=resign'": `gave no legal move: "resign" is not a move`,
		`go 'error message="bad position";done move=1-7'`: `its last message was "bad position"`,
	} {
		t.Run(fault, func(t *testing.T) {
			t.Chdir(t.TempDir())
			require.NoError(t, os.WriteFile("cured", nil, 0o600))
			engine := start(t, "international", Config{Command: self(t) + " fake " + fault, Depth: 1})
			engine.takeIdle(nil).quit()
			patient := engine.config
			if reason == late && strings.HasPrefix(fault, "hub") || fault == "init hang" {
				engine.config.Startup = time.Second / 5
			} else if reason == late {
				engine.config.Timeout = time.Second / 5
			}
			require.NoError(t, os.Remove("cured"))
			assert.Contains(t, firstTurn(t, engine).Forfeit, reason)
			assert.Empty(t, engine.idle)

			require.NoError(t, os.WriteFile("cured", nil, 0o600))
			engine.config = patient
			assert.Empty(t, firstTurn(t, engine).Forfeit)
		})
	}
}

func TestAFirstHandshakeThatHangsWarns(t *testing.T) {
	t.Chdir(t.TempDir())
	var warning string
	engine := start(t, "international", Config{Command: self(t) + " fake hub hang", Startup: time.Second / 20, Warn: func(m string) { warning = m }})
	assert.Contains(t, warning, "did not say wait within 0.05 s")
	assert.Equal(t, "the engine did not say wait within 0.05 s", firstTurn(t, engine).Forfeit)
}

func TestADeathBetweenMovesCostsNoGame(t *testing.T) {
	t.Chdir(t.TempDir())
	engine := start(t, "international", Config{Command: self(t) + " fake"})
	require.NoError(t, engine.idle[0].cmd.Process.Kill())
	<-engine.idle[0].exited
	assert.Empty(t, firstTurn(t, engine).Forfeit)
}

func TestAnInterruptionIsNoForfeit(t *testing.T) {
	for _, want := range []error{context.Canceled, errClosed} {
		t.Chdir(t.TempDir())
		engine := start(t, "international", Config{Command: self(t) + " fake go hang"})
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		d, result := env.New(engine.game).Decision(), make(chan error)
		d.Context = ctx
		go func() { result <- engine.Act([]*env.Decision{d}) }()
		require.Eventually(t, func() bool { return strings.Contains(heard(), "go think") }, 10*time.Second, time.Millisecond)
		if want == errClosed { //nolint:errorlint // it picks the case
			require.NoError(t, engine.Close())
		} else {
			cancel()
		}
		assert.ErrorIs(t, <-result, want)
		assert.Empty(t, d.Forfeit)
	}
}

func TestBadInputIsRefusedAtTheStart(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("junk.exe", []byte("no program"), 0o700))
	fake, international := self(t)+" fake", open("international")
	for _, c := range []struct {
		game   env.Game
		config Config
		cause  string
	}{
		{international, Config{}, "needs a program"},
		{international, Config{Command: "./absent hub"}, `cannot start the engine "./absent hub"`},
		{international, Config{Command: "./junk.exe"}, "cannot start the engine"},
		{international, Config{Command: fake + " 'open"}, "no closing quote"},
		{international, Config{Command: fake + " hub die"}, "as a Hub engine: it exited (exit status 3) before it said wait"},
		{international, Config{Command: fake + " init die"}, `before it said ready; its last message was "no `},
		{international, Config{Command: fake, Dir: "absent"}, "does not exist"},
		{international, Config{Command: fake, Depth: -1}, "negative"},
		{international, Config{Command: fake, Params: "bok=true"}, "did you mean book"},
		{international, Config{Command: fake, Params: "book=maybe"}, "false, true"},
		{international, Config{Command: fake, Params: "threads=17"}, "from 1 to 16"},
		{international, Config{Command: fake, Params: "threads=1.5"}, "type int"},
		{international, Config{Command: fake, Params: "book=true/threads=2"}, "with spaces between"},
		{open("brazilian"), Config{Command: fake}, "but not brazilian"},
		{open("international:priority=none"), Config{Command: fake}, "but not custom"},
		{open("warcaby:capture=huff"), Config{Command: fake}, "huffed"},
		{open("checkers:superking=true"), Config{Command: fake}, "no letter for a superking"},
		{open("warcaby:rules=random"), Config{Command: fake}, "has drawn"},
		{toy.Nim(2), Config{Command: fake}, "only draughts"},
	} {
		_, err := Start(t.Context(), c.game, c.config)
		assert.ErrorContains(t, err, c.cause)
		assert.True(t, input.Caused(err), c.cause)
	}
	start(t, "international:priority=none", Config{Command: fake, Params: "variant=killer"})
}

func TestCommandsAreSplitWithoutAShell(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("o'brien's engines", 0o700))
	path, err := filepath.Abs("o'brien's engines/my scan.exe")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, nil, 0o700))
	const args = ` hub  'a b' "it's" $HOME;x C:\x ''`
	for command, dir := range map[string]string{path: "", `"` + path + `"`: "", "o'brien's engines/my scan.exe": "", "./my scan.exe": "o'brien's engines"} {
		p, err := findProgram(command+args, dir)
		require.NoError(t, err, command)
		assert.Equal(t, program{path, []string{"hub", "a b", "it's", "$HOME;x", `C:\x`, ""}, dir}, p)
	}
}

func TestTheDigestFollowsContent(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{"a.exe": "1", "copy.exe": "1", "b.exe": "2"} {
		require.NoError(t, os.WriteFile(name, []byte(content), 0o700))
	}
	digest := func(command, params string) string {
		engine, err := newEngine(open("international"), Config{Command: command, Params: params})
		require.NoError(t, err)
		sum, err := engine.Digest()
		require.NoError(t, err)
		return sum
	}
	base := digest("./a.exe hub a.exe", "x=1 y=2")
	assert.Equal(t, base, digest("'./copy.exe'  hub copy.exe", `y=2 x="1"`))
	assert.NotEqual(t, base, digest("./b.exe hub a.exe", "x=1 y=2"))
	assert.NotEqual(t, base, digest("./a.exe hub b.exe", "x=1 y=2"))
	assert.NotEqual(t, base, digest("./a.exe dxp a.exe", "x=1 y=2"))
	assert.NotEqual(t, base, digest("./a.exe hub a.exe", "x=1 y=3"))
}

// play plays interleaved episodes, and returns the actions of each.
func play(t *testing.T, game env.Game, agent env.Agent, episodes ...int) map[int][]env.Action {
	tables, actions := map[int]*env.Env{}, map[int][]env.Action{}
	for _, n := range episodes {
		tables[n] = env.New(game)
		tables[n].Reset(env.EpisodeSeed(1, n))
	}
	for len(tables) > 0 {
		for n, variantPlayer := range tables {
			d := variantPlayer.Decision()
			err := agent.Act([]*env.Decision{d})
			if err == nil {
				_, err = variantPlayer.Step(d.Action)
			}
			if !assert.NoError(t, err, d.Forfeit) {
				return nil
			}
			actions[n] = append(actions[n], d.Action)
			if variantPlayer.Done() {
				delete(tables, n)
			}
		}
	}
	return actions
}

func TestInterleavedGamesShareAProcessForEachWorker(t *testing.T) {
	for _, name := range []string{"international", "spanish", "turkish", "warcaby:capture=optional,continue=may,max_steps=150"} {
		engine := start(t, name, Config{Command: self(t) + " random " + name})
		// Epsilon overrules the engine, also in the middle of a capture.
		agent := agents.Epsilon(engine, 0.3)
		together := play(t, engine.game, agent, 0, 1, 2)
		assert.Len(t, engine.idle, 1)
		var workers sync.WaitGroup
		for n := range 3 {
			workers.Go(func() { assert.Equal(t, together[n], play(t, engine.game, agent, n)[n], name) })
		}
		workers.Wait()
		assert.LessOrEqual(t, len(engine.idle), 3)
	}
}

func TestPosListsTheMovesSinceTheLastThatCannotBeUndone(t *testing.T) {
	state, m := startOf(open(`international:fen="W:WK50,36:BK1,15"`)), new(memory)
	turn := func(moves ...string) string {
		for _, text := range moves {
			move, err := parseMove(state, text)
			require.NoError(t, err)
			state = after(state, move)
		}
		m.catchUp(state)
		return m.pos()
	}
	first := turn()
	turn("50-44", "1-7")
	assert.Equal(t, first+` moves="50-44 1-7 44-50 7-1"`, turn("44-50", "7-1"))
	assert.Equal(t, "pos pos=BBeeeeeeeeeeeeebeeeeeeeeeeeeeeeweeeeeeeeeeeeeeeeeeW moves=1-7", turn("36-31", "1-7"))
	assert.NotContains(t, turn("50-44", "15-20"), "moves")
}

func TestAForfeitingOpponentIsAClearError(t *testing.T) {
	t.Chdir(t.TempDir())
	engine := start(t, "international", Config{Command: self(t) + " fake go done"})
	single, err := env.NewSingle(engine.game, 1, engine)
	require.NoError(t, err)
	assert.EqualError(t, single.Reset(1), "the opponent in seat 0 forfeits, so call Reset: the engine said done without a move")
}
