package skarbunek

import (
	"fmt"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/internal/throws"
)

func (g *game) Describe() []string {
	lines := []string{"Scenario " + g.scenario + "."}
	if g.title != "" {
		lines[0] = "Scenario " + g.scenario + ": " + strings.TrimSuffix(g.title, ".") + "."
	}
	mode := "Hit mode: the character succeeds at a throw when the player hits."
	if g.Mirror {
		mode = "Miss mode: the character succeeds at a throw when the player misses, and the player wants it to fail."
	}
	lines = append(lines, mode)
	lines = append(lines, g.Settings.Describe([]throws.Spot{g.spot(0), g.spot(1), g.spot(2), g.spot(3)})...)
	lines = append(lines, "Tasks number these spots 1 to 4. In a+b both must succeed; in a sz b, b may be tried if a fails.",
		"In a turn the player throws the task of the next stop, and success moves the character there.")
	if h := g.hero; g.hasMonsters() {
		lines = append(lines,
			fmt.Sprintf("The character has %d health and %d mana. A failed move heals %d, and a save point restores the mana.", h.Health, h.Mana, h.Heal),
			fmt.Sprintf("A normal attack (task %s) does %d damage, or that of the best weapon found. A magic attack (task %s) costs 1 mana and does %d.", h.Attack.Text, h.Damage, h.Magic.Text, h.MagicDamage),
			"A fight goes on within the turn, in rounds: choose an attack, throw to hit, throw for the monster's decision, and throw to defend.",
			"A failed decision makes the monster spend 1 mana on a spell. A player may miss a move or a decision on purpose.",
			"Dying sends the character back to the last save point, or else home, with full health and mana.")
	}
	lines = append(lines, g.Rules.Describe(g.Players)...)
	for i := range g.stops {
		lines = append(lines, fmt.Sprintf("Stop %d, %s.", i+1, g.stops[i].describe()))
	}
	return lines
}

func (at *stop) describe() string {
	text := at.Name + ": task " + at.Task.Text
	if m := at.Monster; m != nil {
		text += fmt.Sprintf("; %s (health %d, damage %d, defence %s", m.Name, m.Health, m.Damage, m.Defence.Text)
		if m.Mana > 0 {
			text += fmt.Sprintf(", mana %d, spell %d, at half health %d, decision %s", m.Mana, m.Spell, m.Fury, m.Decision.Text)
		}
		text += ")"
	}
	if at.Weapon != nil {
		text += fmt.Sprintf("; %s (damage %d)", at.Weapon.Name, at.Weapon.Damage)
	}
	if at.Save {
		text += "; a save point"
	}
	return text
}

func (s *state) Render(int) string {
	var b strings.Builder
	g := s.game
	for seat, hero := range s.heroes[:g.Players] {
		if !s.race.Live().Has(seat) {
			fmt.Fprintf(&b, "Seat %d %s.\n", seat, s.race.Status(seat))
			continue
		}
		at := &g.stops[hero.stop]
		fmt.Fprintf(&b, "Seat %d heads for %s (stop %d of %d)", seat, at.Name, hero.stop+1, len(g.stops))
		if g.hasMonsters() {
			fmt.Fprintf(&b, ": health %d/%d, mana %d/%d, damage %d", hero.health, g.hero.Health, hero.mana, g.hero.Mana, at.damage)
		}
		b.WriteString(".\n")
	}
	if s.race.Turn() == env.Nobody {
		return b.String() + s.race.Ending()
	}
	if _, at := s.mover(); s.phase != moving {
		fmt.Fprintf(&b, "Fighting: %s, health %d/%d, mana %d.\n", at.Monster.Name, s.monsterHealth, at.Monster.Health, s.monsterMana)
	} else if at.Monster != nil {
		fmt.Fprintf(&b, "Waiting there: %s.\n", at.Monster.Name)
	}
	return b.String() + s.turnLine()
}

func (s *state) turnLine() string {
	seat := s.race.Turn()
	if s.phase == choosing {
		return fmt.Sprintf("Seat %d is to choose an attack.\n", seat)
	}
	verb := "is to throw"
	if s.inAir {
		verb = "has thrown"
	}
	aim, text := s.purpose()
	return fmt.Sprintf("Seat %d %s from %s %s: throw %d of the task %s.\n", seat, verb, s.nextSpot(), aim, s.throw+1, text)
}

// purpose says what the task under way is for, and returns its text.
func (s *state) purpose() (aim, text string) {
	switch _, at := s.mover(); s.phase {
	case moving:
		return "to move", at.Task.Text
	case striking:
		return "for a normal attack", s.game.hero.Attack.Text
	case casting:
		return "for a magic attack", s.game.hero.Magic.Text
	case deciding:
		return "for the monster's decision", at.Monster.Decision.Text
	default:
		return fmt.Sprintf("to defend against %d damage", s.threat(at)), at.Monster.Defence.Text
	}
}

var extraNames = [extraActions]string{"miss on purpose", "give up", "normal attack", "magic attack"}

func (s *state) ActionName(a env.Action) string {
	switch {
	case s.inAir:
		return throws.OutcomeName(a)
	case a >= s.game.width:
		return extraNames[a-s.game.width]
	}
	return s.game.Name(a)
}
