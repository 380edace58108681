package session

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/agents"
	"github.com/gry/gry/datasets"
	"github.com/gry/gry/datasets/pdn"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/catalog"
	"github.com/gry/gry/env/draughts"
)

// start seats people at the given seats, and random agents at the rest.
func start(t *testing.T, name string, seed uint64, people ...int) *Session {
	game, err := catalog.Open(name)
	require.NoError(t, err)
	seats := slices.Repeat([]string{"random"}, game.Spec().Players)
	for _, seat := range people {
		seats[seat] = Human
	}
	session, err := New(game, seats, seed, func(int, string) (env.Agent, error) { return agents.Random(), nil })
	require.NoError(t, err)
	return session
}

func openRandom(context.Context, string) (env.Agent, error) { return agents.Random(), nil }

func asJSON(t *testing.T, value any) string {
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}

func played(session *Session) (names []string) {
	for _, event := range session.View(false).Log {
		names = append(names, strings.TrimSuffix(event.Move.Name+"; "+event.Remark, "; "))
	}
	return names
}

var everyKind = []string{
	"checkers", "warcaby:capture=huff,huff=opponent-choice,continue=may", "thai:capture=huff,huff=own-choice", "turkish:capture=huff,huff=all-others",
	"warcaby:rules=random,size=10", "troniki", "troniki:players=5", "kruk:players=3,finish=all,fair=true", "krol 2:players=4,throw=odds",
	"kruk 2:players=3", "krol 3:target=30,throw=aim", "krol 3:target=30,players=1", "skarbunek:finish=all,players=3", "skarbunek-kurk:throw=aim",
}

func TestEveryListedMoveAndEveryActionsNameCanBeTyped(t *testing.T) {
	for _, name := range everyKind {
		session, r := start(t, name, 1, 0), rand.New(rand.NewPCG(1, 2))
		for !session.Done() && session.Steps() < 150 {
			if !session.Waiting() {
				require.NoError(t, session.Advance(t.Context()))
				continue
			}
			legal, moves := session.View(false).Legal, session.Moves()
			choice, move := legal[r.IntN(len(legal))], strings.Replace(moves[r.IntN(len(moves))], "ANGLE SPEED", "60 7", 1)
			actions, err := session.read(choice.Name)
			require.NoError(t, err, name)
			assert.Equal(t, choice.Action, actions[0], "%s: %s", name, choice.Name)
			move, _, _ = strings.Cut(move, " (")
			require.NoError(t, session.Type(move), name)
		}
		assert.NotNil(t, session.View(true).Scene, name)
	}
}

func TestMovesAreReadAsPeopleTypeThem(t *testing.T) {
	const (
		jumps = `warcaby:fen="W:Wa1:Bb2,d4,f6,b8"`
		huffs = `warcaby:capture=huff,huff=opponent-choice,fen="W:Wa1,g1,h2:Bb2,g3,h8"`
	)
	for _, c := range []struct{ game, typed, want string }{
		{"checkers", "\ufeff 11 - 15\r", "11-15"},
		{jumps, "A1xG7", "a1xc3|c3xe5|e5xg7"},
		{jumps, "a1-c3|c3:e5:g7", "a1xc3|c3xe5|e5xg7"},
		{jumps + ",continue=may", "a1xc3", "a1xc3|stop"},
		{jumps, "a1xc3xe5|", "a1xc3|c3xe5|e5xg7"},
		{jumps, "a1xc3|c3-g7", "a1xc3|c3xe5|e5xg7"},
		{jumps, "a1-e5", "a1xc3|c3xe5"},
		{jumps + ",continue=may", "a1xc3xe5", "a1xc3|c3xe5|stop"},
		{`russian:fen="W:Wa1:Bb2,d4,f4,f2,h8"`, "a1xc3|c3xe5xe1", "a1:c3|c3:e5|e5:g3|g3:e1"},
		{huffs, "g1-f2~a1", "g1-f2"}, // the choice is the opponent's
		{`warcaby:capture=huff,fen="W:Wa1,g1:Bb2,h8"`, "g1-f2", "g1-f2; loses a1 to huffing"},
		{"troniki:hand=1/2/5/7/8/9", "9, k 5", "1+5+9; scores 4"},
		{"krol", "40° 9,5 m/s", "throw at 40 deg and 9.5 m/s"},
		{"krol 3:throw=aim", "41 9.4 P", "throw at 40 deg and 9.5 m/s for points"},
		{"krol 3:hit_krol=1/1/1/1", "|move", "throw for points; scores 1|throw to move; moves on to R"},
		{"skarbunek:hit_krol=1/1/1/1", "t|MA|", "throw; meets fox|magic attack; spends 1 mana, and has 1 left|throw; beats fox, and reaches the first forest"},
	} {
		session := start(t, c.game, 1, 0)
		for line := range strings.SplitSeq(c.typed, "|") {
			require.NoError(t, session.Type(line), c.typed)
		}
		assert.Equal(t, c.want, strings.Join(played(session), "|"))
	}
}

