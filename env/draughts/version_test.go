package draughts

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/resume"
)

func version1(t *testing.T, name string) *Game {
	game, err := Rebuild(env.Identity{Name: name, Version: 1})
	require.NoError(t, err)
	require.Equal(t, env.Identity{Name: name, Version: 1}, game.Spec().Identity)
	return game
}

// canonical drops what a drawn name spells only to mean the same under version 1.
func canonical(drawn string) string {
	if strings.HasPrefix(drawn, "pool:") {
		return strings.Replace(drawn, ",quiet_limit=30", "", 1)
	}
	return drawn
}

func TestItalianRepetitionIsFourfoldSinceVersion2(t *testing.T) {
	for game, occurrences := range map[*Game]int{open(t, "italian"): 4, version1(t, "italian"): 3} {
		state, err := game.StateAt("W:WK32:BK1")
		require.NoError(t, err)
		moves := strings.Fields(strings.Repeat("32-28 1-5 28-32 5-1 ", occurrences-1))
		s := play(t, state.(*State), strings.Join(moves[:len(moves)-1], " "))
		assert.Empty(t, s.Result())
		assert.Equal(t, "draw", play(t, s, moves[len(moves)-1]).Result())
	}
}

func TestPoolIsDrawnAfterThirtyQuietMovesSinceVersion2(t *testing.T) {
	const never = 130
	for game, moves := range map[*Game]int{open(t, "pool:repetition=0"): 30, version1(t, "pool:repetition=0"): never} {
		state, err := game.StateAt("W:WKa1,Kc1:BKd8")
		require.NoError(t, err)
		assert.Equal(t, moves, shuffle(t, state.(*State), never))
		assert.Equal(t, moves != never, state.(*State).Result() == "draw")
	}
}

func TestAVersionRisesOnlyWhereANameMeansOtherRules(t *testing.T) {
	for name, version := range map[string]int{
		"italian": 2, "italian:repetition=4": 2, "italian:rows=2": 2, "italian:rules=random": 2, "warcaby:rules=presets-8x8": 2,
		"italian:repetition=3": 1, "italian:repetition=0": 1, "italian:rules=random,repetition=4": 1,
		"pool": 2, "pool:rules=random": 2, "pool:quiet_limit=0": 1, "pool:quiet_limit=50": 1, "pool:rules=random,quiet_limit=30": 1,
		"checkers:repetition=4": 1, "warcaby:rules=random": 1, "warcaby:rules=house-1-train": 1,
	} {
		assert.Equal(t, version, open(t, name).Spec().Version, name)
	}
	for text, version := range map[string]int{
		`rules = ["checkers", "italian"]`: 2, `rules = ["checkers", "italian:repetition=4"]`: 1, "base = 'italian'\noptions.rows = [1, 2]": 2,
	} {
		game := openPool(t, text, "")
		assert.Equal(t, version, game.Spec().Version, text)
		stored := game.Spec().Identity
		stored.Version = 1
		old, err := Rebuild(stored)
		require.NoError(t, err)
		assert.Equal(t, stored, old.Spec().Identity)
	}
	for _, version := range []int{-1, 0, 3} {
		_, err := Rebuild(env.Identity{Name: "italian", Version: version})
		assert.ErrorContains(t, err, "this program has version 2")
	}
}

func TestStoredWorkContinuesUnderItsOwnVersion(t *testing.T) {
	for _, c := range []struct{ stored, current string }{
		{"italian", "italian:repetition=3"}, {"italian:repetition=4", "italian"}, {"italian:rows=2", "italian:rows=2,repetition=3"},
		{"pool", "pool:quiet_limit=0"}, {"pool:quiet_limit=30", "pool"},
	} {
		old := version1(t, c.stored)
		assert.Equal(t, c.current, old.CurrentName())
		assert.Equal(t, c.stored, open(t, c.current).OriginalName())
		assert.Equal(t, old.Options(), open(t, c.current).Options())
		assert.True(t, open(t, c.current).twins().Within(old.Spec().Identity))
		for _, typed := range []string{c.stored, c.current} {
			assert.Equal(t, old.Spec(), env.Continued(open(t, typed), old.Spec().Identity).Spec(), typed)
		}
		for _, typed := range []string{"checkers", "italian:repetition=5", "italian:rows=1"} {
			game := open(t, typed)
			assert.Same(t, game, env.Continued(game, old.Spec().Identity), typed)
		}
		typed := open(t, c.stored)
		assert.Same(t, typed, env.Continued(typed, open(t, c.current).Spec().Identity), "work begun under today's name")
	}
}

func TestDrawnRulesAreNamedAsTheyWouldBeTyped(t *testing.T) {
	const old, corrected = "italian:repetition=3", "italian"
	for game, want := range map[*Game]string{
		open(t, "warcaby:rules=house-1-train"): old, version1(t, "warcaby:rules=presets-8x8"): old, open(t, "warcaby:rules=presets-8x8"): corrected,
	} {
		assert.Equal(t, want, game.Members()[5].Name)
		assert.True(t, resume.SameVariant(game, want, "italian"), "as the game's own version spelt it")
		assert.False(t, resume.SameVariant(game, want, "italian:repetition=5"))
	}
}

func TestANameContinuesWhatItMeantAndNothingElse(t *testing.T) {
	for _, c := range []struct {
		game      *Game
		stored    string
		continues bool
	}{
		{open(t, "pool:repetition=0,endgame=none"), "warcaby:back_capture=yes", true},
		{open(t, "warcaby:back_capture=yes,quiet_limit=30"), "warcaby:back_capture=yes", false},
		{open(t, "warcaby-włoskie"), "italian", true},
		{open(t, "italian:repetition=4"), "italian", false},
		{version1(t, "italian"), "italian:repetition=4", false},
	} {
		want, stored := c.game.Spec(), version1(t, c.stored).Spec()
		if c.continues {
			want = stored
		}
		assert.Equal(t, want, env.Continued(c.game, stored.Identity).Spec(), c.game.given)
	}
}
