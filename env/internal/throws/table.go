package throws

import (
	"math"
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
)

// Table holds one seat's throws from one spot.
type Table struct {
	// Chances holds the chance to score, by action.
	Chances []float64
	// Textbook is the action of a player who knows the distance and not the chances.
	Textbook env.Action
}

// Tables returns a table for each seat and each of spots.
func (s *Settings) Tables(spots []Spot) ([][]Table, error) {
	made := map[[2]float64]Table{}
	tables := make([][]Table, s.Players)
	for seat := range tables {
		for _, spot := range spots {
			chance := s.Chance(seat, spot)
			key := [2]float64{spot.distance(), chance}
			table, ok := made[key]
			if !ok {
				table = Table{Chances: []float64{chance}}
				if s.Style == Aim {
					table = calibrate(spot.distance(), chance)
				}
				made[key] = table
			}
			if best := slices.Max(table.Chances); math.Abs(best-chance) > 0.005 {
				return nil, input.Errorf("under throw=aim, seat %d cannot have a chance of %.4g from %s; the nearest is %.3f", seat, chance, spot, best)
			}
			tables[seat] = append(tables[seat], table)
		}
	}
	return tables, nil
}

// calibrate bisects for the noise at which the best throw scores with chance.
func calibrate(distance, chance float64) Table {
	var chances [gridSize]float64
	low, high := 0.002, 2.0
	for range 24 {
		noise := math.Sqrt(low * high)
		fillChances(&chances, distance, noise)
		best := slices.Max(chances[:])
		if math.Abs(best-chance) < 1e-4 {
			break
		}
		if best > chance {
			low = noise
		} else {
			high = noise
		}
	}
	return Table{Chances: chances[:], Textbook: env.Action(textbookThrow(distance))}
}

// Catches returns, by action, the chance that a missed throw is caught. It is
// catch for the best throw, and its odds go with the square of the time in the air.
func (t Table) Catches(catch float64) []float64 {
	best := hangTime(slices.Index(t.Chances, slices.Max(t.Chances)))
	catches := make([]float64, len(t.Chances))
	for a := range catches {
		ratio := hangTime(a) / best
		catches[a] = scaleOdds(catch, ratio*ratio)
	}
	return catches
}
