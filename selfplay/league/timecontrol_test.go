package league_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/toy"
	"github.com/gry/gry/selfplay"
	"github.com/gry/gry/selfplay/league"
)

const ms = time.Millisecond

// firstLegal plays the first legal action, and then lets a function see the decision.
type firstLegal func(d *env.Decision)

func (f firstLegal) Act(batch []*env.Decision) error {
	for _, d := range batch {
		d.Action = d.Legal[0]
		f(d)
	}
	return nil
}

func sleeper(d time.Duration) firstLegal { return func(*env.Decision) { time.Sleep(d) } }

func pairOf(a, b env.Agent) []selfplay.Player {
	return []selfplay.Player{{Name: "a", Agent: a}, {Name: "b", Agent: b}}
}

func draughtsGame(t *testing.T, name string) env.Game {
	game, err := draughts.New(name)
	require.NoError(t, err)
	return game
}

// playTimed runs a league in which only sleeping takes time, and returns the timings by agent.
func playTimed(t *testing.T, cfg league.Config) (result *league.Result, timings map[string]league.Timing) {
	synctest.Test(t, func(t *testing.T) {
		var err error
		cfg.Workers = 1
		result, err = league.Run(t.Context(), cfg)
		require.NoError(t, err)
	})
	timings = map[string]league.Timing{}
	for _, timing := range result.Timings {
		timings[timing.Agent] = timing
	}
	return result, timings
}

func TestTimeControlsAreReadOrRefused(t *testing.T) {
	for text, want := range map[string]string{"10+0.1": "10+0.1", "60": "60+0", " 1m + 250ms": "60+0.25", "0+1": "0+1"} {
		control, err := league.ParseClock(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, control.String())
	}
	moveTime, err := league.ParseTime("0.07")
	require.NoError(t, err)
	assert.Equal(t, 70*ms, moveTime)
	for _, text := range []string{"", "0", "0+0", "-1", "1+-1", "10+", "+1", "1+2+3", "0,1", "40/60", "1:30", "NaN", "Inf", "1e30", "1e-5"} {
		_, err := league.ParseClock(text)
		assert.True(t, input.Caused(err), text)
	}
}

func TestAClockGainsItsIncrementAndLosesWhenItRunsOut(t *testing.T) {
	var seen []time.Duration
	hasty := firstLegal(func(d *env.Decision) { assert.Equal(t, time.Second, d.Limits.Clock) })
	pensive := firstLegal(func(d *env.Decision) {
		assert.Equal(t, 10*ms, d.Limits.Increment)
		seen = append(seen, d.Limits.Clock)
		time.Sleep(50 * ms)
	})
	result, timings := playTimed(t, league.Config{
		Game: toy.Nim(20), Players: pairOf(pensive, hasty), Games: 2, Out: t.TempDir(),
		TimeControls: []league.TimeControl{{Base: 100 * ms, Increment: 10 * ms}, {Base: time.Second}},
	})
	assert.Equal(t, []time.Duration{110 * ms, 70 * ms, 30 * ms, 110 * ms, 70 * ms, 30 * ms}, seen, "one game after the other")
	assert.Equal(t, []league.Forfeit{{Agent: "a", Reason: "its clock ran out", Games: 2}}, result.Forfeits)
	assert.Equal(t, []int{2, 2, 0}, []int{result.Pairs[0].Losses, timings["a"].Overruns, timings["b"].Overruns})

	stored, err := league.Load(result.Out)
	require.NoError(t, err)
	assert.Equal(t, result.Timings, stored.Timings)
}

func TestAClockMayRunOverByTheMarginOnceAndNotAtEveryMove(t *testing.T) {
	// Two moves take 50 ms more than the clock has.
	sleeper := func(d time.Duration) firstLegal {
		return func(decision *env.Decision) {
			assert.Positive(t, decision.Limits.Clock)
			time.Sleep(d)
		}
	}
	for margin, forfeits := range map[time.Duration]int{0: 2, 30 * ms: 2, 49 * ms: 2, 50 * ms: 0} {
		result, _ := playTimed(t, league.Config{
			Game: toy.Nim(4), Players: pairOf(sleeper(30*ms), sleeper(0)), Games: 2, TimeControls: []league.TimeControl{{Base: 10 * ms}}, TimeMargin: margin,
		})
		assert.Equal(t, forfeits, result.Pairs[0].ForfeitsA, margin)
	}
}

func TestAnOverrunOfAMoveTimeIsCountedAndShown(t *testing.T) {
	imposed := league.Config{Players: pairOf(sleeper(116*ms), sleeper(115*ms)), TimeControls: []league.TimeControl{{MoveTime: 100 * ms}}}
	own := league.Config{Players: pairOf(sleeper(116*ms), sleeper(time.Hour))}
	own.Players[0].ID, own.Players[1].ID = "mcts:time=0.1", "python:time=0.1"
	for _, cfg := range []league.Config{imposed, own} {
		cfg.Game, cfg.Games = toy.Nim(4), 2
		result, timings := playTimed(t, cfg)
		assert.Empty(t, result.Forfeits)
		assert.Equal(t, []any{4, 0, "0.1/move"}, []any{timings["a"].Overruns, timings["b"].Overruns, timings["a"].TimeControl})
		var page strings.Builder
		require.NoError(t, result.WriteHTML(&page))
		assert.Contains(t, page.String(), "a overran its time, 0.1/move, in 4 of its 4 moves; its longest took 116ms")
		assert.Contains(t, page.String(), "Overruns")
	}
}

