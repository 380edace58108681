//go:build amd64 || arm64

package nnue

import "github.com/gry/gry/models/internal/kernel"

var vectorized = kernel.Name() != "portable"

//go:noescape
func updateVector(sums, rows []int16, changes []Change)

//go:noescape
func forwardVector(y, x []int16, blocks []outputs, weights []tile)

func update(sums, rows []int16, changes []Change) {
	if vectorized {
		updateVector(sums, rows, changes)
	} else {
		updatePortable(sums, rows, changes)
	}
}

func forward(y, x []int16, blocks []outputs, weights []tile) {
	if vectorized {
		forwardVector(y, x, blocks, weights)
	} else {
		forwardPortable(y, x, blocks, weights)
	}
}
