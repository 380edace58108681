package places

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPlacesAreEvenlySpacedAndTiesShare(t *testing.T) {
	assert.Equal(t, []float64{1, 0, -1}, []float64{Worth(0, 1, 3), Worth(1, 1, 3), Worth(2, 1, 3)})
	assert.Equal(t, []float64{-0.5, 0.5, 0}, []float64{Worth(1, 2, 3), Worth(0, 2, 3), Worth(0, 3, 3)})
}
