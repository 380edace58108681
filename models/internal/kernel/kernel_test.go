package kernel

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var nan = float32(math.NaN())

// atEachLevel runs test on every level that the CPU has, and reports the others as skipped.
func atEachLevel(t *testing.T, test func(t *testing.T, r *rand.Rand)) {
	t.Helper()
	for l, name := range levelNames {
		t.Run(name, func(t *testing.T) {
			if !slices.Contains(supported(), level(l)) {
				t.Skip("the CPU lacks " + name)
			}
			at(level(l), func() { test(t, rand.New(rand.NewPCG(1, 2))) })
		})
	}
}

func best() level { return slices.Max(supported()) }

func at(l level, run func()) {
	defer func(was level) { active = was }(active)
	active = l
	run()
}

func noise(r *rand.Rand, n int) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = r.Float32()*2 - 1
	}
	return x
}

// noisy has noise between its rows too, so that a stray read or write shows.
func noisy(r *rand.Rand, rows, cols int) Matrix {
	return View(noise(r, rows*(cols+3)), rows, cols, cols+3)
}

func cloned(m Matrix) Matrix {
	m.Data = slices.Clone(m.Data)
	return m
}

func requireClose(t *testing.T, want, got []float32, tolerance float64) {
	t.Helper()
	require.Len(t, got, len(want))
	for i := range want {
		if !(math.Abs(float64(want[i]-got[i])) <= tolerance) {
			t.Fatalf("element %d is %g, not %g", i, got[i], want[i])
		}
	}
}

func TestProductsMatchTheDefinition(t *testing.T) {
	atEachLevel(t, func(t *testing.T, r *rand.Rand) {
		for trial := range 14 * 8 {
			rows, depth, cols := 1+trial/8, 1+r.IntN(2*panelDepth+40), Lanes*(1+r.IntN(5))
			a, b := noisy(r, rows, depth), noisy(r, depth, cols)
			if trial&1 != 0 {
				depth = Pad(depth)
				a, b = noisy(r, rows, depth), noisy(r, cols, depth).T()
			}
			if trial&2 != 0 {
				a = noisy(r, depth, rows).T()
			}
			got, bias, adding := noisy(r, rows, cols), noise(r, cols), trial&4 != 0
			want := cloned(got)
			for i := range rows {
				for j := range cols {
					var sum float64
					for k := range depth {
						sum += float64(a.from(i, k)[0]) * float64(b.from(k, j)[0])
					}
					if adding {
						want.Row(i)[j] += float32(sum)
					} else {
						want.Row(i)[j] = max(0, bias[j]+float32(sum))
					}
				}
			}
			if adding {
				MatMulAdd(got, a, b)
			} else {
				MatMul(got, a, b, bias, ReLU)
			}
			requireClose(t, want.Data, got.Data, 1e-4)
		}
	})
}

func TestSparseAndDenseProductsHaveTheSameBits(t *testing.T) {
	atEachLevel(t, func(t *testing.T, r *rand.Rand) {
		a, b, bias, c := noisy(r, 9, 304), noisy(r, 304, 112), noise(r, 112), NewMatrix(9, 112)
		for i, x := range a.Data {
			a.Data[i] = max(x, 0)
		}
		multiply(active, c, a, b, repeat(bias, c), NoFloor)
		index, value, row := make([]int32, 304), make([]float32, 304), make([]float32, 112)
		for i := range a.Rows {
			count := NonZero(index, value, a.Row(i))
			require.Less(t, count, 200)
			SumRows(row, bias, &b, index[:count], value, NoFloor)
			require.Equal(t, c.Row(i), row)
		}
	})
}

func TestSkippingZerosKeepsAProductsBits(t *testing.T) {
	atEachLevel(t, func(t *testing.T, r *rand.Rand) {
		for trial, rows := range []int{1, 5, 8, 13, 30, 43, sparseRows + 9, sparseRows + 3} {
			depth, cols := 2*Lanes+r.IntN(3*sparseDepth), sparseWidth+Lanes*r.IntN(6)
			a, b := noisy(r, rows, depth), noisy(r, depth, cols)
			if trial&1 != 0 {
				depth &^= 7 // so that the last vector would end outside a
				a, b = noisy(r, depth, rows).T(), b.Top(depth)
			}
			for i, x := range a.Data {
				a.Data[i] = max(x-0.9, 0)
			}
			require.Positive(t, sparseTerms(&a, &b))
			got, bias := noisy(r, rows, cols), noise(r, cols)
			want := cloned(got)
			MatMul(got, a, b, bias, ReLU)
			MatMulAdd(got, a, b)
			multiply(active, want, a, b, repeat(bias, want), ReLU)
			multiply(active, want, a, b, want, NoFloor)
			require.Equal(t, want.Data, got.Data)
		}
	})
}

