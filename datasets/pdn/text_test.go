package pdn

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParseGivesEachGameItsOwnRules(t *testing.T) {
	const asked = "checkers:capture=huff"
	for _, c := range []struct{ text, rules, warning string }{
		{"\ufeff1. 11-15 22-18\r\n2. 9-13 *", asked, ""},
		{`[GameType "21"] 1. 11-15 *`, asked, ""},
		{`[GameType "25"] 1. c3-d4 *`, "russian", ""},
		{`[GryGame "warcaby:king=short"] 1. b6-a5 *`, "warcaby:king=short", ""},
		{"1. 32-28 19-23 *", "international", "it is read as international"},
		{`[GameType "20,W,10,10,N1,0"] 1. 32-28 *`, "international", "it is read as international,"},
		{"1. c3-d4 *", "brazilian", "as it is under russian, czech"},
		{`[FEN "W:WK32:BK1"] ` + strings.Repeat("32-28 1-5 28-32 5-1 ", 3), asked + ",repetition=0,quiet_limit=0,max_steps=1000000", ""},
		{"1. 11-17 *\n\n1. 11-15 *", asked, "skipped game 1"},
	} {
		var warnings string
		games, err := Parse(t.Context(), open(t, asked), c.text, Options{Warn: func(message string) { warnings += message }})
		require.NoError(t, err, c.text)
		require.Len(t, games, 1)
		assert.Equal(t, open(t, c.rules).Spec().Name, games[0].Rules.Spec().Name)
		assert.Contains(t, warnings, c.warning)
		assert.Equal(t, c.warning == "", warnings == "", warnings)

		text, err := Format(games[0].Rules, games[0].Episode)
		require.NoError(t, err)
		again, err := Parse(t.Context(), open(t, "turkish"), text, Options{})
		require.NoError(t, err)
		assert.Equal(t, games[0].Episode.Steps, again[0].Episode.Steps)
	}
	_, err := Parse(t.Context(), open(t, asked), "1. 11-17 *", Options{})
	assert.ErrorContains(t, err, `no game was read, and 1 skipped; the first is game 1, line 1, move "11-17"`)
}

func TestParseReadsUntaggedGamesUnderTheRulesThatFitMost(t *testing.T) {
	// Only in Russian draughts does a man go on capturing as a king.
	const text = "1. c3-d4 *\n\n" + `[FEN "W:Wb6:Bc7,f6,a3"] 1. b6xd8xh4 *`
	games, err := Parse(t.Context(), open(t, "checkers"), text, Options{})
	require.NoError(t, err)
	require.Len(t, games, 2)
	assert.Equal(t, []string{"russian", "russian"}, []string{games[0].Rules.Spec().Name, games[1].Rules.Spec().Name})
}
