// Package throws holds what the basketball games share: the spots, the options
// that set their chances, and the two ways of throwing.
package throws

import "strings"

// Layout is a set of four spots.
type Layout uint8

// The layouts. Each is followed by its twin of Król 2.
const (
	Krol Layout = iota
	Krol2
	Bruk
	Bruk2
	layoutCount
)

// Spot is a place to throw from.
type Spot uint8

// Rebound is where the king of Król 2 throws a caught ball from.
const Rebound = Spot(4 * layoutCount)

const reboundDistance = 2.5 // metres

var layouts = [layoutCount]struct {
	name      string
	letters   string
	chances   [4]float64
	distances [4]float64 // metres from the hoop's centre
}{
	Krol:  {"krol", "KRÓL", [4]float64{0.9, 0.7, 0.5, 0.3}, [4]float64{0.6, 2, 3.5, 5.5}},
	Krol2: {"krol2", "KRÓL", [4]float64{0.5, 0.45, 0.4, 0.15}, [4]float64{3.5, 3.3, 3.7, 1.2}},
	Bruk:  {"bruk", "BRUK", [4]float64{0.15, 0.25, 0.4, 0.55}, [4]float64{0.6, 0.8, 1, 1.2}},
	Bruk2: {"bruk2", "BRUK", [4]float64{0.4, 0.3, 0.25, 0.1}, [4]float64{1, 0.9, 1.1, 0.6}},
}

// Spot returns the layout's spot i, counted from 0.
func (l Layout) Spot(i int) Spot { return Spot(4*int(l) + i) }

// Layout returns the layout that holds the spot.
func (s Spot) Layout() Layout { return Layout(s / 4) }

// Index returns the spot's place in its layout, counted from 0.
func (s Spot) Index() int { return int(s % 4) }

// Letter returns the spot's capital letter.
func (s Spot) Letter() string { return strings.Split(layouts[s.Layout()].letters, "")[s.Index()] }

func (s Spot) String() string {
	if s == Rebound {
		return "the rebound"
	}
	return layouts[s.Layout()].name + " " + s.Letter()
}

func (s Spot) distance() float64 {
	if s == Rebound {
		return reboundDistance
	}
	return layouts[s.Layout()].distances[s.Index()]
}
