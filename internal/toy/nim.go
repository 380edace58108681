package toy

import (
	"fmt"

	"github.com/gry/gry/env"
)

// Nim is a game without chance. Action a takes a+1 stones, up to three, and the
// last stone wins. A seat that takes three acts again.
func Nim(stones int) env.Game {
	return &game{
		spec: env.Spec{
			Identity: env.Identity{Name: fmt.Sprintf("nim:stones=%d", stones), Version: 1},
			Players:  2, Actions: 3, ReturnScale: 1, ZeroSum: true, MaxSteps: 1000,
			Planes: []env.Plane{
				{Name: "stones", Shape: []int{stones + 1}, Max: 1},
				{Name: "my_turn", Shape: []int{1}, Max: 1},
			},
		},
		start: func() env.State { return &nim{stones: stones} },
	}
}

type nim struct{ stones, mover int }

func (n *nim) Turn() int {
	if n.stones == 0 {
		return env.Nobody
	}
	return n.mover
}

func (n *nim) Legal(dst []env.Action) []env.Action {
	for a := range min(n.stones, 3) {
		dst = append(dst, env.Action(a))
	}
	return dst
}

func (n *nim) Apply(a env.Action) {
	n.stones -= int(a) + 1
	if n.stones > 0 && a != 2 {
		n.mover = 1 - n.mover
	}
}

func (n *nim) AddRewards(dst []float64) {
	if n.stones == 0 {
		dst[n.mover]++
		dst[1-n.mover]--
	}
}

func (n *nim) Observe(seat int, dst []byte) {
	clear(dst)
	dst[n.stones] = 1
	if seat == n.mover {
		dst[len(dst)-1] = 1
	}
}

func (n *nim) Outcomes(dst []env.Outcome) []env.Outcome { return dst }
func (n *nim) Clone() env.State                         { c := *n; return &c }
func (n *nim) CopyFrom(src env.State)                   { *n = *src.(*nim) }
