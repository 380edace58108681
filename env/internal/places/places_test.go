package places

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPlacesAreEvenlySpacedAndTiesShare(t *testing.T) {
	assert.Equal(t, []float64{1, 0, -1}, []float64{Return(0, 1, 3), Return(1, 1, 3), Return(2, 1, 3)})
	assert.Equal(t, []float64{-0.5, 0.5, 0}, []float64{Return(1, 2, 3), Return(0, 2, 3), Return(0, 3, 3)})
}
