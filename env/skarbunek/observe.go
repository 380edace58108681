package skarbunek

import (
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/internal/race"
)

// maxBlows is where the one-hot count of blows stops.
const maxBlows = 6

func (g *game) planes() []env.Plane {
	n, health, mana := g.Players, int(g.hero.Health), int(g.hero.Mana)
	plane := func(name string, size, maxValue int, help string) env.Plane {
		return env.Plane{Name: name, Shape: []int{size}, Max: uint8(max(maxValue, 1)), Help: help}
	}
	return append(g.start.Planes(),
		plane("stop", n*len(g.stops), 1, "The stop that each character heads for or fights at, one-hot."),
		plane("health", n*health, 1, "Each character's health, one-hot from 1."),
		plane("mana", n*(mana+1), 1, "Each character's mana, one-hot from 0."),
		plane("progress", n, len(g.stops), "Each character's stop, counted from 1; 0 if it plays no more."),
		plane("health_level", n, health, "Each character's health."),
		plane("phase", int(phaseCount), 1, "Moving, choosing, normal attack, magic attack, monster's decision, defence, defence against a spell."),
		plane("spot", 4, 1, "The number of the spot to throw from, one-hot."),
		plane("throw", g.longestTask, 1, "Which throw of the task is next, one-hot."),
		plane("monster_ahead", 1, 1, "Whether a monster waits at the stop of the seat to play."),
		plane("monster_furious", 1, 1, "Whether the monster in the fight is at half health or less."),
		plane("monster_level", 1, g.monsterHealth, "Its health."),
		plane("monster_blows", maxBlows, 1, "The normal hits that would kill it, one-hot from 1 to 6 or more."),
		plane("monster_mana", g.monsterMana+1, 1, "Its mana, one-hot from 0."),
		plane("monster_health", max(g.monsterHealth, 1), 1, "Its health, one-hot from 1."))
}

func (s *state) Observe(observer int, dst []byte) {
	clear(dst)
	dst = s.race.Observe(observer, dst)
	g, live := s.game, s.race.Live()
	n, stops, healths, manas := g.Players, len(g.stops), int(g.hero.Health), int(g.hero.Mana)+1
	healthAt, manaAt, levelsAt := n*stops, n*(stops+healths), n*(stops+healths+manas)
	for seat, hero := range s.heroes[:n] {
		if live.Has(seat) {
			at := race.Offset(seat, observer, n)
			dst[at*stops+int(hero.stop)] = 1
			dst[healthAt+at*healths+int(hero.health)-1] = 1
			dst[manaAt+at*manas+int(hero.mana)] = 1
			dst[levelsAt+at], dst[levelsAt+n+at] = hero.stop+1, hero.health
		}
	}
	if s.race.Turn() != env.Nobody {
		s.observeTurn(dst[levelsAt+2*n:])
	}
}

// observeTurn fills the planes from phase on.
func (s *state) observeTurn(dst []byte) {
	_, at := s.mover()
	dst[s.phase] = 1
	dst = dst[phaseCount:]
	if s.phase != choosing {
		dst[at.tasks[s.phase][s.throw].Spot], dst[4+s.throw] = 1, 1
	}
	if at.Monster == nil {
		return
	}
	dst = dst[4+s.game.longestTask:]
	dst[0] = 1
	if s.phase == moving {
		return
	}
	if s.furious(at) {
		dst[1] = 1
	}
	dst[2] = s.monsterHealth
	dst = dst[3:]
	dst[min(blowsToKill(s.monsterHealth, at.damage), maxBlows)-1] = 1
	dst[maxBlows+s.monsterMana] = 1
	dst[maxBlows+s.game.monsterMana+int(s.monsterHealth)] = 1
}
