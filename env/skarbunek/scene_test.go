package skarbunek_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env/internal/playtest"
	"github.com/gry/gry/internal/scene"
)

func TestEveryModeNamesItsEndAndTellsWhoIsOut(t *testing.T) {
	for name, goesOnWithout := range map[string]bool{
		cave + ",players=1": false, cave: false, cave + ",fair=true": true, "skarbunek-kurk:scenario=doorstep": false,
		"skarbunek:scenario=doorstep-return,players=4,finish=all": true, "skarbunek-kruk:scenario=doorstep-return,players=3,finish=all,fair=true": true,
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, goesOnWithout, playtest.Endings(t, open(t, name))) })
	}
}

func TestTheEndNamesItsRule(t *testing.T) {
	for _, c := range []struct{ name, script, want string }{
		{"skarbunek:scenario=doorstep-return", "h m h", "The first to finish wins, and seat 0 reached the last stop, home."},
		{"skarbunek-kruk:scenario=doorstep", "h m", "The first to finish loses, and seat 1 reached the last stop, the doorstep."},
	} {
		state, _ := play(t, c.name, c.script)
		assert.Equal(t, c.want, scene.EndRule(state))
	}
}

const (
	soloCave = cave + ",players=1"
	armoury  = "skarbunek:scenario=testdata/armoury.toml,players=1"
)

func TestAStepSaysWhatItBroughtAbout(t *testing.T) {
	for _, c := range []struct {
		name, script string
		last         rune
		want         string
	}{
		{soloCave, "", 'm', "stays"},
		{soloCave, "", 'h', "meets żmij"},
		{soloCave, "h", 'M', "spends 1 mana, and has 0 left"},
		{soloCave, "h N", 'm', "does no damage"},
		{soloCave, "h N", 'h', "does 1 damage"},
		{soloCave, "h M", 'h', "does 4 damage; żmij grows furious, and its spells do 6"},
		{soloCave, "h Nm ph M", 'h', "does 4 damage"}, // a monster without mana has no fury
		{soloCave, "h Nm", 'p', "żmij spends 1 mana on a spell of 2 damage"},
		{soloCave, "h Nm", 'h', "żmij keeps its mana, and attacks for 1 damage"},
		{soloCave, "h Nm h", 'h', "takes no damage"},
		{soloCave, "h Nm m", 'm', "takes 2 damage"},
		{soloCave, "h Mh m", 'm', "takes 6 damage and dies; comes back to life at home, with full health and mana"},
		{soloCave, "h Mh hm", 'h', "beats żmij, and reaches wejście, a save point that restores its mana; finds miecz, and now does 3 damage"},
		{soloCave, "h Mh hm h", 'p', "stays, and heals 1"},
		{soloCave, "h Mh hm h h h Mh m", 'm', "takes 6 damage and dies; comes back to life at wejście, with full health and mana"},
		{soloCave, "h Mh hm h h h Mh hh", 'h', "beats żmij, and reaches wyjście, the last stop"},
		{armoury, "", 'h', "throws next from spot 2 (R)"},
		{armoury, "h", 'h', "reaches the inn, a save point"},
		{armoury, "hh h", 'h', "reaches the wood; finds twig, which does no more damage than it can already"},
		{armoury, "hh h h h m", 'm', "takes 1 damage and dies; comes back to life at the inn, with full health, but without axe"},
		{"skarbunek:scenario=doorstep,players=3,finish=all", "h", 'g', "takes the worst free place"},
	} {
		state, _ := play(t, c.name, c.script)
		assert.Equal(t, c.want, playtest.Remark(state, moves[c.last]...))
	}
}

func TestATurnSaysWhatHangsOnIt(t *testing.T) {
	for _, c := range []struct{ name, script, want string }{
		{cave, "", "On a hit: meets żmij. On a miss: stays."},
		{"skarbunek-kruk:scenario=doorstep,task=2 sz 1", "", "On a hit: throws next from spot 1 (K). On a miss: reaches the doorstep, the last stop."},
		{cave, "h", "A normal attack does 1 damage, by a hit from spot 2. Magic does 4, by a hit from spot 1, and costs 1 mana even if it fails."},
		{cave, "h Mh", "On a hit: żmij keeps its mana, and attacks for 1 damage. On a miss: żmij spends 1 mana on a spell of 6 damage."},
		{cave, "h Mm hh", "On a hit: does 1 damage. On a miss: does no damage. There is no magic attack (no mana: it costs 1)."},
		{armoury, "hh h h h", "On a hit: does 3 damage. On a miss: does no damage."}, // this character never has magic
	} {
		state, _ := play(t, c.name, c.script)
		assert.Equal(t, c.want, playtest.Explain(state))
	}
}

func TestTheGoalAllowsForSkillAndAFairRound(t *testing.T) {
	const spots = "Spots 1 to 4 score 90%, 70%, 50% and 30% of good throws. "
	for name, want := range map[string]string{
		"skarbunek":                spots + "The first to finish wins.",
		"skarbunek:skill=0/1":      spots + "Skill shifts each seat's chances. The first to finish wins.",
		"skarbunek-kruk:fair=true": spots + "Your hits hold your character back. Whoever finishes in the earliest round loses.",
	} {
		text, err := json.Marshal(open(t, name).NewState().(scene.Illustrator).Scene(0))
		require.NoError(t, err)
		var shown struct{ Goal string }
		require.NoError(t, json.Unmarshal(text, &shown))
		assert.Equal(t, want, shown.Goal)
	}
}

func TestACharacterThatGivesUpHasNotReachedTheLastStop(t *testing.T) {
	state, _ := play(t, "skarbunek:scenario=doorstep,players=4,finish=all", "h g")
	text, err := json.Marshal(state.(scene.Illustrator).Scene(0))
	require.NoError(t, err)
	var shown struct{ Heroes []struct{ Passed int } }
	require.NoError(t, json.Unmarshal(text, &shown))
	assert.Equal(t, []struct{ Passed int }{{1}, {0}, {0}, {0}}, shown.Heroes)
}
