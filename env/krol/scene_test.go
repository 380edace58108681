package krol_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gry/gry/env/internal/playtest"
	"github.com/gry/gry/internal/scene"
)

func TestEveryModeNamesItsEndAndTellsWhoIsOut(t *testing.T) {
	for name, goesOnWithout := range map[string]bool{
		"król:players=1": false, "kruk:players=1": false, "król:players=3": false, "knur:players=2": false,
		"kr:players=3,fair=true": true, "kr-kruk:players=2,fair=true": true, "kr:players=4,finish=all": true, "kr-kruk:players=4,finish=all,fair=true": true,
		"kl 2:players=2": false, "k 2:players=4": true, "kl 2:players=3,after_rebound=pass": true, "kruk 2:players=4": true,
		"król 3:players=1,target=9": false, "król 3:players=3,target=9": false, "król 3:players=3,target=9,fair=true": true,
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, goesOnWithout, playtest.Endings(t, open(t, name+",throw=odds")))
		})
	}
}

func TestTheEndNamesItsRule(t *testing.T) {
	for _, c := range []struct{ name, script, want string }{
		{"król", "m hhhh", "The first to finish wins, and seat 1 scored from the last spot, L."},
		{"knur", "mmmm", "The first to finish loses, and seat 0 missed from the last spot, K."},
		{"k:players=1", "m h", "A solo game ends at the finish, and seat 0 scored from the last spot, K."},
		{"k:players=4,fair=true", "h m h h", "Whoever finishes in the earliest round wins, and in this one seats 0, 2 and 3 scored from the last spot, K."},
		{"k:players=3,finish=all", "h m h", "Every place is settled: the earlier the finish, the better the place."},
		{"k-kruk:players=3,finish=all", "m g", "Every place is settled: the earlier the finish, the worse the place, and seat 1 gave up."},
		{"król 2", "mch", "The king, seat 0, is left alone, and so wins."},
		{"kruk 2", "h", "The kruk, seat 0, is left alone, and so comes last."},
		{"król 3:target=3", "m hHh", "The first to reach the target of 3 wins, and seat 1 scored 5."},
		{"król 3:target=1,players=1", "h", "A solo game ends at the target of 1, and seat 0 scored 1."},
		{"król 3:target=1,fair=true", "hhm hhm", "The highest score wins after the round in which the target of 1 is reached, and seats 0 and 1 scored 2."},
	} {
		state, _ := play(t, c.name, c.script)
		assert.Equal(t, c.want, scene.EndRule(state))
	}
}

func TestASeatThatIsOutIsToldWhy(t *testing.T) {
	for _, c := range []struct {
		name, script string
		seat         int
		want         string
	}{
		{"król 2:players=4", "mch", 1, "You are knocked out: the king scored with your miss from the lowest spot, L."},
		{"kruk 2:players=3", "h", 1, "You are safely out: you scored from the lowest spot, L."},
		{"k:players=4,finish=all", "h g", 0, "You have finished, and the others play on for their places."},
		{"k:players=4,finish=all", "h g", 1, "You have given up, and the others play on for their places."},
		{"k:players=3,fair=true", "m h", 0, "You have had your last turn: the game ends with this round."},
		{"k:players=3,fair=true", "m h", 1, "You have finished, and your place is settled when this round ends."},
		{"król 3:target=1,fair=true", "m h", 0, "You have had your last turn: the game ends with this round."},
	} {
		state, _ := play(t, c.name, c.script)
		assert.Equal(t, c.want, state.(scene.Eliminator).Out(c.seat))
	}
}

