package skarbunek

import (
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/internal/race"
	"github.com/gry/gry/env/internal/throws"
	"github.com/gry/gry/env/skarbunek/internal/task"
)

// phase is the part of a turn. Each but choosing is a task.
type phase uint8

const (
	moving    phase = iota
	choosing        // between a normal and a magic attack
	striking        // a normal attack
	casting         // a magic attack
	deciding        // whether the monster spends mana
	defending       // against a plain attack
	warding         // against an attack paid with mana
	phaseCount
)

// character is all that a seat keeps between turns. Its weapon and its save
// point follow from its stop.
type character struct{ stop, health, mana uint8 }

// progress is what a turn has come to. It is zero as a turn starts.
type progress struct {
	phase                      phase
	throw                      uint8 // within the phase's task
	monsterHealth, monsterMana uint8
}

type state struct {
	game   *game
	chance float64 // of the ball in the air
	race   race.Race
	inAir  bool
	progress
	heroes [env.MaxPlayers]character
}

// mover returns the character whose turn it is, and its stop.
func (s *state) mover() (*character, *stop) {
	hero := &s.heroes[s.race.Turn()]
	return hero, &s.game.stops[hero.stop]
}

func (s *state) nextThrow() task.Throw {
	_, at := s.mover()
	return at.tasks[s.phase][s.throw]
}

func (s *state) table() *throws.Table { return s.game.tables[s.race.Turn()][s.nextThrow().Spot] }

func (s *state) Turn() int {
	if s.inAir {
		return env.Chance
	}
	return s.race.Turn()
}

func (s *state) Legal(dst []env.Action) []env.Action {
	g := s.game
	switch {
	case s.Turn() < 0:
		return dst
	case s.phase == choosing:
		return append(dst, g.width+normalAttack, g.width+magicAttack)
	case s.phase == deciding || s.phase == moving && g.hasMonsters():
		dst = throws.First(dst, int(g.width)+1)
	default:
		dst = throws.First(dst, int(g.width))
	}
	if s.race.MayGiveUp() && s.progress == (progress{}) {
		dst = append(dst, g.width+giveUp)
	}
	return dst
}

func (s *state) Outcomes(dst []env.Outcome) []env.Outcome {
	if !s.inAir {
		return dst
	}
	return throws.Outcomes(dst, s.chance)
}

func (s *state) Apply(a env.Action) {
	s.race.ClearRewards()
	switch extra := a - s.game.width; {
	case s.inAir:
		s.inAir = false
		s.land(a)
	case extra < 0:
		s.inAir, s.chance = true, s.table().Chances[a]
	case extra == missOnPurpose:
		s.land(throws.Miss)
	case extra == giveUp:
		s.race.GiveUp()
	case extra == normalAttack:
		s.phase = striking
	default:
		hero, _ := s.mover()
		hero.mana--
		s.phase = casting
	}
}

func (s *state) land(outcome env.Action) {
	throw := s.nextThrow()
	next := throw.OnFailure
	if outcome == s.game.succeeds {
		next = throw.OnSuccess
	}
	if next >= 0 {
		s.throw = uint8(next)
		return
	}
	s.throw = 0
	switch succeeded := next == task.Succeeded; s.phase {
	case moving:
		s.move(succeeded)
	case striking, casting:
		s.attack(succeeded)
	case deciding:
		s.decide(succeeded)
	default:
		s.defend(succeeded)
	}
}

func (s *state) move(succeeded bool) {
	switch hero, at := s.mover(); {
	case !succeeded:
		hero.health = min(hero.health+s.game.hero.Heal, s.game.hero.Health)
		s.race.Pass()
	case at.Monster != nil:
		s.monsterHealth, s.monsterMana = at.Monster.Health, at.Monster.Mana
		s.startRound(hero)
	default:
		s.arrive(hero, at)
	}
}

func (s *state) startRound(hero *character) {
	s.phase = striking
	if hero.mana > 0 {
		s.phase = choosing
	}
}

func (s *state) attack(succeeded bool) {
	hero, at := s.mover()
	damage := at.damage
	if s.phase == casting {
		damage = s.game.hero.MagicDamage
	}
	if succeeded {
		s.monsterHealth -= min(damage, s.monsterHealth)
	}
	switch {
	case s.monsterHealth == 0:
		s.arrive(hero, at)
	case s.monsterMana > 0:
		s.phase = deciding
	default:
		s.phase = defending
	}
}

func (s *state) decide(succeeded bool) {
	s.phase = defending
	if !succeeded {
		s.monsterMana--
		s.phase = warding
	}
}

func (s *state) defend(succeeded bool) {
	hero, at := s.mover()
	switch damage := s.threat(at); {
	case succeeded:
	case damage < hero.health:
		hero.health -= damage
	default:
		*hero, s.progress = s.game.freshAt(at.restart), progress{}
		s.race.Pass()
		return
	}
	s.startRound(hero)
}

// threat returns the damage of the monster's attack that is under way.
func (s *state) threat(at *stop) uint8 {
	if s.phase == defending {
		return at.Monster.Damage
	}
	return s.spell(at)
}

func (s *state) spell(at *stop) uint8 {
	if s.furious(at) {
		return at.Monster.Fury
	}
	return at.Monster.Spell
}

func (s *state) furious(at *stop) bool { return 2*s.monsterHealth <= at.Monster.Health }

// arrive ends the turn of a character that has reached its stop and beaten any monster there.
func (s *state) arrive(hero *character, at *stop) {
	s.progress = progress{}
	if int(hero.stop) == len(s.game.stops)-1 {
		s.race.Finish()
		return
	}
	hero.stop++
	if at.Save {
		hero.mana = s.game.hero.Mana
	}
	s.race.Pass()
}

func (s *state) AddRewards(dst []float64) { s.race.AddRewards(dst) }
func (s *state) CopyFrom(src env.State)   { *s = *src.(*state) }

func (s *state) Clone() env.State {
	clone := *s
	return &clone
}
