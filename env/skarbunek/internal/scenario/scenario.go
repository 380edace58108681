// Package scenario reads the maps of Skarbunek from TOML.
package scenario

import (
	"maps"
	"slices"
	"strconv"

	"github.com/gry/gry/env/skarbunek/internal/task"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/internal/rulefile"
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
	root, err := scenarioFiles.Read(text, version)
	if err != nil {
		return nil, err
	}
	root.Allow("version", "title", "hero", "weapon", "monster", "stop", "back")
	s := &Scenario{Title: root.Text("title"), Hero: readHero(root.Table("hero"))}
	weapons, monsters := readNamed(root.Tables("weapon"), readWeapon), readNamed(root.Tables("monster"), readMonster)
	for i, t := range append(root.Tables("stop"), root.Tables("back")...) {
		if i == maxStops {
			t.Fail("", "a scenario has at most %d stops", maxStops)
			break
		}
		t.Allow("name", "task", "monster", "weapon", "save")
		s.Stops = append(s.Stops, Stop{t.Text("name"), readTask(t, "task", ""), lookUp(t, "monster", monsters), lookUp(t, "weapon", weapons), t.Flag("save")})
	}
	if len(root.Tables("stop")) == 0 {
		root.Fail("", "a scenario needs at least one [[stop]]")
	}
	return s, root.Err()
}

func readHero(t rulefile.Table) Hero {
	t.Allow("health", "mana", "heal", "attack", "damage", "magic", "magic_damage")
	return Hero{
		Health: t.Number("health", 1, maxPoints, 8), Mana: t.Number("mana", 0, maxMana, 2), Heal: t.Number("heal", 0, maxPoints, 2),
		Attack: readTask(t, "attack", "2"), Damage: t.Number("damage", 1, maxPoints, 2),
		Magic: readTask(t, "magic", "1"), MagicDamage: t.Number("magic_damage", 1, maxPoints, 5),
	}
}

func readWeapon(t rulefile.Table) *Weapon {
	t.Allow("name", "damage")
	return &Weapon{t.Text("name"), t.Number("damage", 1, maxPoints, rulefile.Required)}
}

func readMonster(t rulefile.Table) *Monster {
	t.Allow("name", "health", "mana", "damage", "spell", "fury", "decision", "defence")
	m := &Monster{
		Name: t.Text("name"), Health: t.Number("health", 1, maxPoints, rulefile.Required), Mana: t.Number("mana", 0, maxMana, 0),
		Damage: t.Number("damage", 1, maxPoints, rulefile.Required), Decision: readTask(t, "decision", "3"), Defence: readTask(t, "defence", "2"),
	}
	m.Spell = t.Number("spell", int(m.Damage), maxPoints, min(2*int(m.Damage), maxPoints))
	m.Fury = t.Number("fury", int(m.Spell), maxPoints, int(m.Spell))
	return m
}

// readTask reads a task, which is required if otherwise is empty. A single spot needs no quotes.
func readTask(t rulefile.Table, key, otherwise string) task.Task {
	text := otherwise
	if spot, ok := t.Value(key).(int64); ok {
		text = strconv.FormatInt(spot, 10)
	} else if given, ok := rulefile.Field[string](t, key, `a task, such as 2 or "2+1"`); ok {
		text = given
	} else if otherwise == "" {
		t.Fail(key, "%s is missing", key)
	}
	parsed, err := task.Parse(text)
	if err != nil {
		t.Fail(key, "%w", err)
	}
	return parsed
}

// readNamed reads tables, and files them under their folded names.
func readNamed[T any](tables []rulefile.Table, read func(rulefile.Table) *T) map[string]*T {
	named := map[string]*T{}
	for _, t := range tables {
		item, name := read(t), option.Fold(t.Text("name"))
		if name == "" {
			t.Fail("name", "name is missing")
		} else if named[name] != nil {
			t.Fail("name", "the name %s is used twice", input.Quote(t.Text("name")))
		}
		named[name] = item
	}
	return named
}

func lookUp[T any](t rulefile.Table, key string, named map[string]*T) *T {
	name := option.Fold(t.Text(key))
	if name != "" && named[name] == nil && t.Err() == nil {
		t.Fail(key, "%w", input.Unknown(key, t.Text(key), slices.Sorted(maps.Keys(named))))
	}
	return named[name]
}
