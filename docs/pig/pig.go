package main

import (
	"fmt"

	"github.com/gry/gry/env"
)

// The actions.
const (
	roll env.Action = iota
	hold
)

// pig is the dice game for two. A roll adds to the turn's stake, but a one
// loses it and ends the turn. Holding banks it. The first to the target wins.
type pig struct {
	spec   env.Spec
	target int
}

func newPig(target int) *pig {
	oneHot := func(name string) env.Plane { return env.Plane{Name: name, Shape: []int{target + 1}, Max: 1} }
	return &pig{target: target, spec: env.Spec{
		Identity: env.Identity{Name: fmt.Sprintf("pig:target=%d", target), Version: 1},
		Players:  2, Actions: 2, ReturnScale: 1, ZeroSum: true, Chance: true, MaxSteps: 1000,
		Planes: []env.Plane{oneHot("own_score"), oneHot("other_score"), oneHot("stake"), {Name: "own_turn", Shape: []int{1}, Max: 1}},
	}}
}

func (g *pig) Spec() *env.Spec     { return &g.spec }
func (g *pig) NewState() env.State { return &state{target: g.target} }

// state holds no pointer, so it is copied by assignment.
type state struct {
	target  int
	scores  [2]int
	stake   int
	mover   int
	rolling bool
}

func (s *state) won() bool { return s.scores[s.mover]+s.stake >= s.target }

func (s *state) Turn() int {
	switch {
	case s.won():
		return env.Nobody
	case s.rolling:
		return env.Chance
	}
	return s.mover
}

func (s *state) Legal(dst []env.Action) []env.Action {
	switch {
	case s.Turn() < 0:
		return dst
	case s.stake == 0:
		return append(dst, roll)
	}
	return append(dst, roll, hold)
}

// Outcomes names the die's faces. The environment does the rolling.
func (s *state) Outcomes(dst []env.Outcome) []env.Outcome {
	for face := env.Action(1); s.rolling && face <= 6; face++ {
		dst = append(dst, env.Outcome{Action: face, Probability: 1.0 / 6})
	}
	return dst
}

func (s *state) Apply(a env.Action) {
	switch {
	case s.rolling && a == 1:
		s.endTurn()
	case s.rolling:
		s.stake, s.rolling = s.stake+int(a), false
	case a == roll:
		s.rolling = true
	default:
		s.scores[s.mover] += s.stake
		s.endTurn()
	}
}

func (s *state) endTurn() { s.stake, s.mover, s.rolling = 0, 1-s.mover, false }

func (s *state) AddRewards(dst []float64) {
	if s.won() {
		dst[s.mover]++
		dst[1-s.mover]--
	}
}

func (s *state) Observe(seat int, dst []byte) {
	clear(dst)
	for plane, points := range [...]int{s.scores[seat], s.scores[1-seat], s.stake} {
		dst[plane*(s.target+1)+min(points, s.target)] = 1
	}
	if seat == s.mover {
		dst[len(dst)-1] = 1
	}
}

func (s *state) Clone() env.State       { c := *s; return &c }
func (s *state) CopyFrom(src env.State) { *s = *src.(*state) }

// Scripted makes the game an env.Coach, whose player is a baseline in training.
func (g *pig) Scripted() env.Agent { return cautious{} }

// cautious holds as soon as ten points are at stake.
type cautious struct{}

func (cautious) Act(batch []*env.Decision) error {
	for _, d := range batch {
		d.Action = roll
		if d.State.(*state).stake >= 10 {
			d.Action = hold
		}
		d.Policy = append(d.Policy, make([]float32, len(d.Legal))...)
		d.Policy[d.Action] = 1
	}
	return nil
}
