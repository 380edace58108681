package decimal_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gry/gry/internal/decimal"
)

func TestOnlyAZeroLosesItsMinusSign(t *testing.T) {
	assert.Equal(t, "[0.000 -0.001 0.000 -Inf NaN]", decimal.Sprintf("%.3f", []float64{-4e-4, -6e-4, math.Copysign(0, -1), math.Inf(-1), math.NaN()}))
	assert.Equal(t, " +0.00 -1e-09 -0.0", decimal.Sprintf("%+6.*f %g %s", 2, -1e-9, -1e-9, "-0.0"))
	assert.Equal(t, "[+0.00 -0.50]", decimal.Sprintf("%+.2f", []float32{-1e-3, -0.5}))
}
