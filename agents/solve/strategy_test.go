package solve_test

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents/solve"
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/internal/toy"
)

// follow plays the weights that lookUp gives the legal actions or, in a state that it lacks, the last action.
func follow(lookUp func(d *env.Decision) map[env.Action]float32) each {
	return func(d *env.Decision) {
		weights := lookUp(d)
		if weights == nil {
			always(len(d.Legal) - 1)(d)
			return
		}
		for _, action := range d.Legal {
			d.Policy = append(d.Policy, weights[action])
		}
	}
}

// linesPlayer knows only the JSON Lines.
func linesPlayer(t *testing.T, solution *solve.Solution) (player env.Agent, turns int) {
	var file strings.Builder
	count, err := solution.WriteStrategy(t.Context(), &file)
	require.NoError(t, err)
	strategy := map[string]map[env.Action]float32{}
	for line := range strings.Lines(file.String()) {
		var turn struct {
			Seat        int
			Observation string
			Actions     []struct {
				Action      env.Action
				Probability float32
			}
		}
		require.NoError(t, json.Unmarshal([]byte(line), &turn))
		weights := map[env.Action]float32{}
		for _, a := range turn.Actions {
			weights[a.Action] = a.Probability
		}
		strategy[strconv.Itoa(turn.Seat)+turn.Observation] = weights
	}
	require.Equal(t, solve.StrategyCount{Turns: len(strategy), Complete: true}, count)
	return follow(func(d *env.Decision) map[env.Action]float32 {
		return strategy[strconv.Itoa(d.Seat)+hex.EncodeToString(d.Observation)]
	}), count.Turns
}

func table(t *testing.T, solution *solve.Solution) (string, solve.StrategyCount) {
	var file strings.Builder
	count, err := solution.WriteStrategyTable(t.Context(), &file)
	require.NoError(t, err)
	return file.String(), count
}

var mixedPlay = regexp.MustCompile(`([^ ,][^,]*) \(([^%]+)%\)`)

// tablePlayer reads the table, the screen and the names of actions, as a person does.
func tablePlayer(t *testing.T, solution *solve.Solution) env.Agent {
	text, count := table(t, solution)
	require.True(t, count.Complete)
	sections := strings.Split(text, ": the game is worth")[1:]
	common, plays := make([][]string, len(sections)), map[string]string{}
	for seat, section := range sections {
		for _, line := range strings.Split(section, "\n") {
			if cells := strings.Split(line, " | "); len(cells) == 3 {
				plays[strconv.Itoa(seat)+strings.TrimSpace(cells[0])] = cells[2]
			} else if shared, ok := strings.CutPrefix(line, "  "); ok {
				common[seat] = append(common[seat], shared)
			}
		}
	}
	return follow(func(d *env.Decision) map[env.Action]float32 {
		state := d.State.Clone()
		if state.Turn() != d.Seat {
			state.Apply(slices.Max(state.Legal(nil)))
		}
		screen := state.(env.Renderer)
		lines := slices.DeleteFunc(strings.Split(screen.Render(d.Seat), "\n"), func(line string) bool { return line == "" || slices.Contains(common[d.Seat], line) })
		play, found := plays[strconv.Itoa(d.Seat)+strings.Join(lines, "  ")]
		if !found {
			return nil
		}
		named, weights := map[string]float64{play: 100}, map[env.Action]float32{}
		for _, match := range mixedPlay.FindAllStringSubmatch(play, -1) {
			named[match[1]], _ = strconv.ParseFloat(match[2], 64)
		}
		for _, action := range d.Legal {
			weights[action] = float32(named[screen.ActionName(action)] / 100)
		}
		return weights
	})
}

func TestFollowingTheLinesEarnsTheValueOfRandomGames(t *testing.T) {
	r, turns, states := seed.Rand(3, 0), 0, 0
	for i := range 100 {
		solution := solved(t, randomGraphGame(r, 1+i%2, 2+r.IntN(30)))
		player, written := linesPlayer(t, solution)
		require.InDelta(t, 0, exploit(t, solution, player).Exploitability, 1e-9)
		turns, states = turns+written, states+solution.States
	}
	assert.Less(t, turns, states, "states that best play avoids are left out")
}

func TestFollowingEitherFileEarnsTheValueAgainstABestResponse(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	for _, name := range []string{"król", "król 3:target=20", "skarbunek:players=1", "troniki"} {
		t.Run(name, func(t *testing.T) {
			var solution *solve.Solution
			if name == "troniki" {
				solution = solvedTroniki(t)
			} else {
				solution = solved(t, open(t, name))
			}
			lines, _ := linesPlayer(t, solution)
			assert.InDeltaSlice(t, solution.Value, exploit(t, solution, lines).Returns, solution.Accuracy+1e-6)
			// The table's chances are rounded.
			assert.InDeltaSlice(t, solution.Value, exploit(t, solution, tablePlayer(t, solution)).Returns, 1.1*solution.Accuracy+1e-6)
		})
	}
}

func TestATableGivesMixesAndStatesWithoutText(t *testing.T) {
	text, _ := table(t, solved(t, toy.RockPaperScissors()))
	assert.Len(t, regexp.MustCompile(`\| \+0\.0000 \| (action \d \(33\.33%\)(, )?){3}\n`).FindAllString(text, -1), 2)

	text, _ = table(t, solved(t, toy.Nim(4)))
	assert.Contains(t, text, "stones=[0 0 1 0 0] | +1.0000 | action 1\n")

	text, _ = table(t, solved(t, open(t, "checkers:fen=W:WK18:BK14,repetition=0,quiet_limit=0,endgame=none,capture=optional")))
	assert.Regexp(t, `\nW:WK18:BK14 +\| \+1\.0000 \| 18x9\n`, text)
}

func TestALongTableStopsAndSaysSo(t *testing.T) {
	solution := solved(t, open(t, "król 3:target=100"))
	text, count := table(t, solution)
	assert.Equal(t, solve.StrategyCount{Turns: 2 * solve.MaxTableTurns}, count)
	assert.Contains(t, text, "only those nearest to the start")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := solution.WriteStrategy(ctx, io.Discard)
	assert.ErrorIs(t, err, context.Canceled)
}