func TestAMoveErrorIsExplainedAndChangesNothing(t *testing.T) {
	for game, mistakes := range map[string]map[string]string{
		"checkers":                   {"11-17": "illegal", "": "9-13, 9-14, 10-14", "stop": "you can play 9-13", "1x": "not a move", strings.Repeat("9", 2000): "at most"},
		"troniki:hand=2/4/7/9/11/12": {"3": "do not hold card 3", "2 2": "twice", "2 4 7": "at most two", "ace": "no card"},
		"krol":                       {"50": "no throw", "95 7": "no throw", "50 -7": "no throw", "throw": "not legal", "50 7 move": `"50 7 move" is not legal`},
		"skarbunek":                  {"magic": "throw or miss on purpose", "!": "not legal"},
	} {
		session := start(t, game, 1, 0)
		before := asJSON(t, session.View(true))
		for typed, cause := range mistakes {
			assert.ErrorContains(t, session.Type(typed), cause)
		}
		assert.Equal(t, before, asJSON(t, session.View(true)))
	}
}

func TestUndoAndHintsLeaveNoTrace(t *testing.T) {
	session := start(t, "krol 3", 3, 0)
	before := asJSON(t, session.View(true).Scene)
	var outcomes []string
	for range 2 {
		require.NoError(t, session.Type(""))
		for !session.Waiting() {
			require.NoError(t, session.Advance(t.Context()))
		}
		outcomes = append(outcomes, asJSON(t, session.View(true)))
		require.NoError(t, session.Undo())
		assert.Equal(t, before, asJSON(t, session.View(true).Scene))
		_, err := session.Hint(t.Context(), openRandom, nil)
		require.NoError(t, err)
	}
	assert.Equal(t, outcomes[0], outcomes[1])
	assert.ErrorContains(t, session.Undo(), "no move of yours")
}

// Deals that differ only in what the person cannot see must look the same.
func TestAViewTellsNothingOfHiddenCards(t *testing.T) {
	for _, game := range []string{"troniki:hand=1/2/3/4/5/6", "troniki:players=3", "troniki:players=5"} {
		views, secrets := map[string]string{}, map[string]string{}
		alike := 0
		for seed := range uint64(300) {
			session := start(t, game, seed, 1)
			require.NoError(t, session.Advance(t.Context()))
			state := session.env.State().(env.Renderer)
			own, secret, view := state.Render(1), state.Render(0), asJSON(t, session.View(true))
			if earlier, seen := views[own]; seen && secrets[own] != secret {
				alike++
				require.Equal(t, earlier, view)
			}
			views[own], secrets[own] = view, secret
			assert.Error(t, session.Undo())
		}
		assert.Greater(t, alike, 20, game)
	}
}

func TestAnalysisWaitsUntilItGivesNothingAway(t *testing.T) {
	for game, afterRound := range map[string]bool{"troniki": true, "troniki:players=3": false} {
		session := start(t, game, 1, 0)
		require.NoError(t, session.Play(session.env.Legal()[0]))
		for !session.Waiting() {
			require.NoError(t, session.Advance(t.Context()))
		}
		v := session.View(true)
		assert.NotNil(t, v.Log[1].Move)
		assert.Equal(t, afterRound, v.Log[1].Analysis != nil, game)
		assert.Empty(t, v.SeatScenes)
	}
}

type quitter struct{}

func (quitter) Act(batch []*env.Decision) error {
	batch[0].Forfeit = "it died"
	return nil
}

func TestAForfeitEndsTheGame(t *testing.T) {
	session := start(t, "checkers", 1, 1)
	session.seats[0] = player{"engine", quitter{}}
	require.NoError(t, session.Advance(t.Context()))
	assert.Equal(t, "Seat 0 (engine) forfeits: it died", session.View(false).Ending)
}

func TestAReplayShowsWhatTheSessionShowed(t *testing.T) {
	for _, name := range everyKind {
		session := start(t, name, 4)
		recorder := datasets.NewRecorder(session.game)
		recorder.Reset(4)
		var shown []View
		for shown = append(shown, session.View(true)); !session.Done() && session.Steps() < maxEvents+20; shown = append(shown, session.View(true)) {
			d := recorder.Env().Decision()
			require.NoError(t, agents.Random().Act([]*env.Decision{d}))
			require.NoError(t, recorder.Step(d))
			require.NoError(t, session.Advance(t.Context()))
		}
		episode := recorder.Episode()
		for _, step := range []int{0, len(shown) / 2, len(shown) - 1} {
			v, err := Replay(session.game, episode, step)
			require.NoError(t, err, name)
			assert.Equal(t, asJSON(t, shown[step].Scene), asJSON(t, v.Scene), name)
			require.Len(t, v.Log, min(step, maxEvents))
			for i, event := range shown[step].Log {
				event.Round = v.Log[i].Round
				assert.Equal(t, asJSON(t, event), asJSON(t, v.Log[i]), name)
			}
		}
		episode.Steps[0].Action = -1
		_, err := Replay(session.game, episode, 1)
		assert.ErrorContains(t, err, "does not follow the rules")
	}
}

