package quant

import (
	"math"
	"slices"

	"github.com/gry/gry/models/internal/kernel"
)

// kernels is one instruction set's routines. The assembly checks no bounds.
type kernels struct {
	name string
	// raise sets each largest[i] to |x[i]| if that is larger or NaN. It takes whole strips.
	raise func(largest, x []float32)
	// pack rounds each x[i]·factors[i] into a row of strips that lie stripBytes apart.
	pack func(dst []int8, stripBytes int, x, factors []float32)
	// largest returns the largest of a padded x that has no negative number, or its NaN.
	largest func(x []float32) float32
	// round sets dst[i] to the integer nearest x[i]·factor, for a padded x.
	round    func(dst []int8, x []float32, factor float32)
	multiply func(p *product)
}

var active = choose(supported(kernel.Name()))

// Vectorized reports whether the kernels are in assembly. The portable ones are slow.
func Vectorized() bool { return active != &portable }

// choose returns the first of the candidates that passes a self-check.
func choose(candidates []*kernels) *kernels {
	for _, k := range candidates {
		if slices.Equal(k.sample(), portable.sample()) {
			return k
		}
	}
	return &portable
}

// sample runs every routine, on whole and partial strips and groups.
func (k *kernels) sample() []float32 {
	const rows, cols = 2*kernel.Lanes + 3, 2*stripCols + 5
	data := make([]float32, (rows+1)*cols)
	for i := range data {
		data[i] = float32(i*i%251 - 120)
	}
	x, y := make([]float32, kernel.Pad(rows)), make([]float32, cols)
	for i := range rows {
		x[i] = max(data[i], 0)
	}
	k.newLayer(kernel.View(data, rows, cols, cols), data[rows*cols:]).Forward(&Scratch{}, y, x)
	return y
}

// portable compares magnitudes by their bits, by which a NaN is the largest.
var portable = kernels{
	name: "portable",
	raise: func(largest, x []float32) {
		for i, v := range x {
			largest[i] = math.Float32frombits(max(math.Float32bits(largest[i]), math.Float32bits(v)&math.MaxInt32))
		}
	},
	pack: func(dst []int8, stripBytes int, x, factors []float32) {
		for i, v := range x {
			dst[i/stripCols*stripBytes+i%stripCols] = nearest(v * factors[i])
		}
	},
	largest: func(x []float32) float32 {
		var bits uint32
		for _, v := range x {
			bits = max(bits, math.Float32bits(v))
		}
		return math.Float32frombits(bits)
	},
	round: func(dst []int8, x []float32, factor float32) {
		for i, v := range x {
			dst[i] = nearest(v * factor)
		}
	},
	multiply: multiplyPortable,
}

func nearest(x float32) int8 { return int8(math.RoundToEven(float64(x))) }

func multiplyPortable(p *product) {
	for col := range p.y {
		weights := p.weights[col/stripCols*p.stripBytes+col%stripCols:]
		var sum int32
		for i, row := range p.index {
			sum += int32(p.ints[i]) * int32(weights[int(row)*stripCols])
		}
		// The outer conversion forbids a fused multiply-add, which rounds differently.
		p.y[col] = max(float32(float32(sum)*p.inputScale*p.scale[col])+p.bias[col], 0)
	}
}
