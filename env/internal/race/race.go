// Package race keeps the turns and places of a game in which each seat heads
// for its own finish, under the options finish and fair.
package race

import (
	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/option"
)

// Finish says how long a race goes on.
type Finish uint8

// The values of the option finish.
const (
	First Finish = iota
	All
)

// Rules say how a race ends.
type Rules struct {
	Finish Finish
	Fair   bool
	// Mirror makes finishing lose.
	Mirror bool
}

// Options declares finish and fair.
func (r *Rules) Options() option.Set {
	return option.Set{
		option.Choice("finish", "first: the first finisher ends the game. all: play on for every place.", &r.Finish, "first", "all"),
		option.Bool("fair", "Settle results only when the last seat has had its turn.", &r.Fair),
	}
}

// Normalize resets the options that change nothing for so few players.
func (r *Rules) Normalize(players int) {
	r.Fair = r.Fair && players > 1
	if players <= 2 && !r.Fair {
		r.Finish = First
	}
}

// Describe says in sentences how the race ends.
func (r Rules) Describe(players int) []string {
	switch {
	case players == 1 && r.Mirror:
		return []string{"Each turn that ends without finishing is worth +1."}
	case players == 1:
		return []string{"Each turn that ends without finishing is worth -1."}
	}
	lines := []string{"The first to finish wins."}
	if r.Mirror {
		lines[0] = "The first to finish loses."
	}
	if r.Finish == All {
		lines = append(lines, "The others play on for every place, and may then give up and take the worst free one.")
	} else {
		lines = append(lines, "That ends the game, and all others tie.")
	}
	if r.Fair {
		lines = append(lines, "Results are settled when the last seat has had its turn, and those who finish in one round tie.")
	}
	return lines
}

// Race is a race in progress, and is copied by assignment.
type Race struct {
	rules    Rules
	players  uint8
	turn     int8
	racing   Seats // neither finished nor given up
	finished Seats // finished in this round, with no place yet
	gaveUp   Seats // for words alone, and so in no key
	taken    uint8 // places given out from the top
	paid     Payout
}

// New returns a race with seat 0 to play.
func New(rules Rules, players int) Race {
	return Race{rules: rules, players: uint8(players), racing: Everyone(players)}
}

// Turn returns the seat whose turn it is, or env.Nobody.
func (r *Race) Turn() int { return int(r.turn) }

// ClearRewards forgets the last payout. Every Apply starts with it.
func (r *Race) ClearRewards() { r.paid = Payout{} }

// AddRewards adds what has been paid since ClearRewards.
func (r *Race) AddRewards(dst []float64) {
	if r.paid.count != 0 || r.paid.solo != 0 {
		r.paid.AddTo(dst, int(r.players))
	}
}

// Racing returns the seats that have neither finished nor given up.
func (r *Race) Racing() Seats { return r.racing }

// Live returns the seats whose progress still matters. Keys and views leave
// out that of the others.
func (r *Race) Live() Seats {
	switch {
	case !r.rules.Fair:
		return r.racing
	case r.turn == env.Nobody:
		return 0
	case r.finished != 0 && r.rules.Finish == First:
		return r.racing &^ (Only(r.Turn()) - 1)
	}
	return r.racing
}

// MayGiveUp reports whether the seat to play may call GiveUp.
func (r *Race) MayGiveUp() bool {
	return r.rules.Finish == All && r.racing != Everyone(int(r.players))
}

// Pass ends a turn in which the seat did not finish.
func (r *Race) Pass() {
	switch {
	case r.players > 1:
		r.advance()
	case r.rules.Mirror:
		r.paid.solo = 1
	default:
		r.paid.solo = -1
	}
}

// Finish ends a turn in which the seat finished.
func (r *Race) Finish() {
	r.racing &^= Only(r.Turn())
	if r.players == 1 {
		r.turn = env.Nobody
		return
	}
	r.finished |= Only(r.Turn())
	if !r.rules.Fair {
		r.awardPlaces()
	}
	r.advance()
}

// GiveUp gives the seat to play the worst free place.
func (r *Race) GiveUp() {
	r.racing &^= Only(r.Turn())
	r.gaveUp |= Only(r.Turn())
	r.paid.Award(Only(r.Turn()), int(r.taken)+(r.racing|r.finished).Count())
	if r.finished == 0 {
		r.awardPlaces()
	}
	r.advance()
}

// Decide ends the race: winners share the best places, and the rest the others.
func (r *Race) Decide(winners Seats) {
	r.paid.Award(winners, 0)
	r.paid.Award(r.racing&^winners, winners.Count())
	r.turn = env.Nobody
}

func (r *Race) advance() {
	if r.turn == env.Nobody {
		return
	}
	if later := r.racing &^ (Only(r.Turn())<<1 - 1); later != 0 {
		r.turn = int8(later.lowest())
		return
	}
	r.turn = int8(r.racing.lowest())
	if r.finished != 0 {
		r.awardPlaces()
	}
}

// awardPlaces places the finishers, and everyone else if that ends the race.
func (r *Race) awardPlaces() {
	if r.rules.Mirror {
		r.paid.Award(r.finished, int(r.taken)+r.racing.Count())
	} else {
		r.paid.Award(r.finished, int(r.taken))
		r.taken += uint8(r.finished.Count())
	}
	r.finished = 0
	if r.rules.Finish == First || r.racing.Count() <= 1 {
		r.paid.Award(r.racing, int(r.taken))
		r.turn = env.Nobody
	}
}