func TestHintsDrawAfreshAtEachTurn(t *testing.T) {
	session, hinted := start(t, "krol", 1, 0), map[env.Action]bool{}
	for range 4 {
		hint, err := session.Hint(t.Context(), openRandom, nil)
		require.NoError(t, err)
		hinted[hint.Chosen.Action] = true
		require.NoError(t, session.Play(0))
		for !session.Waiting() {
			require.NoError(t, session.Advance(t.Context()))
		}
	}
	assert.Len(t, hinted, 4)
}

func TestAReplayShowsTheRecordedSearch(t *testing.T) {
	game, err := catalog.Open("checkers")
	require.NoError(t, err)
	recorder := datasets.NewRecorder(game)
	recorder.Reset(1)
	var report env.Report
	for range 2 {
		d := recorder.Env().Decision()
		d.Action = d.Legal[0]
		report.Line = append(report.Line, d.Action)
		require.NoError(t, recorder.Step(d))
	}
	e := recorder.Episode()
	report.Line, report.Scored, report.Depth = append(report.Line, -5), true, 4
	e.Steps[0].Report = &report
	v, err := Replay(game, e, 2)
	require.NoError(t, err)
	assert.Equal(t, &Search{Score: new(0.0), Depth: 4, Line: []string{v.Log[0].Move.Name, v.Log[1].Move.Name}}, v.Log[0].Analysis.Search)
	assert.Nil(t, v.Log[1].Analysis)
}

func TestUndoAfterAHuffingPickKeepsTheOpponentsMove(t *testing.T) {
	session := start(t, `warcaby:capture=huff,huff=opponent-choice,fen="B:Wa3,h4,e1:Bb4,g5,h8"`, 1, 0)
	require.NoError(t, session.Type("h8-g7"))
	decline, err := session.read("e1-d2")
	require.NoError(t, err)
	require.NoError(t, session.record(session.env, decline[0], nil))
	session.followTurn()
	require.NoError(t, session.Type("huff a3"))
	for _, steps := range []int{2, 0} {
		require.NoError(t, session.Undo())
		assert.Equal(t, steps, session.Steps())
	}
}

func TestACaptureWithTwoWaysToASquareIsNotGuessed(t *testing.T) {
	session := start(t, `warcaby:fen="W:Wa1:Bb2,b4,b6,d4,d6,h8"`, 1, 0)
	require.NoError(t, session.Play(session.env.Legal()[0]))
	assert.ErrorContains(t, session.Type("c3-c7"), "ambiguous")
}

func TestSkipStopsAtAPersonsTurn(t *testing.T) {
	session := start(t, "troniki:players=5", 1, 4)
	require.NoError(t, session.Skip(t.Context(), time.Hour))
	assert.Equal(t, 4, session.Steps())
}

// A record must lead the analysis board, and the PDN that is saved from it, to the game's last position.
func TestARecordReplaysUnderItsOwnName(t *testing.T) {
	for _, name := range []string{"checkers", "spanish", "warcaby:capture=huff,huff=opponent-choice", "warcaby:rules=random", "international:rules=random", "turkish:rules=random", "warcaby:rules=presets-8x8"} {
		for seed := range uint64(8) {
			session := start(t, name, seed)
			for !session.Done() && (session.Steps() < 80 || session.midMove()) {
				require.NoError(t, session.Advance(t.Context()))
			}
			record := session.View(false).Record
			assert.Equal(t, session.Steps(), record.Steps[len(record.Steps)-1])
			game, err := draughts.New(record.Game)
			require.NoError(t, err)
			e, err := record.Episode(game)
			require.NoError(t, err, record.Game)
			text, err := pdn.Format(game, e)
			require.NoError(t, err)
			games, err := pdn.Parse(t.Context(), session.game, text, pdn.Options{Warn: func(message string) { t.Error(message) }})
			require.NoError(t, err)
			read := RecordOf(games[0].Rules, games[0].Episode)
			assert.Equal(t, []string{record.Game, record.Result, "random"}, []string{read.Game, read.Result, read.White})
			study, err := Study(game, read.FEN, read.Moves)
			require.NoError(t, err)
			assert.Equal(t, session.env.Legal(), study.env.Legal(), record.Game)
			assert.Equal(t, []any{session.Steps(), session.env.Returns()}, []any{study.Steps(), study.env.Returns()}, record.Game)
		}
	}
}
