package skarbunek

import "github.com/gry/gry/env"

// ScriptedAction is the play of a sensible person who does no sums.
func (s *state) ScriptedAction() env.Action {
	g := s.game
	hero, at := s.mover()
	switch {
	case s.phase == choosing && s.wantsMagic(at):
		return g.width + magicAttack
	case s.phase == choosing:
		return g.width + normalAttack
	case s.phase == moving && s.wantsToMissMove(hero, at), s.phase == deciding && s.wantsToDrain(hero, at):
		return g.width + missOnPurpose
	}
	return s.table().Textbook
}

// wantsMagic keeps mana for a monster that one blow would not kill. A mirror
// player picks the weaker attack.
func (s *state) wantsMagic(at *stop) bool {
	if s.game.Mirror {
		return s.game.hero.MagicDamage < at.damage
	}
	return s.game.hero.MagicDamage > at.damage && s.monsterHealth > at.damage
}

// wantsToMissMove rests before a monster unless the character is only scratched,
// so that some of the healing would be wasted. A mirror player sends on a
// character that the monster's first blow would kill.
func (s *state) wantsToMissMove(hero *character, at *stop) bool {
	switch {
	case at.Monster == nil || s.game.hero.Heal == 0 || hero.health == s.game.hero.Health:
		return false
	case s.game.Mirror:
		return hero.health <= at.Monster.Damage
	}
	return hero.health+s.game.hero.Heal <= s.game.hero.Health || 2*hero.health <= s.game.hero.Health
}

// wantsToDrain draws out a spell that the character would survive, before the
// monster's fury makes it one that it might not.
func (s *state) wantsToDrain(hero *character, at *stop) bool {
	m := at.Monster
	return !s.game.Mirror && !s.furious(at) && hero.health > m.Spell && hero.health <= m.Fury
}
