// Package scenario reads the maps of Skarbunek from TOML.
package scenario

import (
	"maps"
	"slices"

	"github.com/gry/gry/env/skarbunek/internal/task"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
)

const (
	version   = 1
	maxStops  = 200
	maxPoints = 100 // of health, damage and healing
	maxMana   = 15
)

// Scenario is a checked map.
type Scenario struct {
	Title string
	Hero  Hero
	// Stops holds the way out and then the way back.
	Stops []Stop
}

// Hero is the character as it leaves home.
type Hero struct {
	Health, Mana, Heal  uint8
	Damage, MagicDamage uint8
	Attack, Magic       task.Task
}

// Stop is a place on the way. Its task leads to it, and its monster, if any,
// guards its weapon and its save point.
type Stop struct {
	Name    string
	Task    task.Task
	Monster *Monster
	Weapon  *Weapon
	Save    bool
}

// Weapon replaces a weaker one for normal attacks.
type Weapon struct {
	Name   string
	Damage uint8
}

// Monster is a monster as a fight finds it.
type Monster struct {
	Name         string
	Health, Mana uint8
	// Damage is that of a plain attack, Spell that of one paid with mana, and
	// Fury that of the same at half health or less.
	Damage, Spell, Fury uint8
	Decision, Defence   task.Task
}

// Parse reads a scenario from UTF-8 text.
func Parse(text string) (*Scenario, error) {
	root, err := decode(text)
	if err != nil {
		return nil, err
	}
	if stated := root.number("version", 1, 255, version); stated > version {
		return nil, root.doc.errorAt(root.child("version"), "the scenario has version %d, but this program reads version %d", stated, version)
	}
	root.allow("version", "title", "hero", "weapon", "monster", "stop", "back")
	s := &Scenario{Title: root.text("title"), Hero: readHero(root.table("hero"))}
	weapons, monsters := readNamed(root.tables("weapon"), readWeapon), readNamed(root.tables("monster"), readMonster)
	for i, t := range append(root.tables("stop"), root.tables("back")...) {
		if i == maxStops {
			t.fail("", "a scenario has at most %d stops", maxStops)
			break
		}
		t.allow("name", "task", "monster", "weapon", "save")
		s.Stops = append(s.Stops, Stop{t.text("name"), t.task("task", ""), lookUp(t, "monster", monsters), lookUp(t, "weapon", weapons), t.flag("save")})
	}
	if len(root.tables("stop")) == 0 {
		root.fail("", "a scenario needs at least one [[stop]]")
	}
	return s, root.doc.err
}

func readHero(t table) Hero {
	t.allow("health", "mana", "heal", "attack", "damage", "magic", "magic_damage")
	return Hero{
		Health: t.number("health", 1, maxPoints, 8), Mana: t.number("mana", 0, maxMana, 2), Heal: t.number("heal", 0, maxPoints, 2),
		Attack: t.task("attack", "2"), Damage: t.number("damage", 1, maxPoints, 2),
		Magic: t.task("magic", "1"), MagicDamage: t.number("magic_damage", 1, maxPoints, 5),
	}
}

func readWeapon(t table) *Weapon {
	t.allow("name", "damage")
	return &Weapon{t.text("name"), t.number("damage", 1, maxPoints, required)}
}

func readMonster(t table) *Monster {
	t.allow("name", "health", "mana", "damage", "spell", "fury", "decision", "defence")
	m := &Monster{
		Name: t.text("name"), Health: t.number("health", 1, maxPoints, required), Mana: t.number("mana", 0, maxMana, 0),
		Damage: t.number("damage", 1, maxPoints, required), Decision: t.task("decision", "3"), Defence: t.task("defence", "2"),
	}
	m.Spell = t.number("spell", int(m.Damage), maxPoints, min(2*int(m.Damage), maxPoints))
	m.Fury = t.number("fury", int(m.Spell), maxPoints, int(m.Spell))
	return m
}

// readNamed reads tables, and files them under their folded names.
func readNamed[T any](tables []table, read func(table) *T) map[string]*T {
	named := map[string]*T{}
	for _, t := range tables {
		item, name := read(t), option.Fold(t.text("name"))
		if name == "" {
			t.fail("name", "name is missing")
		} else if named[name] != nil {
			t.fail("name", "the name %s is used twice", input.Quote(t.text("name")))
		}
		named[name] = item
	}
	return named
}

func lookUp[T any](t table, key string, named map[string]*T) *T {
	name := option.Fold(t.text(key))
	if name != "" && named[name] == nil && t.doc.err == nil {
		t.fail(key, "%w", input.Unknown(key, t.text(key), slices.Sorted(maps.Keys(named))))
	}
	return named[name]
}
