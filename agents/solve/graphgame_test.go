package solve_test

import (
	"math/rand/v2"

	"github.com/gry/gry/env"
)

// graphGame is a game given as a list of nodes, the way a user might write one: it has no Keyer.
type graphGame struct {
	spec  env.Spec
	nodes []node
}

// node is a turn. Each move is a list of equally likely edges.
type node struct {
	seat  int
	moves [][]edge
}

// edge pays seat 0 its reward, and any second seat the opposite.
type edge struct {
	to     int
	reward float64
}

const over = -1

func newGraphGame(players int, nodes ...node) *graphGame {
	return &graphGame{env.Spec{
		Identity: env.Identity{Name: "graphGame", Version: 1},
		Players:  players, Actions: 8, ReturnScale: 1, ZeroSum: players == 2, MaxSteps: 200, Chance: true,
		Planes: []env.Plane{{Name: "node", Shape: []int{2}, Max: 255}},
	}, nodes}
}

// randomGraphGame has many ties, sure moves and loops, so that stalling matters.
func randomGraphGame(r *rand.Rand, players, size int) *graphGame {
	nodes := make([]node, size)
	for i := range nodes {
		nodes[i].seat = r.IntN(players)
		for range 1 + r.IntN(3) {
			move := make([]edge, 1+r.IntN(3)/2)
			for j := range move {
				move[j].to = r.IntN(size)
				if r.IntN(4) == 0 {
					move[j] = edge{over, float64(r.IntN(5)-2) / 2}
				}
			}
			nodes[i].moves = append(nodes[i].moves, move)
		}
	}
	return newGraphGame(players, nodes...)
}

func (t *graphGame) Spec() *env.Spec     { return &t.spec }
func (t *graphGame) NewState() env.State { return &graphState{graphGame: t} }

type graphState struct {
	*graphGame
	at      int
	pending []edge
	reward  float64
}

func (t *graphState) Turn() int {
	switch {
	case t.pending != nil:
		return env.Chance
	case t.at == over:
		return env.Nobody
	}
	return t.nodes[t.at].seat
}

func (t *graphState) Legal(dst []env.Action) []env.Action {
	if t.Turn() >= 0 {
		for a := range t.nodes[t.at].moves {
			dst = append(dst, env.Action(a))
		}
	}
	return dst
}

func (t *graphState) Outcomes(dst []env.Outcome) []env.Outcome {
	for a := range t.pending {
		dst = append(dst, env.Outcome{Action: env.Action(a), Probability: 1 / float64(len(t.pending))})
	}
	return dst
}

func (t *graphState) Apply(a env.Action) {
	if t.pending == nil {
		t.pending, t.reward = t.nodes[t.at].moves[a], 0
	} else {
		t.at, t.reward, t.pending = t.pending[a].to, t.pending[a].reward, nil
	}
}

func (t *graphState) AddRewards(dst []float64) {
	dst[0] += t.reward
	if len(dst) > 1 {
		dst[1] -= t.reward
	}
}

func (t *graphState) Observe(_ int, dst []byte) { dst[0], dst[1] = byte(t.at), byte(t.at>>8) }
func (t *graphState) Clone() env.State          { c := *t; return &c }
func (t *graphState) CopyFrom(src env.State)    { *t = *src.(*graphState) }

// earned returns what seat 0 earns under fixed choices, by playing a great many steps.
func (t *graphGame) earned(choices []int) float64 {
	values := make([]float64, len(t.nodes))
	for change := 1.0; change > 1e-26; {
		change = 0
		for i, p := range t.nodes {
			move, sum := p.moves[choices[i]], 0.0
			for _, a := range move {
				sum += a.reward
				if a.to != over {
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
func (t *graphGame) bestOf(seat int, choices []int, from int, worth func() float64) float64 {
	if from == len(t.nodes) {
		return worth()
	}
	best := t.bestOf(seat, choices, from+1, worth)
	if t.nodes[from].seat != seat {
		return best
	}
	for choices[from] = 1; choices[from] < len(t.nodes[from].moves); choices[from]++ {
		if other := t.bestOf(seat, choices, from+1, worth); (other > best) == (seat == 0) {
			best = other
		}
	}
	choices[from] = 0
	return best
}

// bruteValue tries every pair of pure strategies.
func (t *graphGame) bruteValue() float64 {
	choices := make([]int, len(t.nodes))
	return t.bestOf(0, choices, 0, func() float64 {
		return t.bestOf(1, choices, 0, func() float64 { return t.earned(choices) })
	})
}
