package ppo

import (
	"fmt"
	"math/rand/v2"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/models"
)

// Rivals are the agents that take seats beside the network that learns.
type Rivals struct {
	Fixed []env.Agent
	// Past returns earlier networks, at least one. Each draws as many random
	// numbers for a decision as any other, so that one may replay another's game.
	Past func() []env.Agent
	// Latest returns the latest of those networks.
	Latest func() *models.Network
}

// role says who plays a seat: an index into Rivals.Fixed, or one of these.
type role int

const (
	learning role = -1
	pastSelf role = -2
)

// castStream is a stream of the episode's seed that no seat uses.
const castStream = seed.Seats + env.MaxPlayers

// cast deals the seats of an episode. One is always the learner's.
func (l *Learner) cast(episodeSeed uint64) (roles [env.MaxPlayers]role) {
	source := seed.Stream(episodeSeed, castStream)
	r, players := rand.New(&source), l.Game.Spec().Players
	fixed := len(l.rivals.Fixed) > 0 && r.Float64() < l.cfg.OpponentShare
	past := r.Float64() < l.cfg.PastShare
	own := r.IntN(players)
	for seat := range players {
		switch {
		case seat == own || !fixed && !past:
			roles[seat] = learning
		case fixed:
			roles[seat] = role(r.IntN(len(l.rivals.Fixed)))
		default:
			roles[seat] = pastSelf
		}
	}
	return roles
}

// agent returns who plays a role other than the learner's at this table.
func (t *table) agent(r role) env.Agent {
	if r == pastSelf {
		return t.past
	}
	return t.rivals.Fixed[r]
}

// advance plays the rivals, and starts new episodes, until the learner is to act in every game.
func (t *table) advance() error {
	for moved := true; moved; {
		moved = false
		for _, g := range t.games {
			if err := t.renew(g); err != nil {
				return err
			}
		}
		for r := pastSelf; int(r) < len(t.rivals.Fixed); r++ {
			if r == learning {
				continue
			}
			if err := t.playRole(r); err != nil {
				return err
			}
			moved = moved || len(t.waiting) > 0
		}
	}
	return nil
}

// playRole takes one step in each game where the role is to act.
func (t *table) playRole(r role) error {
	t.waiting, t.decisions = t.waiting[:0], t.decisions[:0]
	for _, g := range t.games {
		if !g.Done() && g.roles[g.Seat()] == r {
			t.waiting, t.decisions = append(t.waiting, g), append(t.decisions, g.Decision())
		}
	}
	if len(t.waiting) == 0 {
		return nil
	}
	if err := t.agent(r).Act(t.decisions); err != nil {
		return err
	}
	for i, g := range t.waiting {
		if reason := t.decisions[i].Forfeit; reason != "" {
			return fmt.Errorf("an opponent gave up episode %d: %s", g.episode, reason)
		}
		if err := t.play(g, t.decisions[i].Action); err != nil {
			return err
		}
	}
	return nil
}
