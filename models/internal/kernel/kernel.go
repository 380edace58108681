// Package kernel holds the float32 arithmetic of the networks: vector
// assembly, chosen at start-up, beside a portable twin of each routine.
//
// Matrix products and convolutions are cut into tiles for one inner routine.
//
// Rows that a routine writes are a multiple of Lanes long. MatMul and SumRows
// both build each result as one chain of multiply-adds in index order, so a
// product has the same bits whichever of them computes it, however many rows
// it has, and whether or not zero terms are left out (but for a zero's sign).
//
// The assembly checks no bounds. The exported wrappers check the slices; row
// indices are the caller's to check.
package kernel

import (
	"math"
	"os"
	"strings"
)

// Lanes is the number of floats that rows are padded to a multiple of.
const Lanes = 16

// Pad rounds n up to a multiple of Lanes.
func Pad(n int) int { return (n + Lanes - 1) / Lanes * Lanes }

// Floor is the least value that a product stores. A NaN passes through it.
type Floor float32

// ReLU is the floor at zero.
const ReLU Floor = 0

// NoFloor leaves a product as it is.
var NoFloor = Floor(math.Inf(-1))

type level int

const (
	portable level = iota
	neon
	avx2
	avx512
)

var levelNames = [...]string{portable: "portable", neon: "neon", avx2: "avx2", avx512: "avx512"}

var active level

func init() { active = choose(supported(), os.Getenv("GRY_KERNELS"), agreesWithPortable) }

// Name names the kernels in use.
func Name() string { return levelNames[active] }

// choose returns the last of the levels that is sound and not past the wanted
// one. The first level is portable.
func choose(levels []level, wanted string, sound func(level) bool) level {
	best := len(levels) - 1
	for i, l := range levels {
		if strings.EqualFold(strings.TrimSpace(wanted), levelNames[l]) {
			best = i
		}
	}
	for best > 0 && !sound(levels[best]) {
		best--
	}
	return levels[best]
}

// agreesWithPortable multiplies small whole numbers, which every level must
// get exactly, in a shape that has whole and partial tiles.
func agreesWithPortable(l level) bool {
	const rows, depth, cols = 2*TileRows + 1, 5, 3 * Lanes
	data := make([]float32, (depth+1)*cols)
	for i := range data {
		data[i] = float32(i*i%23 - 11)
	}
	a, b, bias := View(data, rows, depth, depth), View(data, depth, cols, cols), data[depth*cols:]
	got, want := NewMatrix(rows, cols), NewMatrix(rows, cols)
	multiply(l, got, a, b, repeat(bias, got), ReLU)
	multiply(portable, want, a, b, repeat(bias, want), ReLU)
	for i := range want.Data {
		if got.Data[i] != want.Data[i] {
			return false
		}
	}
	return true
}
