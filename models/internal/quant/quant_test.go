package quant

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gry/gry/models/internal/kernel"
)

// eachKernel runs a test on all that this CPU supports, even those that fail the self-check.
func eachKernel(t *testing.T, test func(t *testing.T, k *kernels)) {
	for _, k := range append(supported(kernel.Name()), &portable) {
		t.Run(k.name, func(t *testing.T) { test(t, k) })
	}
}

type problem struct {
	weights kernel.Matrix
	bias, x []float32
}

func randomProblem(r *rand.Rand, inputs, outputs int, density float64) problem {
	p := problem{kernel.NewMatrix(inputs, outputs), make([]float32, outputs), make([]float32, kernel.Pad(inputs))}
	for col := range outputs {
		p.bias[col] = float32(r.NormFloat64())
		spread := math.Exp(r.NormFloat64())
		for row := range inputs {
			p.weights.Row(row)[col] = float32(r.NormFloat64() * spread)
		}
	}
	for i := range inputs {
		if r.Float64() < density {
			p.x[i] = float32(r.ExpFloat64())
		}
	}
	return p
}

func (p problem) forward(k *kernels, s *Scratch) []float32 {
	y := make([]float32, p.weights.Cols)
	k.newLayer(p.weights, p.bias).Forward(s, y, p.x)
	return y
}

func TestEveryKernelGivesThePortableBits(t *testing.T) {
	eachKernel(t, func(t *testing.T, k *kernels) {
		r, used := rand.New(rand.NewPCG(1, 1)), &Scratch{}
		for i := range 120 {
			p := randomProblem(r, 1+r.IntN(100), 16*(1+r.IntN(13))-i%2*r.IntN(16), float64(i%5)/4)
			require.Equal(t, p.forward(&portable, &Scratch{}), p.forward(k, used))
		}
	})
}

// Each factor of a term is off by at most half a step.
func TestTheErrorIsWithinTheRoundingBound(t *testing.T) {
	p := randomProblem(rand.New(rand.NewPCG(2, 2)), 20, 200, 0.5)
	inputStep := float64(slices.Max(p.x)) / maxInt
	for col, got := range p.forward(active, &Scratch{}) {
		var weightStep, bound float64
		for row := range p.weights.Rows {
			weightStep = max(weightStep, math.Abs(float64(p.weights.Row(row)[col]))/maxInt)
		}
		want := float64(p.bias[col])
		for row := range p.weights.Rows {
			if x, w := float64(p.x[row]), float64(p.weights.Row(row)[col]); x != 0 {
				want += x * w
				bound += (x+inputStep/2)*weightStep/2 + math.Abs(w)*inputStep/2
			}
		}
		require.InDelta(t, max(want, 0), got, bound)
	}
}

func TestTheLargestSumsAreExact(t *testing.T) {
	const inputs = 1 << 16
	weights := kernel.View(slices.Repeat([]float32{maxInt, -maxInt}, inputs), inputs, 2, 2)
	const sum = inputs * maxInt * maxInt
	p := problem{weights, []float32{0, 2 * sum}, slices.Repeat([]float32{maxInt}, inputs)}
	eachKernel(t, func(t *testing.T, k *kernels) {
		require.Equal(t, []float32{sum, sum}, p.forward(k, &Scratch{}))
	})
}

func TestBytesAreScaledInputs(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	p := randomProblem(r, 37, 70, 0)
	bytes, scale := make([]byte, 37), make([]float32, 37)
	for i := range bytes {
		bytes[i], scale[i] = byte(r.IntN(2)*r.IntN(256)), r.Float32()
		p.x[i] = float32(bytes[i]) * scale[i]
	}
	y := make([]float32, 70)
	NewLayer(p.weights, p.bias).ForwardBytes(&Scratch{}, y, bytes, scale)
	require.Equal(t, p.forward(active, &Scratch{}), y)
}

func TestNumbersThatAreNotFiniteGiveNaN(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	eachKernel(t, func(t *testing.T, k *kernels) {
		r := rand.New(rand.NewPCG(4, 4))
		for _, bad := range []float32{nan, -nan, inf, -inf} {
			for at := range 19 {
				p := randomProblem(r, 19, 70, 0.5)
				p.weights.Row(at)[3*at] = bad
				for col, y := range p.forward(k, &Scratch{}) {
					require.Equal(t, col == 3*at, math.IsNaN(float64(y)))
				}
				p.x[at] = max(bad, -bad)
				for _, y := range p.forward(k, &Scratch{}) {
					require.True(t, math.IsNaN(float64(y)))
				}
			}
		}
	})
}

func TestTinyNumbersLeaveTheBias(t *testing.T) {
	p := problem{kernel.View([]float32{0, 1e-44}, 1, 2, 2), []float32{1, 2}, make([]float32, kernel.Lanes)}
	p.x[0] = 1e-44
	eachKernel(t, func(t *testing.T, k *kernels) { require.Equal(t, p.bias, p.forward(k, &Scratch{})) })
}

func TestTheSelfCheckPassesOverAWrongKernel(t *testing.T) {
	eachKernel(t, func(t *testing.T, k *kernels) {
		wrong := *k
		wrong.multiply = func(p *product) {
			p.index = p.index[:len(p.index)-groupRows]
			k.multiply(p)
		}
		require.Same(t, k, choose([]*kernels{&wrong, k}))
		require.Same(t, &portable, choose([]*kernels{&wrong}))
	})
}
