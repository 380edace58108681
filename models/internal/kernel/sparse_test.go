package kernel

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSparseHasTheBitsOfThePlainProducts(t *testing.T) {
	atEachLevel(t, func(t *testing.T, r *rand.Rand) {
		var s Sparse
		for trial, shape := range [][3]int{
			{50, 256, 144}, {272, 112, 64}, {64, 200, 80}, {48, 208, 128}, {270, 97, 64}, {49, 48, 64}, {64, 193, 64}, {64, 304, 64},
		} {
			rows, depth, cols := shape[0], shape[1], shape[2]
			a, b, bias := noisy(r, rows, depth), noisy(r, depth, cols), noise(r, cols)
			if trial&1 != 0 {
				a = noisy(r, depth, rows).T()
			}
			if depth%Lanes == 0 && trial%3 == 0 {
				b = noisy(r, cols, depth).T()
			}
			for i := range rows {
				for k := range min(depth, 200) { // so that a long sum ends on tiles
					a.from(i, k)[0] = max(a.from(i, k)[0], 0)
				}
			}
			got := noisy(r, rows, cols)
			want := cloned(got)
			s.MatMul(got, a, b, bias, ReLU)
			MatMul(want, a, b, bias, ReLU)
			requireClose(t, want.Data, got.Data, 0)
			s.MatMulAdd(got, a, b)
			MatMulAdd(want, a, b)
			requireClose(t, want.Data, got.Data, 0)
		}
		require.Equal(t, active == avx2, s.starts[1] > 0, "the lists were used")
	})
}
