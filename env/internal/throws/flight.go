package throws

import "math"

// The flight is in one plane and without drag. Lengths are in metres, speeds
// in metres a second, and angles in radians above the horizontal.
const (
	gravity       = 9.81
	releaseHeight = 2.0
	rise          = 3.05 - releaseHeight // up to the hoop
	hoopRadius    = 0.2286
	ballRadius    = 0.12
	degree        = math.Pi / 180

	// Throw a is at angle a/gridSide and speed a%gridSide of the grid.
	gridSide             = 16
	gridSize             = gridSide * gridSide
	flattest, steepest   = 40 * degree, 87 * degree
	slowest, fastest     = 4.5, 9.5
	angleStep, speedStep = (steepest - flattest) / (gridSide - 1), (fastest - slowest) / (gridSide - 1)

	// The noise is the standard deviation of the speed. That of the angle grows with it.
	anglePerNoise = 10 * degree
)

func gridAngle(i int) float64 { return flattest + float64(i)*angleStep }
func gridSpeed(i int) float64 { return slowest + float64(i)*speedStep }

// speedFor returns the speed at which a ball thrown with slope, the tangent of
// its angle, is level with the hoop at distance.
func speedFor(distance, slope float64) float64 {
	return distance * math.Sqrt(gravity*(1+slope*slope)/(2*(distance*slope-rise)))
}

// fallSlope returns how steeply that ball falls there.
func fallSlope(distance, slope float64) float64 { return slope - 2*rise/distance }

// scoringSpeeds returns the speeds between which a ball released at angle
// drops through the hoop. The steeper it falls, the more room the rim leaves.
func scoringSpeeds(distance, angle float64) (low, high float64, ok bool) {
	slope := math.Tan(angle)
	fall := fallSlope(distance, slope)
	if angle <= 0 || angle >= math.Pi/2 || fall <= 0 {
		return 0, 0, false
	}
	room := hoopRadius - ballRadius*math.Sqrt(1+fall*fall)/fall
	if room <= 0 {
		return 0, 0, false
	}
	return speedFor(distance-room, slope), speedFor(distance+room, slope), true
}

// hangTime returns the seconds for which throw a is in the air.
func hangTime(a int) float64 {
	up := gridSpeed(a%gridSide) * math.Sin(gridAngle(a/gridSide))
	return (up + math.Sqrt(up*up+2*gravity*releaseHeight)) / gravity
}

// fillChances gives each throw of the grid its chance to score under noise.
// It sums over the errors of angle; those of speed have a closed form.
func fillChances(dst *[gridSize]float64, distance, noise float64) {
	const nodes, reach = 16, 4.0 // on each side, out to so many deviations
	clear(dst[:])
	total := 0.0
	for node := -nodes; node <= nodes; node++ {
		z := reach * float64(node) / nodes
		weight := math.Exp(-z * z / 2)
		total += weight
		for i := range gridSide {
			low, high, ok := scoringSpeeds(distance, gridAngle(i)+z*noise*anglePerNoise)
			for j := 0; ok && j < gridSide; j++ {
				from, to := (low-gridSpeed(j))/noise, (high-gridSpeed(j))/noise
				if from < reach && to > -reach {
					dst[i*gridSide+j] += weight * (math.Erf(to/math.Sqrt2) - math.Erf(from/math.Sqrt2)) / 2
				}
			}
		}
	}
	for a := range dst {
		// Rounding hides the last bits, in which processors differ.
		dst[a] = math.Round(dst[a]/total*1e7) / 1e7
	}
}

// textbookThrow aims as a coach teaches it, knowing nothing of the noise: arc
// the ball so that it falls at 45° or more, through the hoop's centre. Of the
// three flattest such angles it takes the one whose speed the grid has most nearly.
func textbookThrow(distance float64) int {
	best, minError, tried := 0, math.Inf(1), 0
	for i := 0; i < gridSide && tried < 3; i++ {
		slope := math.Tan(gridAngle(i))
		if fallSlope(distance, slope) < 1 {
			continue
		}
		tried++
		speed := speedFor(distance, slope)
		j := min(max(int(math.Round((speed-slowest)/speedStep)), 0), gridSide-1)
		if off := math.Abs(gridSpeed(j) - speed); off < minError {
			best, minError = i*gridSide+j, off
		}
	}
	return best
}
