package throws

import (
	"math"

	"github.com/gry/gry/env"
)

// Physics holds what a drawing needs to follow a ball, in metres and seconds.
type Physics struct {
	Gravity       float64 `json:"gravity"`
	ReleaseHeight float64 `json:"release_height"`
	HoopHeight    float64 `json:"hoop_height"`
	HoopRadius    float64 `json:"hoop_radius"`
	BallRadius    float64 `json:"ball_radius"`
}

// Ball is the physics of every game.
var Ball = Physics{gravity, releaseHeight, releaseHeight + rise, hoopRadius, ballRadius}

// Place is a spot on a drawn court.
type Place struct {
	Letter   string  `json:"letter"`
	Distance float64 `json:"distance"`
	// Bearing is in degrees from straight in front of the hoop.
	Bearing float64 `json:"bearing"`
	// Chance leaves out the seats' skill.
	Chance float64 `json:"chance"`
}

// bearings serve drawings alone: a throw depends only on its distance.
var bearings = [layoutCount][4]float64{
	Krol: {0, 0, 0, 0}, Krol2: {0, -70, 70, 180}, Bruk: {-50, -50, -50, -50}, Bruk2: {0, -70, 70, 180},
}

const reboundBearing = 30

// Place returns where a spot lies. That of the rebound has no letter.
func (s *Settings) Place(spot Spot) Place {
	if spot == Rebound {
		return Place{"", spot.distance(), reboundBearing, s.plainChance(spot)}
	}
	return Place{spot.Letter(), spot.distance(), bearings[spot.Layout()][spot.Index()], s.plainChance(spot)}
}

// Arc is a throw as it is aimed, in metres, degrees and metres a second.
type Arc struct {
	From     string  `json:"from"`
	Distance float64 `json:"distance"`
	Angle    float64 `json:"angle"`
	Speed    float64 `json:"speed"`
}

// Arc returns that of throw a from spot. Under throw=odds it is the textbook's.
func (s *Settings) Arc(spot Spot, a env.Action) *Arc {
	from, throw := spot.String(), int(a)%gridSize
	if spot != Rebound {
		from = spot.Letter()
	}
	if s.Style == Odds {
		throw = textbookThrow(spot.distance())
	}
	hundredths := func(x float64) float64 { return math.Round(100*x) / 100 }
	return &Arc{from, spot.distance(), hundredths(gridAngle(throw/gridSide) / degree), hundredths(gridSpeed(throw % gridSide))}
}

// Gesture is an action of a basketball game, for a drawing.
type Gesture struct {
	// Throw is nil for an action that throws no ball.
	Throw *Arc `json:"throw,omitempty"`
	// Purpose tells apart the throws that one turn offers.
	Purpose string `json:"purpose,omitempty"`
	// Effect says in a few words what an action that throws no ball does.
	Effect string `json:"effect,omitempty"`
	// Tell says what the action has brought about, given the state after its chance outcomes.
	Tell func(after env.State) string `json:"-"`
}

// Remark calls Tell.
func (g Gesture) Remark(after env.State) string { return g.Tell(after) }
