package models

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCheckAcceptsExactlyTheRowsThatAscendWithinTheSpace(t *testing.T) {
	const actions = 4
	r, choices, accepted := rand.New(rand.NewPCG(1, 1)), []int32{0, 0, 1, 1, 2, 2, 3, 3, actions, -1, math.MinInt32, math.MaxInt32}, 0
	for range 5000 {
		b, want := &Batch{}, true
		for range 1 + r.IntN(3) {
			legal := make([]int32, r.IntN(4))
			for i := range legal {
				legal[i] = choices[r.IntN(len(choices))]
			}
			b.Append(nil, legal)
			want = want && len(legal) > 0 && slices.IsSorted(legal) && legal[0] >= 0 && legal[len(legal)-1] < actions &&
				len(slices.Compact(slices.Clone(legal))) == len(legal)
		}
		require.Equal(t, want, b.validActions(actions), "%v", b)
		require.Equal(t, want, b.check(0, actions) == nil, "%v", b)
		if want {
			accepted++
		}
	}
	require.Greater(t, accepted, 100)
}
