package throws

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gry/gry/internal/seed"
)

func TestTheBestThrowHasItsSpotsChanceAndARandomOneSeldomScores(t *testing.T) {
	s := Defaults(Aim)
	s.Skill = []float64{0, 2}
	for spot := range Rebound + 1 {
		tables, err := s.Tables([]Spot{spot})
		require.NoError(t, err)
		for seat := range tables {
			assert.InDelta(t, s.Chance(seat, spot), slices.Max(tables[seat][0].Chances), 0.001, spot)
		}
		table, mean := tables[0][0], 0.0
		for _, chance := range table.Chances {
			mean += chance / gridSize
		}
		assert.Less(t, mean, 0.04, spot)
		assert.Greater(t, table.Chances[table.Textbook], 0.6*s.Chance(0, spot), spot)
	}
}

func TestSkillShiftsLogOdds(t *testing.T) {
	s := Defaults(Odds)
	s.Skill = []float64{0, math.Log(3)}
	assert.InDelta(t, 0.75, s.Chance(1, Krol.Spot(2)), 1e-12)
}

func TestTheTableAgreesWithFlyingBalls(t *testing.T) {
	const distance, noise, balls = 3.5, 0.1, 20_000
	var chances [gridSize]float64
	fillChances(&chances, distance, noise)
	a, random, scored := slices.Index(chances[:], slices.Max(chances[:])), seed.Rand(1, 0), 0.0
	for range balls {
		sin, cos := math.Sincos(gridAngle(a/gridSide) + random.NormFloat64()*noise*anglePerNoise)
		speed := gridSpeed(a%gridSide) + random.NormFloat64()*noise
		across, up := speed*cos, speed*sin
		down := math.Sqrt(up*up - 2*gravity*rise)
		if math.Abs(across*(up+down)/gravity-distance) < hoopRadius-ballRadius*math.Hypot(across, down)/down {
			scored++
		}
	}
	assert.InDelta(t, chances[a], scored/balls, 0.015)
}

func TestABallThatHangsLongerIsEasierToCatch(t *testing.T) {
	table := calibrate(3.5, 0.5)
	catches := table.Catches(0.4)
	assert.InDelta(t, 0.4, catches[slices.Index(table.Chances, slices.Max(table.Chances))], 1e-12)
	assert.Less(t, catches[0], 0.4)
	assert.Greater(t, catches[gridSize-1], 0.4)
}
