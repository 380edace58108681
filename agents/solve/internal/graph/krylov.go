package graph

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	restart = 24 // the vectors that GMRES keeps
	// Rounding keeps a sweep's change from falling far below this share of the values.
	settled = 4e-15
	// The work ends after this many restarts in a row that bring no real progress.
	patience = 30
)

// krylov solves a large block by GMRES on top of Gauss-Seidel sweeps. Sweeps
// alone would need about as many rounds as the game is long.
type krylov struct{ basis [restart + 1][]float64 }

// solve leaves in b.x the best that it reaches; the caller measures the residual.
func (k *krylov) solve(b *block, spend func(work int) error) error {
	if slices.Max(b.leave) == 0 {
		clear(b.x)
		if slices.Contains(b.pays, true) {
			return ErrEndless
		}
		return nil
	}
	b.dropSelfLoops()
	best := math.Inf(1)
	for idle := 0; idle < patience; idle++ {
		// More sweeps get a restarted GMRES moving again where it stagnates.
		for range 2 + 8*idle {
			if err := spend(b.sweepWork()); err != nil {
				return err
			}
			b.sweep(b.x, 1)
		}
		change := k.vector(0, b.x)
		b.sweep(change, 1)
		floats.Sub(change, b.x)
		largest, goal := floats.Norm(change, math.Inf(1)), settled*floats.Norm(b.x, math.Inf(1))
		if largest <= goal || idle > 1 && largest <= 100*goal {
			break
		}
		if largest < 0.9*best {
			best, idle = largest, -1
		}
		if err := k.correct(b, goal/largest/4, spend); err != nil {
			return err
		}
	}
	return nil
}

func (k *krylov) vector(i int, from []float64) []float64 {
	k.basis[i] = append(k.basis[i][:0], from...)
	return k.basis[i]
}

// correct runs one cycle of GMRES from the residual in basis[0], or until that has shrunk by factor.
func (k *krylov) correct(b *block, factor float64, spend func(work int) error) error {
	var h [restart][restart + 1]float64
	var cos, sin [restart]float64
	var g [restart + 1]float64
	g[0] = floats.Norm(k.basis[0], 2)
	floats.Scale(1/g[0], k.basis[0])
	goal, used := g[0]*factor, 0
	for j := 0; j < restart && math.Abs(g[j]) > goal; j++ {
		if err := spend(b.sweepWork() + (j+4)*len(b.x)/2); err != nil {
			return err
		}
		next, column := k.vector(j+1, k.basis[j]), &h[j]
		b.sweep(next, 0)
		floats.SubTo(next, k.basis[j], next)
		for i := range j + 1 {
			column[i] = floats.Dot(next, k.basis[i])
			floats.AddScaled(next, -column[i], k.basis[i])
		}
		length := math.Sqrt(floats.Dot(next, next))
		for i := range j {
			column[i], column[i+1] = cos[i]*column[i]+sin[i]*column[i+1], cos[i]*column[i+1]-sin[i]*column[i]
		}
		diagonal := math.Hypot(column[j], length)
		if diagonal < rounding {
			break
		}
		cos[j], sin[j], column[j] = column[j]/diagonal, length/diagonal, diagonal
		g[j], g[j+1], used = cos[j]*g[j], -sin[j]*g[j], j+1
		if length < rounding {
			break
		}
		floats.Scale(1/length, next)
	}
	for j := used - 1; j >= 0; j-- {
		weight := g[j] / h[j][j]
		floats.AddScaled(g[:j], -weight, h[j][:j])
		floats.AddScaled(b.x, weight, k.basis[j])
	}
	return nil
}

// dropSelfLoops conditions each row on going elsewhere.
func (b *block) dropSelfLoops() {
	for i, away := range b.leave {
		row := b.edges[b.starts[i]:b.starts[i+1]]
		for _, e := range row {
			away += e.p
		}
		for j := range row {
			row[j].p /= away
		}
		b.gain[i] /= away
	}
}

func (b *block) sweepWork() int { return 2*len(b.x) + len(b.edges) }

// sweep updates x in place, with the gains scaled by weight.
func (b *block) sweep(x []float64, weight float64) {
	for i, gain := range b.gain {
		sum := weight * gain
		for _, e := range b.edges[b.starts[i]:b.starts[i+1]] {
			sum += e.p * x[e.to]
		}
		x[i] = sum
	}
}
