package skarbunek_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/internal/playtest"
	"github.com/gry/gry/env/skarbunek"
)

const cave = "skarbunek:scenario=testdata/cave.toml"

func open(t testing.TB, name string) env.Game {
	t.Helper()
	game, err := skarbunek.New(name)
	require.NoError(t, err)
	return game
}

// moves spells play under throw=odds: a hit, a miss, a miss on purpose, giving
// up, and the choice of a normal or a magic attack.
var moves = map[rune][]env.Action{'h': {0, 1}, 'm': {0, 0}, 'p': {1}, 'g': {2}, 'N': {3}, 'M': {4}}

func play(t *testing.T, name, script string) (env.State, []float64) {
	t.Helper()
	var all []env.Action
	for _, letter := range script {
		all = append(all, moves[letter]...)
	}
	game := open(t, name)
	state := game.NewState()
	return state, playtest.Play(t, game, state, all...)
}

func TestRules(t *testing.T) {
	const solo, doorstep = cave + ",players=1", ":scenario=doorstep,task=2 sz 1"
	const won = "h Mh hm h " // the first fight, which costs the mana and 1 health
	for _, c := range []struct {
		rule, name, script string
		turn               int
		paid               float64 // to seat 0
		shows              string
	}{
		{"a move is thrown once a turn", "skarbunek:scenario=doorstep-return", "h", 1, 0, "Seat 0 heads for home"},
		{"the first home wins", "skarbunek:scenario=doorstep-return", "h m h", env.Nobody, 1, ""},
		{"a fight is played within the turn", cave, "h Nm hh Nm hh", 0, 0, "choose an attack"},
		{"a normal attack does the weapon's damage", solo, "h Nh", 0, 0, "health 4/5, mana 1"},
		{"magic costs mana even if it misses", solo, "h Mm", 0, 0, "mana 0/1"},
		{"a failed decision spends mana on a spell", solo, "h Nm p", 0, 0, "mana 0.\nSeat 0 is to throw from spot 2 (R) to defend against 2"},
		{"a wounded monster's spell is its fury", solo, "h Mh m", 0, 0, "against 6"},
		{"a drained monster decides nothing", solo, "h Nm ph Nm", 0, 0, "against 1"},
		{"dying without a save point sends home", solo, "h Mh mm", 0, -1, "(stop 1 of 3): health 6/6, mana 1/1"},
		{"a save point restores mana and a weapon is kept", solo, won, 0, -1, "(stop 2 of 3): health 5/6, mana 1/1, damage 3"},
		{"a miss on purpose heals", solo, won + "p", 0, -2, "(stop 2 of 3): health 6/6"},
		{"dying sends back to the save point", solo, won + "h h Mh mm", 0, -3, "(stop 2 of 3): health 6/6, mana 1/1, damage 3"},
		{"a turn may start with giving up", "skarbunek:scenario=doorstep,players=3,finish=all", "h g", env.Nobody, 1, "Seat 1 takes place 3"},
		{"stopping 2 sz 1 takes a second hit", "skarbunek-kruk" + doorstep, "h", 0, 0, "spot 1 (K)"},
		{"two hits stop it", "skarbunek-kruk" + doorstep, "hh", 1, 0, ""},
		{"the seat whose character finishes loses", "skarbunek-kruk" + doorstep, "hm", env.Nobody, -1, ""},
		{"kurk reverses the spots", "skarbunek-kurk" + doorstep, "h", 0, 0, "spot 1 (L)"},
	} {
		t.Run(c.rule, func(t *testing.T) {
			state, paid := play(t, c.name, c.script)
			assert.Equal(t, c.paid, paid[0])
			assert.Equal(t, c.turn, state.Turn())
			assert.Contains(t, state.(env.Renderer).Render(env.Spectator), c.shows)
		})
	}
}

func TestAStoredGameCarriesItsScenarioAndReadsNoPath(t *testing.T) {
	text, err := os.ReadFile("testdata/cave.toml")
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "copy.toml")
	require.NoError(t, os.WriteFile(path, text, 0o600))
	spec, rebuild := open(t, "skarbunek:scenario="+path).Spec(), skarbunek.Family().Open
	assert.Equal(t, open(t, cave).Spec(), spec)

	again, err := rebuild(spec.Name, spec.Files)
	require.NoError(t, err)
	assert.Equal(t, spec, again.Spec())

	_, err = rebuild(cave, map[string]string{})
	assert.ErrorContains(t, err, "lacks the text")
	for hash, stored := range spec.Files {
		_, err = rebuild(spec.Name, map[string]string{hash: stored + "#"})
	}
	assert.ErrorContains(t, err, "does not match its hash")
}

func TestEqualRulesHaveOneName(t *testing.T) {
	assert.Equal(t, "skarbunek-kruk", open(t, "Skarbunek_kruk:scenario=SEVEN_MOUNTAINS,finish=all").Spec().Name)
	assert.Equal(t, "skarbunek:scenario=doorstep", open(t, "skarbunek:task=(1),scenario=doorstep,hit_krol=0.9/1/1/1").Spec().Name)
	_, err := skarbunek.New("skarbunek:task=2")
	assert.ErrorContains(t, err, "needs scenario=doorstep")
}
