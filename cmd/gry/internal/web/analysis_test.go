package web

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents/analysis"
	"github.com/gry/gry/cmd/gry/internal/session"
)

func TestBadLinesAreNamed(t *testing.T) {
	s := newSite(t)
	shuffle := slices.Repeat([]string{"1-5", "32-28", "5-1", "28-32"}, session.MaxRecordSteps/4+1)
	for cause, body := range map[string]object{
		"needs draughts with fixed rules": {"game": "warcaby:rules=random"},
		"bad FEN":                         {"game": "checkers", "fen": "W:W33:B1"},
		"ply 2":                           {"game": "checkers", "moves": []string{"11-15", "11-15"}},
		"after the game's end":            {"game": "checkers", "fen": "B:WK32:BK1", "moves": shuffle},
		"at most 2000 steps":              {"game": "checkers:repetition=0,quiet_limit=0,max_steps=9000", "fen": "B:WK32:BK1", "moves": shuffle},
	} {
		for _, route := range []string{"position", "analysis", "review", "pdn/format"} {
			s.refuses("/api/"+route, body, cause)
		}
	}
	s.refuses("/api/position", object{"game": "checkers", "actions": []int{-1}}, "not legal")
	s.refuses("/api/analysis", object{"game": "checkers"}, "seconds")
	s.refuses("/api/review", object{"game": "checkers", "net": "../run"}, "served folder")
	s.refuses("/api/pdn/format", object{"game": "checkers", "result": "1-0"}, "result")
	s.refuses("/api/pdn/parse", object{"game": "checkers", "pdn": "Dear all"}, "no PDN game")
	learn(t, filepath.Join(s.dir, "policy"), open(t, "checkers"), 64)
	s.refuses("/api/review", object{"game": "checkers", "net": "policy"}, "network")
	assert.Contains(t, ask[positionView](s, "/api/position", object{"game": "checkers", "fen": "B:W1:B9"}).Warning, "crowns it")
}

func TestAnAnalysisKeepsToTheTimeToThink(t *testing.T) {
	s := newSiteWith(t, Config{Think: time.Nanosecond})
	s.refuses("/api/analysis", object{"game": "canadian", "seconds": 1e300}, "more than its limit")
}

func TestTheLargestSoundTablebaseOfTheGameIsUsed(t *testing.T) {
	s, position := newSite(t), object{"game": "checkers", "fen": "W:WK29,K30:BK1", "seconds": 0.001}
	s.solveEndgames("two", "checkers", 2)
	s.solveEndgames("three", "checkers", 3)
	s.solveEndgames("other", "russian", 2)
	answer := ask[analysisView](s, "/api/analysis", position)
	assert.Equal(t, sources{Tablebase: "three", Pieces: 3}, answer.sources)
	assert.Equal(t, "win", answer.Moves[0].Result)

	table, outside := filepath.Join(s.dir, "three", "KKvK.wdl"), filepath.Join(t.TempDir(), "KKvK.wdl")
	require.NoError(t, os.Rename(table, outside))
	if os.Symlink(outside, table) != nil {
		t.Skip("this system makes no links")
	}
	answer = ask[analysisView](s, "/api/analysis", position)
	assert.Equal(t, "two", answer.Tablebase)
	assert.Equal(t, []string{"the tablebase three is not used: three/KKvK.wdl is not a plain file in the served folder"}, answer.Warnings)
}

func TestAPastedGameIsSavedWithItsResult(t *testing.T) {
	s := newSite(t)
	for _, result := range []string{"1-0", "0-1", "1/2-1/2", "0-0", "*"} {
		tag := `[Result "` + result + `"]`
		r := ask[parsedGames](s, "/api/pdn/parse", object{"game": "checkers", "pdn": tag + "\n1. 11-15 22-18 *"}).Games[0]
		assert.Contains(t, ask[pdnText](s, "/api/pdn/format", object{"game": r.Game, "moves": r.Moves, "result": r.Result, "tags": r.Tags}).PDN, tag)
	}
}

func TestAGameTurnsOnTheLargestLossThatIsNotGivenBack(t *testing.T) {
	// Each move has its mover's best value, and the played one. White moves first.
	game := func(values ...float64) (verdicts []analysis.Verdict) {
		for pair := range slices.Chunk(values, 2) {
			v := analysis.Verdict{Side: []string{"white", "black"}[len(verdicts)%2], Best: analysis.Move{Value: pair[0]}, Played: analysis.Move{Value: pair[1]}}
			v.Severity = min(analysis.Severity(10*(pair[0]-pair[1])), analysis.Blunder)
			verdicts = append(verdicts, v)
		}
		return verdicts
	}
	assert.Nil(t, turningPoint(game(0, 0, 0, -0.05, 0.05, 0.05)))
	assert.Equal(t, new(1), turningPoint(game(0, 0, 0, -0.6, 0.6, 0.6, -0.6, -0.9)))
	assert.Equal(t, new(3), turningPoint(game(0, -0.9, 0.9, 0.1, -0.1, -0.1, 0.1, -0.8, 0.8, 0.8)))
}

func TestEveryLevelPlaysAndNoHintComesFromAWeakOpponent(t *testing.T) {
	s := newSiteWith(t, Config{Think: time.Minute})
	levels := ask[rules](s, "/api/rules?agents=true&name=warcaby:rules=random", nil).Levels
	require.Len(t, levels, 6)
	for _, level := range levels { // with one move to make, they need no time
		game := s.newSession("checkers:fen=B:W32:B4", level.Name, "human")
		assert.Equal(t, 1, ask[sessionView](s, "/api/tables/"+game.ID+"/advance", object{}).Steps)
	}
	assert.Empty(t, ask[rules](s, "/api/rules?agents=true&name=krol", nil).Levels)

	hinter := func(game string, seats ...string) string {
		return ask[sessionView](s, "/api/tables/"+s.newSession(game, seats...).ID+"/advise", object{}).Hint.Agent
	}
	assert.Equal(t, "engine", hinter("checkers", "human", "random"))
	assert.Equal(t, "optimal", hinter("krol", "human", "random"))
	const cards = "troniki:players=3"
	learn(t, filepath.Join(s.dir, "runs", "cards"), open(t, cards), 64)
	for score, agent := range map[string]string{"0.4": "scripted", "0.6": "runs/cards"} {
		s.write("runs/cards/metrics.jsonl", `{"seconds": 1, "steps": 64, "score/scripted": `+score+"}\n")
		assert.Equal(t, agent, hinter(cards, "human", "random", "runs/cards"))
	}

	oldest := s.newSession("krol 3:target=5", "human", "optimal").ID
	s.newSession("krol 3:target=6", "human", "optimal")
	assert.Equal(t, "scripted", hinter("krol 3:target=7", "human", "random"), "a hint makes no room for a solution")
	ask[sessionView](s, "/api/tables/"+oldest, nil)
}
