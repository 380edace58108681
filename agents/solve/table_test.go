package solve_test

import (
	"math/rand/v2"

	"github.com/gry/gry/env"
)

// table is a game given as a list of places, the way a user might write one: it has no Keyer.
type table struct {
	spec   env.Spec
	places []place
}

// place is a turn. Each move is a list of equally likely arrows.
type place struct {
	seat  int
	moves [][]arrow
}

// arrow pays seat 0 its reward, and any second seat the opposite.
type arrow struct {
	to     int
	reward float64
}

const over = -1

func newTable(players int, places ...place) *table {
	return &table{env.Spec{
		Identity: env.Identity{Name: "table", Version: 1},
		Players:  players, Actions: 8, ReturnScale: 1, ZeroSum: players == 2, MaxSteps: 200, Chance: true,
		Planes: []env.Plane{{Name: "place", Shape: []int{2}, Max: 255}},
	}, places}
}

// randomTable has many ties, sure moves and loops, so that stalling matters.
func randomTable(r *rand.Rand, players, size int) *table {
	places := make([]place, size)
	for i := range places {
		places[i].seat = r.IntN(players)
		for range 1 + r.IntN(3) {
			move := make([]arrow, 1+r.IntN(3)/2)
			for j := range move {
				if move[j].to = r.IntN(size); r.IntN(4) == 0 {
					move[j] = arrow{over, float64(r.IntN(5)-2) / 2}
				}
			}
			places[i].moves = append(places[i].moves, move)
		}
	}
	return newTable(players, places...)
}

func (t *table) Spec() *env.Spec     { return &t.spec }
func (t *table) NewState() env.State { return &token{table: t} }

type token struct {
	*table
	at     int
	flying []arrow
	reward float64
}

func (t *token) Turn() int {
	switch {
	case t.flying != nil:
		return env.Chance
	case t.at == over:
		return env.Nobody
	}
	return t.places[t.at].seat
}

func (t *token) Legal(dst []env.Action) []env.Action {
	if t.Turn() >= 0 {
		for a := range t.places[t.at].moves {
			dst = append(dst, env.Action(a))
		}
	}
	return dst
}

func (t *token) Outcomes(dst []env.Outcome) []env.Outcome {
	for a := range t.flying {
		dst = append(dst, env.Outcome{Action: env.Action(a), Probability: 1 / float64(len(t.flying))})
	}
	return dst
}

func (t *token) Apply(a env.Action) {
	if t.flying == nil {
		t.flying, t.reward = t.places[t.at].moves[a], 0
	} else {
		t.at, t.reward, t.flying = t.flying[a].to, t.flying[a].reward, nil
	}
}

func (t *token) AddRewards(dst []float64) {
	if dst[0] += t.reward; len(dst) > 1 {
		dst[1] -= t.reward
	}
}

func (t *token) Observe(_ int, dst []byte) { dst[0], dst[1] = byte(t.at), byte(t.at>>8) }
func (t *token) Clone() env.State          { c := *t; return &c }
func (t *token) CopyFrom(src env.State)    { *t = *src.(*token) }

// earned returns what seat 0 earns under fixed choices, by playing a great many steps.
func (t *table) earned(choices []int) float64 {
	values := make([]float64, len(t.places))
	for change := 1.0; change > 1e-26; {
		change = 0
		for i, p := range t.places {
			move, sum := p.moves[choices[i]], 0.0
			for _, a := range move {
				if sum += a.reward; a.to != over {
					sum += values[a.to]
				}
			}
			step := sum/float64(len(move)) - values[i]
			values[i], change = values[i]+step, change+step*step
		}
	}
	return values[0]
}

// bestOf writes every pure strategy of seat into choices, and returns the worth that is best for it.
func (t *table) bestOf(seat int, choices []int, from int, worth func() float64) float64 {
	if from == len(t.places) {
		return worth()
	}
	best := t.bestOf(seat, choices, from+1, worth)
	if t.places[from].seat != seat {
		return best
	}
	for choices[from] = 1; choices[from] < len(t.places[from].moves); choices[from]++ {
		if other := t.bestOf(seat, choices, from+1, worth); (other > best) == (seat == 0) {
			best = other
		}
	}
	choices[from] = 0
	return best
}

// bruteValue tries every pair of pure strategies.
func (t *table) bruteValue() float64 {
	choices := make([]int, len(t.places))
	return t.bestOf(0, choices, 0, func() float64 {
		return t.bestOf(1, choices, 0, func() float64 { return t.earned(choices) })
	})
}