func TestATurnSaysWhatHangsOnIt(t *testing.T) {
	for _, c := range []struct{ name, script, want string }{
		{"król", "h", "Seat 0 throws from R. On a hit, it moves on to Ó and throws again. On a miss, the turn passes."},
		{"kruk", "mmm", "Seat 0 throws from L. On a hit, the turn passes. On a miss, it finishes."},
		{"k:players=1", "", "Seat 0 throws from K. On a hit, it finishes. On a miss, the turn ends, which is worth -1."},
		{"k-kruk:players=1", "", "Seat 0 throws from K. On a hit, the turn ends, which is worth +1. On a miss, it finishes."},
		{"k:players=3,fair=true", "h", "Seat 1 throws from K. On a hit, it finishes. On a miss, the turn passes."},
		{"k:players=3,fair=true", "h m", "Seat 2 throws from K. On a hit, it finishes. On a miss, the game ends."},

		{"król 2", "", "Seat 1 throws from L. On a hit, it climbs to Ó and throws again. On a miss, the king may catch the ball and score: then seat 1 is knocked out."},
		{"król 2:players=3,catch=0", "mn", "Seat 2 throws from L. On a hit, it moves up the queue and throws again. On a miss, the turn passes."},
		{"król 2", "hhh", "Seat 1 throws from K. On a hit, it becomes the king. On a miss, the king may catch the ball and score: then seat 1 drops to R and throws again."},
		{"kruk 2", "", "Seat 1 throws from L. On a hit, it is safely out. On a miss, the kruk may catch the ball and score: then seat 1 climbs to Ó and throws again."},
		{"król 2", "mc", "Seat 1 has missed, and the king has caught the ball and throws it from 2.5 m out. On a hit, seat 1 is knocked out. On a miss, the turn passes."},
		{"król 2:players=3,after_rebound=pass", "h mc", "Seat 1 has missed, and the king has caught the ball and throws it from 2.5 m out. On a hit, seat 1 drops to L. On a miss, the turn passes."},
		{"k-kruk 2", "mc", "Seat 1 has missed, and the kruk has caught the ball and throws it from 2.5 m out. On a hit, seat 1 becomes the kruk. On a miss, the turn passes."},

		{"król 3", "", "Seat 0 throws from K. A hit for points scores 1. Straight after it, a throw may move on to R. On a miss, the turn passes."},
		{"król 3", "hHh", "Seat 0 throws from R. A hit for points scores 4. A hit to move leads to Ó, where hits are worth 27. On a miss, the turn passes."},
		{"król 3:target=5", "hH", "Seat 0 throws from R. A hit for points scores 4, and reaches the target. On a miss, the turn passes."},
		{"k 3:target=1,fair=true", "h", "Seat 0 throws from K. A hit for points scores 1. On a miss, the turn passes. This is the last round."},
		{"k 3:target=1,fair=true", "hm", "Seat 1 throws from K. A hit for points scores 1, and reaches the target. On a miss, the game ends."},
	} {
		state, _ := play(t, c.name, c.script)
		assert.Equal(t, c.want, playtest.Explain(state))
	}
}

func TestAThrowSaysWhatItBroughtAbout(t *testing.T) {
	for _, c := range []struct{ name, script, last, want string }{
		{"król", "", "h", "moves on to R"},
		{"kkr", "", "h", "moves on to the next K"},
		{"kruk", "mmm", "m", "finishes"},
		{"k:players=3,finish=all", "h", "g", "takes the worst free place"},
		{"król 2", "", "mn", "seat 1 stays on L"},
		{"król 2", "", "mc", "the king gets the rebound"},
		{"król 2", "h mc", "m", "seat 1 stays on Ó"},
		{"król 2", "h mc", "h", "seat 1 drops to L"},
		{"król 2", "mc", "h", "seat 1 is knocked out"},
		{"król 2", "hhh", "h", "seat 1 becomes the king, and seat 0 takes over its turn on K"},
		{"kruk 2", "", "h", "seat 1 is safely out"},
		{"król 3", "h", "H", "moves on to R"},
		{"król 3:target=5", "hH", "h", "scores 4, and reaches the target"},
	} {
		state, _ := play(t, c.name, c.script)
		assert.Equal(t, c.want, playtest.Remark(state, spell(c.last)...))
	}
}
