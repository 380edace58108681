package skarbunek

import (
	"math"
	"math/bits"
)

// keyFields holds the widths of a key's fields, in bits.
type keyFields struct{ stop, health, mana, throw, monsterHealth, monsterMana uint8 }

const phaseBits = 3

func (g *game) keyFields() keyFields {
	width := func(maxValue int) uint8 { return uint8(bits.Len(uint(maxValue))) }
	return keyFields{
		width(len(g.stops) - 1), width(int(g.hero.Health) - 1), width(int(g.hero.Mana)),
		width(g.longestTask - 1), width(g.monsterHealth), width(g.monsterMana),
	}
}

// packed is a key as a stack of fields.
type packed uint64

func (k packed) push(value, width uint8) packed { return k<<(width&63) | packed(value) }

func (k packed) pop(width uint8) (uint8, packed) {
	return uint8(k & (1<<(width&63) - 1)), k >> (width & 63)
}

func (s *state) Key() uint64 {
	f, live := s.game.fields, s.race.Live()
	var k packed
	for seat := s.game.Players - 1; seat >= 0; seat-- {
		hero := s.heroes[seat]
		if !live.Has(seat) {
			hero = character{health: 1}
		}
		k = k.push(hero.stop, f.stop).push(hero.health-1, f.health).push(hero.mana, f.mana)
	}
	k = k.push(s.monsterMana, f.monsterMana).push(s.monsterHealth, f.monsterHealth).push(s.throw, f.throw).push(uint8(s.phase), phaseBits)
	return uint64(k)<<s.race.KeyBits() | s.race.Key()
}

func (s *state) SetKey(key uint64) {
	f := s.game.fields
	s.race.SetKey(key)
	part, k := packed(key >> s.race.KeyBits()).pop(phaseBits)
	s.inAir, s.phase = false, phase(part)
	s.throw, k = k.pop(f.throw)
	s.monsterHealth, k = k.pop(f.monsterHealth)
	s.monsterMana, k = k.pop(f.monsterMana)
	for seat := range s.game.Players {
		hero := &s.heroes[seat]
		hero.mana, k = k.pop(f.mana)
		hero.health, k = k.pop(f.health)
		hero.stop, k = k.pop(f.stop)
		hero.health++
	}
}

func (g *game) Size() (float64, string) {
	const advice = "try fewer players, or a smaller scenario"
	f := g.fields
	if g.start.KeyBits()+phaseBits+int(f.throw+f.monsterHealth+f.monsterMana)+g.Players*int(f.stop+f.health+f.mana) > 64 {
		return math.Inf(1), advice
	}
	var playing, waiting float64
	conditions := 1 // of health and mana, which only a monster changes
	for i := range g.stops {
		at := &g.stops[i]
		waiting += float64(conditions)
		playing += float64(conditions * len(at.tasks[moving]))
		if at.Monster != nil {
			conditions = int(g.hero.Health) * (int(g.hero.Mana) + 1)
			playing += float64(int(g.hero.Health) * g.fightStates(at))
		}
	}
	return g.start.Size(playing, waiting), advice
}

// fightStates bounds the states of a fight, leaving out the character's health.
func (g *game) fightStates(at *stop) int {
	steps := 1 // choosing
	for _, throws := range at.tasks[striking:] {
		steps += len(throws)
	}
	// Each magic hit has cost one mana, so more mana left means fewer possible wounds.
	wounds, pairs := map[int]bool{}, 0
	for spells := range int(g.hero.Mana) + 1 {
		for wound := spells * int(g.hero.MagicDamage); wound < int(at.Monster.Health); wound += int(at.damage) {
			wounds[wound] = true
		}
		pairs += len(wounds)
	}
	return pairs * steps * (int(at.Monster.Mana) + 1)
}
