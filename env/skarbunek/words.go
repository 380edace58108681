package skarbunek

import (
	"fmt"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/internal/race"
	"github.com/gry/gry/env/internal/throws"
	"github.com/gry/gry/env/skarbunek/internal/scenario"
)

func (s *state) Out(seat int) string { return s.race.Out(seat) }

func (s *state) EndRule() string {
	return s.race.EndRule("reached the last stop, " + s.game.stops[len(s.game.stops)-1].Name)
}

func (s *state) goal() string {
	var chances []any
	for number := range uint8(4) {
		chances = append(chances, 100*s.game.Place(s.game.spot(number)).Chance)
	}
	text := fmt.Sprintf("Spots 1 to 4 score %.0f%%, %.0f%%, %.0f%% and %.0f%% of good throws. ", chances...)
	if s.game.Skill != nil {
		text += "Skill shifts each seat's chances. "
	}
	if s.game.Mirror {
		text += "Your hits hold your character back. "
	}
	return text + s.race.Goal()
}

var inWords = strings.NewReplacer("+", " and ", " sz ", " or ")

// takes says which throws make the character succeed at a task.
func (g *game) takes(task string) string {
	if g.Mirror {
		return "a miss from spot " + inWords.Replace(task)
	}
	return "a hit from spot " + inWords.Replace(task)
}

func (s *state) nextSpot() string {
	number := s.nextThrow().Spot
	return fmt.Sprintf("spot %d (%s)", number+1, s.game.spot(number).Letter())
}

func (s *state) nextInWords() string {
	if s.phase == choosing {
		return "Next: the choice of an attack."
	}
	aim, task := s.purpose()
	next := fmt.Sprintf("Next: a throw from %s %s.", s.nextSpot(), aim)
	switch {
	case s.game.Mirror:
		return next + " The character succeeds by " + s.game.takes(task) + "."
	case len(task) > 1:
		return next + " It takes " + s.game.takes(task) + "."
	}
	return next
}

// stakes says what hangs on the next throw or choice.
func (s *state) stakes() string {
	if g := s.game; s.phase == choosing {
		_, at := s.mover()
		return fmt.Sprintf("A normal attack does %d damage, by %s. Magic does %d, by %s, and costs 1 mana even if it fails.",
			at.damage, g.takes(g.hero.Attack.Text), g.hero.MagicDamage, g.takes(g.hero.Magic.Text))
	}
	foretell := func(outcome env.Action) string {
		after := *s
		after.Apply(0)
		after.Apply(outcome)
		return s.tell(0, &after)
	}
	return fmt.Sprintf("On a hit: %s. On a miss: %s.", foretell(throws.Hit), foretell(throws.Miss))
}

// effect says in a few words what an action other than a throw does.
func (s *state) effect(a env.Action) string {
	switch _, at := s.mover(); a - s.game.width {
	case giveUp:
		return race.GiveUpEffect
	case normalAttack:
		return fmt.Sprintf("%d damage", at.damage)
	case magicAttack:
		return fmt.Sprintf("%d damage for 1 mana", s.game.hero.MagicDamage)
	}
	return ""
}

// barred returns the magic attack if a round starts without it, for want of mana.
func (s *state) barred() *barredAction {
	if hero, _ := s.mover(); s.phase != striking || s.throw > 0 || hero.mana > 0 || s.game.hero.Mana == 0 {
		return nil
	}
	return &barredAction{extraNames[magicAttack], "no mana: it costs 1"}
}

// tell says what action a has brought about. The subject is the character, unless it names another.
func (s *state) tell(a env.Action, after *state) string {
	seat := s.race.Turn()
	hero, at := s.mover()
	now, turnEnded := after.heroes[seat], after.progress == progress{}
	switch extra := a - s.game.width; {
	case extra == giveUp:
		return race.GiveUpEffect
	case extra == normalAttack:
		return ""
	case extra == magicAttack:
		return fmt.Sprintf("spends 1 mana, and has %d left", now.mana)
	case now.stop > hero.stop || after.race.Finishers().Has(seat):
		return s.tellArrival()
	case after.throw > 0:
		return "throws next from " + after.nextSpot()
	case s.phase != moving && turnEnded:
		return s.tellDeath()
	case s.phase != moving:
		return s.tellFight(after)
	case !turnEnded:
		return "meets " + at.Monster.Name
	case now.health > hero.health:
		return fmt.Sprintf("stays, and heals %d", now.health-hero.health)
	}
	return "stays"
}

func (s *state) tellArrival() string {
	hero, at := s.mover()
	text := "reaches " + at.Name
	if at.Monster != nil {
		text = fmt.Sprintf("beats %s, and %s", at.Monster.Name, text)
	}
	if int(hero.stop) == len(s.game.stops)-1 {
		return text + ", the last stop"
	}
	if at.Save {
		text += ", a save point"
		if hero.mana < s.game.hero.Mana {
			text += " that restores its mana"
		}
	}
	switch w := at.Weapon; {
	case w == nil:
		return text
	case w.Damage > at.damage:
		return text + fmt.Sprintf("; finds %s, and now does %d damage", w.Name, w.Damage)
	default:
		return text + fmt.Sprintf("; finds %s, which does no more damage than it can already", w.Name)
	}
}

func (s *state) tellDeath() string {
	hero, at := s.mover()
	text := fmt.Sprintf("takes %d damage and dies; comes back to life at %s, with full health", s.threat(at), s.game.respawn(hero.stop))
	if s.game.hero.Mana > 0 {
		text += " and mana"
	}
	if w := s.game.weaponBefore(hero.stop); w != s.game.weaponBefore(at.restart) {
		text += ", but without " + w.Name
	}
	return text
}

// tellFight tells of a task after which a fight goes on.
func (s *state) tellFight(after *state) string {
	hero, at := s.mover()
	name := at.Monster.Name
	switch s.phase {
	case striking, casting:
		text := "does " + damageInWords(s.monsterHealth-after.monsterHealth)
		if after.monsterMana > 0 && after.furious(at) && !s.furious(at) {
			text += fmt.Sprintf("; %s grows furious, and its spells do %d", name, at.Monster.Fury)
		}
		return text
	case deciding:
		if after.phase == warding {
			return fmt.Sprintf("%s spends 1 mana on a spell of %d damage", name, after.threat(at))
		}
		return fmt.Sprintf("%s keeps its mana, and attacks for %d damage", name, after.threat(at))
	}
	return "takes " + damageInWords(hero.health-after.heroes[s.race.Turn()].health)
}

func damageInWords(damage uint8) string {
	if damage == 0 {
		return "no damage"
	}
	return fmt.Sprint(damage, " damage")
}

// respawn names where a character comes back to life if it dies at a stop.
func (g *game) respawn(stop uint8) string {
	if restart := g.stops[stop].restart; restart > 0 {
		return g.stops[restart-1].Name
	}
	return "home"
}

// weaponBefore returns the weapon of a character that heads for a stop, or nil if it has found no better one.
func (g *game) weaponBefore(stop uint8) (best *scenario.Weapon) {
	for i := range g.stops[:stop] {
		if at := &g.stops[i]; at.Weapon != nil && at.Weapon.Damage > at.damage {
			best = at.Weapon
		}
	}
	return best
}