func TestAnAgentThatIsAlwaysLateWithinTheMarginIsNamed(t *testing.T) {
	result, timings := playTimed(t, league.Config{
		Game: toy.Nim(4), Players: pairOf(sleeper(6*ms), sleeper(ms)), Games: 2, TimeControls: []league.TimeControl{{MoveTime: ms}},
	})
	assert.Zero(t, timings["a"].Overruns)
	notes := strings.Join(result.Notes(), "\n")
	assert.Contains(t, notes, "a took 6ms a move on average, so its results are not at its time, 0.001/move.")
	assert.NotContains(t, notes, "b took")
}

func TestTimeIsForAWholeMoveWithoutSetup(t *testing.T) {
	// The first seat wins with one double jump.
	game := draughtsGame(t, `checkers:fen="B:W6,15:B1"`)
	var ended []<-chan struct{}
	engine := firstLegal(func(d *env.Decision) {
		assert.Equal(t, time.Second, d.Limits.Clock, "as the move began")
		ended = append(ended, d.EpisodeEnd)
		time.Sleep(time.Minute + 30*ms)
		d.Report = env.Report{Setup: time.Minute, Depth: 7, Nodes: 300, Fallback: true}
	})
	result, timings := playTimed(t, league.Config{Game: game, Players: pairOf(engine, sleeper(0)), Games: 2, TimeControls: []league.TimeControl{{Base: time.Second}}})
	assert.Equal(t, league.Timing{
		Agent: "a", Moves: 2, SecondsPerMove: 0.03, TimeControl: "1+0", WholeMoves: 1, SecondsPerWholeMove: 0.06, MaxSeconds: 0.06,
		Fallbacks: 1, MeanDepth: 7, NodesPerSecond: 10_000,
	}, timings["a"])
	assert.Contains(t, strings.Join(result.Notes(), "\n"), "a did not finish 1 of its 1 move in time, and had scripted choose them")
	assert.NotNil(t, ended[0])
	assert.Equal(t, ended[0], ended[1])
}

func TestAHuffingChoiceIsThePickersTime(t *testing.T) {
	game := draughtsGame(t, "checkers:capture=huff,huff=opponent-choice")
	picks := 0
	picker := firstLegal(func(d *env.Decision) {
		// A seat that has not just acted can be in the middle only of the other's move.
		if state := d.State.(*draughts.State); state.MidMove() && d.Memory != state.Hash() {
			picks++
			time.Sleep(time.Second)
		}
		next := d.State.Clone().(*draughts.State)
		next.Apply(d.Action)
		d.Memory = next.Hash()
	})
	_, timings := playTimed(t, league.Config{Game: game, Players: pairOf(picker, sleeper(0)), Games: 20, Opening: 6, TimeControls: []league.TimeControl{{MoveTime: ms}}})
	require.Positive(t, picks)
	assert.Equal(t, []any{picks, 0, 0.0}, []any{timings["a"].Overruns, timings["b"].Overruns, timings["b"].MaxSeconds})
}

func TestAPersistentLeagueKeepsEachAgentsTimeControl(t *testing.T) {
	even, odds, untimed := t.TempDir(), t.TempDir(), t.TempDir()
	fast, slow := league.TimeControl{MoveTime: time.Minute}, league.TimeControl{MoveTime: time.Hour}
	run := func(out, names string, controls ...league.TimeControl) string {
		cfg, err := league.Defaults(toy.Nim(4), out, nil)
		require.NoError(t, err)
		assert.Equal(t, league.Exists(out) && out != untimed, cfg.Timed())
		cfg.Games, cfg.TimeControls = 2, controls
		for name := range strings.FieldsSeq(names) {
			cfg.Players = append(cfg.Players, selfplay.Player{Name: name, Agent: always(0)})
		}
		result, err := league.Run(t.Context(), cfg)
		if err != nil {
			assert.True(t, input.Caused(err), err)
			return err.Error()
		}
		var shown string
		for _, timing := range result.Timings {
			shown += timing.Agent + " " + timing.TimeControl + ";"
		}
		return shown
	}
	run(even, "a b", fast)
	assert.Contains(t, run(even, "a c"), "c 60/move;")
	assert.Contains(t, run(even, "a b", slow), `has "a" at 60/move, not 3600/move`)
	assert.Contains(t, run(even, "", slow), "not 3600/move")

	first := run(odds, "a a", fast, slow)
	assert.Contains(t, first, "a (3600/move) 3600/move;")
	assert.Equal(t, first, run(odds, "a a"))
	assert.Contains(t, run(odds, "a a", slow, fast), "not 3600/move")
	assert.Contains(t, run(odds, "b"), `"b" needs a move time or a clock`)
	assert.Contains(t, run(odds, "a a b", fast, slow), "2 time controls for 3 agents")

	run(untimed, "a b")
	assert.Contains(t, run(untimed, "a b", fast), "has no time control")
}
