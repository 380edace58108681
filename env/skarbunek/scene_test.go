package skarbunek_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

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
