package toy

import "github.com/gry/gry/env"

// The actions of RockPaperScissors. Each beats the one before it.
const (
	Rock env.Action = iota
	Paper
	Scissors
)

// RockPaperScissors is one simultaneous play of two seats.
func RockPaperScissors() env.Game {
	return &game{
		spec: env.Spec{
			Identity: env.Identity{Name: "rock-paper-scissors", Version: 1},
			Players:  2, Actions: 3, ReturnScale: 1, ZeroSum: true, MaxSteps: 10, Hidden: env.HiddenSimultaneous,
			Planes: []env.Plane{{Name: "my_play", Shape: []int{3}, Max: 1}},
		},
		start: func() env.State { return &hands{} },
	}
}

type hands struct {
	plays  [2]env.Action
	played int
}

func (h *hands) Turn() int {
	if h.played == 2 {
		return env.Nobody
	}
	return h.played
}

func (h *hands) Legal(dst []env.Action) []env.Action {
	if h.played == 2 {
		return dst
	}
	return append(dst, Rock, Paper, Scissors)
}

func (h *hands) Apply(a env.Action) {
	h.plays[h.played] = a
	h.played++
}

func (h *hands) AddRewards(dst []float64) {
	if h.played == 2 {
		first := [3]float64{0, 1, -1}[(h.plays[0]-h.plays[1]+3)%3]
		dst[0] += first
		dst[1] -= first
	}
}

func (h *hands) Observe(seat int, dst []byte) {
	clear(dst)
	if seat < h.played {
		dst[h.plays[seat]] = 1
	}
}

func (h *hands) Concealed() bool                          { return h.played == 1 }
func (h *hands) Outcomes(dst []env.Outcome) []env.Outcome { return dst }
func (h *hands) Clone() env.State                         { c := *h; return &c }
func (h *hands) CopyFrom(src env.State)                   { *h = *src.(*hands) }
