// Package netio holds the conventions of a network's outputs, for the agents
// that play a network and the algorithms that train one.
package netio

import (
	"math/rand/v2"
	"slices"

	"github.com/gry/gry/env"
)

// IsBoardGame reports whether a game has several seats and shows a board.
func IsBoardGame(spec *env.Spec) bool {
	return spec.Players > 1 && slices.ContainsFunc(spec.Planes, func(plane env.Plane) bool { return len(plane.Shape) == 2 })
}

// ValueIndex returns which value output belongs to seat when observer's observation goes in.
func ValueIndex(seat, observer, players int) int {
	return (seat - observer + players) % players
}

// Sample draws an index by its probability. Rounding never picks one of probability zero.
func Sample(probabilities []float32, r *rand.Rand) int {
	left, last := r.Float64(), 0
	for i, p := range probabilities {
		if p > 0 {
			left -= float64(p)
			if left < 0 {
				return i
			}
			last = i
		}
	}
	return last
}