func TestReLUKeepsNaN(t *testing.T) {
	atEachLevel(t, func(t *testing.T, r *rand.Rand) {
		b, c := noisy(r, 1, 80), NewMatrix(2, 80)
		MatMul(c.Top(1), View([]float32{nan}, 1, 1, 1), b, b.Data, ReLU)
		SumRows(c.Row(1), b.Data, &b, []int32{0}, []float32{nan}, ReLU)
		for _, x := range slices.Concat(c.Row(0), c.Row(1)) {
			require.True(t, math.IsNaN(float64(x)))
		}
	})
}

func randomBytes(r *rand.Rand, n int) []byte {
	x := make([]byte, n)
	for i := range x {
		x[i] = []byte{0, 0, 0, 1, 127, 128, 255, byte(r.Uint32())}[r.IntN(8)]
	}
	return x
}

func TestRoutinesMatchTheirPortableTwins(t *testing.T) {
	indices := func(r *rand.Rand) (index []int32) {
		for range r.IntN(12) {
			index = append(index, r.Int32N(7))
		}
		return index
	}
	// Each gets x of n+8 floats, and writes no more than n.
	routines := map[string]func(r *rand.Rand, x []float32, n int) []float32{
		"SumRows": func(r *rand.Rand, x []float32, n int) []float32 {
			SumRows(x[:n], noise(r, n), new(noisy(r, 7, n)), indices(r), noise(r, 12), ReLU)
			return x
		},
		"DotRows": func(r *rand.Rand, x []float32, n int) []float32 {
			DotRows(x, new(noisy(r, 7, n)), indices(r), noise(r, n))
			return x
		},
		"Copy": func(r *rand.Rand, _ []float32, n int) []float32 {
			straight, turned := noisy(r, 5, n), noisy(r, 32, n)
			Copy(straight, noisy(r, 5, n))
			Copy(turned, noisy(r, n, 32).T())
			return append(straight.Data, turned.Data...)
		},
		"Widen": func(r *rand.Rand, x []float32, n int) []float32 {
			Widen(x, randomBytes(r, n-r.IntN(16)), noise(r, n))
			return x
		},
		"Gate": func(r *rand.Rand, x []float32, n int) []float32 {
			Gate(x[:n], noise(r, n), append([]float32{0, nan}, noise(r, n)...))
			return x
		},
		"SumSquares": func(_ *rand.Rand, x []float32, n int) []float32 {
			return []float32{float32(SumSquares(x[:n]))}
		},
		"LogSoftmax": func(r *rand.Rand, x []float32, n int) []float32 {
			LogSoftmax(x[:n-r.IntN(16)], make([]float32, n))
			return x
		},
		"Probabilities": func(r *rand.Rand, x []float32, n int) []float32 {
			logProbs := noise(r, n-r.IntN(16))
			LogSoftmax(logProbs, make([]float32, n))
			Probabilities(x, logProbs)
			return x
		},
		"LogSoftmaxGrad": func(r *rand.Rand, x []float32, n int) []float32 {
			logProbs := noise(r, n-r.IntN(16))
			LogSoftmax(logProbs, make([]float32, n))
			Probabilities(x, logProbs)
			LogSoftmaxGrad(x[:len(logProbs)], noise(r, n))
			return x
		},
		"Adam": func(r *rand.Rand, x []float32, n int) []float32 {
			mean, square := noise(r, n), make([]float32, n)
			for range 3 {
				Adam(x[:n], noise(r, n), mean, square, &AdamStep{0.7, 0.9, 0.8, 0.95, 0.1, 0.2})
			}
			return slices.Concat(x, mean, square)
		},
	}
	for name, routine := range routines {
		t.Run(name, func(t *testing.T) {
			if best() == portable {
				t.Skip("the CPU has only the portable kernels")
			}
			for n := Lanes; n <= 10*Lanes; n += Lanes {
				var results [2][]float32
				for i, l := range []level{portable, best()} {
					r := rand.New(rand.NewPCG(3, uint64(n)))
					at(l, func() { results[i] = routine(r, noise(r, n+8), n) })
				}
				requireClose(t, results[0], results[1], 2e-5)
			}
		})
	}
}

