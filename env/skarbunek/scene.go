package skarbunek

import (
	"fmt"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/internal/throws"
)

// mapScene is a state, for a drawing.
type mapScene struct {
	Kind   string         `json:"kind"`
	Ball   throws.Physics `json:"ball"`
	Stops  []sceneStop    `json:"stops"`
	Heroes []sceneHero    `json:"heroes"`
	// Fights says that the map has a monster, so that health and mana matter.
	Fights bool `json:"fights"`
	// Mover is the seat to act, Foe the monster that it is fighting, if any, and Turn what it is to do.
	Mover int       `json:"mover"`
	Foe   *sceneFoe `json:"foe"`
	Turn  string    `json:"turn"`
	// Stakes says what hangs on that.
	Stakes string        `json:"stakes"`
	Barred *barredAction `json:"barred,omitempty"`
	Goal   string        `json:"goal"`
}

// barredAction is an action that a turn of its kind would offer, and this one does not.
type barredAction struct {
	Name string `json:"name"`
	Why  string `json:"why"`
}

type sceneStop struct {
	Name    string `json:"name"`
	Task    string `json:"task"`
	Monster string `json:"monster,omitempty"`
	Weapon  string `json:"weapon,omitempty"`
	Save    bool   `json:"save,omitempty"`
	Details string `json:"details"`
}

type fighter struct {
	Name       string `json:"name,omitempty"`
	Health     uint8  `json:"health"`
	FullHealth uint8  `json:"full_health"`
	Mana       uint8  `json:"mana"`
	FullMana   uint8  `json:"full_mana"`
	Damage     uint8  `json:"damage"`
	Furious    bool   `json:"furious,omitempty"`
}

type sceneFoe struct {
	fighter
	// Spell is the damage of its next spell, if it has the mana.
	Spell uint8 `json:"spell,omitempty"`
}

type sceneHero struct {
	fighter
	// Passed counts the stops behind the character.
	Passed int    `json:"passed"`
	Weapon string `json:"weapon,omitempty"`
	// Respawn names where it would come back to life.
	Respawn string `json:"respawn"`
	// Status is empty while it plays.
	Status string `json:"status,omitempty"`
}

func (s *state) Scene(int) any {
	g := s.game
	picture := &mapScene{Kind: "map", Ball: throws.Ball, Fights: g.hasMonsters(), Mover: s.race.Turn(), Goal: s.goal()}
	for i := range g.stops {
		picture.Stops = append(picture.Stops, g.stops[i].scene())
	}
	for seat, hero := range s.heroes[:g.Players] {
		shown := sceneHero{Passed: int(hero.stop), Respawn: g.respawn(hero.stop), fighter: fighter{
			Health: hero.health, FullHealth: g.hero.Health, Mana: hero.mana, FullMana: g.hero.Mana, Damage: g.stops[hero.stop].damage,
		}}
		if weapon := g.weaponBefore(hero.stop); weapon != nil {
			shown.Weapon = weapon.Name
		}
		if !s.race.Racing().Has(seat) {
			shown.Status = s.race.Status(seat)
		}
		if s.race.Finishers().Has(seat) {
			shown.Passed++
		}
		picture.Heroes = append(picture.Heroes, shown)
	}
	if s.race.Turn() == env.Nobody {
		return picture
	}
	picture.Turn = s.nextInWords()
	if !s.inAir {
		picture.Stakes, picture.Barred = s.stakes(), s.barred()
	}
	if _, at := s.mover(); s.phase != moving {
		m := at.Monster
		picture.Foe = &sceneFoe{fighter: fighter{Name: m.Name, Health: s.monsterHealth, FullHealth: m.Health, Mana: s.monsterMana, FullMana: m.Mana, Damage: m.Damage}}
		if s.monsterMana > 0 {
			picture.Foe.Furious, picture.Foe.Spell = s.furious(at), s.spell(at)
		}
	}
	return picture
}

func (s *mapScene) Explain() string {
	if s.Barred != nil {
		return fmt.Sprintf("%s There is no %s (%s).", s.Stakes, s.Barred.Name, s.Barred.Why)
	}
	return s.Stakes
}

func (at *stop) scene() sceneStop {
	shown := sceneStop{Name: at.Name, Task: inWords.Replace(at.Task.Text), Save: at.Save, Details: at.describe()}
	if at.Monster != nil {
		shown.Monster = at.Monster.Name
	}
	if at.Weapon != nil {
		shown.Weapon = at.Weapon.Name
	}
	return shown
}

func (s *state) Gesture(a env.Action) any {
	before := *s
	gesture := throws.Gesture{Tell: func(after env.State) string { return before.tell(a, after.(*state)) }}
	if a < s.game.width {
		gesture.Throw = s.game.Arc(s.game.spot(s.nextThrow().Spot), a)
		gesture.Purpose, _ = s.purpose()
	} else {
		gesture.Effect = s.effect(a)
	}
	return gesture
}
