// Package quant holds the int8 arithmetic of quantised networks: vector
// assembly, beside a portable twin that gives the same bits.
//
// A product is a sum of the weight rows of the non-zero inputs, so it gains from
// every zero that a ReLU or an observation has. Weights lie in −127 to 127 and
// inputs in 0 to 127, so that two products fit an int16 and no sum saturates.
package quant

import (
	"math"
	"slices"

	"github.com/gry/gry/models/internal/kernel"
)

const (
	maxInt = 127
	// stripCols is the width of a strip of weights: a cache line for each input.
	stripCols = 64
	// groupRows is the number of weight rows that a product takes at once.
	groupRows = 4
	// minRange keeps the product of two scales from being denormal.
	minRange = 1e-15
)

// Layer is y = ReLU(bias + x·weights), with a scale for each column of the
// weights and for each row of x. It is safe for concurrent use.
type Layer struct {
	kernels *kernels
	inputs  int
	// weights holds strip after strip, each with a row for every input. The order
	// of the columns inside a strip is the kernels' own.
	weights     []int8
	scale, bias []float32
}

// Scratch is one goroutine's working memory. The zero value is ready.
type Scratch struct {
	index   []int32
	values  []float32
	ints    []int8
	row     []float32
	product product
}

// product is the argument of the inner routine, which computes, for each column j,
//
//	y[j] = max(0, Σ ints[i]·weights[index[i]][j] · inputScale · scale[j] + bias[j])
type product struct {
	y, scale, bias []float32 // whole strips
	weights        []int8
	stripBytes     int
	index          []int32 // whole groups
	ints           []int8
	inputScale     float32
}

// NewLayer quantises a copy of weights, which has a row for each input. A column
// with a weight that is not finite gives NaN for every input.
func NewLayer(weights kernel.Matrix, bias []float32) *Layer { return active.newLayer(weights, bias) }

func (k *kernels) newLayer(weights kernel.Matrix, bias []float32) *Layer {
	cols := roundUp(weights.Cols, stripCols)
	l := &Layer{
		kernels: k, inputs: weights.Rows, weights: make([]int8, weights.Rows*cols),
		scale: make([]float32, cols), bias: make([]float32, cols),
	}
	copy(l.bias, bias)
	padded, factors := make([]float32, cols), make([]float32, cols)
	wholeStrips := func(row int) []float32 {
		if weights.Cols == cols {
			return weights.Row(row)
		}
		copy(padded, weights.Row(row))
		return padded
	}
	for row := range weights.Rows {
		k.raise(l.scale, wholeStrips(row))
	}
	for col, largest := range l.scale {
		l.scale[col], factors[col] = scaleFor(largest)
	}
	for row := range weights.Rows {
		k.pack(l.weights[row*stripCols:], l.inputs*stripCols, wholeStrips(row), factors)
	}
	return l
}

// scaleFor returns what one integer step is worth, and its inverse, for numbers
// up to largest. The scale is NaN if largest is not finite.
func scaleFor(largest float32) (scale, factor float32) {
	if !(largest <= math.MaxFloat32) {
		return float32(math.NaN()), 0
	}
	if largest < minRange {
		largest = minRange
	}
	return largest / maxInt, maxInt / largest
}

func roundUp(n, step int) int { return (n + step - 1) / step * step }

// Forward computes one row. x is padded as for the float kernels, and has no
// negative number. If any is not finite, y is NaN.
func (l *Layer) Forward(s *Scratch, y, x []float32) {
	s.fit(l)
	l.sum(s, y, kernel.NonZero(s.index, s.values, x[:kernel.Pad(l.inputs)]))
}

// ForwardBytes is Forward for the products x[i]·scale[i].
func (l *Layer) ForwardBytes(s *Scratch, y []float32, x []byte, scale []float32) {
	s.fit(l)
	l.sum(s, y, kernel.NonZeroBytes(s.index, s.values, x[:l.inputs], scale))
}

func (s *Scratch) fit(l *Layer) {
	if room := kernel.Pad(l.inputs) + kernel.Lanes; len(s.index) < room {
		s.index, s.values, s.ints = make([]int32, room), make([]float32, room), make([]int8, room)
	}
}

// sum computes y from the first count inputs that s lists.
func (l *Layer) sum(s *Scratch, y []float32, count int) {
	for count > 0 && int(s.index[count-1]) >= l.inputs {
		count-- // x's padding, which is NaN if the rest is
	}
	*(*[kernel.Lanes]float32)(s.values[count:]) = [kernel.Lanes]float32{}
	*(*[groupRows]int32)(s.index[count:]) = [groupRows]int32{}
	values := s.values[:kernel.Pad(count)]
	scale, factor := scaleFor(l.kernels.largest(values))
	l.kernels.round(s.ints, values, factor)

	whole := y
	if len(y) != len(l.scale) {
		s.row = slices.Grow(s.row[:0], len(l.scale))
		whole = s.row[:len(l.scale)]
	}
	s.product = product{
		y: whole, scale: l.scale, bias: l.bias, weights: l.weights, stripBytes: l.inputs * stripCols,
		index: s.index[:roundUp(count, groupRows)], ints: s.ints, inputScale: scale,
	}
	l.kernels.multiply(&s.product)
	if len(y) != len(whole) {
		copy(y, whole)
	}
}