func TestNonZero(t *testing.T) {
	atEachLevel(t, func(t *testing.T, _ *rand.Rand) {
		x, index, value := make([]float32, 2*Lanes), make([]int32, 2*Lanes), make([]float32, 2*Lanes)
		x[0], x[3], x[8], x[20], x[31] = 1, float32(math.Copysign(0, -1)), -2, 3, nan
		require.Equal(t, []int32{0, 8, 20, 31}, index[:NonZero(index, value, x)])
		require.Equal(t, []float32{1, -2, 3}, value[:3])
	})
}

func TestNonZeroBytes(t *testing.T) { atEachLevel(t, testNonZeroBytes) }

func testNonZeroBytes(t *testing.T, r *rand.Rand) {
	for n := 1; n < 150; n++ {
		x, scale := randomBytes(r, n), noise(r, n)
		wantIndex, wantValue := []int32{}, []float32{}
		for i, v := range x {
			if v != 0 {
				wantIndex, wantValue = append(wantIndex, int32(i)), append(wantValue, float32(v)*scale[i])
			}
		}
		index, value := make([]int32, n), make([]float32, n)
		count := NonZeroBytes(index, value, x, scale)
		require.Equal(t, wantIndex, index[:count])
		require.Equal(t, wantValue, value[:count])
	}
}

func TestExpIsAccurateAndNeverDenormal(t *testing.T) {
	atEachLevel(t, func(t *testing.T, _ *rand.Rand) {
		x := []float32{float32(math.Inf(-1)), -1e30}
		for i := range 9001 {
			x = append(x, float32(i)/-75)
		}
		got := make([]float32, Pad(len(x)))
		Exp(got, x, 0)
		for i, v := range x {
			if v < minExponent {
				require.Zero(t, got[i])
			} else {
				require.InEpsilon(t, math.Exp(float64(v)), got[i], 4e-7)
			}
		}
		assert.True(t, math.IsNaN(float64(Exp(got, []float32{0, nan}, 0))))
	})
}

func TestAdamLeavesNoDenormals(t *testing.T) {
	atEachLevel(t, func(t *testing.T, r *rand.Rand) {
		weight, grad := noise(r, Lanes), noise(r, Lanes)
		mean, square := make([]float32, Lanes), make([]float32, Lanes)
		for range 200 {
			Adam(weight, grad, mean, square, &AdamStep{1, 0.5, 0.5, 0.5, 0.1, 1e-8})
			clear(grad)
			for _, x := range slices.Concat(weight, mean, square) {
				require.True(t, x == 0 || math.Abs(float64(x)) > 0x1p-126)
			}
		}
	})
}

func TestChoosingALevel(t *testing.T) {
	sound, x86, arm := func(level) bool { return true }, []level{portable, avx2, avx512}, []level{portable, neon}
	assert.Equal(t, neon, choose(arm, "avx2", sound))
	assert.Equal(t, portable, choose(arm, "", func(level) bool { return false }))
	assert.Equal(t, avx512, choose(x86, "", sound))
	assert.Equal(t, avx512, choose(x86, "neon", sound))
	assert.Equal(t, avx2, choose(x86, " AVX2", sound))
	assert.Equal(t, portable, choose(x86, "portable", sound))
	assert.Equal(t, avx2, choose(x86[:2], "avx512", sound), "never above the CPU")
	assert.Equal(t, avx2, choose(x86, "", func(l level) bool { return l != avx512 }), "after a failed self-check")
	assert.True(t, agreesWithPortable(best()))
	if runtime.GOARCH == "arm64" {
		assert.Equal(t, neon, best())
	}
}

func BenchmarkMatMul(b *testing.B) {
	const n = 256
	r := rand.New(rand.NewPCG(1, 2))
	x, w, y, bias := NewMatrix(n, n), View(noise(r, n*n), n, n, n), NewMatrix(n, n), noise(r, n)
	copy(x.Data, noise(r, len(x.Data)))
	for name, factors := range map[string][2]Matrix{"AB": {x, w}, "AtB": {x.T(), x}, "ABt": {x, w.T()}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				MatMul(y, factors[0], factors[1], bias, ReLU)
			}
			b.ReportMetric(2*n*n*n*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
		})
	}
}
