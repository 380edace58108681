package hub

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/env"
)

func TestTheLevelBecomesTheDecisionsLimits(t *testing.T) {
	heard := make(chan env.Limits, 1)
	g := connect(t, Server{Game: open("international"), Version: "1.2.3", Agent: agentFunc(func(d *env.Decision) error {
		heard <- env.Limits{Time: d.Limits.Time, Depth: d.Limits.Depth, Nodes: d.Limits.Nodes}
		d.Action = d.Legal[0]
		return nil
	})})
	assert.Contains(t, g.ask("wait", "hub"), "id name=gry version=1.2.3\n")
	for lines, want := range map[string]env.Limits{
		"level depth=3;level nodes=500;level move-time=10;go think": {Time: 9 * time.Second, Depth: 3, Nodes: 500},
		"level depth=-1 nodes=1e30;go think":                        {Depth: 1, Nodes: forever},
		"level time=60 depth=2;go ponder":                           {Depth: 2},
		"level depth=3;level infinite;go analyze":                   {},
	} {
		assert.Regexp(t, `^info time=\S+ pv=3\d-\d\d\ndone move=`, g.ask("done", strings.Split(lines, ";")...))
		assert.Equal(t, want, <-heard, lines)
	}
}

func TestTheServerGivesItsAgentsScoreAndLine(t *testing.T) {
	game := open("international")
	agent, err := agents.AlphaBeta(game, 1)
	require.NoError(t, err)
	g := connect(t, Server{Game: game, Agent: agent})
	assert.Regexp(t, `^info depth=3 score=-?0\.\d\d nodes=\d+ time=\S+ pv="3\S+ 1\S+ \S+"\ndone move=3`, g.ask("done", "level depth=3", "go think"))
	assert.Regexp(t, ` nodes=300 `, g.ask("done", "level depth=20 nodes=300", "go think"))
	// The first jump is forced, and the choice comes after it.
	assert.Regexp(t, `score=\S+ .* pv="33x\d+x\d+x28 \S+"`, g.ask("done", positionOf("international", "W:W33,50:B28,17,18,5"), "level depth=2", "go think"))
}

func TestStopGetsTheBestMoveSoFar(t *testing.T) {
	game := open("international")
	agent, err := agents.AlphaBeta(game, agents.MaxDepth)
	require.NoError(t, err)
	g := connect(t, Server{Game: game, Agent: agent})
	assert.Equal(t, "pong\n", g.ask("pong", "level infinite", "go analyze", "ping"))
	assert.Regexp(t, `^info depth=\d+ score=.*\ndone move=3`, g.ask("done", "stop"))
}

func TestAnEnginesInfoBecomesTheReport(t *testing.T) {
	game := open("international")
	line := func(moves ...string) (actions []env.Action) {
		state := startOf(game)
		for _, text := range moves {
			move, err := parseMove(state, text)
			require.NoError(t, err)
			actions, state = append(actions, move.Actions...), after(state, move)
		}
		return actions
	}
	for info, want := range map[string]env.Report{
		`info depth=1 score=3;info depth=9 score=-0.25 pv="32-28 19-23 28x19x23";info nodes=77`: {
			Score: -0.25, Scored: true, Depth: 9, Nodes: 77, Line: line("32-28", "19-23", "28x19x23"),
		},
		`info score=0 pv="32-28 17-22 1-50 28x17x22"`:      {Scored: true, Line: line("32-28", "17-22")},
		`info score=NaN depth=x nodes=-1 pv="31-27 19-23"`: {Line: line("32-28")},
	} {
		t.Chdir(t.TempDir())
		engine := start(t, "international", Config{Command: self(t) + " fake go '" + info + ";done move=32-28'"})
		got := firstTurn(t, engine).Report
		want.Setup = got.Setup
		assert.Equal(t, want, got, info)
	}
}

func TestADecisionsLimitsReachTheEngine(t *testing.T) {
	t.Chdir(t.TempDir())
	engine := start(t, "international", Config{Command: self(t) + " fake go until-stop", Depth: 7, MoveTime: time.Second})
	d, stop := env.New(engine.game).Decision(), make(chan struct{})
	close(stop)
	d.Limits = env.Limits{Time: 3 * time.Second, Nodes: 5, Stop: stop}
	require.NoError(t, engine.Act([]*env.Decision{d}))
	assert.Empty(t, d.Forfeit)
	assert.Contains(t, heard(), "level depth=7\nlevel nodes=5\nlevel move-time=3\ngo think\nstop\n")
}

func TestAnOverrunAndAReplacedAgentEachWarnOnce(t *testing.T) {
	for _, c := range []struct {
		fault, warning string
		moveTime       time.Duration
	}{
		{"slow", "for a move that was given 0.01 s", 10 * time.Millisecond},
		{"slow", "", time.Minute},
		{`'info message="` + fallbackNotice + `";done move=32-28'`, "had scripted choose a move", time.Minute},
	} {
		t.Chdir(t.TempDir())
		var warnings []string
		engine := start(t, "international", Config{
			Command: self(t) + " fake go " + c.fault, MoveTime: c.moveTime, Warn: func(m string) { warnings = append(warnings, m) },
		})
		for range 2 {
			d := firstTurn(t, engine)
			assert.Empty(t, d.Forfeit)
			assert.Equal(t, strings.Contains(c.fault, fallbackNotice), d.Report.Fallback)
		}
		if c.warning == "" {
			assert.Empty(t, warnings)
		} else if assert.Len(t, warnings, 1) {
			assert.Contains(t, warnings[0], c.warning)
		}
	}
}

func TestAClockReachesTheEngineWithoutThisMovesIncrement(t *testing.T) {
	const s = time.Second
	for limits, want := range map[env.Limits]string{
		{Clock: 10*s + s/10, Increment: s / 10}: "level time=10 inc=0.1",
		{Clock: 3 * s, MovesToGo: 9}:            "level moves=9 time=3",
		{Clock: s, Increment: 2 * s}:            "level time=0 inc=1",
		{Clock: 25 * s, Time: 2 * s}:            "level move-time=1",
	} {
		assert.Equal(t, []string{want}, levels(limits.Or(env.Limits{Time: DefaultMoveTime})))
	}
}

func TestATimedEpisodeKeepsItsProcessAndItsHashTable(t *testing.T) {
	t.Chdir(t.TempDir())
	engine := start(t, "international", Config{Command: self(t) + " fake", Depth: 3})
	// It returns the processes started and the tables cleared so far.
	move := func(episodeEnd chan struct{}, clock time.Duration) [2]int {
		d := env.New(engine.game).Decision()
		d.Limits.Clock, d.EpisodeEnd = clock, episodeEnd
		require.NoError(t, engine.Act([]*env.Decision{d}))
		assert.Positive(t, d.Report.Setup)
		return [2]int{strings.Count(heard(), "init"), strings.Count(heard(), "new-game")}
	}
	first, second, third := make(chan struct{}), make(chan struct{}), make(chan struct{})
	assert.Equal(t, [2]int{1, 1}, move(first, time.Minute))
	assert.Equal(t, [2]int{2, 2}, move(second, time.Minute))
	assert.Equal(t, [2]int{2, 2}, move(first, time.Minute))
	assert.Equal(t, [2]int{2, 2}, move(second, time.Minute))
	close(first)
	assert.Equal(t, [2]int{2, 3}, move(third, 0))
	assert.Equal(t, [2]int{2, 4}, move(third, 0), "a search by depth must repeat")
}
