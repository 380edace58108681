// Package toy holds tiny games for testing generic code: between them they have
// chance, one to eight seats, a seat that acts twice running, and simultaneous plays.
package toy

import (
	"fmt"

	"github.com/gry/gry/env"
)

type game struct {
	spec  env.Spec
	start func() env.State
}

func (g *game) Spec() *env.Spec     { return &g.spec }
func (g *game) NewState() env.State { return g.start() }

// The actions of Race.
const (
	Walk env.Action = iota // one square, and the turn passes
	Leap                   // half the time two squares and another go; else the turn passes
)

const raceLength = 6

// Race is a race of chance in which a drawn seat starts. The winner gets 1 and
// the others share -1. Solo, each turn that ends short of the goal is worth -1.
func Race(players, maxSteps int) env.Game {
	return &game{
		spec: env.Spec{
			Identity: env.Identity{Name: fmt.Sprintf("race:players=%d,max_steps=%d", players, maxSteps), Version: 1},
			Players:  players, Actions: 2, ReturnScale: 1, ZeroSum: players > 1, MaxSteps: maxSteps, Chance: true,
			Planes: []env.Plane{
				{Name: "squares", Shape: []int{players * (raceLength + 1)}, Max: 1},
				{Name: "mover", Shape: []int{players}, Max: 1},
			},
		},
		start: func() env.State { return &race{players: players, mover: -1, winner: -1} },
	}
}

type race struct {
	players, mover, winner int
	leaping, passed        bool
	squares                [env.MaxPlayers]int
}

func (r *race) Turn() int {
	switch {
	case r.winner >= 0:
		return env.Nobody
	case r.mover < 0 || r.leaping:
		return env.Chance
	}
	return r.mover
}

func (r *race) Legal(dst []env.Action) []env.Action {
	if r.Turn() < 0 {
		return dst
	}
	return append(dst, Walk, Leap)
}

func (r *race) Outcomes(dst []env.Outcome) []env.Outcome {
	count := 0
	if r.leaping {
		count = 2
	} else if r.mover < 0 {
		count = r.players
	}
	for a := range count {
		dst = append(dst, env.Outcome{Action: env.Action(a), Probability: 1 / float64(count)})
	}
	return dst
}

func (r *race) Apply(a env.Action) {
	r.passed = false
	switch {
	case r.mover < 0:
		r.mover = int(a)
	case r.leaping:
		r.leaping = false
		r.advance(2*int(a), a == 1)
	case a == Leap:
		r.leaping = true
	default:
		r.advance(1, false)
	}
}

func (r *race) advance(squares int, again bool) {
	r.squares[r.mover] = min(r.squares[r.mover]+squares, raceLength)
	if r.squares[r.mover] == raceLength {
		r.winner = r.mover
	} else if !again {
		r.mover, r.passed = (r.mover+1)%r.players, true
	}
}

func (r *race) AddRewards(dst []float64) {
	if r.players == 1 && r.passed {
		dst[0]--
	}
	if r.players == 1 || r.winner < 0 {
		return
	}
	for seat := range dst {
		if seat == r.winner {
			dst[seat]++
		} else {
			dst[seat] -= 1 / float64(r.players-1)
		}
	}
}

func (r *race) Observe(seat int, dst []byte) {
	clear(dst)
	for i := range r.players {
		other := (seat + i) % r.players
		dst[i*(raceLength+1)+r.squares[other]] = 1
		if other == r.mover {
			dst[r.players*(raceLength+1)+i] = 1
		}
	}
}

func (r *race) Clone() env.State       { c := *r; return &c }
func (r *race) CopyFrom(src env.State) { *r = *src.(*race) }
