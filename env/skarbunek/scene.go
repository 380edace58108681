package skarbunek

import (
	"fmt"
	"strings"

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
	Mover int      `json:"mover"`
	Foe   *fighter `json:"foe"`
	Turn  string   `json:"turn"`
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

type sceneHero struct {
	fighter
	// Passed counts the stops behind the character.
	Passed int `json:"passed"`
	// Status is empty while it plays.
	Status string `json:"status,omitempty"`
}

func (s *state) Scene(int) any {
	g := s.game
	picture := &mapScene{Kind: "map", Ball: throws.Ball, Fights: g.hasMonsters(), Mover: s.race.Turn()}
	for i := range g.stops {
		picture.Stops = append(picture.Stops, g.stops[i].scene())
	}
	for seat, hero := range s.heroes[:g.Players] {
		shown := sceneHero{Passed: int(hero.stop), fighter: fighter{
			Health: hero.health, FullHealth: g.hero.Health, Mana: hero.mana, FullMana: g.hero.Mana, Damage: g.stops[hero.stop].damage,
		}}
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
	if _, at := s.mover(); s.phase != moving {
		m := at.Monster
		picture.Foe = &fighter{m.Name, s.monsterHealth, m.Health, s.monsterMana, m.Mana, m.Damage, s.monsterMana > 0 && s.furious(at)}
	}
	return picture
}

func (s *state) Out(seat int) string { return s.race.Out(seat) }

func (s *state) EndRule() string {
	return s.race.EndRule("reached the last stop, " + s.game.stops[len(s.game.stops)-1].Name)
}

var inWords = strings.NewReplacer("+", " and ", " sz ", " or ")

func (s *state) nextInWords() string {
	if s.phase == choosing {
		return "Next: the choice of an attack."
	}
	aim, task := s.purpose()
	number := s.nextThrow().Spot
	next := fmt.Sprintf("Next: a throw from spot %d (%s) %s.", number+1, s.game.spot(number).Letter(), aim)
	switch {
	case s.game.Mirror:
		return next + " The character succeeds by a miss from spot " + inWords.Replace(task) + "."
	case len(task) > 1:
		return next + " It takes a hit from spot " + inWords.Replace(task) + "."
	}
	return next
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
	}
	return gesture
}

// tell says what action a has done to the character.
func (s *state) tell(a env.Action, after *state) string {
	seat := s.race.Turn()
	hero, at := s.mover()
	now, turnEnded := after.heroes[seat], after.progress == progress{}
	arrived := now.stop > hero.stop || !after.race.Racing().Has(seat)
	switch {
	case a >= s.game.width+giveUp:
		return ""
	case arrived && at.Monster != nil:
		return fmt.Sprintf("beats %s, and reaches %s", at.Monster.Name, at.Name)
	case arrived:
		return "reaches " + at.Name
	case s.phase == moving && now.health > hero.health:
		return fmt.Sprintf("stays, and heals %d", now.health-hero.health)
	case s.phase == moving && turnEnded:
		return "stays"
	case turnEnded && now.stop == 0:
		return "dies, and starts again from home"
	case turnEnded:
		return "dies, and goes back to " + s.game.stops[now.stop-1].Name
	case s.phase == moving && after.phase != moving:
		return "meets " + at.Monster.Name
	case after.monsterHealth < s.monsterHealth:
		return fmt.Sprintf("does %d damage", s.monsterHealth-after.monsterHealth)
	case after.monsterMana < s.monsterMana:
		return at.Monster.Name + " casts a spell"
	case now.health < hero.health:
		return fmt.Sprintf("takes %d damage", hero.health-now.health)
	}
	return ""
}
