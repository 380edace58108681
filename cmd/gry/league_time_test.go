package main

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/selfplay/league"
)

// ballots are openings of three moves.
const ballots = `9-13 21-17 5-9
9-14 22-17 11-15
10-14 22-18 11-15
10-15 21-17 11-16
11-15 23-19 8-11
11-16 24-20 16-19
12-16 24-20 8-12
`

func writeBallots(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("ballots.txt", []byte(ballots), 0o600))
}

// killAfterSomeGames returns those that the league in dir then holds.
func killAfterSomeGames(t *testing.T, p *process, dir string) float64 {
	require.Eventually(t, func() bool {
		result, err := league.Load(dir)
		return err == nil && result.Games > 0
	}, patience, time.Millisecond)
	p.kill()
	return succeed(t, "info ./"+dir)["games"].(float64)
}

func TestASequentialTestOnAClockGoesOnAfterAKill(t *testing.T) {
	writeBallots(t)
	const line = "league checkers --agent alphabeta --agent alphabeta:depth=1 --sprt --elo1 100 --openings ballots.txt --opening 2 " +
		"--clock 0.2+0.002 --clock 60+1 --time-margin 1s --adjudicate --games 24 --workers 1 --out l"
	before := killAfterSomeGames(t, startGry(t, line), "l")
	result := startGry(t, line).result()
	assert.Positive(t, result["played"])
	assert.Equal(t, before+result["played"].(float64), result["games"])
	assert.Equal(t, result["games"], result["sprt"].(map[string]any)["games"])
	assert.Zero(t, result["missing_games"])
	assert.ElementsMatch(t, []any{"0.2+0.002", "60+1"}, column(result, "timings", "time_control"))
	assert.Equal(t, result["timings"], succeed(t, "info ./l")["timings"])
	refuse(t, "league checkers --agent alphabeta --clock 1 --out l", `has "alphabeta" at 0.2+0.002, not 1+0`)
	refuse(t, "league checkers --time-margin 2 --out l", "a time margin of 1s, not 2s")
	refuse(t, "league checkers --adjudicate=false --out l", "has another adjudication: wins at 3 for 4 moves")
}

func TestAnAdjudicatedTestHasTheLocalResultOnAClusterAndAfterAKill(t *testing.T) {
	writeBallots(t)
	const line = "league checkers --agent alphabeta:depth=4 --agent alphabeta:depth=3 --sprt --elo1 50 --openings ballots.txt " +
		"--adjudicate --win-score 2 --draw-score 0.3 --games 96 --record --workers 1 --out"
	address := freeAddress(t)
	first := startGry(t, line, "shared", "--listen", address)
	startGry(t, "worker --workers 2 --nats", first.await(invitation))
	killAfterSomeGames(t, first, "shared")
	shared, local := startGry(t, line, "shared", "--listen", address).result(), succeed(t, line, "local")
	assert.Len(t, local["adjudicated"], 2, "wins and draws")
	for _, key := range []string{"sprt", "pairs", "ratings", "adjudication", "adjudicated"} {
		assert.Equal(t, local[key], shared[key], key)
	}
	assert.Equal(t, succeed(t, "verify local/games")["digest"], succeed(t, "verify shared/games")["digest"])
}

func TestAClusterIsSentEachAgentsTimeAndLiftsItsDefaultDepth(t *testing.T) {
	coordinator := startGry(t, `league checkers:fen="B:WK32:BK1",max_steps=2 --agent alphabeta --agent alphabeta:depth=4 --opening 0 --games 2 `+
		"--move-time 0.3 --move-time 60 --listen", freeAddress(t))
	startGry(t, "worker --workers 1 --nats", coordinator.await(invitation))
	for _, row := range coordinator.result()["timings"].([]any) {
		timing := row.(map[string]any)
		assert.Equal(t, timing["agent"] == "alphabeta", timing["mean_depth"].(float64) > 4, timing)
		assert.Positive(t, timing["max_seconds"])
	}
}

func TestTheLeagueShowsAnOutsideEnginesTime(t *testing.T) {
	stdout, _, status := gry(t, "league", "international:max_steps=4", "--games", "2", "--opening", "0",
		"--agent", hubAgent(t, "--agent alphabeta:depth=2"), "--agent", "random", "--clock", "600+1")
	assert.Zero(t, status)
	assert.Regexp(t, `Overruns +Mean depth.*\n(.*\n)?hub:.* 600\+1 +4 +\S+ +\S+ +0 +2\.0 `, stdout)
}

func TestARuleOfAdjudicationThatIsOffDoesNotBoundTheOther(t *testing.T) {
	for _, flags := range []string{"--win-moves 0 --draw-score 5", "--win-moves 0 --win-score 0", "--draw-moves 0 --win-score 0.05"} {
		result := succeed(t, "league checkers --agent alphabeta:depth=1 --agent alphabeta:depth=3 --games 8 --adjudicate --draw-after 0 --draw-moves 1 --draw-score 2 "+flags)
		assert.Len(t, result["adjudicated"], 1, flags)
	}
}

func TestDoubtfulTimeAndAdjudicationFlagsAreRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	for flags, cause := range map[string]string{
		"--move-time 0":                             "move time: a time is a number from 0.001 to 86400 seconds",
		"--move-time 0,1":                           "such as 0.1, not",
		"--time-margin 0.1":                         "a time margin needs a move time",
		"--clock 40/60":                             "BASE+INCREMENT",
		"--clock 1 --move-time 1":                   "not both",
		"--clock 1 --clock 2 --clock 3":             "3 time controls for 2 agents",
		"--clock 1 --agent mcts:time=1":             "has a time of its own",
		"--win-score 2":                             "need --adjudicate",
		"--adjudicate --win-score NaN":              "0 < win score < 100",
		"--adjudicate --win-score 0":                "0 < win score < 100",
		"--adjudicate --draw-score -1":              "0 ≤ draw score",
		"--clock 1 --time-margin 0":                 "time margin: a time is",
		"--clock 1 --clock 0":                       `the clock "0"`,
		"--adjudicate --draw-score 3":               "draw score < win score",
		"--adjudicate --draw-after -1":              "negative",
		"--adjudicate --win-moves 0 --draw-moves 0": "would end no game",
	} {
		refuse(t, "league checkers --agent random --agent scripted --out l "+flags, cause)
	}
	refuse(t, "league krol:players=3 --agent random --agent scripted --adjudicate", "two seats, not 3")
	assertNothingWritten(t)
}
